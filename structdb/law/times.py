"""Points in time as acts write them: "25 May 2018", "the twentieth day following its publication"."""

from __future__ import annotations

import calendar
import re
from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from structdb.law.wording import Wording

EVENTS = ("publication", "in_force", "adoption")
_ORDINAL_ENDING = r"(?:st|nd|rd|th|er|e|ème|\.|-?[вртм]?ия)?"


class Time(NamedTuple):
    start: int
    end: int
    date: date | None  # none if it is counted from an event whose date is not known
    origin: str | None = None  # that event, one of EVENTS
    is_event: bool = False  # the event's own day, with no period after it


class Times:
    """Reads one language's dates, from text in lower case."""

    def __init__(self, language: str) -> None:
        words = Wording(language, "dates")
        self._months = _ranks(words.entries["months"])
        self._numbers = (
            _ranks(words.entries["cardinals"]) | _ranks(words.entries["ordinals"]) | words.entries["numbers"]
        )
        count = rf"(?P<count>\d{{1,3}}|{'|'.join(self._numbers)}) ?{_ORDINAL_ENDING}"
        unit = "|".join(f"(?P<{name}>{words[name]})" for name in ("day", "month", "year"))
        event = "|".join(f"(?P<{name}>{words[name]})" for name in EVENTS)
        # "The entry into force of the rules implementing it" is another act's.
        other = rf"(?! {words['of']} (?!{words['act']}|{words['the_act']}))"
        to_event = rf"(?:{words['filler']}[ '’]){{0,8}}?(?:{event})\b{other}"
        self._pattern = re.compile(
            rf"\b(?:(?P<d>\d\d?) ?{_ORDINAL_ENDING} ?(?P<m>{'|'.join(self._months)}),? (?P<y>\d{{4}})"
            rf"|(?P<figures>\d\d?[./]\d\d?[./]\d{{4}})"
            rf"|(?P<first_of_month>{words['first_of_month']})"
            rf"|{count} (?:{unit}),? {words['after']}|(?P<next>{words['next_day']})"
            rf"|(?={'|'.join(words[name] for name in EVENTS)}))\b"
        )
        self._event = re.compile(f" ?{to_event}")

    def find(self, text: str, events: Mapping[str, date | None]) -> Iterator[Time]:
        """Each point in time. `events` gives the dates that periods are counted from."""
        at = 0
        while match := self._pattern.search(text, at):
            at = match.end()
            if match["y"] or match["figures"]:
                yield Time(match.start(), at, self._written_date(match))
                continue
            event = self._event.match(text, at)
            at = event.end() if event else at + 1
            if event or match[0]:
                name = event.lastgroup if event else None
                origin = events.get(name or "")
                yield Time(
                    match.start(), at, origin and self._counted_from(origin, match), name, not match[0]
                )

    def _written_date(self, match: re.Match[str]) -> date | None:
        if match["figures"]:
            day, month, year = map(int, re.split("[./]", match["figures"]))
        else:
            day, month, year = int(match["d"]), self._months[match["m"]], int(match["y"])
        try:
            return date(year, month, day)
        except ValueError:
            return None

    def _counted_from(self, origin: date, match: re.Match[str]) -> date | None:
        count = self._numbers.get(match["count"]) or int(match["count"] or bool(match["next"]))
        try:
            if match["first_of_month"]:
                months = self._numbers.get(match["nth"]) if match["nth"] else 1
                return add_months(origin.replace(day=1), months) if months else None
            if match["month"] or match["year"]:
                return add_months(origin, count * (12 if match["year"] else 1))
            return origin + timedelta(days=count)
        except (ValueError, OverflowError):  # past the year 9999
            return None


def add_months(day: date, months: int) -> date:
    """The same day of a later month, or that month's last: Regulation No 1182/71, Article 3(2)(c)."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def _ranks(words: str) -> dict[str, int]:
    return {word: rank for rank, word in enumerate(words.lower().split(), 1)}


@cache
def times_for(language: str) -> Times:
    return Times(language)
