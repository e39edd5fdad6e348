"""Training: word statistics, then the ranker, the word network and the pair network, each on the last."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from structdb.errors import StructdbError
from structdb.store.items import Item
from structdb.summarizers.learned.examples import TrainingExample, prepare
from structdb.summarizers.learned.grams import Grams
from structdb.summarizers.learned.network import Network, fit
from structdb.summarizers.learned.predictor import LEVELS, Inputs, Predictor
from structdb.summarizers.learned.statistics import Statistics, Tally
from structdb.summarizers.model import Model
from structdb.summarizers.registry import Settings
from structdb.summarizers.training import Training
from structdb.workers import one_thread

# A larger corpus is sampled, so that memory does not grow with it.
MAX_WORDS = 20_000_000
MAX_ITEMS = 20_000
UNIT_ROWS, WORD_ROWS, PAIR_ROWS = 300_000, 300_000, 400_000
GROUPS = 10
BLIND_EVERY = 10


def train(training: Training, held_out: Sequence[int], settings: Settings) -> list[Model]:
    examples, tally = _read(training, settings.features)
    models = []
    with one_thread():
        for fold in held_out:
            own = {i: example for i, example in enumerate(examples) if example.item.fold != fold}
            if not own:
                raise StructdbError("There is no text to train on. Load more items, or widen --sections.")
            languages = (example.item.language for example in own.values())
            models.append(_fit(own, tally, settings.seed).model(settings.features, languages))
    return models


def sample(items: Sequence[Item]) -> list[Item]:
    """The items to learn from: all, or as many as the limits allow, chosen by their content alone."""
    chosen: list[Item] = []
    room = MAX_WORDS
    for item in sorted(items, key=lambda item: item.digest):
        if item.words <= room and len(chosen) < MAX_ITEMS:
            chosen.append(item)
            room -= item.words
    return chosen


def _read(training: Training, extra: Sequence[str]) -> tuple[list[TrainingExample], Tally]:
    found = {}
    chosen = sample(training.items)
    for batch in training.map(partial(prepare, extra), chosen):
        found.update(batch)
    rows = [found[item.id] for item in chosen if item.id in found]
    return [row[0] for row in rows], Tally([row[1] for row in rows], [row[2] for row in rows])


def _statistics(examples: dict[int, TrainingExample], tally: Tally) -> tuple[Statistics, list[Statistics]]:
    """The statistics of all these items, and for each item those of other works only.

    The networks must learn how far to trust the statistics of a document that they have not seen. Some
    items get none, which teaches them to work in a language that the statistics do not cover.
    """
    works = sorted({example.item.group for example in examples.values()})
    number = {work: i for i, work in enumerate(works)}
    group = {i: number[example.item.group] % GROUPS for i, example in examples.items()}
    members = [[i for i in examples if group[i] == g] for g in range(GROUPS)]
    parts = [tally.sums(own).astype(np.float32) for own in members]
    total = np.sum(parts, axis=0)
    others = [
        Statistics.pruned(tally.keys, total - part, tally.used([i for i in examples if group[i] != g]))
        for g, part in enumerate(parts)
    ]
    each = [others[group[i]] if (n + 1) % BLIND_EVERY else Statistics.none() for n, i in enumerate(examples)]
    return Statistics.pruned(tally.keys, total, tally.used(list(examples))), each


def _fit(numbered: dict[int, TrainingExample], tally: Tally, seed: int) -> Predictor:
    statistics, each = _statistics(numbered, tally)
    examples = list(numbered.values())
    random = np.random.default_rng(seed)

    inputs = [
        (one, Inputs(one.features, known, one.budget)) for one, known in zip(examples, each, strict=True)
    ]

    def draw(weights: np.ndarray, total: int) -> np.ndarray:
        """One item's share of `total` rows, without replacement."""
        order = np.argsort(random.exponential(size=len(weights)) / (weights + 1e-9))
        return order[: min(np.count_nonzero(weights), total // len(examples))]

    def gram_rows(grams: Grams, scores: np.ndarray, total: int) -> np.ndarray:
        """Mostly the grams of good units, as those decide the choice."""
        return draw(np.sqrt(grams.gram_sum(np.exp(2 * np.clip(scores[:, 0], -5, 5)))), total)

    def network(rows: list[tuple[np.ndarray, np.ndarray]], logistic: bool) -> Network:
        x, y = (np.concatenate(part, dtype=np.float32) for part in zip(*rows, strict=True))
        rows.clear()
        return fit(np.ascontiguousarray(x), y, seed, logistic)

    rows, units = [], []
    for example, given in inputs:
        x = given.units().values
        drawn = draw(example.features.words.size * example.readable, UNIT_ROWS)
        rows.append((x[drawn], example.labels[drawn]))
        units.append(x.astype(np.float16))
    ranker = network(rows, logistic=False)
    ranked = [ranker(x) for x in units]
    units.clear()

    for (example, given), scores in zip(inputs, ranked, strict=True):
        drawn = gram_rows(example.features.words, scores, WORD_ROWS)
        rows.append((given.words(scores, drawn).values, example.word_uses[drawn, None] >= LEVELS))
    words = network(rows, logistic=True)

    for (example, given), scores in zip(inputs, ranked, strict=True):
        drawn = gram_rows(example.features.pairs, scores, PAIR_ROWS)
        x = given.pairs(scores, words(given.words(scores, slice(None)).values), drawn).values
        rows.append((x, example.pair_uses[drawn, None] >= LEVELS))
    return Predictor(statistics, ranker, words, network(rows, logistic=True))
