"""Some chosen units as a reader is given them: with their places, labels, lead-ins and marks."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from structdb.law.provisions import provisions
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.amendments import recounts_old_law
from structdb.summarizers.context.gaps import Items, find_gaps, with_lead_ins
from structdb.summarizers.context.lists import lists_of
from structdb.summarizers.context.pointers import pointers
from structdb.summarizers.context.remainders import breaks_off, remainders
from structdb.summarizers.context.titles import division_of, heading_of

GOES_ON = "The sentence goes on, and may limit this"
_OLD_LAW = "[A recital, which may describe earlier law]"


class SentenceDict(TypedDict):
    text: str
    path: str
    provision: str | None
    reason: NotRequired[str]
    heading: NotRequired[str]
    division: NotRequired[str]
    label: NotRequired[str]
    items: NotRequired[dict[str, int]]
    lead_ins: NotRequired[list[SentenceDict]]
    marks_before: NotRequired[list[str]]
    marks: NotRequired[list[str]]


@dataclass(frozen=True)
class Sentence:
    """A unit in a summary. `text` is the document's own; all that structdb adds is in the marks."""

    text: str
    path: str
    position: int  # in the document: the sentence's, or the paragraph's when that is the unit
    words: int
    label: str | None = None  # of a point: "(a)"
    reason: str | None = None
    provision: str | None = None
    items: Items | None = None  # of the list that it introduces
    lead_ins: tuple[Sentence, ...] = ()  # that it is read after, and that were not chosen themselves
    marks_before: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()  # "[… 6 more points]", "[Exceptions: Article 17(3)]"
    heading: str | None = None  # the title of its article, which often says whom the rule is for
    division: str | None = None  # the chapter and section around its article, with their titles

    @property
    def labelled(self) -> str:
        return f"{self.label} {self.text}" if self.label else self.text

    @property
    def marked(self) -> str:
        """On one line with its lead-ins, label and marks."""
        return " ".join(
            part for line in self.lines() for part in (*line.marks_before, line.labelled, *line.marks)
        )

    def lines(self) -> Iterator[Sentence]:
        yield from self.lead_ins
        yield self

    def to_dict(self) -> SentenceDict:
        found: SentenceDict = {"text": self.text, "path": self.path, "provision": self.provision}
        if self.reason:
            found["reason"] = self.reason
        if self.heading:
            found["heading"] = self.heading
        if self.division:
            found["division"] = self.division
        if self.label:
            found["label"] = self.label
        if self.items:
            found["items"] = self.items._asdict()
        if self.lead_ins:
            found["lead_ins"] = [lead_in.to_dict() for lead_in in self.lead_ins]
        if self.marks_before:
            found["marks_before"] = list(self.marks_before)
        if self.marks:
            found["marks"] = list(self.marks)
        return found


def quote(
    view: DocumentView, units: Iterable[int], reasons: Mapping[int, str] = {}, beside: Collection[int] = ()
) -> list[Sentence]:
    """A Sentence for each of these units, in reading order, marked for what is left out around them.

    `beside` are the units that are quoted elsewhere on the same page.
    """
    chosen = set(units)
    shown = with_lead_ins(view, chosen)
    items, gaps = find_gaps(view, shown)
    after: dict[int, list[str]] = {unit: [] for unit in shown}
    before: dict[int, list[str]] = {
        unit: [_OLD_LAW] if recounts_old_law(view)[unit] else [] for unit in shown
    }
    lists = lists_of(view)
    openers = {points[0] for points in lists.headless}
    for gap in gaps:
        following = bisect_left(shown, gap.first)
        if gap.first in openers:
            before[shown[following]].append(gap.mark())
        else:
            # Where several lists end together, the outer ones are named.
            marks, lead_in = after[shown[following - 1]], lists.lead_in[gap.first]
            marks.append(gap.mark(view.path[lead_in] if marks and lead_in >= 0 else ""))
    for unit in shown:
        if unit + 1 not in after and not after[unit] and breaks_off(view, unit):
            after[unit].append(f"[… {GOES_ON}]")
    for unit, mark in (*pointers(view, shown), *remainders(view, shown, beside)):
        after[unit].append(mark)

    ids, sentences = provisions(view.document), []
    waiting: list[Sentence] = []  # lead-ins
    for unit in shown:
        paragraph = int(view.paragraph[unit])
        sentence = Sentence(
            view.text[unit],
            view.path[unit],
            int(view.sentences[unit]) if view.settings.unit == "sentence" else paragraph,
            int(view.length[unit]),
            _label(view, unit),
            reasons.get(unit),
            ids[paragraph],
            items.get(unit),
            tuple(waiting) if unit in chosen else (),
            tuple(before[unit]),
            tuple(after[unit]),
            heading_of(view, unit),
            division_of(view, unit),
        )
        if unit in chosen:
            sentences.append(sentence)
            waiting = []
        else:
            waiting.append(sentence)
    return sentences


def _label(view: DocumentView, unit: int) -> str | None:
    """The number of a recital, or of an article's paragraph, is in its place already."""
    is_point = view.kind[unit] in ("item", "quote") and lists_of(view).first[unit] == unit
    return view.document.paragraphs.label[view.paragraph[unit]] if is_point else None
