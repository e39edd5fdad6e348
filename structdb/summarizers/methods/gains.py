"""What greedy methods share: each unit's gain, kept up to date as the summary grows."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from structdb import ragged

if TYPE_CHECKING:
    from scipy import sparse


class Gains:
    """How much each unit would add to a summary whose worth is a sum over columns (terms, n-grams).

    `worth(columns, amounts)` is what it is worth to have those amounts of those columns. It rises with
    the amount, and once it stops rising it stays level.
    """

    def __init__(
        self, counts: sparse.csr_array, worth: Callable[[np.ndarray, np.ndarray], np.ndarray]
    ) -> None:
        self._by_unit, self._by_column, self._worth = counts, counts.tocsc(), worth
        self._have = np.zeros(counts.shape[1])
        self._cell_gain = np.zeros(counts.nnz)
        self.values = np.zeros(counts.shape[0])
        self._update(np.arange(counts.shape[1]))

    def add(self, unit: int) -> None:
        cells = slice(*self._by_unit.indptr[unit : unit + 2])
        columns = self._by_unit.indices[cells]
        before = self._worth(columns, self._have[columns])
        self._have[columns] += self._by_unit.data[cells]
        self._update(columns[self._worth(columns, self._have[columns]) > before])

    def _update(self, columns: np.ndarray) -> None:
        starts = self._by_column.indptr
        sizes = starts[columns + 1] - starts[columns]
        cells, column = ragged.spans(starts[columns], sizes), np.repeat(columns, sizes)
        now = np.repeat(self._worth(columns, self._have[columns]), sizes)
        gain = self._worth(column, self._have[column] + self._by_column.data[cells]) - now
        np.add.at(self.values, self._by_column.indices[cells], gain - self._cell_gain[cells])
        self._cell_gain[cells] = gain
