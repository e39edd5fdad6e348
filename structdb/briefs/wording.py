"""The cues that a brief looks for, and its own words, from the `[brief]` tables of a language's file."""

from __future__ import annotations

import datetime
import re
from functools import cache

from structdb.law.wording import Wording
from structdb.summarizers.context.quotation import GOES_ON
from structdb.text.language import get_language

_MARKS = {
    "more_points": r"(?P<count>\d+) more points?",
    "and_more": r"and (?P<count>\d+) more",
    "exceptions": r"(?<=^\[)Exceptions",
    "conditions": r"(?<=^\[)Conditions",
    "caveat": r"(?<=^\[)Caveat",
    "goes_on": GOES_ON,
    "next_sentence": "the next sentence",
}


@cache
def cue(language: str, name: str) -> re.Pattern[str]:
    """A pattern for lower-case text, which matches from the start of a word. A missing one never matches."""
    return re.compile(rf"(?<!\w){Wording(language, 'brief')[name]}")


def has_cue(language: str, name: str) -> bool:
    return name in Wording(language, "brief").entries


def says(language: str, name: str, **values: object) -> str:
    """A heading or note; in English where the language has none."""
    own, english = (get_language(code).data["brief"]["says"] for code in (language, "en"))
    return str(own.get(name) or english[name]).format(**values)


def translated_mark(mark: str, language: str) -> str:
    """A summary's mark, such as "[… 6 more points]", in the words of the language's file."""
    if language == "en":
        return mark
    words = get_language(language).data["brief"]["says"]
    for name, english in _MARKS.items():
        if name in words:
            mark = re.sub(english, words[name].format(count=r"\g<count>"), mark)
    return mark.replace(" of ", ", ").replace("elsewhere in ", "")


def spelled_date(day: datetime.date, language: str) -> str:
    """Such as "25 May 2018"; in ISO form where the language's file has no months."""
    data = get_language(language).data
    if "dates" not in data:
        return day.isoformat()
    month = data["brief"]["says"]["months"].split()[day.month - 1]
    return says(language, "date", day=day.day, month=month, year=day.year)
