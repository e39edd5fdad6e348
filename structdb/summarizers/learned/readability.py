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

MAX_CHAIN = 10
_FORMAL = ("citation", "formula", "signature")
_CLOSING_WORDS = 35  # a longer sentence says more than the formula
_PUNCTUATED = re.compile(r"[.!?;:,…。！？;][\W\d]*$")  # a citation's number may follow the mark
_HEADING_WORDS = 12
_EDGE = 100  # characters at a unit's start or end that the patterns look at


@cache
def phrase(language: str, name: str) -> re.Pattern:
    """A pattern from the language's [phrases] table, for lower-case text. A missing one never matches."""
    pattern = get_language(language).data.get("phrases", {}).get(name, "(?!)").replace("\n", "")
    return re.compile(rf"(?<!\w)(?:{pattern})(?![\w-])")


def _flags(values: Iterable[object]) -> np.ndarray:
    return np.fromiter(map(bool, values), bool)


def _unusual(view: DocumentView, marked: np.ndarray) -> np.ndarray:
    """No fault is a fault where most of the text has it: some corpora come in lower case, or unpunctuated."""
    return marked & (view.length[marked].sum() < view.length.sum() / 2)


@once_per_view
def _runs_on(view: DocumentView) -> np.ndarray:
    """The units that start in lower case, in the middle of a sentence."""
    first_words = (text[:_EDGE].partition(" ")[0] for text in view.text)
    return _flags(word.isalpha() and word.islower() for word in first_words)


@once_per_view
def lead_ins(view: DocumentView) -> np.ndarray:
    """`view.lead_in`, with the lists inside quoted text, whose paragraphs all hang from one lead-in."""
    lead_in = view.lead_in.copy()
    opens = np.diff(view.paragraph, prepend=-1) != 0
    inner = outer = -1
    for unit in np.flatnonzero(view.kind == "quote").tolist():
        if view.lead_in[unit] != outer or (opens[unit] and not _runs_on(view)[unit]):
            inner, outer = -1, view.lead_in[unit]
        if inner >= 0:
            lead_in[unit] = inner
        if view.text[unit].endswith(":"):
            inner = unit
    return lead_in


@once_per_view
def chains(view: DocumentView) -> np.ndarray:
    """For each unit, a row of the units that choosing it brings: padding (-1), what it needs, itself.

    The row of a unit that may not be chosen is all padding.
    """
    order, lead_in = np.arange(len(view)), lead_ins(view)
    complete = ~_flags(text.endswith(":") for text in view.text)
    needs, stranded = _needs(view, complete)
    complete[lead_in[lead_in >= 0]] = False
    in_whole, ends_whole = _whole_lists(view)
    acceptable = (_acceptable(view) & ~stranded) | (in_whole & (view.length > 0))

    # An item that ends in "and" or "or" brings the next one, and with it their lead-in.
    last_is_stopword = np.append(view.is_stopword, False)[view.words.starts[1:] - 1]
    joins = (lead_in >= 0) & last_is_stopword & _flags(text[-1].isalpha() for text in view.text) & complete
    followed = np.append((lead_in[1:] == needs[:-1]) & (needs[1:] == needs[:-1]) & complete[1:], False)
    needs = np.append(np.where(in_whole, order - 1, np.where(joins & followed, order + 1, needs)), -1)
    complete &= np.where(in_whole, ends_whole, ~joins | followed)

    links = [order]
    while len(links) < MAX_CHAIN and needs[links[0]].max() >= 0:
        links.insert(0, needs[links[0]])
    rows = np.column_stack(links)
    rows[~(complete & (needs[links[0]] < 0) & np.append(acceptable, True)[rows].all(axis=1))] = -1
    return rows


def _whole_lists(view: DocumentView) -> tuple[np.ndarray, np.ndarray]:
    """The units of lists that come whole or not at all, and the last unit of each such list.

    One condition out of several misstates a rule, half of a pair reads as the only case, and a sentence
    that goes on after its list needs its end.
    """
    lead_in = lead_ins(view)
    last = np.arange(len(view))  # of the list that each unit introduces, with the lists inside it
    for unit in np.flatnonzero(lead_in >= 0)[::-1].tolist():
        last[lead_in[unit]] = max(last[lead_in[unit]], last[unit])
    resumes = _runs_on(view) & (lead_in < 0) & (np.diff(view.section, prepend=-1) == 0)
    conditions = phrase(view.language, "conditions")
    ruling = view.within("ruling") >= 0
    inside, ends = np.zeros((2, len(view)), bool)
    for unit in np.flatnonzero(last > np.arange(len(view))).tolist():
        end = last[unit]
        goes_on = end + 1 < len(view) and resumes[end + 1] and not view.text[end].endswith(".")
        pair = end == unit + 2 and not ruling[unit]  # each answer of a court stands alone
        whole = goes_on or pair or conditions.search(view.text[unit][-_EDGE:].lower())
        if whole and not inside[unit]:
            end = last[end + 1] if goes_on else end
            inside[unit + 1 : end + 1] = ends[end] = True
    return inside, ends


def _acceptable(view: DocumentView) -> np.ndarray:
    """Not a formula, a signature, the title, a bare label or a row of figures."""
    formal = np.isin(view.kind, _FORMAL) | (view.within("final") >= 0)
    if view.document.info.kind == "act":
        closing, short = phrase(view.language, "closing"), np.flatnonzero(view.length <= _CLOSING_WORDS)
        formal[short] |= _flags(closing.search(view.text[unit].lower()) for unit in short.tolist())
    lead_in = lead_ins(view)
    alone = (lead_in < 0) | ((view.kind == "quote") & ~_runs_on(view))
    alone[lead_in[lead_in >= 0]] = False
    bare = alone & ~_flags(_PUNCTUATED.search(text[-_EDGE:]) for text in view.text)
    titles = _capitalised(view, alone & (view.length <= _HEADING_WORDS))
    figures = view.total(view.document.vocabulary.kind[view.word_tokens.ids] == NUMBER) > 0.6 * view.length
    faulty = _unusual(view, bare) | _unusual(view, titles) | _unusual(view, figures)
    title = view.document.info.title.rstrip(".")
    formal |= _flags(text.rstrip(".") == title for text in view.text)
    return (view.length >= MIN_WORDS) & ~formal & ~faulty


def _capitalised(view: DocumentView, among: np.ndarray) -> np.ndarray:
    """The units with no word in lower case but stop words, such as a heading at the start of a paragraph."""
    words, text = np.flatnonzero(among[view.word_unit] & ~view.is_stopword), view.document.vocabulary.text
    lower = _flags(text[token].islower() for token in view.word_tokens.ids[words].tolist())
    return among & (np.bincount(view.word_unit[words], lower, len(view)) == 0)


def _needs(view: DocumentView, complete: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The earlier unit that each one depends on, or -1; and the units that depend on one that is missing."""
    order, lead_in = np.arange(len(view)), lead_ins(view)
    starts = ragged.run_starts(view.paragraph)
    first = starts[ragged.owners(starts)]
    listed = lead_in >= 0
    needs = np.where(listed & (first < order), first, lead_in)
    opens_item = listed & (first == order)

    back, alone = (phrase(view.language, name).match for name in ("refers_back", "stands_alone"))
    openings = (text[:_EDGE].lower() for text in view.text)
    refers_back = _flags(back(text) and not alone(text) for text in openings) & ~opens_item
    runs_on = _unusual(view, _runs_on(view) & ~listed)
    follows = np.diff(view.section, prepend=-1) == 0
    introduced = follows & ~np.roll(complete, 1)
    needs = np.where((refers_back & follows) | (runs_on & introduced), order - 1, needs)
    # Its lead-in is there, but outside the view.
    cut_off = (view.document.paragraphs.lead_in[view.paragraph] >= 0) & ~listed
    return needs, (refers_back & ~follows & (order > 0)) | (runs_on & ~introduced) | cut_off
