"""Finding the phrases of a document that have the form of a reference."""

from collections import defaultdict
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from structdb import ragged
from structdb.law.references.marks import mark_tokens
from structdb.law.references.phrases import Phrase, grammar
from structdb.text.columns import Tokenized

_REMEMBERED = 100_000
_parsed: defaultdict[str, dict[str, Phrase]] = defaultdict(dict)  # acts repeat their phrases


class Mention(NamedTuple):
    first: int  # tokens, within the sentence
    last: int
    start: int  # characters
    end: int
    text: str
    phrase: Phrase


class MarkedText:
    """A document's sentences as marks."""

    def __init__(self, document: Tokenized) -> None:
        self.document = document
        self._codes = mark_tokens(document)
        self._bytes = self._codes.tobytes()
        self._marks = self._bytes.decode()
        self._starts: list[int] = document.token_starts.tolist()
        self._grammar = grammar(document.info.language)

    def marks(self, sentence: int) -> str:
        return self._marks[self._starts[sentence] : self._starts[sentence + 1]]

    def sentences_with(self, marks: str) -> np.ndarray:
        """The sentences that hold any of these marks."""
        return self._sentences_of(self._tokens_with(marks))

    def candidates(self) -> np.ndarray:
        """The sentences that may hold a reference: most uses of "part" or "point" have no number near."""
        found, codes = self._tokens_with("APTRXYQICEUk"), self._codes
        is_value = _table("nva12(.)b")
        beside = is_value.take(codes.take(found + 1, mode="clip")) | _table("Xk").take(codes.take(found))
        return self._sentences_of(found[beside | is_value.take(codes.take(found - 1))])

    def _tokens_with(self, marks: str) -> np.ndarray:
        return np.flatnonzero(np.frombuffer(self._bytes.translate(_table(marks).tobytes()), bool))

    def _sentences_of(self, tokens: np.ndarray) -> np.ndarray:
        ends = np.searchsorted(self.document.token_starts, tokens, "right")
        return np.flatnonzero(np.bincount(ends)) - 1

    @cached_property
    def _offsets(self) -> tuple[memoryview, memoryview]:
        """Each token's offset in the sentences laid end to end, and its length."""
        vocabulary = self.document.vocabulary
        if "lengths" not in vocabulary.cache:
            vocabulary.cache["lengths"] = np.fromiter(map(len, vocabulary.text), np.int32, len(vocabulary))
        lengths = vocabulary.cache["lengths"].take(self.document.tokens)
        return ragged.offsets(lengths + self.document.space_after).data, lengths.data

    def mentions(self, sentence: int, marks: str) -> list[Mention]:
        """The phrases of a sentence that has these marks."""
        document, (offsets, lengths), parsed = self.document, self._offsets, _parsed[self._grammar.language]
        base, whole = self._starts[sentence], document.sentences.text[sentence]
        origin = offsets[base]
        mentions = []
        for found in self._grammar.phrase.finditer(marks):
            first, last = found.span()
            start, end = (
                offsets[base + first] - origin,
                offsets[base + last - 1] + lengths[base + last - 1] - origin,
            )
            text = whole[start:end]
            if (phrase := parsed.get(text)) is None:
                if len(parsed) > _REMEMBERED:
                    parsed.clear()
                ids = document.tokens[base + first : base + last].tolist()
                tokens = tuple(map(document.vocabulary.text.__getitem__, ids))
                phrase = parsed[text] = self._grammar.parse(tokens, found)
            if (
                text[-1] == ")"
                and text.count("(") < text.count(")")
                and _is_open(whole[max(0, start - 500) : start])
            ):
                text, end = text[:-1], end - 1
            mentions.append(Mention(first, last, start, end, text, phrase))
        return mentions


def _is_open(text: str) -> bool:
    """Whether a text ends inside brackets."""
    return text.rfind("(") > text.rfind(")")


@cache
def _table(marks: str) -> np.ndarray:
    """For each byte, whether it is one of these marks."""
    return np.isin(np.arange(256), list(marks.encode()))
