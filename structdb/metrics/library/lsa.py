"""Latent semantic analysis: Gong and Liu (2001)."""

import numpy as np

from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.metrics.library.algebra import cell_unit, one_thread, with_values
from structdb.metrics.registry import metric

TOPICS = 10
_DENSE_UNITS = 100  # up to here, finding all topics is quicker than iterating


@once_per_view
def topics(view: DocumentView) -> np.ndarray:
    """Units by topics, strongest first: singular vectors times their values, each with its peak positive."""
    from scipy.linalg import eigh
    from scipy.sparse.linalg import LinearOperator, eigsh

    size = len(view)
    if not view.counts.nnz:
        return np.zeros((size, 0))
    # Topics of equal strength could be mixed in any way; a slight tilt puts the earlier first.
    unit = cell_unit(view)
    holds = with_values(view.counts, (1 - 1e-6 * unit / size) / np.sqrt(np.diff(view.counts.indptr))[unit])
    held_by = holds.T
    with one_thread():
        if size <= _DENSE_UNITS:
            values, vectors = eigh(
                (holds @ held_by).toarray(), subset_by_index=(max(size - TOPICS, 0), size - 1)
            )
        else:
            shared = LinearOperator((size, size), lambda x: holds @ (held_by @ x), dtype=float)
            values, vectors = eigsh(shared, TOPICS, ncv=3 * TOPICS, tol=1e-8, rng=0)
    order = np.argsort(-values)[: np.count_nonzero(values > 1e-9 * values.max())]
    weights = np.round(vectors[:, order] * np.sqrt(values[order]), 7)
    return weights * np.sign(weights[np.abs(weights).argmax(axis=0), np.arange(len(order))])


@metric("lsa", version=1)
def lsa(view: DocumentView) -> np.ndarray:
    """The unit's greatest weight in any of the ten strongest topics: the maximum of σₖ × |vₖ|.

    σₖ and vₖ are the singular values and right vectors of the terms-by-units matrix that has 1/√n for each
    of a unit's n distinct terms. 0 without terms. Gong and Liu (2001), with binary, normalised weights.
    """
    return np.abs(topics(view)).max(axis=1, initial=0)
