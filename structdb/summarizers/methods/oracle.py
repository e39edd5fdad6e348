"""The greedy oracle, after Nallapati, Zhai and Zhou (2017), "SummaRuNNer"."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from structdb.metrics.document_view import DocumentView, Reference, count_matrix
from structdb.overlap.ngrams import Texts
from structdb.summarizers.methods.gains import Gains
from structdb.summarizers.registry import Settings, method
from structdb.summarizers.selection import Selection

if TYPE_CHECKING:
    from scipy import sparse


def _reference_ngrams(view: DocumentView, reference: Reference) -> tuple[sparse.csr_array, np.ndarray]:
    """Units by the reference's words and word pairs, and how often the reference has each."""
    words = reference.words.ids
    texts = Texts(np.concatenate((words, view.words.ids)), np.append(len(words), view.length))
    usable = np.isin(texts.ids, words)
    (text1, singles), (text2, pairs) = texts.ngrams(1, usable), texts.ngrams(2, usable)
    unit, grams = np.concatenate((text1, text2)) - 1, np.concatenate((singles, -1 - pairs))
    wanted, limits = np.unique(grams[unit < 0], return_counts=True)
    column = np.searchsorted(wanted, grams)
    column[(unit < 0) | (wanted.take(column, mode="clip") != grams)] = -1
    return count_matrix(unit, column, (len(view), len(wanted))), limits


def _closest(view: DocumentView, references: Sequence[Reference]) -> Reference:
    """The one of which some unit has the best F1."""

    def best_f1(reference: Reference) -> float:
        counts, limits = _reference_ngrams(view, reference)
        matches = Gains(counts, lambda grams, amounts: np.minimum(amounts, limits[grams])).values
        return (matches / (limits.sum() + 2 * np.maximum(view.length, 1) - 1)).max(initial=0)

    return max(references, key=best_f1) if len(references) > 1 else references[0]


@method("oracle", reads_reference=True)
def oracle(view: DocumentView, selection: Selection, settings: Settings) -> None:
    """Reads the reference, to show how well an extract could do: a yardstick, not a summariser.

    Adds the sentence with the most new matches (the reference's words and word pairs, clipped) per word;
    under a budget of sentences, the one that gives the best F1 of those matches. Being greedy, it may fall
    short of the best extract. Of several references it follows the one that a sentence matches best.
    After Nallapati et al. (2017).
    """
    assert settings.reference is not None
    counts, limits = _reference_ngrams(view, _closest(view, settings.reference.each))
    gains = Gains(counts, lambda grams, amounts: np.minimum(amounts, limits[grams]))
    words = np.maximum(view.length, 1)
    matches, size = 0.0, float(limits.sum())  # size: the n-grams of the reference and the summary

    def merit() -> np.ndarray:
        if selection.counts_units:
            return 2 * (matches + gains.values) / (size + 2 * words - 1)
        return gains.values / words

    selection.scores = merit()
    while (unit := selection.best(merit())) is not None:
        selection.add(unit)
        if settings.explain:
            selection.reasons[unit] = f"choice {len(selection.chosen)}: {gains.values[unit]:.0f} new matches"
        matches, size = matches + gains.values[unit], size + 2 * words[unit] - 1
        gains.add(unit)
