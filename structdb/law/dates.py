"""When an act enters into force, applies, must be transposed and expires, from its final provisions."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from structdb.law.times import Time, times_for
from structdb.law.wording import Wording
from structdb.text.columns import Tokenized
from structdb.text.language import get_language

DATE_KINDS = ("entry_into_force", "application", "transposition", "expiry")
_LAST_ARTICLES = 6  # read whatever their titles
_LAST_SENTENCES = 40  # of an act in which no article was found
_LONGEST_CLAUSE = 4000
_RECENT = 20  # rows, which is more than one sentence gives
_OTHER_ACT = re.compile(r"\d/\d")
_Reading = tuple[str, datetime.date | None, bool]  # a KeyDate without its place


class KeyDate(NamedTuple):
    kind: str  # one of DATE_KINDS
    date: datetime.date | None  # none if the text does not give the day, or makes it conditional
    is_general: bool  # false if it holds for some provisions or cases only
    paragraph: int
    sentence: int


class _Patterns:
    def __init__(self, language: str) -> None:
        words = Wording(language, "dates")
        verbs = ("national_application", "transposition", "expiry", "entry_into_force", "application")
        self.verb = re.compile(r"\b(?:" + "|".join(f"(?P<{name}>{words[name]})" for name in verbs) + r")\b")
        self.cues: list[str] = words.entries["cues"]
        self.titles = re.compile(words["titles"])
        self.act = words.whole_words("act")
        # A subject may have an opening phrase before it, and an aside after it.
        self.subject = re.compile(
            rf"(?:(?P<opening>.*), )?(?:{words['act']}|(?P<pronoun>{words['pronoun']}))(?:, (?P<aside>.*),)?"
        )
        self.provision = words.whole_words("provision")
        self.numbered = re.compile(rf"\b{words['provision']} \(?(?:\d|[ivx]+\b|[a-z]\))")
        self.limited = words.whole_words("limited")
        self.exception = words.whole_words("exception")
        self.choice = words.whole_words("choice")
        self.proviso = re.compile(rf"(?: г\.| in kraft)?,? {words['proviso']}\b")
        self.transposed = words.anywhere("transposed")
        self.conjunction = words.whole_words("and")
        self.states = words.whole_words("states")
        self.same_measures = words.anywhere("same_measures")
        filler = rf"(?:\W|(?:{words['filler']}|{words['since']}|{words['until']})\b)*+"
        self.only_filler = re.compile(rf"(?:, [^,]+,)?{filler}")
        self.since = re.compile(rf"\b{words['since']}\b{filler}$")
        self.until = re.compile(rf"\b{words['until']}\b{filler}$")
        self.opens_with_since = re.compile(rf"(?: \w+)? {words['since']}\b")


@cache
def _patterns(language: str) -> _Patterns:
    return _Patterns(language)


def dates(document: Tokenized) -> list[KeyDate]:
    """An act's dates in reading order, with at most one general date of each kind."""
    info = document.info
    if info.kind != "act" or "dates" not in get_language(info.language).data:
        return []
    reader = _Reader(document)
    found = reader.read()
    # A period may be counted from the entry into force before the last article says when that is.
    reader.events["in_force"] = general_date(found, "entry_into_force")
    return reader.read() if reader.events["in_force"] and reader.counts_from_force else found


def general_date(found: list[KeyDate], kind: str) -> datetime.date | None:
    return next((row.date for row in found if row.kind == kind and row.is_general), None)


class _Reader:
    def __init__(self, document: Tokenized) -> None:
        info = document.info
        self.document = document
        self.patterns, self.times = _patterns(info.language), times_for(info.language)
        dated = (time.date for time in self.times.find(info.title[:200].lower(), {}) if time.date)
        self.events = {
            "publication": info.edition.published_on if info.edition else None,
            "adoption": next(dated, None),
        }
        self.is_regulation = re.match(r"3\d{4}R", info.work_key) is not None
        self.sentences = self._final_provisions()
        self.counts_from_force = False
        self.found: list[KeyDate] = []
        self.open_lists: dict[int, str] = {}  # "It shall apply:", by paragraph, with its kind of date

    def _final_provisions(self) -> np.ndarray:
        """The sentences of the act's last articles, and of those whose titles speak of dates."""
        document, sections = self.document, self.document.sections
        is_article = sections.kind == "article"
        # What follows the signatures is annexed: an agreement's dates are not the approving act's.
        ends = np.flatnonzero((sections.kind == "final") | (sections.kind == "annex"))
        ends = ends[ends > is_article.argmax()]
        is_own = np.arange(len(sections)) < (ends[0] if len(ends) else len(sections))
        articles = np.flatnonzero(is_article & is_own).tolist()
        if articles:
            is_own[:] = False
            is_own[articles[-_LAST_ARTICLES:]] = True
            is_own[
                [at for at in articles if self.patterns.titles.search((sections.title[at] or "").lower())]
            ] = True
            is_own = document.nearest(is_own) >= 0
        kinds = document.paragraphs.kind
        paragraphs = np.flatnonzero(is_own[document.paragraphs.section])
        is_read = np.zeros(len(kinds), bool)
        is_read[paragraphs] = (kinds[paragraphs] == "text") | (kinds[paragraphs] == "item")
        sentences = np.flatnonzero(is_read[document.sentences.paragraph])
        return sentences if articles else sentences[-_LAST_SENTENCES:]

    def read(self) -> list[KeyDate]:
        self.found, self.open_lists, general = [], {}, set()
        paragraphs = self.document.sentences.paragraph[self.sentences]
        for sentence, text, paragraph, lead_in in zip(
            self.sentences.tolist(),
            self.document.sentences.text[self.sentences].tolist(),
            paragraphs.tolist(),
            self.document.paragraphs.lead_in[paragraphs].tolist(),
            strict=True,
        ):
            listed = self.open_lists.get(lead_in)
            if not listed and not any(map(text.__contains__, self.patterns.cues)):
                continue
            for kind, day, is_general in self._read_sentence(
                sentence, text[:_LONGEST_CLAUSE].lower(), listed
            ):
                row = KeyDate(kind, day, is_general and kind not in general, paragraph, sentence)
                if (day or row.is_general) and row not in self.found[-_RECENT:]:
                    self.found.append(row)
                if is_general:
                    general.add(kind)
        return self.found

    def _read_sentence(self, sentence: int, text: str, listed: str | None) -> Iterator[_Reading]:
        """`listed` is the kind of date that the sentence's lead-in announces."""
        patterns, paragraph = self.patterns, self.document.sentences.paragraph[sentence]
        verbs = list(patterns.verb.finditer(text))
        if not verbs and not listed:
            return
        times = [
            time._replace(date=None) if self._is_conditional(text, time, verbs) else time
            for time in self.times.find(text, self.events)
        ]
        self.counts_from_force |= any(time.origin == "in_force" for time in times)
        if listed and not verbs:
            self.open_lists[paragraph] = listed
            yield from self._partial_dates(listed, text, times)
        subject_start, is_general = 0, False
        for at, verb in enumerate(verbs):
            end = verbs[at + 1].start() if at + 1 < len(verbs) else len(text)
            kind, subject = str(verb.lastgroup), text[subject_start : verb.start()].strip()
            own = [time for time in times if subject_start <= time.start < end]
            if kind in ("transposition", "national_application"):
                yield from self._national_dates(sentence, text, verb, own)
                subject_start = own[-1].end if own else subject_start
                continue
            # In "shall enter into force on ... and shall apply from ...", the subject carries over.
            if verb is verbs[0] or not patterns.conjunction.fullmatch(subject.rpartition(" ")[2]):
                is_general = verb is verbs[0] and self._is_whole_act(sentence, subject)
                if not (is_general or listed or self._is_part_of_act(sentence, subject)):
                    continue
            own = [time for time in own if time.start >= verb.end()]
            subject_start = own[-1].end if own else verb.end()
            if text.endswith(":") and (own or patterns.only_filler.fullmatch(text, verb.end())):
                self.open_lists[paragraph] = kind
            if own and patterns.only_filler.fullmatch(text, verb.end(), own[0].start):
                yield from self._clause_dates(kind, text, own, is_general)
            elif kind != "application" or patterns.opens_with_since.match(text, verb.end()):
                yield kind, None, is_general
            elif self._article_has_date(sentence):  # "It shall apply to vans from 1 June 2031."
                yield from self._partial_dates(kind, text, own)

    def _is_conditional(self, text: str, time: Time, verbs: list[re.Match[str]]) -> bool:
        """Whether a day is one of two, "whichever is the later", or holds only "provided that"."""
        start = max((verb.end() for verb in verbs if verb.end() <= time.start), default=0)
        end = min((verb.start() for verb in verbs if verb.start() >= time.end), default=len(text))
        if self.patterns.choice.search(text, start, end):
            return True
        return self.patterns.proviso.match(text, time.end) is not None

    def _is_whole_act(self, sentence: int, subject: str) -> bool:
        match = self.patterns.subject.fullmatch(subject)
        if not match:
            return False
        remarks = f"{match['opening'] or ''} {match['aside'] or ''}"
        if remarks.strip() and not self.patterns.exception.search(remarks):
            return False
        if match["pronoun"] is None or self._article_has_date(sentence):
            return True
        return self.patterns.act.match(self.document.sentences.text[sentence - 1]) is not None

    def _is_part_of_act(self, sentence: int, subject: str) -> bool:
        if _OTHER_ACT.search(subject):
            return False
        if self.patterns.provision.search(subject) or self.patterns.act.search(subject):
            return True
        if self.found and self.found[-1].sentence == sentence:
            return True
        return self._article_has_date(sentence) and self.patterns.subject.fullmatch(subject) is not None

    def _article_has_date(self, sentence: int) -> bool:
        section = self.document.sentence_section
        return bool(self.found and section[self.found[-1].sentence] == section[sentence])

    def _clause_dates(self, kind: str, text: str, times: list[Time], is_general: bool) -> Iterator[_Reading]:
        """The dates after one verb. Only the first can be general, or the two that bound a period."""
        first, *later = times
        if not is_general and first.origin not in (None, "in_force"):
            return  # "its publication" is that of some decision under the act
        first_kind = self._marked_kind(kind, text, first) or kind
        if later and later[0].start - first.end < 20 and self._marked_kind(kind, text, later[0]) == "expiry":
            yield "expiry", later.pop(0).date, is_general
        elif later and self._marked_kind(kind, text, later[0]) == first_kind:
            # "From 1 May for cars, and from 1 June for vans" has no general date.
            is_general &= self.patterns.exception.search(text, first.end, later[0].start) is not None
        yield first_kind, first.date, is_general
        yield from self._partial_dates(kind, text, later)

    def _partial_dates(self, kind: str, text: str, times: list[Time]) -> Iterator[_Reading]:
        for time in times:
            marked = self._marked_kind(kind, text, time) or (kind if time.start == 0 else None)
            if marked and time.origin in (None, "in_force"):
                yield marked, time.date, False

    def _marked_kind(self, kind: str, text: str, time: Time) -> str | None:
        """The kind of a date after "from" or "until". Any other date may be that of some event or act."""
        before = max(0, time.start - 50), time.start
        if self.patterns.until.search(text, *before):
            return "expiry"
        return kind if self.patterns.since.search(text, *before) else None

    def _national_dates(
        self, sentence: int, text: str, verb: re.Match[str], times: list[Time]
    ) -> Iterator[_Reading]:
        """By when Member States must transpose a directive, and from when they must apply their measures."""
        patterns = self.patterns
        if self.is_regulation or not patterns.states.search(text, max(0, verb.start() - 60), verb.end() + 25):
            return
        exception = patterns.exception.search(text, verb.end())
        scope = patterns.same_measures.sub("", text[verb.end() : exception.start() if exception else None])
        is_general = not (patterns.limited.search(text, 0, verb.start()) or patterns.numbered.search(scope))
        kind = "application" if verb.lastgroup == "national_application" else "transposition"
        if kind == "transposition" and not patterns.transposed.search(text):
            return
        # "Those measures" are the ones that the sentence before speaks of.
        before = [row.is_general for row in self.found[-_RECENT:] if row.sentence == sentence - 1]
        if kind == "application" and before and not any(before) and not patterns.act.search(scope):
            is_general = False
        dated = [time for time in times if time.origin != "publication" and not time.is_event]
        for at, time in enumerate(dated):
            yield kind, time.date, is_general and at == 0
        if not dated and kind == "transposition":
            yield kind, None, is_general and patterns.act.search(scope) is not None
