"""What training keeps of an item: its features, and what its reference says of every part of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView, Lexicon, count_matrix
from structdb.metrics.view import View
from structdb.overlap import Ids, unit_scores
from structdb.store.items import Item
from structdb.summarizers.context.passages import is_quotable
from structdb.summarizers.learned.features import DocumentFeatures, document_features
from structdb.summarizers.learned.grams import Grams, pair_keys, word_keys
from structdb.summarizers.learned.statistics import SUMS
from structdb.summarizers.training import Example
from structdb.text.tokens import Vocabulary

_SMOOTHING = 20  # added to a squared norm, so that one shared word does not make a high cosine


@dataclass(frozen=True)
class TrainingExample:
    item: Item
    features: DocumentFeatures
    budget: int
    readable: np.ndarray
    labels: np.ndarray  # for each unit: its merit and its salience, in standard deviations from the mean
    word_uses: np.ndarray  # in the reference
    pair_uses: np.ndarray


def prepare(
    extra: Sequence[str], examples: list[Example]
) -> dict[str, tuple[TrainingExample, np.ndarray, np.ndarray]]:
    """By item id: the example, and the keys and values of its share in the word statistics."""
    return {e.item.id: _prepare(e, extra) for e in examples if e.view.length.any()}


def _prepare(example: Example, extra: Sequence[str]) -> tuple[TrainingExample, np.ndarray, np.ndarray]:
    view, reference = example.view, example.reference.words
    seen = document_features(view, extra)
    merit = np.add(*(unit_scores(view.words, reference, n)[:, 0] for n in (1, 2)))  # precision
    labels = np.array([_standardised(v, view.length) for v in (merit, _salience(view, reference))])

    words = word_keys(view.document.vocabulary)[reference.ids]
    used = [words, pair_keys(words), *(words[:0] for _ in seen.cues)]
    rate = len(words) / view.length.sum()
    keys, shares = zip(
        *(_share(g, u, labels, rate) for g, u in zip(seen.grams.values(), used, strict=True)), strict=True
    )
    uses = seen.words.count_in(words).astype(np.int32), seen.pairs.count_in(pair_keys(words)).astype(np.int32)
    prepared = TrainingExample(
        example.item, seen, len(words), is_quotable(view), labels.T.astype(np.float32), *uses
    )
    return prepared, np.concatenate(keys), np.hstack(shares)


def _standardised(values: np.ndarray, length: np.ndarray) -> np.ndarray:
    # A short unit's score is mostly chance.
    values = (values - np.average(values, weights=length)) * length / (length + 3)
    return values / (np.sqrt(np.average(values**2, weights=length)) + 0.02)


def _salience(view: DocumentView, reference: Ids) -> np.ndarray:
    """Whether the reference says what a unit says: the unit's highest TF-IDF cosine with a sentence of it."""
    stems = _stems(view.document.vocabulary)[np.concatenate([view.words.ids, reference.ids])]
    stems[stems >= 0], distinct = ragged.first_seen(stems[stems >= 0])
    starts = np.concatenate([view.words.starts, view.words.starts[-1] + reference.starts[1:]])
    holds = count_matrix(ragged.owners(starts), stems, (len(starts) - 1, len(distinct))).sign()
    units, said = holds[: len(view)], holds[len(view) :]
    spread = units.sum(axis=0)
    weight = np.log((len(view) + 1) / np.maximum(spread, 1)) ** 2 * (spread > 0)
    shared = (units * weight) @ said.T / np.sqrt(said @ weight + _SMOOTHING)
    return shared.max(axis=1).toarray().ravel() / np.sqrt(units @ weight + _SMOOTHING)


def _stems(vocabulary: Vocabulary) -> np.ndarray:
    """A number for the stem of each of `vocabulary.words`; -1 for a stop word."""
    if _stems not in vocabulary.cache:
        stems, is_word = np.full(len(vocabulary.words), -1), vocabulary.word_of >= 0
        stems[vocabulary.word_of[is_word]] = Lexicon.of(vocabulary, View()).term_of[is_word]
        vocabulary.cache[_stems] = stems
    return vocabulary.cache[_stems]


def _share(grams: Grams, used: np.ndarray, labels: np.ndarray, rate: float) -> tuple[np.ndarray, np.ndarray]:
    """One item's terms of statistics.SUMS, for the grams of its document and those only in its reference."""
    keys = np.union1d(grams.keys, used)
    uses = np.bincount(np.searchsorted(keys, used), minlength=len(keys))
    count, merit, salience = np.zeros((3, len(keys)))
    own = np.searchsorted(keys, grams.keys)
    count[own] = grams.count
    merit[own], salience[own] = (grams.gram_sum(label) / grams.count for label in labels)
    share = {
        "documents": count > 0,
        "summaries": uses > 0,
        "both": (count > 0) & (uses > 0),
        "both_sampled": -np.expm1(-count * rate),
        "uses": uses,
        "sampled": count * rate,
        "merit": merit,
        "salience": salience,
    }
    return keys, np.minimum([share[name] for name in SUMS], 1e4).astype(np.float16)
