"""Sentences to token ids. Each distinct string is examined once, however often it occurs."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import regex

from structdb import ragged
from structdb.text.language import get_language
from structdb.text.normalize import normalize
from structdb.text.stemmers import stem_words

if TYPE_CHECKING:
    import pyarrow as pa

# A longer run (a DNA sequence) is stored as several tokens: PostgreSQL cannot index long strings.
Value = TypeVar("Value", bound=Hashable)
MAX_TOKEN_LENGTH = 200
KINDS = ("word", "number", "punctuation")
WORD, NUMBER, PUNCTUATION = range(3)

_IDEOGRAPH = r"[\p{L}&&[\p{Han}\p{Hiragana}\p{Katakana}]]"  # written without spaces: one word each
_RUN = (
    rf"[[\p{{L}}\p{{N}}]--{_IDEOGRAPH}][[\p{{L}}\p{{M}}\p{{N}}]--{_IDEOGRAPH}]{{0,{MAX_TOKEN_LENGTH - 1}}}+"
)
_JOINER = r"(?:[-‐‑/'’._^·]|(?<=\d)[,:](?=\d))"
_WORD = regex.compile(rf"{_RUN}|{_IDEOGRAPH}", regex.V1)
_WORD_OR_SPACE = regex.compile(rf" |{_RUN}|{_IDEOGRAPH}", regex.V1)
_TOKEN = regex.compile(rf"{_RUN}(?:{_JOINER}{_RUN})*+|.", regex.V1 | regex.DOTALL)
_SIMPLE_TOKEN = regex.compile(rf"{_RUN}|.", regex.V1 | regex.DOTALL)


def words(text: str) -> list[str]:
    """The words that budgets and ROUGE count: lower-cased, in any script, without punctuation."""
    return [word.lower() for word in _WORD.findall(normalize(text))]


def word_spans(text: str) -> list[tuple[int, int]]:
    """Where each word of normalised text starts and ends."""
    return [word.span() for word in _WORD.finditer(text)]


def first_words(text: str, count: int) -> str:
    """Normalised text up to the end of its `count`-th word; all of it if it has no more."""
    ends = [0, *(word.end() for word in islice(_WORD.finditer(text), count + 1))]
    return text[: ends[count]] if len(ends) > count + 1 else text


def _find_tokens(text: str) -> list[str]:
    """Tokens and spaces; joined, they give the text back."""
    tokens = _TOKEN.findall(text)
    if max(map(len, tokens), default=0) <= MAX_TOKEN_LENGTH:
        return tokens
    pieces = ([t] if len(t) <= MAX_TOKEN_LENGTH else _SIMPLE_TOKEN.findall(t) for t in tokens)
    return list(chain.from_iterable(pieces))


def _cut(strings: pa.Array, find: Callable[[str], list[str]]) -> tuple[pa.Array, np.ndarray]:
    """The pieces of strings that hold no spaces, and each string's offset among them.

    Most strings are one plain word. The rest are joined, so that one search serves them all.
    """
    import pyarrow as pa
    import pyarrow.compute as pc

    plain = pc.ascii_is_alnum(strings).to_numpy(False) & (
        pc.binary_length(strings).to_numpy() <= MAX_TOKEN_LENGTH
    )
    found = pa.array(find(" ".join([*strings.filter(~plain).to_numpy(False).tolist(), ""])), strings.type)
    is_space = pc.equal(found, " ").to_numpy(False)
    lengths = np.ones(len(strings), np.int64)
    lengths[~plain] = np.diff(np.flatnonzero(is_space), prepend=-1) - 1
    owner = np.repeat(np.arange(len(strings)), lengths)
    owner[~plain[owner]] = len(strings) + np.flatnonzero(~is_space)
    return pa.concat_arrays([strings, found]).take(owner), ragged.offsets(lengths)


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


def number_strings(strings: Sequence[Value]) -> tuple[np.ndarray, list[Value]]:
    """Each string's index among the distinct strings, and those, in order of first occurrence."""
    distinct = list(dict.fromkeys(strings))
    index = dict(zip(distinct, range(len(distinct)), strict=True))
    return np.fromiter(map(index.__getitem__, strings), np.int32, len(strings)), distinct


def _describe(tokens: pa.Array, language: str) -> Vocabulary:
    """Classify distinct tokens, adding the pieces of composed ones that do not occur alone."""
    import pyarrow as pa

    pieces, piece_starts = _cut(tokens, _WORD_OR_SPACE.findall)
    encoded = pa.concat_arrays([tokens, pieces]).dictionary_encode()
    text = encoded.dictionary.to_numpy(False).tolist()
    added = np.arange(len(tokens), len(text), dtype=np.int32)
    lengths = np.concatenate((np.diff(piece_starts), np.ones_like(added)))
    parts = np.concatenate((encoded.indices.to_numpy()[len(tokens) :], added))
    starts = ragged.offsets(lengths)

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
    pieces, piece_starts = _cut(chunks.dictionary, _find_tokens)
    distinct = pieces.dictionary_encode()
    # Unlike `ragged.gather`, Arrow needs no index for each of a batch's millions of tokens.
    by_chunk = pa.LargeListArray.from_arrays(piece_starts, distinct.indices).take(chunks.indices)
    tokens, chunk_starts = by_chunk.values.to_numpy(False, writable=True), by_chunk.offsets.to_numpy()
    starts = chunk_starts[spaced.offsets.to_numpy()]
    space_after = np.zeros(len(tokens), bool)
    space_after[chunk_starts[1:] - 1] = True
    space_after[starts[1:] - 1] = False
    return _describe(distinct.dictionary, language), tokens, space_after, starts
