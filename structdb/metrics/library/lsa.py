"""Latent semantic analysis: Gong and Liu (2001)."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.metrics.library.algebra import cell_unit, with_values
from structdb.metrics.registry import metric
from structdb.workers import one_thread

if TYPE_CHECKING:
    from scipy import sparse

TOPICS = 10
_DENSE_UNITS = 100  # up to here, finding all topics is quicker than iterating


def _strongest(matrix: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """The largest eigenvalues of the matrix times its transpose, and their vectors."""
    from scipy.linalg import eigh
    from scipy.sparse.linalg import ArpackNoConvergence, LinearOperator, eigsh

    size, transposed = matrix.shape[0], matrix.T
    product = LinearOperator((size, size), lambda x: matrix @ (transposed @ x), dtype=float)
    solve = partial(eigsh, product, TOPICS, ncv=3 * TOPICS, rng=0)
    with one_thread():
        if size <= _DENSE_UNITS:
            return eigh((matrix @ transposed).toarray(), subset_by_index=(max(size - TOPICS, 0), size - 1))
        try:
            return solve(tol=1e-8, maxiter=50)
        except ArpackNoConvergence:
            # Very many topics are nearly as strong as each other. Telling them apart takes quadratic time.
            return solve(tol=1e-2)


@once_per_view
def topics(view: DocumentView) -> np.ndarray:
    """Units by topics, strongest first: singular vectors times their values, each with its peak positive."""
    size = len(view)
    if not view.counts.nnz:
        return np.zeros((size, 0))
    # Topics of equal strength could be mixed in any way; a slight tilt puts the earlier first.
    unit = cell_unit(view)
    holds = with_values(view.counts, (1 - 1e-6 * unit / size) / np.sqrt(np.diff(view.counts.indptr))[unit])
    values, vectors = _strongest(holds)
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
