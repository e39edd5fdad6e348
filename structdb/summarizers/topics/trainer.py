"""Learn the model of topics from the headed parts of human summaries."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from structdb.summarizers.learned import network
from structdb.summarizers.learned.grams import Grams, pair_keys, word_keys
from structdb.summarizers.learned.predictor import LEVELS
from structdb.summarizers.topics.associations import Associations, Observation
from structdb.summarizers.topics.features import TopicInputs, cues, inverse_frequency, salted
from structdb.summarizers.topics.matching import Matches, key_of
from structdb.summarizers.topics.model import TopicModel
from structdb.summarizers.training import Example

FOLDS = 5  # a part's inputs come from the associations of the other folds, as an unseen one's would
_WITHOUT_ASSOCIATIONS = 8  # one part in so many stands for the languages that have none
_BEST_UNITS = 3
_UNITS, _WORDS = 100, 160  # sampled from each part's document
_SHORT = 8  # words added to a unit's length, so that no scrap has merit by chance


class Part(NamedTuple):
    matches: Matches
    budget: int
    fold: int
    merit: np.ndarray  # units by two measures, each standardised
    uses: np.ndarray  # of each of the document's words
    observation: Observation


def read_part(example: Example) -> Part:
    view, item = example.view, example.item
    matches, known = Matches(view, item.topic), cues(view)
    keys = word_keys(view.document.vocabulary)
    own, theirs = keys[view.words.ids], keys[example.reference.words.ids]
    words, pairs = known["word"], Grams.of(pair_keys(own), view.word_unit[:-1], len(view))
    uses = words.count_in(salted(view, "word", theirs))
    shared = [
        words.unit_sum((uses > 0) * inverse_frequency(words) ** 2 / words.count**0.25),
        pairs.unit_sum((pairs.count_in(pair_keys(theirs)) > 0) * inverse_frequency(pairs)),
    ]
    merit = np.transpose(shared) / (view.length[:, None] + _SHORT)
    merit = 4 * (merit - merit.mean(axis=0)) / (merit.max(axis=0) + 1e-9)
    is_best = np.isin(np.arange(len(view)), np.argsort(-merit.sum(axis=1), kind="stable")[:_BEST_UNITS])
    is_used = (uses > 0)[words.gram][~view.is_stopword]
    used = [
        words.keys[uses > 0],
        known["stem"].keys[np.unique(known["stem"].gram[is_used])],
        *(known[sort].keys[known[sort].gram_sum(is_best) > 0] for sort in ("title", "top_title", "place")),
    ]
    topic = TopicInputs(matches, Associations.of([]), 0).topic
    observation = Observation(topic, np.concatenate(used), np.concatenate([g.keys for g in known.values()]))
    return Part(matches, item.reference_words, key_of(item.group) % FOLDS, merit, uses, observation)


def train(parts: Sequence[Part], seed: int = 0) -> TopicModel:
    inputs, random = _inputs(parts), np.random.default_rng(seed)
    units = [one.units().values.astype(np.float16) for one in inputs]
    rows = [_sample(part.matches.with_titles, _UNITS, random) for part in parts]
    ranker = network.fit(_stack(units, rows), _stack([part.merit for part in parts], rows), seed, False)
    words = [one.words(ranker(own).mean(axis=1)) for one, own in zip(inputs, units, strict=True)]
    rows = [_sample(own["share_of_first_3"], _WORDS, random) for own in words]
    targets = _stack([part.uses for part in parts], rows)[:, None] >= LEVELS
    odds = network.fit(_stack([own.values for own in words], rows), targets, seed, True)
    return TopicModel(Associations.of(part.observation for part in parts), ranker, odds)


def _inputs(parts: Sequence[Part]) -> list[TopicInputs]:
    others = [Associations.of(p.observation for p in parts if p.fold != fold) for fold in range(FOLDS)]
    none = Associations.of([])
    return [
        TopicInputs(part.matches, others[part.fold] if n % _WITHOUT_ASSOCIATIONS else none, part.budget)
        for n, part in enumerate(parts)
    ]


def _sample(promise: np.ndarray, size: int, random: np.random.Generator) -> np.ndarray:
    """Half are the most promising rows, and half are drawn from the rest."""
    order = np.lexsort((random.random(len(promise)), -promise))
    return np.concatenate([order[: size // 2], random.permutation(order[size // 2 :])[: size // 2]])


def _stack(arrays: Sequence[np.ndarray], rows: Sequence[np.ndarray]) -> np.ndarray:
    return np.concatenate([array[own] for array, own in zip(arrays, rows, strict=True)], dtype=np.float32)
