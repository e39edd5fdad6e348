"""What must come with a unit: its lead-in, the rest of its list or sentence, and its "However"."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.summarizers.context.antecedents import antecedents
from structdb.summarizers.context.fragments import is_fragment, is_matter
from structdb.summarizers.context.lists import has_label, lists_of
from structdb.summarizers.context.scope import scope_articles
from structdb.summarizers.context.wording import (
    flags,
    is_finished,
    opens_with,
    phrase,
    runs_on,
    unusual,
)
from structdb.text.language import get_language

_DEFINES = re.compile(r"[‘’“”\"'«»„‚]")  # a definition opens with its term in quotation marks
# Characters at the end of a lead-in: those that may close its list, and those that may open it.
_LEAD_IN, _CUE, _CUE_IN_SCOPE = 250, 100, 25


def passage(view: DocumentView, unit: int) -> tuple[int, ...]:
    """A unit with all that must come with it, in reading order. Empty if a summary should not quote it."""
    return _passages(view).of(unit)


def complete(view: DocumentView, units: Iterable[int]) -> list[int]:
    """These units with all that must come with them, whether or not they read well."""
    return sorted(_passages(view).closure(units))


def is_quotable(view: DocumentView) -> np.ndarray:
    """The units that may be part of a passage."""
    return _passages(view).quotable


def stands_alone(view: DocumentView) -> np.ndarray:
    """The units that are a passage by themselves."""
    found = _passages(view)
    return found.quotable & (found.start == found.end) & (found.after < 0) & ~found.is_open_lead_in


@once_per_view
def qualifies_previous(view: DocumentView) -> np.ndarray:
    """The units that limit the one before: a rule's "However", or the authors' caveat on a finding."""
    in_paragraph = np.diff(view.paragraph, prepend=-1) == 0
    if view.document.info.kind != "act":
        caveat = phrase(view.language, "caveat")
        return in_paragraph & flags(caveat.search(text) for text in view.text)
    in_section = np.diff(view.section, prepend=-1) == 0
    is_subparagraph = in_section & ~has_label(view)
    return opens_with(view, "however") & (in_paragraph | is_subparagraph)


def speculates(view: DocumentView) -> np.ndarray:
    """The units that open with a guess, such as "It is possible that". An act has none."""
    return opens_with(view, "speculates") & (view.document.info.kind != "act")


def may_be_shortened(view: DocumentView, lead_in: int) -> bool:
    """Whether some points of a list are true without the others, as examples, definitions and amendments are.

    A list of scope, conditions, alternatives or exclusions is not, and nor is any list in doubt.
    """
    lists, language = lists_of(view), view.language
    points = lists.points[lead_in]
    if view.kind[lead_in] != "quote" and (view.kind[lead_in : lists.last[lead_in] + 1] == "quote").any():
        # Amendments, or the paragraphs that one puts in. Points that it puts in belong to a list in doubt.
        return view.kind[points[0]] != "quote" or not runs_on(view)[points[0]]
    if view.document.sections.kind[view.section[lead_in]] == "ruling":
        return True  # each answer of a court stands alone
    if 2 * sum(bool(_DEFINES.match(view.text[point])) for point in points) > len(points):
        return True
    words = view.text[lead_in][-_LEAD_IN:].lower()
    reach = _CUE_IN_SCOPE if scope_articles(view)[lead_in] else _CUE
    if len(points) < 3 or not phrase(language, "open_list").search(words, max(len(words) - reach, 0)):
        return False
    alternative = phrase(language, "alternative")
    return not phrase(language, "conditions").search(words) and not any(
        alternative.search(view.text[point - 1][-12:]) for point in points[1:]
    )


@dataclass
class _Passages:
    """A *block* is a run of units that comes whole. Each array has an entry for each unit."""

    start: np.ndarray  # of its block
    end: np.ndarray
    after: np.ndarray  # the earlier unit that it must be read after, or -1
    quotable: np.ndarray
    is_open_lead_in: np.ndarray  # it comes with some of its points, and never alone
    known: dict[int, tuple[int, ...]] = field(default_factory=dict)  # by the start of a block

    def closure(self, units: Iterable[int]) -> set[int]:
        found: set[int] = set()
        pending = list(units)
        while pending:
            if (unit := pending.pop()) >= 0 and unit not in found:
                block = range(self.start[unit], self.end[unit] + 1)
                found.update(block)
                pending += self.after[block.start : block.stop].tolist()
        return found

    def of(self, unit: int) -> tuple[int, ...]:
        start = int(self.start[unit])
        if start not in self.known:
            units = sorted(self.closure([start]))
            is_sound = not self.is_open_lead_in[self.end[start]] and self.quotable[units].all()
            self.known[start] = tuple(units) if is_sound else ()
        return self.known[start]


@once_per_view
def _passages(view: DocumentView) -> _Passages:
    lists, order = lists_of(view), np.arange(len(view))
    follows = np.diff(view.section, prepend=-1) == 0
    reach, is_open_lead_in = order.copy(), np.zeros(len(view), bool)
    for lead_in in lists.points:
        is_open_lead_in[lead_in] = may_be_shortened(view, lead_in)
        reach[lead_in] = lead_in if is_open_lead_in[lead_in] else lists.last[lead_in]
    for first, last in _split_sentences(view, follows):
        reach[first] = max(reach[first], last)
    in_sentence = np.maximum.accumulate(reach) > order  # it goes on in the next unit
    in_sentence |= np.roll(in_sentence, 1)

    qualified = np.flatnonzero(qualifies_previous(view)) - 1
    reach[qualified] = np.maximum(reach[qualified], qualified + 1)
    ends = np.flatnonzero(np.maximum.accumulate(reach) == order)
    starts = np.append(0, ends + 1)
    block = ragged.owners(starts)

    listed = lists.lead_in >= 0
    after = np.where(listed & (lists.first < order), lists.first, lists.lead_in)
    refers_back = _refers_back(view)
    after = np.where(refers_back & follows, order - 1, after)
    after = np.where(after < 0, antecedents(view), after)
    is_stranded = refers_back & ~follows & (order > 0)
    is_sound = in_sentence | ~is_fragment(view)
    quotable = is_sound & is_matter(view) & ~is_stranded
    return _Passages(starts[block], ends[block], after, quotable, is_open_lead_in)


def _refers_back(view: DocumentView) -> np.ndarray:
    """Where a language has no words for it, every sentence of an act but a paragraph's first may."""
    lists = lists_of(view)
    opens = lists.first == np.arange(len(view))
    if view.document.info.kind == "act" and "refers_back" not in get_language(view.language).data["phrases"]:
        return ~opens
    opens_point = opens & (lists.lead_in >= 0) & ((view.kind != "quote") | has_label(view) | runs_on(view))
    return opens_with(view, "refers_back") & ~opens_with(view, "stands_alone") & ~opens_point


def _split_sentences(view: DocumentView, follows: np.ndarray) -> Iterator[tuple[int, int]]:
    """The first and last unit of each sentence that goes on after a list, or after a colon."""
    lists, texts = lists_of(view), view.text
    is_closed = flags(text[-1] in ";:" for text in texts)
    # Some pages repeat a paragraph's number before the rest of its sentence.
    is_point = (view.kind == "item") | (has_label(view) & ((view.kind != "text") | np.roll(is_closed, 1)))
    resumes = unusual(view, runs_on(view) & ~is_point)
    announced = np.roll(flags(text.endswith(":") for text in texts), 1)
    for unit in np.flatnonzero((resumes | announced) & follows).tolist():
        first, lead_in = unit - 1, lists.lead_in[unit]
        if first == lead_in or is_finished(texts[first]):
            continue
        if lead_in >= 0 and (view.kind[unit] != "quote" or view.kind[lead_in] == "quote"):
            continue  # the next point of a list without labels
        while lists.lead_in[first] > lead_in:
            first = int(lists.lead_in[first])
        yield first, unit
