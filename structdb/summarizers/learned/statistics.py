"""What the training pairs say of each word, word pair and cue: how summaries keep, drop and add it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from structdb import ragged
from structdb.summarizers.learned.grams import Grams, find
from structdb.summarizers.learned.matrix import FeatureMatrix

# Sums over items. `sampled` is what `uses` would be if summaries were random samples of their documents.
SUMS = ("documents", "summaries", "both", "both_sampled", "uses", "sampled", "merit", "salience")
NEIGHBOURS = 20
MIN_ITEMS = 3
MAX_KEYS = 250_000


@dataclass(frozen=True)
class Statistics:
    keys: np.ndarray  # sorted
    sums: np.ndarray  # SUMS by keys
    used: np.ndarray  # for each item, the indexes of the keys that its summary uses
    starts: np.ndarray  # each item's offset in `used`

    @property
    def items(self) -> int:
        return len(self.starts) - 1

    @staticmethod
    def none() -> Statistics:
        return Statistics(
            np.zeros(0, np.uint32),
            np.zeros((len(SUMS), 0), np.float16),
            np.zeros(0, np.int32),
            np.zeros(1, np.int64),
        )

    @staticmethod
    def pruned(keys: np.ndarray, sums: np.ndarray, used: Sequence[np.ndarray]) -> Statistics:
        """Without the rarest keys, which say little and are most of a table."""
        documents, summaries, both = (sums[SUMS.index(name)] for name in ("documents", "summaries", "both"))
        seen = (documents + 2 * summaries - both).astype(int)
        at_least = np.cumsum(np.bincount(seen)[::-1])[::-1]
        kept = (seen >= (at_least > MAX_KEYS).sum()) & (documents + summaries - both >= MIN_ITEMS)
        index = np.cumsum(kept, dtype=np.int32) - 1
        used = [index[own[kept[own]]] for own in used]
        sums = np.clip(sums[:, kept], -6e4, 6e4).astype(np.float16)
        starts = ragged.offsets([len(own) for own in used])
        return Statistics(keys[kept], sums, np.concatenate([index[:0], *used]), starts)

    @cached_property
    def _features(self) -> FeatureMatrix:
        padded = np.pad(self.sums.astype(np.float32), ((0, 0), (0, 1)))  # the last answers for unknown keys
        documents, summaries, both, both_sampled, uses, sampled, merit, salience = padded
        columns = {
            "merit": merit / (documents + 5),
            "rarity": np.log((self.items + 1) / (documents + 1)),
            "salience": salience / (documents + 5),
            "kept": np.log((both + 0.2) / (documents + 2)),
            "kept_over_chance": np.log((both + 1) / (both_sampled + 1)),
            "used_over_chance": np.log((uses + 1) / (sampled + 1)),
            "uses": np.log((uses + 0.5) / (self.items + 1)),
            "summaries": np.log((summaries + 0.5) / (self.items + 1)),
        }
        return FeatureMatrix(tuple(columns), np.column_stack(list(columns.values())) * (self.items > 0))

    @cached_property
    def _summaries(self) -> tuple[np.ndarray, np.ndarray]:
        """For each entry of `used`, its item, and its weight in that summary's IDF vector of length 1."""
        item, rarity = ragged.owners(self.starts), self._features["rarity"][self.used]
        return item, rarity / np.sqrt(np.bincount(item, rarity**2) + 100)[item]

    def look_up(self, grams: Mapping[str, Grams]) -> dict[str, FeatureMatrix]:
        """A row for each of a document's words, pairs and cues.

        Words and pairs also get the share of the nearest training summaries that use them.
        """
        index = {name: find(self.keys, own.keys) for name, own in grams.items()}
        known = {name: self._features.rows(rows) for name, rows in index.items()}
        query = np.zeros(len(self.keys) + 1, np.float32)
        for name in ("words", "pairs"):
            query[index[name]] = np.log1p(grams[name].count) * known[name]["rarity"]
        query[-1] = 0
        item, weight = self._summaries
        likeness = np.bincount(item, query.take(self.used) * weight, self.items)
        likeness = likeness / (np.linalg.norm(query) + 1e-3)
        near = np.argsort(-likeness, kind="stable")[:NEIGHBOURS]
        used, starts = ragged.gather(self.used, self.starts, near)
        wide, narrow = (
            np.bincount(used, np.repeat(vote / (vote.sum() + 1e-30), np.diff(starts)), len(query))
            for vote in (likeness[near] ** 2, likeness[near] ** 8)
        )
        for name in ("words", "pairs"):
            votes = {
                "wide_vote": np.sqrt(wide[index[name]]),
                "narrow_vote": np.sqrt(narrow[index[name]]),
                "twin_vote": narrow[index[name]] * likeness.max(initial=0),
            }
            values = np.column_stack([known[name].values, *votes.values()]).astype(np.float32)
            known[name] = FeatureMatrix((*known[name].names, *votes), values)
        return known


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

    def used(self, items: Sequence[int]) -> list[np.ndarray]:
        """For each item, the indexes of the keys that its summary uses."""
        row = SUMS.index("summaries")
        return [index[share[row] > 0] for index, share in (self._shares[item] for item in items)]

    def sums(self, items: Sequence[int]) -> np.ndarray:
        if not items:
            return np.zeros((len(SUMS), len(self.keys)))
        index = np.concatenate([self._shares[item][0] for item in items], dtype=np.int64)
        shares = np.concatenate([self._shares[item][1] for item in items], axis=1)
        return np.array([np.bincount(index, row, len(self.keys)) for row in shares])
