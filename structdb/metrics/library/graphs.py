"""Centrality in a graph of similar units. The graph is never built: it is a product of sparse matrices."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from structdb.metrics.document_view import DocumentView
from structdb.metrics.library.algebra import divide, normalized, spread, unit_sums, with_values
from structdb.metrics.registry import metric
from structdb.workers import one_thread

DAMPING = 0.85
_TOLERANCE = 1e-7


def _pagerank(edges: Callable[[np.ndarray], np.ndarray], size: int) -> np.ndarray:
    """Solve score = (1 − d) + d × W (score / degree), given a symmetric W as the function x → Wx."""
    from scipy.sparse.linalg import LinearOperator, cg

    root = np.sqrt(np.maximum(edges(np.ones(size)), 0))
    inverse = divide(np.ones(size), root)
    # In terms of score / √degree the system is symmetric, and takes a tenth of the steps of iterating.
    system = LinearOperator((size, size), lambda y: y - DAMPING * inverse * edges(inverse * y), dtype=float)
    with one_thread():
        solution, _ = cg(system, (1 - DAMPING) * inverse, rtol=_TOLERANCE)
    return np.where(root > 0, solution * root, 1 - DAMPING)


def _is_shared(view: DocumentView) -> np.ndarray:
    """For each filled cell of `view.counts`: does another unit hold the term?"""
    return (spread(view) > 1)[view.counts.indices]


def _reciprocal_factors(values: np.ndarray) -> np.ndarray:
    """A few columns F such that F[i] · F[j] = 1 / (values[i] + values[j]), for positive values.

    With r(a) = (a − c) / (a + c), 1 / (a + b) is 2c / ((a + c)(b + c)) times the sum of all (r(a) r(b))^k.
    """
    middle = np.sqrt(values.min() * values.max())
    ratio = (values - middle) / (values + middle)
    columns = int(np.log(_TOLERANCE) / np.log(max(ratio.max() ** 2, _TOLERANCE))) + 1
    return np.vander(ratio, columns, increasing=True) * (np.sqrt(2 * middle) / (values + middle))[:, None]


@metric("textrank", version=1)
def textrank(view: DocumentView) -> np.ndarray:
    """PageRank (damping 0.85) where two units' edge weighs their shared distinct terms / (ln n₁ + ln n₂).

    n is a unit's number of words, taken as 2 if less. The mean is 1 if every unit has an edge, and a unit
    without any has 0.15. Mihalcea (2004).
    """
    holds = with_values(view.counts, _is_shared(view).astype(float))
    held_by = holds.T
    factors = _reciprocal_factors(np.log(np.maximum(view.length, 2)))
    loops = unit_sums(view, holds.data) * np.square(factors).sum(axis=1)

    def edges(x: np.ndarray) -> np.ndarray:
        return np.einsum("ij,ij->i", factors, holds @ (held_by @ (factors * x[:, None]))) - loops * x

    return _pagerank(edges, len(view))


@metric("lexrank", version=2)
def lexrank(view: DocumentView) -> np.ndarray:
    """PageRank (damping 0.85) where two units' edge weighs the cosine of their TF-ISF vectors.

    A term weighs (1 + ln count) × (1 + ln((units + 1) / (units with the term + 1))), as in scikit-learn's
    sublinear TF-IDF. The mean is 1 if every unit has an edge, and a unit without any has 0.15.
    The continuous LexRank of Erkan and Radev (2004), which needs no threshold.
    """
    rarity = 1 + np.log((len(view) + 1) / (spread(view) + 1))
    weights = (1 + np.log(view.counts.data)) * rarity[view.counts.indices]
    vectors = with_values(view.counts, normalized(view, weights) * _is_shared(view))
    transposed = vectors.T
    loops = unit_sums(view, vectors.data**2)
    return _pagerank(lambda x: vectors @ (transposed @ x) - loops * x, len(view))
