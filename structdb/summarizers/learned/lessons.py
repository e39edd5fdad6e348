"""What training keeps of an item: its sketch, and what its reference says of every part of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from structdb.overlap import unit_scores
from structdb.summarizers.learned.grams import Grams, pair_keys, word_keys
from structdb.summarizers.learned.readability import chains
from structdb.summarizers.learned.sketch import Sketch, sketch
from structdb.summarizers.learned.statistics import SUMS
from structdb.summarizers.training import Example, Item


@dataclass(frozen=True)
class Lesson:
    item: Item
    sketch: Sketch
    budget: int
    readable: np.ndarray
    merit: np.ndarray  # for each unit: ROUGE-1 plus ROUGE-2 precision, in standard deviations from the mean
    word_uses: np.ndarray  # in the reference
    pair_uses: np.ndarray


def lessons(
    extra: Sequence[str], examples: list[Example]
) -> dict[str, tuple[Lesson, np.ndarray, np.ndarray]]:
    """By item id: the lesson, and the keys and values of its share in the word statistics."""
    return {e.item.id: _lesson(e, extra) for e in examples if e.view.length.any()}


def _lesson(example: Example, extra: Sequence[str]) -> tuple[Lesson, np.ndarray, np.ndarray]:
    view, reference = example.view, example.reference.words
    seen = sketch(view, extra)
    merit = sum(unit_scores(view.words, reference, n)[:, 0] for n in (1, 2))
    # A short unit's precision is mostly chance.
    merit = (merit - np.average(merit, weights=view.length)) * view.length / (view.length + 3)
    merit = merit / (np.sqrt(np.average(merit**2, weights=view.length)) + 0.02)

    words = word_keys(view.document.vocabulary)[reference.ids]
    used = [words, pair_keys(words), *(words[:0] for _ in seen.cues)]
    rate = len(words) / view.length.sum()
    keys, shares = zip(
        *(_share(g, u, merit, rate) for g, u in zip(seen.grams, used, strict=True)), strict=True
    )
    uses = (grams.count_in(u).astype(np.int32) for grams, u in zip(seen.grams[:2], used, strict=False))
    readable = np.isin(np.arange(len(view)), chains(view))
    lesson = Lesson(example.item, seen, len(words), readable, merit.astype(np.float32), *uses)
    return lesson, np.concatenate(keys), np.hstack(shares)


def _share(grams: Grams, used: np.ndarray, merit: np.ndarray, rate: float) -> tuple[np.ndarray, np.ndarray]:
    """One item's terms of statistics.SUMS, for the grams of its document and those only in its reference."""
    keys = np.union1d(grams.keys, used)
    uses = np.bincount(np.searchsorted(keys, used), minlength=len(keys))
    count, mean_merit = np.zeros((2, len(keys)))
    own = np.searchsorted(keys, grams.keys)
    count[own], mean_merit[own] = grams.count, grams.gram_sum(merit) / grams.count
    share = {
        "documents": count > 0,
        "summaries": uses > 0,
        "both": (count > 0) & (uses > 0),
        "both_sampled": -np.expm1(-count * rate),
        "uses": uses,
        "sampled": count * rate,
        "merit": mean_merit,
    }
    return keys, np.minimum([share[name] for name in SUMS], 1e4).astype(np.float16)
