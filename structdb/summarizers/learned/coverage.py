"""How much of a human summary some units are expected to match."""

from __future__ import annotations

from typing import Protocol

import numpy as np

from structdb import ragged
from structdb.summarizers.learned.grams import Grams
from structdb.summarizers.learned.predictor import LEVELS, Prediction

PAIR_WEIGHT = 0.4
FLATTENING = 0.8  # a power of each probability: the search is drawn to those that are too high
_SHORT = 20  # words: a shorter unit's faults and virtues are no smaller for that
_USES = 2 * LEVELS[-1]
# Spreads the probabilities at LEVELS over every number of uses.
_BETWEEN = np.array(
    [
        np.interp(np.log(np.arange(1, _USES + 1)), np.log([*LEVELS, _USES]), row)
        for row in np.eye(len(LEVELS) + 1)
    ]
)[:-1]


class HasGrams(Protocol):
    @property
    def words(self) -> Grams: ...

    @property
    def pairs(self) -> Grams: ...


class Coverage:
    """The expected clipped overlap of a summary with the reference, and what each candidate would add.

    A gram's k-th use matches only if the reference uses it at least k times, so it is worth that probability.
    """

    def __init__(
        self, features: HasGrams, prediction: Prediction, units: np.ndarray, bonus: np.ndarray
    ) -> None:
        parts = [
            _occurrences(features.words, prediction.words**FLATTENING, units),
            _occurrences(features.pairs, PAIR_WEIGHT * prediction.pairs**FLATTENING, units),
        ]
        owner = np.concatenate([part[0] for part in parts])
        order = np.argsort(owner, kind="stable")
        self._owner = owner[order]
        # A gram is the place in `_worth` of its first use; `_nth` counts its earlier uses in the same unit.
        self._gram = np.concatenate([parts[0][1], parts[1][1] + len(parts[0][3])])[order]
        self._nth = np.concatenate([part[2] for part in parts])[order]
        self._worth = np.concatenate([part[3] for part in parts])
        self._used = np.zeros(len(self._worth), int)
        self._starts = ragged.offsets(np.bincount(owner, minlength=len(units)))
        self._bonus = bonus * np.maximum(features.words.size[units], _SHORT)

    def gains(self) -> np.ndarray:
        """What each candidate that is not yet in the summary would add."""
        worth = self._worth.take(self._gram + self._nth + self._used.take(self._gram), mode="clip")
        return np.bincount(self._owner, worth, len(self._bonus)) + self._bonus

    def joint_gain(self, candidates: np.ndarray) -> float:
        """What these would add together."""
        grams = np.sort(self._grams(candidates))
        uses = grams + self._used[grams] + ragged.positions(ragged.run_starts(grams))
        return float(self._worth.take(uses, mode="clip").sum() + self._bonus[candidates].sum())

    def repeated(self, candidates: np.ndarray) -> float:
        """The share of these candidates' words and pairs that the summary already holds."""
        own = self._grams(candidates)
        return np.count_nonzero(self._used[own]) / max(len(own), 1)

    def change(self, candidate: int, by: int) -> None:
        """Add (1) or remove (-1) a candidate."""
        np.add.at(self._used, self._gram[self._starts[candidate] : self._starts[candidate + 1]], by)

    def _grams(self, candidates: np.ndarray) -> np.ndarray:
        return np.concatenate(
            [self._gram[self._starts[c] : self._starts[c + 1]] for c in candidates.tolist()]
        )


def _occurrences(grams: Grams, odds: np.ndarray, units: np.ndarray) -> tuple[np.ndarray, ...]:
    gram, starts = ragged.gather(grams.gram, ragged.offsets(grams.size), units)
    owner = ragged.owners(starts)
    order = np.argsort(gram, kind="stable")
    gram, owner = gram[order], owner[order]
    runs, repeats = ragged.run_starts(gram), ragged.run_starts(gram.astype(np.int64) * len(units) + owner)
    place = np.arange(len(gram))
    first = runs[ragged.owners(runs)]
    levels = np.minimum.accumulate(odds, axis=1)[gram]
    worth = (levels * _BETWEEN.T[np.minimum(place - first, _USES - 1)]).sum(axis=1)
    return owner, first, place - repeats[ragged.owners(repeats)], worth
