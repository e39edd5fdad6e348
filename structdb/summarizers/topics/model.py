"""The shipped model of topics."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from structdb.summarizers.learned.network import Network, sigmoid
from structdb.summarizers.model import Model
from structdb.summarizers.topics.associations import Associations
from structdb.summarizers.topics.features import TopicInputs
from structdb.summarizers.topics.matching import Matches

SHIPPED = Path(__file__).parents[1] / "learned" / "models" / "topics.model"


@dataclass(frozen=True)
class TopicModel:
    associations: Associations
    ranker: Network
    words: Network

    def inputs(self, matches: Matches, budget: float) -> TopicInputs:
        """The associations are of English words."""
        is_english = matches.view.language == "en"
        return TopicInputs(matches, self.associations if is_english else Associations.of([]), budget)

    def merit(self, inputs: TopicInputs) -> np.ndarray:
        """For each unit: how much of it a human summary on the topic will share."""
        return self.ranker(inputs.units().values).mean(axis=1).astype(float)

    def word_odds(self, inputs: TopicInputs, merit: np.ndarray) -> np.ndarray:
        """For each word, the probability of at least LEVELS uses."""
        return sigmoid(self.words(inputs.words(merit).values))

    def model(self) -> Model:
        arrays = vars(self.associations) | self.ranker.arrays("ranker") | self.words.arrays("words")
        return Model("topic", {}, arrays)

    @staticmethod
    def of(model: Model) -> TopicModel:
        arrays = model.arrays
        associations = Associations(arrays["keys"], arrays["counts"])
        return TopicModel(associations, Network.of(arrays, "ranker"), Network.of(arrays, "words"))


@cache
def shipped_model() -> Model:
    return Model.load(SHIPPED)
