"""What the headed parts of human summaries teach: the words, titles and places that go with a topic."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from structdb.summarizers.learned.grams import find, joined

# Stand-ins for a topic's word, and for a thing that every part uses.
_USED, _OFFERED, _ALWAYS = 1, 2, 3
_PRIOR = 4  # parts' worth of belief that a topic is like any other
_MIN_PARTS = 3


class Observation(NamedTuple):
    """One headed part, as keys."""

    topic: np.ndarray  # the stems of its heading
    used: np.ndarray  # its words and stems, and the titles and places of the units that are most like it
    offered: np.ndarray  # all those of its document


@dataclass(frozen=True)
class Associations:
    """In how many parts each pair of keys was observed."""

    keys: np.ndarray  # sorted
    counts: np.ndarray

    @staticmethod
    def of(observations: Iterable[Observation]) -> Associations:
        pairs = [np.zeros(0, np.uint32)]
        for topic, used, offered in observations:
            used = np.append(used, np.uint32(_ALWAYS))
            pairs += [joined(_OFFERED, offered), *(joined(word, used) for word in (_USED, *topic))]
        keys, counts = np.unique(np.concatenate(pairs), return_counts=True)
        return Associations(keys[counts >= _MIN_PARTS], counts[counts >= _MIN_PARTS].astype(np.uint16))

    def count(self, word: int, keys: np.ndarray | Sequence[int]) -> np.ndarray:
        rows = find(self.keys, joined(word, np.asarray(keys, np.uint32)))
        found = np.zeros(len(rows))
        found[rows < len(self.keys)] = self.counts[rows[rows < len(self.keys)]]
        return found

    def parts(self, word: int = _USED) -> float:
        """How many had this word in their heading; by default, how many there were."""
        return float(self.count(word, [_ALWAYS])[0])

    def rarity(self, keys: np.ndarray) -> np.ndarray:
        return np.log((self.parts() + 1) / (self.count(_OFFERED, keys) + 1))

    def appeal(self, keys: np.ndarray) -> np.ndarray:
        """How often a part on any topic uses each of these, where its document has it."""
        return np.log((self.count(_USED, keys) + 0.1) / (self.count(_OFFERED, keys) + 4))

    def lift(self, topic: np.ndarray, keys: np.ndarray) -> np.ndarray:
        """For each word of the topic (rows): the log of how much likelier it makes the use of each key."""
        usual = (self.count(_USED, keys) + 1) / (self.parts() + 2)
        rows = [
            (self.count(word, keys) / usual + _PRIOR) / (self.parts(word) + _PRIOR) for word in topic.tolist()
        ]
        return np.log(rows) if rows else np.zeros((1, len(keys)))
