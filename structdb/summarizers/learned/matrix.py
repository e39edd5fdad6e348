"""A matrix whose every column has a name."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class FeatureMatrix:
    names: tuple[str, ...]
    values: np.ndarray

    @staticmethod
    def of(parts: Parts, rows: int, dtype: type = np.float32) -> FeatureMatrix:
        """Numbers, columns and matrices side by side. A matrix's columns are named "part.column"."""
        names: list[str] = []
        blocks = []
        for name, part in parts.items():
            if isinstance(part, FeatureMatrix):
                blocks.append((slice(len(names), len(names) + len(part.names)), part.values))
                names += [f"{name}.{column}" for column in part.names]
            else:
                blocks.append((slice(len(names), len(names) + 1), np.asarray(part).reshape(-1, 1)))
                names.append(name)
        values: np.ndarray = np.empty((rows, len(names)), dtype, order="F")
        for columns, block in blocks:
            values[:, columns] = block
        return FeatureMatrix(tuple(names), values)

    def __getitem__(self, name: str) -> np.ndarray:
        return self.values[:, self.names.index(name)]

    def only(self, *names: str) -> FeatureMatrix:
        return FeatureMatrix(names, self.values[:, [self.names.index(name) for name in names]])

    def rows(self, rows: np.ndarray | slice) -> FeatureMatrix:
        return FeatureMatrix(self.names, self.values[rows])


Parts = Mapping[str, np.ndarray | float | FeatureMatrix]
