"""From a sketch to predictions: each unit's scores, then how often a summary will use each word and pair."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from structdb.errors import BadInput
from structdb.summarizers.learned.grams import Grams
from structdb.summarizers.learned.network import Network, sigmoid
from structdb.summarizers.learned.sketch import Sketch, columns
from structdb.summarizers.learned.statistics import KEPT, MERIT, RARITY, Statistics
from structdb.summarizers.model import Model

VERSION = 2  # raise it with any change to the networks' inputs, and rebuild the shipped models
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
        return self.statistics.look_up(self.sketch.grams)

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
        return (self._known[0][:, RARITY] + (self.statistics.items == 0)) * self.sketch.is_term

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
        groups["wording"] = [
            *means[:2],
            *(mean[:, :KEPT] for mean in means[4:]),
            self._around(means[1][:, MERIT]),
        ]
        groups["wording"].append(self._around(means[1][:, KEPT]))
        groups["heading"] = [mean[:, :KEPT] for mean in means[2:4]]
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

    def words(self, scores: np.ndarray, rows: np.ndarray | slice) -> np.ndarray:
        sketch = self.sketch
        own = [
            sketch.word_features,
            self._known[0],
            self._weight,
            *_standing(sketch.words, scores, sketch.opening),
        ]
        return columns([*(part[rows] for part in own), self._scale], len(sketch.words.keys[rows]))

    def pairs(self, scores: np.ndarray, word_odds: np.ndarray, rows: np.ndarray | slice) -> np.ndarray:
        sketch = self.sketch
        own = [sketch.pair_features, self._known[1], *_standing(sketch.pairs, scores, sketch.opening)]
        word = columns([word_odds[:, [0, 2]], sketch.is_term, self._known[0][:, RARITY]], len(sketch.words))
        halves = word[sketch.halves[:, rows]]
        return columns([*(part[rows] for part in own), *halves, self._scale], halves.shape[1])


def _standing(grams: Grams, scores: np.ndarray, opening: np.ndarray) -> list[np.ndarray]:
    """How good the units are in which each gram occurs."""
    merit, salience = np.clip(scores, -5, 5).T
    found = [grams.gram_max(merit), grams.gram_sum(merit) / grams.count]
    found += [
        grams.gram_max(salience),
        *(grams.gram_max(np.where(opening == side, merit, -2)) for side in (0, 1)),
    ]
    for weight in np.exp([merit, 3 * merit, 2 * salience]):
        found.append(np.log(grams.gram_sum(weight) / (weight * grams.size).sum() + 1e-7))
    return found


@dataclass(frozen=True)
class Prediction:
    merit: np.ndarray  # for each unit: how much of its wording a summary will share
    salience: np.ndarray  # for each unit: whether a summary will make its point
    words: np.ndarray  # for each word, the probability of at least LEVELS uses
    pairs: np.ndarray


@dataclass(frozen=True)
class Predictor:
    statistics: Statistics
    ranker: Network
    words: Network
    pairs: Network

    def predict(self, inputs: Inputs) -> Prediction:
        scores = self.ranker(inputs.units())
        words = self.words(inputs.words(scores, slice(None)))
        pairs = self.pairs(inputs.pairs(scores, words, slice(None)))
        merit, salience = scores.T.astype(float)
        return Prediction(merit, salience, sigmoid(words), sigmoid(pairs))

    def model(self, features: Sequence[str], languages: Iterable[str]) -> Model:
        arrays = {field.name: getattr(self.statistics, field.name) for field in fields(Statistics)}
        for name in _NETWORKS:
            arrays |= getattr(self, name).arrays(name)
        meta = {"version": VERSION, "features": list(features), "languages": sorted(set(languages))}
        return Model("learned", meta, arrays)

    @staticmethod
    def of(model: Model) -> Predictor:
        if model not in _PREDICTORS:
            if model.meta.get("version") != VERSION:
                raise BadInput(
                    f"The model is for version {model.meta.get('version')} of the learned method, and this "
                    f"structdb has version {VERSION}. Make a new one with: structdb train"
                )
            statistics = Statistics(*(model.arrays[field.name] for field in fields(Statistics)))
            _PREDICTORS[model] = Predictor(statistics, *(Network.of(model.arrays, n) for n in _NETWORKS))
        return _PREDICTORS[model]


_PREDICTORS: WeakKeyDictionary[Model, Predictor] = WeakKeyDictionary()
