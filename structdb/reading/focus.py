"""Summaries on a topic, of a part, of several documents together, or chosen on the English text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from structdb.arguments import one_of
from structdb.errors import StructdbError, UsageError
from structdb.metrics.document_view import DocumentView
from structdb.reading.focused import FocusedSummary
from structdb.reading.parts import Part, chapters, find_part
from structdb.reading.repeats import Said
from structdb.reading.summarizer import DEFAULT_METHOD, DEFAULT_WORDS, Summarizer
from structdb.reading.targets import Target, TargetReader
from structdb.reading.twins import CHOSEN_ON_ENGLISH, with_english
from structdb.summarizers.alignment import Alignment
from structdb.summarizers.context.notes import date_notes, extract_notes, scope_notes
from structdb.summarizers.context.pointers import listing
from structdb.summarizers.context.quotation import quote
from structdb.summarizers.selection import Budget
from structdb.summarizers.summary import Summary
from structdb.summarizers.topics import presence
from structdb.summarizers.topics.matching import Matches, topic_words

TOPIC_METHOD = "topic"
MAX_TOPIC = 500  # characters
_WHOLE = 2 / 3  # of the English units: a text with fewer counterparts is an excerpt
_DEFAULT_SHARE = 150  # words
_MIN_SHARE = 80  # words: with fewer, a document could not have one whole rule in a joint summary


@dataclass(frozen=True)
class Focus:
    about: str | None = None
    within: str | None = None
    per: str | None = None
    together: bool = False

    def __post_init__(self) -> None:
        if self.per is not None:
            one_of("kind of part", self.per, ["chapter"])
        if self.per and self.together:
            raise UsageError("--per gives several summaries and --together gives one. Choose one of them.")
        if self.within is not None and not self.within.strip():
            raise UsageError('--within needs a place, such as "Chapter III".')
        if self.about is not None and not 0 < len(self.about.strip()) <= MAX_TOPIC:
            raise UsageError(f'--about needs a few words, such as "penalties": 1 to {MAX_TOPIC} characters.')

    def applied_to(self, summarizer: Summarizer) -> Summarizer:
        method = summarizer.method
        if method.view and self != Focus():
            raise UsageError(
                f"{method.name} has a view of its own, so --about, --within, --per and --together do not "
                "apply. Give its options to the method that it is a variant of."
            )
        if self.about and not method.reads_topic:
            raise UsageError(f"--about does not apply to {method.name}. Leave out --method and --model.")
        if method.reads_topic and not self.about:
            raise UsageError(f'{method.name} needs a topic, such as: --about "penalties"')
        return replace(summarizer, settings=replace(summarizer.settings, topic=self.about or ""))


@dataclass(frozen=True)
class _Subject:
    """What one summary is of."""

    target: Target
    english: Alignment | None
    part: Part | None


@dataclass(frozen=True)
class FocusedSummarizer:
    summarizer: Summarizer
    focus: Focus
    reader: TargetReader

    def summaries(self, names: Sequence[str]) -> Iterator[tuple[Target, Sequence[Summary]]]:
        """Each document with its summary, its chapters' summaries, or its share of the joint one."""
        subjects = self._subjects(self.reader.texts(names))
        if self.focus.together:
            yield from self._shares([subject for (subject,) in subjects])
            return
        for own in subjects:
            yield own[0].target, self._of_document(own)

    def summary_of(self, target: Target) -> Summary:
        """Of a document that is already open, under a focus that gives one summary."""
        (subjects,) = self._subjects([target])
        return self._of_document(subjects)[0]

    def _subjects(self, targets: Iterable[Target]) -> Iterator[list[_Subject]]:
        # Any other method is asked for to see what it does with this very text.
        prefers_english = self.summarizer.method.name in (DEFAULT_METHOD, TOPIC_METHOD)
        paired = with_english(self.reader, targets) if prefers_english else ((one, None) for one in targets)
        for target, english in paired:
            try:
                parts = self._parts(target.view)
            except StructdbError as error:
                self.reader.fail(error)
                continue
            yield [_Subject(target, self._english_for(english), part) for part in parts]

    def _parts(self, view: DocumentView) -> Sequence[Part | None]:
        if (about := self.focus.about) and not topic_words(about, view.language):
            raise UsageError(f"{about!r} has no word to look for. Give --about a noun, such as penalties.")
        part = find_part(view, self.focus.within) if self.focus.within else None
        return chapters(view, part.units if part else np.arange(len(view))) if self.focus.per else [part]

    def _english_for(self, english: Alignment | None) -> Alignment | None:
        """A topic is looked for in the reader's language first."""
        if english and self.focus.about:
            return (
                english if self._has_topic(english.source) and not self._has_topic(english.target) else None
            )
        return english

    def _has_topic(self, view: DocumentView) -> bool:
        return not self.focus.about or (
            len(view) > 0 and presence.is_present(Matches(view, self.focus.about))
        )

    def _of_document(self, subjects: list[_Subject]) -> Sequence[Summary]:
        first = subjects[0]
        if self.focus == Focus() and not first.english:
            return [self.summarizer.summarize(first.target)]
        found = [self._summarize(subject, self.summarizer.budget) for subject in subjects]
        if len(found) > 1:  # a chapter that has nothing on the topic is passed over
            whole = find_part(first.target.view, self.focus.within) if self.focus.within else None
            found = [one for one in found if one.sentences] or [
                self._summarize(replace(first, part=whole), Budget())
            ]
        return [found[0], *(replace(one, notes=one.preface) for one in found[1:])]

    def _shares(self, subjects: list[_Subject]) -> Iterator[tuple[Target, Sequence[Summary]]]:
        """Each document that has something to say gets an equal part of the budget that is left."""
        speaks, said = [self._has_topic(_narrowed(*_source(subject))) for subject in subjects], Said()
        budget = self.summarizer.budget or Budget(words=max(DEFAULT_WORDS, _DEFAULT_SHARE * sum(speaks)))
        left = whole = budget.words or budget.sentences or 0
        for number, subject in enumerate(subjects):
            share = -(-left // max(sum(speaks[number:]), 1))
            if budget.words:
                share = min(left, max(share, _MIN_SHARE))
            own = (
                budget
                if budget.ratio
                else Budget(**{"words" if budget.words else "sentences": max(share, 1)})
            )
            before = len(said.units)
            summary = self._summarize(subject, own, said)
            cost = summary.words if budget.words else len(summary.sentences)
            if (
                not budget.ratio
                and summary.sentences
                and left < whole
                and cost > left * (1 + bool(subject.english))
            ):
                del said.units[before:]
                preface = ("The budget has no room for it.",)
                summary = replace(summary, sentences=[], preface=preface, notes=preface)
            else:
                left = max(left - cost, 0)
            yield subject.target, [summary]

    def _summarize(self, subject: _Subject, budget: Budget, said: Said | None = None) -> FocusedSummary:
        view, english, about = subject.target.view, subject.english, self.focus.about
        source, units = _source(subject)
        preface = [f"Within {subject.part.name}."] if subject.part else []
        matches = Matches(_narrowed(source, units), about) if about and len(units) else None
        is_absent = bool(about) and not (matches and presence.is_present(matches))
        if about:
            preface.append(f'Nothing was found on "{about}".' if is_absent else f'On "{about}".')
            preface += presence.remarks(matches) if matches else []
        if said and said.units:
            units = units[~said.repeated_in(source)[units]]
        reasons: dict[int, str | None] = {}
        if not is_absent and self._has_topic(_narrowed(source, units)):
            reasons = self._choose(subject.target, source, units, budget)
        if said is not None:
            said.add(source, list(reasons))
            preface += [] if reasons or is_absent else ["It adds nothing to the others."]
        notes = [*date_notes(source.document), *scope_notes(source, reasons)] if reasons else []
        if matches and reasons and (others := presence.other_places(matches, source.section[list(reasons)])):
            notes.insert(0, f"For more on it, see {listing(others)}.")
        if english and reasons:
            reasons, lost = _carried(english, reasons)
            preface.append(CHOSEN_ON_ENGLISH)
            preface += [f"No counterpart was found for {listing(lost)}."] if lost else []
        notes += extract_notes(view, reasons) if reasons else ()
        info = view.document.info
        return FocusedSummary(
            *(info.key, info.title, info.language, self.summarizer.method.name, view.settings.unit),
            sentences=quote(view, reasons, {unit: reason for unit, reason in reasons.items() if reason}),
            notes=(*preface, *notes),
            about=about,
            within=subject.part.name if subject.part else None,
            chosen_on=source.language if english else None,
            preface=tuple(preface),
        )

    def _choose(
        self, target: Target, source: DocumentView, units: np.ndarray, budget: Budget
    ) -> dict[int, str | None]:
        """The units of `source` that the method takes from among these, each with any reason."""
        if not len(units):
            return {}
        summary = replace(self.summarizer, budget=budget).summarize(
            target._replace(view=_narrowed(source, units))
        )
        if any(sentence.position < 0 for sentence in summary.sentences):
            raise UsageError(
                f"{summary.method} writes its own sentences, so --within, --per and --together do not apply."
            )
        positions = source.sentences if source.settings.unit == "sentence" else source.paragraph
        return {int(positions.searchsorted(s.position)): s.reason for s in summary.sentences}


def _source(subject: _Subject) -> tuple[DocumentView, np.ndarray]:
    """The text to choose on, and its units that may be chosen."""
    view, english = subject.target.view, subject.english
    units = subject.part.units if subject.part else np.arange(len(view))
    if not english:
        return view, units
    shared = english.sources_of(units)
    is_whole = not subject.part and len(shared) >= _WHOLE * len(english.source)
    return english.source, np.arange(len(english.source)) if is_whole else shared


def _narrowed(view: DocumentView, units: np.ndarray) -> DocumentView:
    return view if len(units) == len(view) else view.only(units)


def _carried(english: Alignment, reasons: dict[int, str | None]) -> tuple[dict[int, str | None], list[str]]:
    """The reader's units with their reasons, and the places of the English ones that have no counterpart."""
    found = english.carry(reasons)
    lost = [english.source.path[unit] for unit in reasons if unit not in found]
    return {theirs: reasons[unit] for unit, run in found.items() for theirs in run}, lost
