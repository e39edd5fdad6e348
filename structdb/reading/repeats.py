"""What a summary of several documents has said already."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

import numpy as np

from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.passages import passage
from structdb.text.language import get_language

_MAX_DIFFERENT = 0.15  # of two units' distinct words


@dataclass
class Said:
    units: list[frozenset[str]] = field(default_factory=list)

    def add(self, view: DocumentView, units: list[int]) -> None:
        own = _word_sets(view)
        self.units += (own[unit] for unit in units)

    def repeated_in(self, view: DocumentView) -> np.ndarray:
        """The units whose whole passage is said, and those that cannot be read without one of them."""
        stop_words = get_language(view.language).stopwords
        is_said = np.array(
            [any(_says_the_same(own, said, stop_words) for said in self.units) for own in _word_sets(view)],
            bool,
        )
        if not is_said.any():
            return is_said
        passages = [passage(view, unit) or (unit,) * (unit not in view.lead_in) for unit in range(len(view))]
        is_repeat = cache(lambda units: bool(units) and is_said[list(units)].all())
        repeated = np.array(list(map(is_repeat, passages)), bool)
        needs_one = cache(lambda units: repeated[list(units)].any())
        return np.array(list(map(needs_one, passages)), bool)


def _word_sets(view: DocumentView) -> list[frozenset[str]]:
    ids, starts = view.words
    words = [view.document.vocabulary.words[word] for word in ids.tolist()]
    return [frozenset(words[start:end]) for start, end in pairwise(starts.tolist())]


def _says_the_same(a: frozenset[str], b: frozenset[str], stop_words: frozenset[str]) -> bool:
    """Another number, or a stop word such as "not" or "may", makes another rule."""
    room = _MAX_DIFFERENT * max(len(a), len(b))
    if abs(len(a) - len(b)) > room or len(different := a ^ b) > room:
        return False
    return all(word.isalpha() and word not in stop_words for word in different)
