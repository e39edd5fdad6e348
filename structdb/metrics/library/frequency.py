"""Metrics that count words."""

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView
from structdb.metrics.library.algebra import divide, tf_isf_cells, unit_sums, unit_vectors
from structdb.metrics.registry import metric
from structdb.text.tokens import NUMBER

MAX_GAP = 4


def _is_number(view: DocumentView) -> np.ndarray:
    return view.document.vocabulary.kind[view.word_tokens.ids] == NUMBER


@metric("luhn", version=1)
def luhn(view: DocumentView) -> np.ndarray:
    """Significant words squared, divided by all words, in the unit's best cluster; 0 without one.

    Significant are the most frequent tenth of the terms (rounded up, with ties), leaving out numbers and
    terms used once. A cluster starts and ends with significant words, and has at most four other words in a
    row. Luhn (1958).
    """
    # Shifted by one, so that 0 stands for every word that is no candidate.
    term = np.where(_is_number(view), 0, view.word_term + 1)
    frequency = np.bincount(term, minlength=1)
    frequency[0] = 0
    tenth = -(-np.count_nonzero(frequency) // 10)
    places = np.flatnonzero(frequency[term] >= max(np.sort(frequency)[-tenth], 2))
    unit = view.word_unit[places]
    # Moving each unit away from the one before it keeps clusters inside their units.
    apart = np.diff(places + unit * (MAX_GAP + 1), prepend=-MAX_GAP - 2) > MAX_GAP + 1
    starts = ragged.run_starts(np.cumsum(apart))
    first, last = starts[:-1], starts[1:] - 1
    best = np.zeros(len(view))
    np.maximum.at(best, unit[first], np.diff(starts) ** 2 / (places[last] - places[first] + 1))
    return best


def term_probabilities(view: DocumentView) -> np.ndarray:
    """Each term's share of all occurrences of terms."""
    return divide(view.frequency, view.frequency.sum())


@metric("average_frequency", version=1)
def average_frequency(view: DocumentView) -> np.ndarray:
    """The mean, over the unit's terms with repeats, of the term's share of the document; 0 without terms.

    SumBasic's first weights: Vanderwende et al. (2007).
    """
    return divide(view.counts @ term_probabilities(view), view.term_length)


@metric("tf_isf", version=1)
def tf_isf(view: DocumentView) -> np.ndarray:
    """The mean, over the unit's distinct terms, of count × ln(units / units with the term); 0 without terms.

    A term that is in every unit weighs nothing, so a document of one unit scores 0.
    Larocca Neto et al. (2000).
    """
    return divide(unit_sums(view, tf_isf_cells(view)), np.diff(view.counts.indptr))


@metric("centroid_similarity", version=1)
def centroid_similarity(view: DocumentView) -> np.ndarray:
    """The cosine between the unit's TF-ISF vector and the sum of all units' vectors; 0 if either is zero.

    Weights are as in `tf_isf`. After Radev et al. (2004).
    """
    centroid = np.bincount(view.counts.indices, tf_isf_cells(view), view.counts.shape[1])
    return divide(unit_vectors(view) @ centroid, np.sqrt(np.square(centroid).sum()))


@metric("numeric_share", version=1)
def numeric_share(view: DocumentView) -> np.ndarray:
    """Numbers divided by all words; 0 if the unit has no words.

    "2016/679" is two numbers, and "p53" is none. The numerical data feature of Fattah and Ren (2009).
    """
    return divide(view.total(_is_number(view)), view.length)
