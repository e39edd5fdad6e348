"""Which units a reader would accept in a summary, and what must come with each."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.summarizers.selection import MIN_WORDS
from structdb.text.language import get_language
from structdb.text.tokens import NUMBER

MAX_CHAIN = 8
_FORMAL = ("citation", "formula", "signature")
_CLOSING_WORDS = 35  # a longer sentence says more than the formula
_PUNCTUATED = re.compile(r"[.!?;:,…。！？;][\W\d]*$")  # a citation's number may follow the mark
_TAIL = 40


@cache
def _phrases(language: str) -> tuple[re.Pattern, re.Pattern]:
    """Patterns for a sentence that refers back, and for an act's closing formulas."""
    phrases = get_language(language).data.get("phrases", {})
    back, alone, closing = (
        phrases.get(name, "(?!)").replace("\n", "") for name in ("refers_back", "stands_alone", "closing")
    )
    return re.compile(rf"(?!(?:{alone})\b)(?:{back})(?![\w-])"), re.compile(closing)


def _flags(values: Iterable[object]) -> np.ndarray:
    return np.fromiter(map(bool, values), bool)


def _unusual(view: DocumentView, marked: np.ndarray) -> np.ndarray:
    """No fault is a fault where most of the text has it: some corpora come in lower case, or unpunctuated."""
    return marked & (view.length[marked].sum() < view.length.sum() / 2)


@once_per_view
def chains(view: DocumentView) -> np.ndarray:
    """For each unit, a row of the units that choosing it brings: padding (-1), its lead-ins, itself.

    The row of a unit that may not be chosen is all padding.
    """
    order = np.arange(len(view))
    complete = ~_flags(text.endswith(":") for text in view.text)
    needs, stranded = _needs(view, complete)
    complete[view.lead_in[view.lead_in >= 0]] = False
    acceptable = _acceptable(view) & ~stranded

    # An item that ends in "and" or "or" brings the next one, and with it their lead-in.
    last_is_stopword = np.append(view.is_stopword, False)[view.words.starts[1:] - 1]
    joins = (
        (view.lead_in >= 0) & last_is_stopword & _flags(text[-1].isalpha() for text in view.text) & complete
    )
    followed = np.append((view.lead_in[1:] == needs[:-1]) & (needs[1:] == needs[:-1]) & complete[1:], False)
    needs = np.append(np.where(joins & followed, order + 1, needs), -1)
    complete &= ~joins | followed

    links = [order]
    while len(links) < MAX_CHAIN and needs[links[0]].max() >= 0:
        links.insert(0, needs[links[0]])
    rows = np.column_stack(links)
    rows[~(complete & (needs[links[0]] < 0) & np.append(acceptable, True)[rows].all(axis=1))] = -1
    return rows


def _acceptable(view: DocumentView) -> np.ndarray:
    """Not a formula, a signature, a bare label or a row of figures."""
    closing = _phrases(view.language)[1]
    formal = np.isin(view.kind, _FORMAL) | (view.within("final") >= 0)
    if view.document.info.kind == "act":
        short = np.flatnonzero(view.length <= _CLOSING_WORDS)
        formal[short] |= _flags(closing.search(view.text[unit].lower()) for unit in short.tolist())
    bare = ~_flags(_PUNCTUATED.search(text[-_TAIL:]) for text in view.text) & (view.lead_in < 0)
    bare[view.lead_in[view.lead_in >= 0]] = False
    figures = view.total(view.document.vocabulary.kind[view.word_tokens.ids] == NUMBER) > 0.6 * view.length
    return (view.length >= MIN_WORDS) & ~formal & ~_unusual(view, bare) & ~_unusual(view, figures)


def _needs(view: DocumentView, complete: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The earlier unit that each one depends on, or -1; and the units that depend on one that is missing."""
    order = np.arange(len(view))
    starts = ragged.run_starts(view.paragraph)
    first = starts[ragged.owners(starts)]
    listed = view.lead_in >= 0
    needs = np.where(listed & (first < order), first, view.lead_in)
    opens_item = listed & (first == order)

    openings = [text[:80] for text in view.text]
    refers_back = _flags(map(_phrases(view.language)[0].match, map(str.lower, openings))) & ~opens_item
    first_words = (opening.partition(" ")[0] for opening in openings)
    runs_on = _unusual(view, _flags(word.isalpha() and word.islower() for word in first_words) & ~listed)
    follows = np.diff(view.section, prepend=-1) == 0
    introduced = follows & ~np.roll(complete, 1)
    needs = np.where((refers_back & follows) | (runs_on & introduced), order - 1, needs)
    # Its lead-in is there, but outside the view.
    cut_off = (view.document.paragraphs.lead_in[view.paragraph] >= 0) & ~listed
    return needs, (refers_back & ~follows & (order > 0)) | (runs_on & ~introduced) | cut_off
