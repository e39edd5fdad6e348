"""Nenkova and Vanderwende (2005), "The impact of frequency on summarization"."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView
from structdb.metrics.library.frequency import term_probabilities
from structdb.summarizers.registry import Settings, method
from structdb.summarizers.selection import Selection, first_best

if TYPE_CHECKING:
    from scipy import sparse


def _sums(counts: sparse.csr_array, units: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`counts[units] @ weights`, without the cost of making a matrix."""
    sizes = counts.indptr[units + 1] - counts.indptr[units]
    cells = ragged.spans(counts.indptr[units], sizes)
    return np.add.reduceat(counts.data[cells] * weights[counts.indices[cells]], sizes.cumsum() - sizes)


@method("sumbasic")
def sumbasic(view: DocumentView, selection: Selection, settings: Settings) -> None:
    """Of the sentences with the likeliest term, the one whose terms are likeliest on average; and again.

    A term's probability starts as its share of the document, and is squared whenever a chosen sentence holds
    it, which keeps the summary from repeating itself. Nenkova and Vanderwende (2005).
    """
    counts, by_term = view.counts, view.counts.tocsc()
    probability = term_probabilities(view)
    holders = np.diff(by_term.indptr)  # for each term, at least as many as the open units that hold it
    while not selection.full and holders.any():
        term = first_best(np.where(holders > 0, probability, -1))
        units = by_term.indices[by_term.indptr[term] : by_term.indptr[term + 1]]
        units = units[selection.is_open(units)]
        if not len(units):
            holders = selection.open @ counts.sign()
            continue
        unit = int(units[first_best(_sums(counts, units, probability) / view.term_length[units])])
        selection.add(unit)
        if settings.explain:
            selection.reasons[unit] = f"holds the likeliest term: {view.terms[term]}"
        held = counts.indices[counts.indptr[unit] : counts.indptr[unit + 1]]
        probability[held] **= 2
        holders[held] -= 1
    selection.take(view.metric("average_frequency"))  # what is left has no terms
