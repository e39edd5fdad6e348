"""A document's words, word pairs and cues, under keys that are the same in every batch and store."""

from __future__ import annotations

import zlib
from dataclasses import dataclass

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.text.tokens import Vocabulary

OPENINGS = ("first_word", "first_two_words", "first_three_words")
_HEADING_WORDS = 8


@dataclass(frozen=True)
class Grams:
    """Distinct things of one sort, and their occurrences in reading order."""

    keys: np.ndarray  # sorted
    count: np.ndarray  # for each key
    gram: np.ndarray  # for each occurrence, an index into `keys`
    unit: np.ndarray  # for each occurrence
    size: np.ndarray  # for each unit, its number of occurrences

    @staticmethod
    def of(keys: np.ndarray, unit: np.ndarray, units: int) -> Grams:
        distinct, *rest = np.unique(keys, return_inverse=True, return_counts=True)
        gram, count, unit, size = (
            a.astype(np.int32) for a in (*rest, unit, np.bincount(unit, minlength=units))
        )
        return Grams(distinct, count, gram, unit, size)

    def __len__(self) -> int:
        return len(self.keys)

    def unit_sum(self, per_gram: np.ndarray) -> np.ndarray:
        """Sum values, or rows of values, given for each gram over each unit."""
        total = np.zeros((len(self.size), *per_gram.shape[1:]), np.float32)
        used, values = self.size > 0, per_gram.astype(np.float32, copy=False).take(self.gram, axis=0)
        total[used] = np.add.reduceat(values, ragged.offsets(self.size)[:-1][used])
        return total

    def unit_mean(self, per_gram: np.ndarray) -> np.ndarray:
        return (self.unit_sum(per_gram).T / np.maximum(self.size, 1)).T

    def gram_sum(self, per_unit: np.ndarray) -> np.ndarray:
        """Sum a value given for each unit over each gram's occurrences."""
        return np.bincount(self.gram, per_unit.take(self.unit), len(self))

    def mean_of(self, per_occurrence: np.ndarray) -> np.ndarray:
        return np.bincount(self.gram, per_occurrence, len(self)) / self.count

    def gram_max(self, per_unit: np.ndarray) -> np.ndarray:
        highest = np.full(len(self), per_unit.min(), per_unit.dtype)
        np.maximum.at(highest, self.gram, per_unit.take(self.unit))
        return highest

    def spread(self, group: np.ndarray) -> np.ndarray:
        """In how many groups of units each gram occurs."""
        pairs = np.sort(group.take(self.unit).astype(np.int64) * len(self) + self.gram)
        return np.bincount(pairs[ragged.run_starts(pairs)[:-1]] % max(len(self), 1), minlength=len(self))

    def count_in(self, keys: np.ndarray) -> np.ndarray:
        """How often each gram occurs among other keys."""
        return np.bincount(find(self.keys, keys), minlength=len(self) + 1)[:-1]


def find(sorted_keys: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Each key's index, or len(sorted_keys) if it is not there."""
    index = np.searchsorted(sorted_keys, keys)
    if len(sorted_keys):
        index[sorted_keys.take(index, mode="clip") != keys] = len(sorted_keys)
    return index


def word_keys(vocabulary: Vocabulary) -> np.ndarray:
    """A key for each of `vocabulary.words`."""
    if word_keys not in vocabulary.cache:
        hashes = map(zlib.crc32, map(str.encode, vocabulary.words))
        vocabulary.cache[word_keys] = np.fromiter(hashes, np.uint32, len(vocabulary.words))
    return vocabulary.cache[word_keys]


def joined(first: np.ndarray | int, second: np.ndarray) -> np.ndarray:
    """The key of one thing followed by another."""
    mixed = (np.asarray(first, np.uint64) << np.uint64(32) | second) * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(29)
    return (mixed * np.uint64(0xBF58476D1CE4E5B9) >> np.uint64(32)).astype(np.uint32)


def pair_keys(keys: np.ndarray) -> np.ndarray:
    return joined(keys[:-1], keys[1:])


@once_per_view
def heading_keys(view: DocumentView) -> tuple[np.ndarray, np.ndarray]:
    """The keys of the first words of each section's heading, and each section's offset among them."""
    document = view.document
    words, starts = document.words
    headings = view.sentences_of_kind("heading")[::-1]
    first, size = np.zeros((2, len(document.sections)), int)
    first[document.sentence_section[headings]] = starts[headings]
    size[document.sentence_section[headings]] = np.minimum(np.diff(starts)[headings], _HEADING_WORDS)
    ids = document.vocabulary.word_of[words[ragged.spans(first, size)]]
    return word_keys(document.vocabulary)[ids], ragged.offsets(size)


def cues(view: DocumentView, keys: np.ndarray) -> dict[str, Grams]:
    """What tells of a unit's role: its heading, its top heading, and its first one, two and three words."""
    found: dict[str, Grams] = {}
    for name, section in {"heading": view.section, "top_heading": view.top_section}.items():
        heading, starts = ragged.gather(*heading_keys(view), section)
        found[name] = Grams.of(joined(len(found), heading), ragged.owners(starts), len(view))
    units = np.flatnonzero(view.length >= len(OPENINGS))
    opening = np.full(len(units), len(found), np.uint32)
    for step, name in enumerate(OPENINGS):
        opening = joined(opening, keys[view.words.starts[units] + step])
        found[name] = Grams.of(opening, units, len(view))
    return found
