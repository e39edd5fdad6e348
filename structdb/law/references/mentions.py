"""Finding the phrases of a document that have the form of a reference."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np

from structdb import ragged
from structdb.law.references.marks import mark_tokens
from structdb.law.references.phrases import Phrase, grammar
from structdb.text.columns import Tokenized

_CUES = np.zeros(256, bool)
_CUES[list(b"APTRXYQICEUk")] = True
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
        self._marks = self._codes.tobytes().decode()
        self._starts: list[int] = document.token_starts.tolist()
        self._grammar = grammar(document.info.language)
        self._mentions: dict[int, list[Mention]] = {}

    def marks(self, sentence: int) -> str:
        return self._marks[self._starts[sentence] : self._starts[sentence + 1]]

    def sentences_with(self, marks: bytes | None = None) -> np.ndarray:
        """The sentences that hold any of these marks; by default, those that may hold a reference."""
        wanted = _CUES.take(self._codes) if marks is None else np.isin(self._codes, list(marks), kind="table")
        return np.unique(np.searchsorted(self.document.token_starts, np.flatnonzero(wanted), "right") - 1)

    @cached_property
    def _offsets(self) -> tuple[memoryview, memoryview]:
        """Each token's offset in the sentences laid end to end, and its length."""
        vocabulary = self.document.vocabulary
        if "lengths" not in vocabulary.cache:
            vocabulary.cache["lengths"] = np.fromiter(map(len, vocabulary.text), np.int32, len(vocabulary))
        lengths = vocabulary.cache["lengths"].take(self.document.tokens)
        return ragged.offsets(lengths + self.document.space_after).data, lengths.data

    def mentions(self, sentence: int) -> list[Mention]:
        if sentence in self._mentions:
            return self._mentions[sentence]
        document, (offsets, lengths), parsed = self.document, self._offsets, _parsed[self._grammar.language]
        base, whole = self._starts[sentence], document.sentences.text[sentence]
        origin = offsets[base]
        mentions = self._mentions[sentence] = []
        for found in self._grammar.phrase.finditer(self.marks(sentence)):
            first, last = found.span()
            start, end = (
                offsets[base + first] - origin,
                offsets[base + last - 1] + lengths[base + last - 1] - origin,
            )
            text = whole[start:end]
            if (phrase := parsed.get(text)) is None:
                if len(parsed) > _REMEMBERED:
                    parsed.clear()
                words = document.vocabulary.text
                tokens = [words[token] for token in document.tokens[base + first : base + last].tolist()]
                phrase = parsed[text] = self._grammar.parse(tokens, found)
            if text[-1] == ")" and text.count("(") < text.count(")") and _is_open(whole[:start]):
                text, end = text[:-1], end - 1
            mentions.append(Mention(first, last, start, end, text, phrase))
        return mentions


def _is_open(text: str) -> bool:
    """Whether a text ends inside brackets."""
    return text.rfind("(") > text.rfind(")")
