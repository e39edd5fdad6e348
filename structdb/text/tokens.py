"""Sentences to token ids. Each distinct string is examined once, however often it occurs."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import Any

import numpy as np
import regex

from structdb import ragged
from structdb.text.language import get_language
from structdb.text.normalize import normalize
from structdb.text.stemmers import stem_words

# A longer run (a DNA sequence) is stored as several tokens: PostgreSQL cannot index long strings.
MAX_TOKEN_LENGTH = 200
KINDS = ("word", "number", "punctuation")
WORD, NUMBER, PUNCTUATION = range(3)

_IDEOGRAPH = r"[\p{L}&&[\p{Han}\p{Hiragana}\p{Katakana}]]"  # written without spaces: one word each
_RUN = (
    rf"[[\p{{L}}\p{{N}}]--{_IDEOGRAPH}][[\p{{L}}\p{{M}}\p{{N}}]--{_IDEOGRAPH}]{{0,{MAX_TOKEN_LENGTH - 1}}}+"
)
_JOINER = r"(?:[-‐‑/'’._^·]|(?<=\d)[,:](?=\d))"
_WORD = regex.compile(rf"{_RUN}|{_IDEOGRAPH}", regex.V1)
_TOKEN = regex.compile(rf"{_RUN}(?:{_JOINER}{_RUN})*+|.", regex.V1 | regex.DOTALL)
_SIMPLE_TOKEN = regex.compile(rf"{_RUN}|.", regex.V1 | regex.DOTALL)


def words(text: str) -> list[str]:
    """The words that budgets and ROUGE count: lower-cased, in any script, without punctuation."""
    return [word.lower() for word in _WORD.findall(normalize(text))]


def first_words(text: str, count: int) -> str:
    """Normalised text up to the end of its `count`-th word; all of it if it has no more."""
    ends = [0, *(word.end() for word in islice(_WORD.finditer(text), count + 1))]
    return text[: ends[count]] if len(ends) > count + 1 else text


def _is_one_word(text: str) -> bool:
    return text.isalnum() and len(text) <= MAX_TOKEN_LENGTH and text.isascii()


def split_tokens(chunk: str) -> list[str]:
    """The tokens of a string without spaces; joined, they give it back."""
    if _is_one_word(chunk):
        return [chunk]
    tokens = _TOKEN.findall(chunk)
    if len(chunk) <= MAX_TOKEN_LENGTH:
        return tokens
    return [
        piece
        for token in tokens
        for piece in ([token] if len(token) <= MAX_TOKEN_LENGTH else _SIMPLE_TOKEN.findall(token))
    ]


@dataclass(eq=False)
class Vocabulary:
    """The distinct tokens of a batch of documents in one language. A token is an index into it."""

    language: str
    text: list[str]
    lower: list[str]
    kind: np.ndarray  # index into KINDS
    is_stopword: np.ndarray
    stem: list[str | None]  # None unless the token is simple
    # A token's words: itself if it is simple, its pieces if it is composed, none if it is punctuation.
    parts: np.ndarray
    part_starts: np.ndarray
    # For whatever higher layers work out once per distinct token and share between documents.
    cache: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.text)

    @cached_property
    def _words(self) -> tuple[np.ndarray, list[str]]:
        return number_strings(self.lower)

    @property
    def word_of(self) -> np.ndarray:
        """Each token's index into `words`."""
        return self._words[0]

    @property
    def words(self) -> list[str]:
        """The distinct lower-cased forms."""
        return self._words[1]


def number_strings(strings: Sequence[Any]) -> tuple[np.ndarray, list[Any]]:
    """Each string's index among the distinct strings, and those, in order of first occurrence."""
    distinct = list(dict.fromkeys(strings))
    index = dict(zip(distinct, range(len(distinct)), strict=True))
    return np.fromiter(map(index.__getitem__, strings), np.int32, len(strings)), distinct


def _describe(tokens: list[str], language: str) -> Vocabulary:
    """Classify distinct tokens, adding the pieces of composed ones that do not occur alone."""
    pieces = [[token] if _is_one_word(token) else _WORD.findall(token) for token in tokens]
    ids, text = number_strings([*tokens, *chain.from_iterable(pieces)])
    added = np.arange(len(tokens), len(text), dtype=np.int32)
    lengths = np.concatenate((np.fromiter(map(len, pieces), np.int64, len(pieces)), np.ones_like(added)))
    parts, starts = np.concatenate((ids[len(tokens) :], added)), ragged.offsets(lengths)

    numeric = np.fromiter(map(str.isnumeric, text), bool, len(text))
    letters = np.bincount(ragged.owners(starts), ~numeric[parts], len(text))
    kind = np.where(lengths == 0, PUNCTUATION, np.where(letters > 0, WORD, NUMBER)).astype(np.int8)

    lower = list(map(str.lower, text))
    rules = get_language(language)
    stem = np.full(len(text), None, object)
    simple = np.flatnonzero(lengths == 1)
    stem[simple] = stem_words(rules.stemmer, [lower[i] for i in simple.tolist()])
    is_stopword = np.fromiter(map(rules.stopwords.__contains__, lower), bool, len(text))
    return Vocabulary(language, text, lower, kind, is_stopword, stem.tolist(), parts, starts)


def tokenize(sentences: list[str], language: str) -> tuple[Vocabulary, np.ndarray, np.ndarray, np.ndarray]:
    """Tokenise normalised, non-empty sentences.

    Returns the vocabulary, every token, whether a space follows it, and each sentence's offset.
    """
    import pyarrow as pa
    import pyarrow.compute as pc

    spaced = pc.split_pattern(pa.array(sentences, pa.large_string()), " ")
    chunks = spaced.flatten().dictionary_encode()
    split = list(map(split_tokens, chunks.dictionary.to_pylist()))
    chunk_tokens, distinct = number_strings(list(chain.from_iterable(split)))
    tokens, chunk_starts = ragged.gather(
        chunk_tokens, ragged.offsets(list(map(len, split))), chunks.indices.to_numpy()
    )
    starts = chunk_starts[spaced.offsets.to_numpy()]
    space_after = np.zeros(len(tokens), bool)
    space_after[chunk_starts[1:] - 1] = True
    space_after[starts[1:] - 1] = False
    return _describe(distinct, language), tokens, space_after, starts
