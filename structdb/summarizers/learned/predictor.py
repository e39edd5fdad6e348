"""From features to predictions: each unit's scores, then how often a summary will use each word and pair."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from structdb.errors import BadInput
from structdb.summarizers.learned.features import DocumentFeatures
from structdb.summarizers.learned.grams import OPENINGS, Grams
from structdb.summarizers.learned.matrix import FeatureMatrix, Parts
from structdb.summarizers.learned.network import Network, sigmoid
from structdb.summarizers.learned.statistics import Statistics
from structdb.summarizers.model import Model

VERSION = 2  # raise it with any change to the networks' inputs, and rebuild the shipped models
_OF_CUES = ("merit", "rarity", "salience")  # no summary uses a cue, so the other statistics say nothing
_NETWORKS = ("ranker", "words", "pairs")
# The word and pair networks give the odds of at least this many uses.
LEVELS = np.array([1, 2, 3, 5, 8, 14, 25, 50, 120])


@dataclass(frozen=True)
class Inputs:
    """The networks' inputs for one document, given word statistics and the summary's length in words."""

    features: DocumentFeatures
    statistics: Statistics
    budget: float

    @cached_property
    def _known(self) -> dict[str, FeatureMatrix]:
        return self.statistics.look_up(self.features.grams)

    @cached_property
    def _scale(self) -> Parts:
        return {
            "budget": np.log(self.budget + 1),
            "words": np.log(len(self.features.words.gram) + 1),
            "has_statistics": self.statistics.items > 0,
        }

    @cached_property
    def _rarity(self) -> np.ndarray:
        return (self._known["words"]["rarity"] + (self.statistics.items == 0)) * self.features.is_term

    def unit_groups(self) -> dict[str, FeatureMatrix]:
        """The ranker's inputs, by what they tell a reader."""
        features, words = self.features, self.features.words
        means = {
            name: FeatureMatrix(known.names, features.grams[name].unit_mean(known.values))
            for name, known in self._known.items()
        }
        norm = np.sqrt(words.unit_sum(self._rarity**2)) + 1e-3
        central, titled = (
            words.unit_sum(self._rarity * weight) / norm / (np.sqrt((weight**2).sum()) + 1e-3)
            for weight in (np.sqrt(words.count) * self._rarity, features.in_title * self._rarity)
        )
        learned: dict[str, Parts] = {
            "topic": {
                "own": features.of_units["topic"],
                "central": central,
                "central_share": central / (central.max() + 1e-6),
                "central_around": self._around(central),
            },
            "title": {"own": features.of_units["title"], "cosine": titled, "around": self._around(titled)},
            "wording": {
                "words": means["words"],
                "pairs": means["pairs"],
                **{name: means[name].only(*_OF_CUES) for name in OPENINGS},
                **{f"{name}_around": self._around(means["pairs"][name]) for name in ("merit", "kept")},
            },
            "heading": {name: means[name].only(*_OF_CUES) for name in ("heading", "top_heading")},
            "scale": self._scale,
        }
        return features.of_units | {name: FeatureMatrix.of(p, len(central)) for name, p in learned.items()}

    def units(self) -> FeatureMatrix:
        return FeatureMatrix.of(self.unit_groups(), len(self.features.lead_in))

    def _around(self, value: np.ndarray) -> FeatureMatrix:
        features, padded = self.features, np.pad(value, 1, "edge")
        groups = {"paragraph": features.paragraph, "section": features.section}
        parts = {
            "previous": padded[:-2],
            "next": padded[2:],
            "lead_in": np.where(features.lead_in >= 0, value[features.lead_in], value),
            **{name: (np.bincount(g, value) / np.bincount(g))[g] for name, g in groups.items()},
            "document": value.mean(),
        }
        return FeatureMatrix.of(parts, len(value))

    def words(self, scores: np.ndarray, rows: np.ndarray | slice) -> FeatureMatrix:
        features = self.features
        tfidf = np.log1p(features.words.count[rows]) * self._rarity[rows]
        parts = {
            "own": features.of_words.rows(rows),
            "known": self._known["words"].rows(rows),
            "tfidf": tfidf,
            **_standing(features.words, scores, features.opening, rows),
            **self._scale,
        }
        return FeatureMatrix.of(parts, len(tfidf))

    def pairs(self, scores: np.ndarray, word_odds: np.ndarray, rows: np.ndarray | slice) -> FeatureMatrix:
        features = self.features
        of_word = {
            **{f"odds_of_{uses}": word_odds[:, LEVELS.searchsorted(uses)] for uses in (1, 3)},
            "is_term": features.is_term,
            "rarity": self._known["words"]["rarity"],
        }
        word, (first, second) = FeatureMatrix.of(of_word, len(features.words)), features.halves[:, rows]
        parts = {
            "own": features.of_pairs.rows(rows),
            "known": self._known["pairs"].rows(rows),
            **_standing(features.pairs, scores, features.opening, rows),
            "first_word": word.rows(first),
            "second_word": word.rows(second),
            **self._scale,
        }
        return FeatureMatrix.of(parts, len(first))


def _standing(grams: Grams, scores: np.ndarray, opening: np.ndarray, rows: np.ndarray | slice) -> Parts:
    """How good the units are in which each gram occurs."""
    merit, salience = np.clip(scores, -5, 5).T

    def share(weight: np.ndarray) -> np.ndarray:
        return np.log(grams.gram_sum(weight)[rows] / (weight * grams.size).sum() + 1e-7)

    return {
        "best_merit": grams.gram_max(merit)[rows],
        "mean_merit": grams.gram_sum(merit)[rows] / grams.count[rows],
        "best_salience": grams.gram_max(salience)[rows],
        "best_merit_after_opening": grams.gram_max(np.where(opening, -2, merit))[rows],
        "best_merit_in_opening": grams.gram_max(np.where(opening, merit, -2))[rows],
        "share_by_merit": share(np.exp(merit)),
        "share_by_top_merit": share(np.exp(3 * merit)),
        "share_by_salience": share(np.exp(2 * salience)),
    }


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
        scores = self.ranker(inputs.units().values)
        words = self.words(inputs.words(scores, slice(None)).values)
        pairs = self.pairs(inputs.pairs(scores, words, slice(None)).values)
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
