"""Sparse arithmetic that several metrics share."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView, once_per_view

if TYPE_CHECKING:
    from scipy import sparse


def divide(values: np.ndarray, by: np.ndarray | float) -> np.ndarray:
    """A quotient that is 0 where the divisor is."""
    return np.divide(values, by, out=np.zeros(len(values)), where=by != 0)


def with_values(matrix: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """A matrix with the same cells filled."""
    return type(matrix)((values, matrix.indices, matrix.indptr), matrix.shape)


@once_per_view
def cell_unit(view: DocumentView) -> np.ndarray:
    """The row of each filled cell of `view.counts`."""
    return ragged.owners(view.counts.indptr)


def unit_sums(view: DocumentView, per_cell: np.ndarray) -> np.ndarray:
    return np.bincount(cell_unit(view), per_cell, len(view))


@once_per_view
def spread(view: DocumentView) -> np.ndarray:
    """For each term, the number of units that hold it."""
    return np.bincount(view.counts.indices, minlength=view.counts.shape[1])


@once_per_view
def tf_isf_cells(view: DocumentView) -> np.ndarray:
    """For each filled cell of `view.counts`: count × ln(units / units with the term)."""
    return view.counts.data * np.log(len(view) / spread(view))[view.counts.indices]


def normalized(view: DocumentView, per_cell: np.ndarray) -> np.ndarray:
    """Weights for the cells of `view.counts`, scaled so that each row has length 1 (or 0)."""
    return divide(per_cell, np.sqrt(unit_sums(view, per_cell**2))[cell_unit(view)])


@once_per_view
def unit_vectors(view: DocumentView) -> sparse.csr_array:
    """TF-ISF rows of length 1 (or 0), so that a product of two is their cosine."""
    return with_values(view.counts, normalized(view, tf_isf_cells(view)))
