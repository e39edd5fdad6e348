"""The clauses that qualify an act's dates, or set others, and that `dates` does not work out."""

from __future__ import annotations

import datetime
import re
from collections import Counter

import numpy as np

from structdb.law.dates import KeyDate
from structdb.law.times import times_for
from structdb.law.wording import Wording
from structdb.text.columns import Tokenized

_LONGEST_CLAUSE = 4000
_TITLE = 200  # characters within which a title has the day of adoption


def further_dates(document: Tokenized, rows: list[KeyDate]) -> list[int]:
    """The sentences with another date or an exception in an article that gives one of `rows`, and then
    those with a date in the final provisions that the act puts into another.
    """
    if not rows:
        return []
    language, sentences = document.info.language, document.sentences
    times, phrases = times_for(language), Wording(language, "phrases")
    however, exception = phrases.whole_words("however"), phrases.whole_words("exception")
    titled = (time.date for time in times.find(document.info.title[:_TITLE].lower(), {}) if time.date)
    adopted, read = next(titled, datetime.date.min), Counter(row.sentence for row in rows)

    def clause(sentence: int) -> str:
        return str(sentences.text[sentence][:_LONGEST_CLAUSE]).lower()

    def has_unread_time(sentence: int) -> bool:
        """An earlier day is that of some other act."""
        found = [time for time in times.find(clause(sentence), {}) if not time.is_event]
        return sum(time.date is None or time.date > adopted for time in found) > read[sentence]

    words = Wording(language, "dates")
    starts = re.compile(rf"\b{words['application']}\b.{{0,120}}?\b{words['open_day']}")

    def qualifies(text: str) -> bool:
        return bool(however.match(text) or exception.search(text) or starts.search(text))

    kinds, section = document.paragraphs.kind[sentences.paragraph], document.sentence_section
    in_articles = document.nearest(document.sections.kind == "article")[section] >= 0
    beside = in_articles & np.isin(section, section[list(read)]) & np.isin(kinds, ("text", "item"))
    own = [
        sentence
        for sentence in np.flatnonzero(beside).tolist()
        if has_unread_time(sentence) or (sentence not in read and qualifies(clause(sentence)))
    ]
    quoted = np.flatnonzero(in_articles & (kinds == "quote")).tolist()
    instruction = document.paragraphs.lead_in[sentences.paragraph]
    verbs = [words.whole_words(name) for name in ("transposition", "application")]
    final = {
        instruction[sentence]
        for sentence in quoted
        if any(verb.search(clause(sentence)) for verb in verbs)
        and any(time.date for time in times.find(clause(sentence), {}))
    }
    return own + [one for one in quoted if instruction[one] in final and has_unread_time(one)]
