"""What an amending act changes."""

from __future__ import annotations

from collections.abc import Iterator

from structdb.briefs.acts.articles import own_articles
from structdb.briefs.acts.weights import wording_weight
from structdb.briefs.excerpts import (
    Excerpts,
    Units,
    importance,
    lowered,
    with_paragraph,
    word_count,
)
from structdb.briefs.wording import cue
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.gaps import with_lead_ins
from structdb.summarizers.context.lists import lists_of
from structdb.summarizers.context.passages import is_quotable

_CHANGE_WORDS = 130
_PARAGRAPH_WORDS = 70
_FORMAL = -0.4  # it puts in committee procedure, or only deletes or renames


def changes(view: DocumentView, taken: set[int], words: int) -> Excerpts:
    """All of its instructions if they fit. Else the weightiest, each with its new text or the start of it."""
    articles = [article for article in own_articles(view) if article.amends]
    amending, found = [unit for article in articles for unit in article.units], Excerpts()
    if not found.add(view, tuple(amending), words):
        instructions = (unit for unit in amending if view.kind[unit] != "quote")
        for _, units in sorted(
            (one for unit in instructions for one in _change(view, unit, taken)), reverse=True
        ):
            found.add(view, units, words)
    found.left_out = [article.units[0] for article in articles if found.units.isdisjoint(article.units)]
    return found.by_section(view)


def _change(view: DocumentView, instruction: int, taken: set[int]) -> Iterator[tuple[float, Units]]:
    """Its weight and units, unless it only introduces further instructions."""
    quoted = range(instruction + 1, lists_of(view).last[instruction] + 1)
    if (quoted and view.kind[quoted[0]] != "quote") or not taken.isdisjoint(quoted):
        return
    first = next((unit for unit in quoted if is_quotable(view)[unit]), instruction)
    units = tuple(with_lead_ins(view, [instruction, *quoted]))
    if word_count(view, units) > _CHANGE_WORDS:
        start = [*range(instruction, first), *with_paragraph(view, first, _PARAGRAPH_WORDS)]
        units = tuple(with_lead_ins(view, start))
    is_formal = not quoted or bool(cue(view.language, "formality").search(lowered(view)[first]))
    yield importance(view)[first] + _FORMAL * is_formal + wording_weight(view, first, units), units
