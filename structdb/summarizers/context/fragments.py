"""The units that no summary should quote: formalities, and pieces of sentences."""

from __future__ import annotations

import re

import numpy as np

from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.lists import has_label, lists_of
from structdb.summarizers.context.wording import EDGE, flags, phrase, runs_on, unusual
from structdb.summarizers.selection import MIN_WORDS
from structdb.text.tokens import NUMBER

_FORMAL = ("citation", "formula", "signature")
_CLOSING_WORDS = 35  # a longer sentence says more than the formula
_PUNCTUATED = re.compile(r"[.!?;…。！？;][\W\d]*$")  # a citation's number may follow the mark
_FOOTNOTE = re.compile(r"\(\d{1,2}\) ?[^\W\d]")
_HEADING_WORDS = 12
_COMMONEST = 4  # of a document's words: "the", "of" and their like end no sentence


def is_matter(view: DocumentView) -> np.ndarray:
    """Not a formula, a signature, a judgment's caption or the title."""
    formal = np.isin(view.kind, _FORMAL) | (view.within("final") >= 0)
    formal &= view.within("ruling") < 0
    if view.document.info.kind == "act":
        closing, short = phrase(view.language, "closing"), np.flatnonzero(view.length <= _CLOSING_WORDS)
        formal[short] |= flags(closing.search(view.text[unit].lower()) for unit in short.tolist())
        # Old pages run the signer's name and the footnotes on, outside any section.
        is_signed = np.logical_or.accumulate(view.kind == "signature")
        for unit in np.flatnonzero(is_signed & (view.within("annex", "article") < 0)).tolist():
            if not view.path[unit] and _FOOTNOTE.search(view.text[unit][:EDGE]):
                formal |= view.paragraph == view.paragraph[unit]
    elif view.document.info.kind == "judgment":
        # The caption, with the parties and the bench, is one sentence in scraps before the numbered grounds.
        numbered = np.flatnonzero(has_label(view) & (view.kind == "text") & ~formal)
        caption = np.arange(numbered[0] if len(numbered) else 0)
        formal[caption] |= flags(not view.document.sections.path[row] for row in view.section[caption])
    title = view.document.info.title.rstrip(".")
    return ~formal & ~flags(text.rstrip(".") == title for text in view.text)


def is_fragment(view: DocumentView) -> np.ndarray:
    """A bare label, a row of figures, or part of a sentence that is neither a lead-in nor a point."""
    lists = lists_of(view)
    is_lead_in = lists.last > np.arange(len(view))
    alone = (
        (lists.lead_in < 0) | ((view.kind == "quote") & ~(runs_on(view) & has_label(view)))
    ) & ~is_lead_in
    unfinished = ~flags(_PUNCTUATED.search(text[-EDGE:]) for text in view.text) & (view.kind != "recital")
    figures = view.total(view.document.vocabulary.kind[view.word_tokens.ids] == NUMBER) > 0.6 * view.length
    faults = [
        alone & unfinished,
        (lists.lead_in < 0) & runs_on(view),
        _capitalised(view, alone & (view.length <= _HEADING_WORDS)),
        figures,
        _broken_off(view),
    ]
    announces = flags(text.endswith(":") for text in view.text) & ~is_lead_in
    too_short = (view.length < MIN_WORDS) & ~is_lead_in
    return np.any([too_short, announces, *(unusual(view, fault) for fault in faults)], axis=0)


def _capitalised(view: DocumentView, among: np.ndarray) -> np.ndarray:
    """The units with no word in lower case but stop words, such as a heading at the start of a paragraph."""
    words, text = np.flatnonzero(among[view.word_unit] & ~view.is_stopword), view.document.vocabulary.text
    lower = flags(text[token].islower() for token in view.word_tokens.ids[words].tolist())
    return among & (np.bincount(view.word_unit[words], lower, len(view)) == 0)


def _broken_off(view: DocumentView) -> np.ndarray:
    """Both halves of a sentence that has a stray full stop after one of the commonest stop words."""
    ids, starts = view.words
    words, first, counts = np.unique(ids[view.is_stopword], return_index=True, return_counts=True)
    commonest = words[np.lexsort((first, -counts))[:_COMMONEST]]
    goes_on = np.diff(view.paragraph, append=-1) == 0
    broken = goes_on & np.isin(np.append(ids, -1)[starts[1:] - 1], commonest)
    broken[broken] = flags(view.text[unit][-2:-1].islower() for unit in np.flatnonzero(broken).tolist())
    return broken | np.roll(broken, 1)
