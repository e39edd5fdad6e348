"""What a measure is given: a summary, with its source and its reference."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from structdb.measures.fragments import Matcher
from structdb.metrics.document_view import DocumentView
from structdb.overlap import Ids

_MIXER = np.uint64(0x9E3779B97F4A7C15)


def ngram_keys(ids: np.ndarray, n: int) -> np.ndarray:
    """A 64-bit hash of each run of n words. As in ROUGE, a run may cross the end of a sentence."""
    words = ids.astype(np.uint64)
    keys = words
    for shift in range(1, n):
        keys = keys[:-1] * _MIXER + words[shift:]
    return keys


class Source:
    """An item's whole body. What is worked out from it serves all the summaries of that item."""

    def __init__(self, view: DocumentView) -> None:
        self.view = DocumentView(view.document, encoder=view.encoder) if view.settings.sections else view
        self.words = self.view.words.ids
        self._ngrams: dict[int, np.ndarray] = {}

    @cached_property
    def text(self) -> str:
        """With a sentence on each line."""
        return "\n".join(self.view.document.sentences.text[self.view.sentences])

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.words)

    def holds(self, keys: np.ndarray, n: int) -> np.ndarray:
        """Which of these `ngram_keys` occur in it."""
        if n not in self._ngrams:
            self._ngrams[n] = np.sort(ngram_keys(self.words, n))
        own = self._ngrams[n]
        return (
            own.take(own.searchsorted(keys), mode="clip") == keys if len(own) else np.zeros(len(keys), bool)
        )


@dataclass
class Candidate:
    """A summary as it is scored. Its words are numbered like the source's."""

    words: Ids
    spell: Callable[[], str]  # most measures need no text
    source: Source
    reference: str  # with a sentence on each line
    origins: np.ndarray | None = None  # of an extract: where each word is likely to stand in the source

    @cached_property
    def text(self) -> str:
        return self.spell()

    @cached_property
    def fragments(self) -> list[int]:
        """The lengths of its extractive fragments."""
        return self.source.matcher.fragments(self.words, self.origins)
