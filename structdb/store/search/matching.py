"""Text as one array of small numbers, in which a phrase is found by comparing whole arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from structdb import ragged
from structdb.store.engines.connection import strings
from structdb.store.search.spelling import bulgarian_forms, fold, has_typed_accents
from structdb.text.language import get_language
from structdb.text.tokens import PUNCTUATION, Vocabulary, tokenize

DECIMAL_MARKS = ".,:"  # "1,5" is not "1, 5"


class Part(NamedTuple):
    """A word or mark of a phrase, in lower case."""

    text: str
    is_joiner: bool  # it stands inside a composed token, as in "1/5"
    stem: str | None = None
    forms: Sequence[str] = ()  # which count whatever their stem


class _Names(NamedTuple):
    written: pa.Array
    folded: pa.Array

    @staticmethod
    def of(names: list[str]) -> _Names:
        return _Names(strings(names), strings(list(map(fold, names))))

    def like(self, typed: str) -> list[int]:
        found = pc.indices_nonzero(pc.equal(self.folded, fold(typed))).to_pylist()
        return [i for i in found if has_typed_accents(self.written[i].as_py(), typed)]


class _Pieces(NamedTuple):
    """Each token's words with the joiners between them. A punctuation mark stands for itself."""

    table: np.ndarray  # a token of the vocabulary; for a joiner, minus its code point
    starts: np.ndarray
    lengths: np.ndarray  # in characters

    @staticmethod
    def of(vocabulary: Vocabulary) -> _Pieces:
        starts = ragged.offsets(np.maximum(2 * np.diff(vocabulary.part_starts) - 1, 1))
        table, is_joiner = ragged.owners(starts), ragged.positions(starts) % 2 == 1
        table[(vocabulary.kind[table] != PUNCTUATION) & ~is_joiner] = vocabulary.parts
        lengths = np.where(is_joiner, 1, np.fromiter(map(len, vocabulary.text), np.int64)[table])
        characters = np.frombuffer("".join(vocabulary.text).encode("utf-32-le"), np.int32)
        table[is_joiner] = -characters[ragged.offsets(lengths)[:-1][is_joiner]]
        return _Pieces(table, starts, lengths)


@dataclass(frozen=True, eq=False)
class Stream:
    """Words and marks in runs, such as sentences. A composed token stands as its words and joiners."""

    pieces: np.ndarray  # indexes into `lower` and `stem`
    starts: np.ndarray  # each run's offset
    lower: _Names
    stem: _Names
    joiners: int  # how many of the names, from the first, are joiners

    @staticmethod
    def of(vocabulary: Vocabulary, tokens: np.ndarray, starts: np.ndarray) -> Stream:
        table, table_starts, _ = _Pieces.of(vocabulary)
        words = np.where(table < 0, table, vocabulary.word_of[np.maximum(table, 0)])
        _, first, numbers = np.unique(words, return_index=True, return_inverse=True)
        pieces, at = ragged.gather(numbers.astype(np.min_scalar_type(len(first))), table_starts, tokens)
        distinct = table[first].tolist()
        joiners = [chr(-i) for i in distinct if i < 0]
        own = distinct[len(joiners) :]
        return Stream(
            pieces,
            at[starts].astype(np.min_scalar_type(len(pieces))),
            _Names.of(joiners + [vocabulary.lower[i] for i in own]),
            _Names.of(joiners + [vocabulary.stem[i] or vocabulary.lower[i] for i in own]),
            len(joiners),
        )

    def _forms(self, part: Part, is_alone: bool) -> np.ndarray:
        forms = self.lower.like(part.text)
        if part.stem:
            forms += self.stem.like(part.stem)
        if part.forms:
            forms += pc.indices_nonzero(pc.is_in(self.lower.written, strings(part.forms))).to_pylist()
        if is_alone or part.text in DECIMAL_MARKS:
            forms = [i for i in forms if (i < self.joiners) == part.is_joiner]
        return np.array(forms, self.pieces.dtype)

    def find(self, phrase: Sequence[Part]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each occurrence's run, and the offsets of its first and last piece."""
        # The longest word is likely the rarest, so it alone is looked for everywhere.
        anchor = max(range(len(phrase)), key=lambda i: (phrase[i].text.isalnum(), len(phrase[i].text)))
        at = np.flatnonzero(np.isin(self.pieces, self._forms(phrase[anchor], len(phrase) == 1), kind="sort"))
        ends = {-1: at, 1: at}
        for step, parts in ((-1, phrase[:anchor][::-1]), (1, phrase[anchor + 1 :])):
            for part in parts if len(at) else ():
                at = ends[step] + step
                if part.text[0].isalnum():  # "data protection" is also found in "data-protection"
                    at += step * (self.pieces.take(at, mode="clip") < self.joiners)
                fits = np.isin(self.pieces.take(at, mode="clip"), self._forms(part, False), kind="sort")
                ends = {step: at[fits], -step: ends[-step][fits]}
        inside = ends[-1] >= 0
        first, last = ends[-1][inside], ends[1][inside]
        runs = np.searchsorted(self.starts, first.astype(self.starts.dtype), "right") - 1
        within = last < self.starts[runs + 1]
        return runs[within], first[within], last[within]


def split_phrase(text: str, language: str, stem: bool) -> list[Part]:
    """The words and marks of normalised text. A hyphen that joins words is left out, but not one in "1-5"."""
    vocabulary, tokens, _, starts = tokenize([text], language)
    stream = Stream.of(vocabulary, tokens, starts)
    lower, stems = (names.written.take(stream.pieces).to_pylist() for names in (stream.lower, stream.stem))
    is_bulgarian = get_language(language).stemmer == "bulstem"
    parts = []
    for i, (word, is_joiner) in enumerate(zip(lower, (stream.pieces < stream.joiners).tolist(), strict=True)):
        if is_joiner and fold(word) == "-" and not (lower[i - 1][-1] + lower[i + 1][0]).isdigit():
            continue
        if stem and word[0].isalnum():
            parts.append(Part(word, False, stems[i], bulgarian_forms(word) if is_bulgarian else ()))
        else:
            parts.append(Part(word, is_joiner))
    return parts


def locate(
    texts: list[str], language: str, phrase: Sequence[Part]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each occurrence's text, by index, and the characters at which it starts and ends there."""
    vocabulary, tokens, space_after, starts = tokenize(texts, language)
    runs, first, last = Stream.of(vocabulary, tokens, starts).find(phrase)
    pieces = _Pieces.of(vocabulary)
    lengths, token_starts = ragged.gather(pieces.lengths, pieces.starts, tokens)
    gaps = np.zeros(len(lengths), np.int64)
    gaps[token_starts[1:] - 1] = space_after
    offsets = ragged.offsets(lengths + gaps)
    base = offsets[token_starts[starts[runs]]]
    return runs, offsets[first] - base, offsets[last] + lengths[last] - base
