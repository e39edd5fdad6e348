"""What the training pairs say of each word, word pair and cue: how summaries keep, drop and add it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from structdb.summarizers.learned.grams import find

# Sums over items. `sampled` is what `uses` would be if summaries were random samples of their documents.
SUMS = ("documents", "summaries", "both", "both_sampled", "uses", "sampled", "merit")
MIN_ITEMS = 3
MAX_KEYS = 300_000


@dataclass(frozen=True)
class Statistics:
    keys: np.ndarray  # sorted
    sums: np.ndarray  # SUMS by keys
    items: int

    @staticmethod
    def none() -> Statistics:
        return Statistics(np.zeros(0, np.uint32), np.zeros((len(SUMS), 0), np.float16), 0)

    @staticmethod
    def pruned(keys: np.ndarray, sums: np.ndarray, items: int) -> Statistics:
        """Without the rarest keys, which say little and are most of a table."""
        seen = (sums[0] + 2 * sums[1] - sums[2]).astype(int)
        at_least = np.cumsum(np.bincount(seen)[::-1])[::-1]
        kept = (seen >= (at_least > MAX_KEYS).sum()) & (sums[0] + sums[1] - sums[2] >= MIN_ITEMS)
        return Statistics(keys[kept], np.clip(sums[:, kept], -6e4, 6e4).astype(np.float16), items)

    @cached_property
    def _features(self) -> np.ndarray:
        padded = np.pad(self.sums.astype(np.float32), ((0, 0), (0, 1)))  # the last answers for unknown keys
        documents, summaries, both, both_sampled, uses, sampled, merit = padded
        features = [
            merit / (documents + 5),
            np.log((self.items + 1) / (documents + 1)),
            np.log((both + 0.2) / (documents + 2)),
            np.log((both + 1) / (both_sampled + 1)),
            np.log((uses + 1) / (sampled + 1)),
            np.log((uses + 0.5) / (self.items + 1)),
            np.log((summaries + 0.5) / (self.items + 1)),
        ]
        return np.column_stack(features) * (self.items > 0)

    def __getitem__(self, keys: np.ndarray) -> np.ndarray:
        """A row for each key. The first column is its merit, the second its rarity (IDF)."""
        return self._features.take(find(self.keys, keys), axis=0)


class Tally:
    """Every item's share of the sums, indexed once so that any subset adds up quickly."""

    def __init__(self, keys: Sequence[np.ndarray], shares: Sequence[np.ndarray]) -> None:
        distinct, items = np.unique(np.concatenate([np.zeros(0, np.uint32), *keys]), return_counts=True)
        self.keys = distinct[items >= MIN_ITEMS]
        self._shares = []
        for own, share in zip(keys, shares, strict=True):
            index = find(self.keys, own)
            known = index < len(self.keys)
            self._shares.append((index[known].astype(np.int32), share[:, known]))

    def sums(self, items: Sequence[int]) -> np.ndarray:
        if not items:
            return np.zeros((len(SUMS), len(self.keys)))
        index = np.concatenate([self._shares[item][0] for item in items], dtype=np.int64)
        shares = np.concatenate([self._shares[item][1] for item in items], axis=1)
        return np.array([np.bincount(index, row, len(self.keys)) for row in shares])
