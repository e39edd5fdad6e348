"""From a sketch to predictions: each unit's merit, then how often a summary will use each word and pair."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from structdb.errors import BadInput
from structdb.summarizers.learned.grams import Grams
from structdb.summarizers.learned.network import Network, sigmoid
from structdb.summarizers.learned.sketch import Sketch, columns
from structdb.summarizers.learned.statistics import Statistics
from structdb.summarizers.model import Model

VERSION = 1  # raise it with any change to the networks' inputs, and rebuild the shipped models
_NETWORKS = ("ranker", "words", "pairs")
# The word and pair networks give the odds of at least this many uses.
LEVELS = np.array([1, 2, 3, 5, 8, 14, 25, 50, 120])


@dataclass(frozen=True)
class Inputs:
    """The networks' inputs for one document, given word statistics and the summary's length in words."""

    sketch: Sketch
    statistics: Statistics
    budget: float

    @cached_property
    def _known(self) -> list[np.ndarray]:
        return [self.statistics[grams.keys] for grams in self.sketch.grams]

    @cached_property
    def _scale(self) -> np.ndarray:
        words = len(self.sketch.words.gram) + 1
        return np.array([[np.log(self.budget + 1), np.log(words), self.statistics.items > 0]])

    @cached_property
    def _weight(self) -> np.ndarray:
        """Each word's TF-IDF."""
        return np.log1p(self.sketch.words.count) * self._rarity

    @cached_property
    def _rarity(self) -> np.ndarray:
        return (self._known[0][:, 1] + (self.statistics.items == 0)) * self.sketch.is_term

    def unit_groups(self) -> dict[str, np.ndarray]:
        """The ranker's inputs, by what they tell a reader."""
        sketch, words = self.sketch, self.sketch.words
        units = len(words.size)
        means = [grams.unit_mean(known) for grams, known in zip(sketch.grams, self._known, strict=True)]
        norm = np.sqrt(words.unit_sum(self._rarity**2)) + 1e-3
        central, titled = (
            words.unit_sum(self._rarity * weight) / norm / (np.sqrt((weight**2).sum()) + 1e-3)
            for weight in (np.sqrt(words.count) * self._rarity, sketch.in_title * self._rarity)
        )
        groups = {name: [matrix] for name, matrix in sketch.unit_features.items()}
        groups["topic"] += [central, central / (central.max() + 1e-6), self._around(central)]
        groups["title"] += [titled, self._around(titled)]
        groups["wording"] = [*means[:2], *(mean[:, :2] for mean in means[4:]), self._around(means[1][:, 0])]
        groups["wording"].append(self._around(means[1][:, 2]))
        groups["heading"] = [mean[:, :2] for mean in means[2:4]]
        groups["scale"] = [self._scale]
        return {name: columns(parts, units) for name, parts in groups.items()}

    def units(self) -> np.ndarray:
        return np.hstack(list(self.unit_groups().values()))

    def _around(self, value: np.ndarray) -> np.ndarray:
        """A value for each unit's neighbours, lead-in, paragraph, section and document."""
        sketch, padded = self.sketch, np.pad(value, 1, "edge")
        means = [(np.bincount(g, value) / np.bincount(g))[g] for g in (sketch.paragraph, sketch.section)]
        lead_in = np.where(sketch.lead_in >= 0, value[sketch.lead_in], value)
        return columns([padded[:-2], padded[2:], lead_in, *means, value.mean()], len(value))

    def words(self, merit: np.ndarray, rows: np.ndarray | slice) -> np.ndarray:
        sketch = self.sketch
        own = [sketch.word_features, self._known[0], self._weight, *_standing(sketch.words, merit)]
        return columns([*(part[rows] for part in own), self._scale], len(sketch.words.keys[rows]))

    def pairs(self, merit: np.ndarray, word_odds: np.ndarray, rows: np.ndarray | slice) -> np.ndarray:
        sketch = self.sketch
        own = [sketch.pair_features, self._known[1], *_standing(sketch.pairs, merit)]
        word = columns([word_odds[:, [0, 2]], sketch.is_term, self._known[0][:, 1]], len(sketch.words))
        halves = word[sketch.halves[:, rows]]
        return columns([*(part[rows] for part in own), *halves, self._scale], halves.shape[1])


def _standing(grams: Grams, merit: np.ndarray) -> list[np.ndarray]:
    """How good the units are in which each gram occurs."""
    merit = np.clip(merit, -5, 5)
    found = [grams.gram_max(merit), grams.gram_sum(merit) / grams.count]
    for sharpness in (1, 3):
        weight = np.exp(sharpness * merit)
        found.append(np.log(grams.gram_sum(weight) / (weight * grams.size).sum() + 1e-7))
    return found


@dataclass(frozen=True)
class Prediction:
    merit: np.ndarray  # for each unit
    words: np.ndarray  # for each word, the probability of at least LEVELS uses
    pairs: np.ndarray


@dataclass(frozen=True)
class Predictor:
    statistics: Statistics
    ranker: Network
    words: Network
    pairs: Network

    def predict(self, inputs: Inputs) -> Prediction:
        merit = self.ranker(inputs.units())[:, 0]
        words = self.words(inputs.words(merit, slice(None)))
        pairs = self.pairs(inputs.pairs(merit, words, slice(None)))
        return Prediction(merit.astype(float), sigmoid(words), sigmoid(pairs))

    def model(self, features: Sequence[str], languages: Iterable[str]) -> Model:
        arrays = {"keys": self.statistics.keys, "sums": self.statistics.sums}
        for name in _NETWORKS:
            arrays |= getattr(self, name).arrays(name)
        statistics = {"items": self.statistics.items, "languages": sorted(set(languages))}
        return Model(
            "learned", {"version": VERSION, "features": list(features), "statistics": statistics}, arrays
        )

    @staticmethod
    @lru_cache(maxsize=4)
    def of(model: Model) -> Predictor:
        if model.method != "learned" or model.meta.get("version") != VERSION:
            raise BadInput(
                f"This is not a model for version {VERSION} of the learned method. Make one with: structdb train"
            )
        try:
            statistics = Statistics(
                model.arrays["keys"], model.arrays["sums"], model.meta["statistics"]["items"]
            )
            return Predictor(statistics, *(Network.of(model.arrays, name) for name in _NETWORKS))
        except KeyError as error:
            raise BadInput(f"The model is damaged: it lacks {error}. Make one with: structdb train") from None
