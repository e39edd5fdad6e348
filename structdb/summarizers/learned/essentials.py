"""What a reader expects of a summary of this kind of document, whatever the model likes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from structdb import ragged
from structdb.law.dates import dates
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.amendments import amending_articles
from structdb.summarizers.context.lists import has_label, lists_of
from structdb.summarizers.context.passages import passage, qualifies_previous
from structdb.summarizers.context.scope import scope_unit
from structdb.summarizers.context.wording import YEAR, openings, phrase

# The share of the budget that the summary may have used once it holds each of these.
DATE_SHARE = 0.1
SCOPE_SHARE = 0.6
ALL_AMENDMENTS_SHARE = 0.9
CONCLUSION_SHARE = 0.3
CAVEAT_SHARE = 0.45
_SHORT_AMENDMENT = 2000  # words
_FIRST_CHANGES = 5
_OPENING_GROUNDS = 2  # they name the provisions at issue, and then the dispute
_STARTS = ("transposition", "application", "entry_into_force")
_DATE_WORDS = 16


class Essential(NamedTuple):
    unit: int
    units: tuple[int, ...]  # with all that must come with it
    reason: str
    share: float


def essentials(view: DocumentView, scores: np.ndarray) -> list[Essential]:
    """The most needed first."""
    kind = view.document.info.kind
    if kind == "act":
        found = [*_start(view), *(_amendments(view) if amending_articles(view).any() else _scope(view))]
    else:
        found = list(_ruling(view) if kind == "judgment" else _conclusion(view, scores))
    return [essential for essential in found if essential.units]


def _whole(view: DocumentView, unit: int, reason: str, share: float) -> Essential:
    return Essential(unit, passage(view, unit), reason, share)


def _start(view: DocumentView) -> Iterator[Essential]:
    """The sentence that names the day from which the act applies, if it says little else.

    Its "It" is plainly the act. A long clause, as on transposition, is left to the note under the title.
    """
    general = {row.kind: row.sentence for row in dates(view.document) if row.is_general}
    sentence = next((general[kind] for kind in _STARTS if kind in general), None)
    lists, reason = lists_of(view), "says from when the act applies"
    for unit in ragged.owners(view.sentence_starts)[view.sentences == sentence].tolist():
        is_whole = lists.lead_in[unit] < 0 and lists.last[unit] == unit and view.text[unit].endswith(".")
        if is_whole and view.length[unit] <= _DATE_WORDS and YEAR.search(view.text[unit]):
            yield Essential(unit, (unit,), reason, DATE_SHARE)


def _scope(view: DocumentView) -> Iterator[Essential]:
    if (unit := scope_unit(view)) is not None:
        yield _whole(view, unit, "says to whom or what the act applies", SCOPE_SHARE)


def _amendments(view: DocumentView) -> Iterator[Essential]:
    """All of an amending act's changes, which a short one has room for; else how each new text begins."""
    amending, reason = np.flatnonzero(amending_articles(view)).tolist(), "says what the act changes"
    if view.length[amending].sum() <= _SHORT_AMENDMENT:
        units = sorted({member for unit in amending for member in passage(view, unit)})
        yield Essential(amending[0], tuple(units), reason, ALL_AMENDMENTS_SHARE)
    points = lists_of(view).points
    for unit in [unit for unit in amending if unit in points and view.kind[unit] != "quote"][:_FIRST_CHANGES]:
        if view.kind[first := points[unit][0]] == "quote":
            yield _whole(view, points.get(first, [first])[0], reason, SCOPE_SHARE)


def _ruling(view: DocumentView) -> Iterator[Essential]:
    for unit in np.flatnonzero(view.within("ruling") >= 0).tolist():
        yield _whole(view, unit, "is part of the ruling", 1)
    numbered = np.flatnonzero(has_label(view) & (view.kind == "text"))
    for unit in numbered[:_OPENING_GROUNDS][::-1].tolist():
        yield _whole(view, unit, "says what the case is about", 1)


def _conclusion(view: DocumentView, scores: np.ndarray) -> Iterator[Essential]:
    """The best sentence under the heading "Conclusions", or after "In conclusion", or at the very end.

    With it comes the authors' warning about the finding that ranks highest, if they give one.
    """
    conclusion, discussion = (phrase(view.language, name) for name in ("conclusion", "discussion"))
    paths = [path.lower() for path in view.document.sections.path]
    is_late = np.array([bool(discussion.search(path)) for path in paths])[view.section]
    if not is_late.any():
        return
    late = np.flatnonzero(is_late)
    headed = np.array([bool(conclusion.search(path.rpartition(" > ")[2])) for path in paths])[view.section]
    last_paragraphs = np.unique(view.paragraph[late])[-2:]
    closing = late[np.isin(view.paragraph[late], last_paragraphs)]
    announced = [unit for unit in closing.tolist() if conclusion.match(openings(view)[unit])]
    for units in (np.flatnonzero(headed).tolist(), announced, closing.tolist()):
        if quotable := [unit for unit in units if passage(view, unit)]:
            best = max(quotable, key=scores.item)
            yield _whole(view, best, "is the authors' conclusion", CONCLUSION_SHARE)
            if best + 1 in late and phrase(view.language, "however").match(openings(view)[best + 1]):
                yield _whole(view, best + 1, "is the authors' caveat", CAVEAT_SHARE)
            break
    if caveats := [unit for unit in late.tolist() if qualifies_previous(view)[unit] and passage(view, unit)]:
        best = max(caveats, key=lambda unit: scores[unit - 1])
        yield _whole(view, best, "is the authors' caveat", CAVEAT_SHARE)
