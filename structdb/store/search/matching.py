"""Text as one array of small numbers, in which a phrase is found by comparing whole arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from structdb import ragged
from structdb.store.engines.connection import strings
from structdb.text.tokens import PUNCTUATION, Vocabulary, tokenize


def _pieces(vocabulary: Vocabulary) -> tuple[np.ndarray, np.ndarray]:
    """Each token's words, as in the vocabulary, but a punctuation mark stands for itself."""
    starts = ragged.offsets(np.maximum(np.diff(vocabulary.part_starts), 1))
    pieces = ragged.owners(starts)
    pieces[vocabulary.kind[pieces] != PUNCTUATION] = vocabulary.parts
    return pieces, starts


@dataclass(frozen=True, eq=False)
class Stream:
    """Words and punctuation marks in runs, such as sentences. A composed token stands as its words."""

    pieces: np.ndarray  # indexes into `lower` and `stem`
    starts: np.ndarray  # each run's offset
    lower: pa.Array
    stem: pa.Array

    @staticmethod
    def of(vocabulary: Vocabulary, tokens: np.ndarray, starts: np.ndarray) -> Stream:
        table, table_starts = _pieces(vocabulary)
        _, first, numbers = np.unique(vocabulary.word_of[table], return_index=True, return_inverse=True)
        pieces, at = ragged.gather(numbers.astype(np.min_scalar_type(len(first))), table_starts, tokens)
        lower, stem = (strings(names).take(table[first]) for names in (vocabulary.lower, vocabulary.stem))
        return Stream(
            pieces, at[starts].astype(np.min_scalar_type(len(pieces))), lower, stem.fill_null(lower)
        )

    def spelt(self, stem: bool) -> list[str]:
        return (self.stem if stem else self.lower).take(self.pieces).to_pylist()

    def find(self, phrase: Sequence[str], stem: bool) -> tuple[np.ndarray, np.ndarray]:
        """Each occurrence's offset and run."""
        names, last = self.stem if stem else self.lower, len(self.pieces) - len(phrase) + 1
        at = None
        # The longest word is likely the rarest, so it alone is looked for everywhere.
        for i in sorted(range(len(phrase)), key=lambda i: -len(phrase[i])):
            forms = np.flatnonzero(pc.equal(names, phrase[i]).to_numpy(False)).astype(self.pieces.dtype)
            if at is None:
                at = np.flatnonzero(np.isin(self.pieces[i : i + max(last, 0)], forms, kind="sort"))
            else:
                at = at[np.isin(self.pieces[at + i], forms, kind="sort")]
        assert at is not None
        runs = np.searchsorted(self.starts, at.astype(self.starts.dtype), "right") - 1
        within = at + len(phrase) <= self.starts[runs + 1]
        return at[within], runs[within]


def split_phrase(text: str, language: str, stem: bool) -> list[str]:
    """The words and marks of normalised text, in lower case or stemmed."""
    vocabulary, tokens, _, starts = tokenize([text], language)
    return Stream.of(vocabulary, tokens, starts).spelt(stem)


def locate(
    texts: list[str], language: str, phrase: Sequence[str], stem: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each occurrence's text, by index, and the characters at which it starts and ends there."""
    vocabulary, tokens, space_after, starts = tokenize(texts, language)
    at, runs = Stream.of(vocabulary, tokens, starts).find(phrase, stem)
    pieces, token_starts = ragged.gather(*_pieces(vocabulary), tokens)
    lengths = np.fromiter(map(len, vocabulary.text), np.int64)[pieces]
    gaps = np.ones(len(pieces), np.int64)  # one character joins the words of a composed token
    gaps[token_starts[1:] - 1] = space_after
    offsets = ragged.offsets(lengths + gaps)
    base, last = offsets[token_starts[starts[runs]]], at + len(phrase) - 1
    return runs, offsets[at] - base, offsets[last] + lengths[last] - base
