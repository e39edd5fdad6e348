"""What an amending act changes."""

from __future__ import annotations

from collections.abc import Iterator

from structdb.briefs.acts.articles import is_procedure, own_articles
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
from structdb.law.provisions import heading_id
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.gaps import with_lead_ins
from structdb.summarizers.context.lists import lists_of
from structdb.summarizers.context.passages import is_quotable

_CHANGE_WORDS = 130
_PARAGRAPH_WORDS = 70
_HEADING_WORDS = 4
_QUOTES = "‘“„«\"' "
_FORMAL = -0.5  # it puts in a definition or committee procedure, or only deletes or renames
_NEW_ARTICLE = 0.4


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
    """Its weight and units; or those of each whole article that it puts in."""
    quoted = range(instruction + 1, lists_of(view).last[instruction] + 1)
    if quoted and view.kind[quoted[0]] != "quote":  # it only introduces further instructions
        return
    whole = tuple(with_lead_ins(view, [instruction, *quoted]))
    headings = [unit for unit in quoted if _is_article_heading(view, unit)]
    for start in headings or [instruction]:
        first = next((unit for unit in quoted if unit > start and _is_text(view, unit)), start)
        units = whole
        if word_count(view, whole) > _CHANGE_WORDS:
            opening = [*range(start, first), *with_paragraph(view, first, _PARAGRAPH_WORDS)]
            units = tuple(with_lead_ins(view, opening))
        text = lowered(view)[first]
        is_formal = (
            not quoted
            or text[0] in _QUOTES
            or any(cue(view.language, name).search(text) for name in ("formality", "defines"))
        )
        title = lowered(view)[start + 1] if headings and start + 1 < first else ""
        is_formal = is_formal or is_procedure(view, title)
        if first not in taken:
            weight = importance(view)[first] + wording_weight(view, first, units)
            yield weight + _FORMAL * is_formal + _NEW_ARTICLE * bool(headings), units


def _is_article_heading(view: DocumentView, unit: int) -> bool:
    is_short = view.length[unit] <= _HEADING_WORDS
    return bool(is_short) and heading_id(view.text[unit].strip(_QUOTES), view.language).startswith("art_")


def _is_text(view: DocumentView, unit: int) -> bool:
    """Not the number or title of a quoted article."""
    return bool(is_quotable(view)[unit]) and not view.text[unit][-1].isalnum()
