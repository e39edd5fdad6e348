"""Texts as integer ids, and the step from a vocabulary's ids to the ids that are compared."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np


class Ids(NamedTuple):
    """A text: sentence `i` is `ids[starts[i]:starts[i + 1]]`, with `starts` from 0 to `len(ids)`."""

    ids: np.ndarray
    starts: np.ndarray


class Numbering:
    """Numbers strings from 0 in order of first appearance."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = defaultdict(count().__next__)

    def __call__(self, strings: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(self.numbers.__getitem__, strings), np.int32)


class Recoding:
    """Turns positions in a vocabulary into scoring ids. Only ids from one recoding are comparable.

    Entry `i` of the vocabulary stands for the next `sizes[i]` of `terms`; by default for one.
    """

    def __init__(self, terms: Sequence[str], sizes: Sequence[int] | None = None) -> None:
        self._ids = Numbering()(terms)
        self._sizes = None if sizes is None else np.array(sizes, np.int64)
        self._offsets = offsets([] if self._sizes is None else self._sizes)

    def __call__(self, word_ids: np.ndarray, starts: np.ndarray) -> Ids:
        if self._sizes is None:
            return Ids(self._ids.take(word_ids), starts)
        sizes = self._sizes.take(word_ids)
        places = offsets(sizes)
        index = np.repeat(self._offsets.take(word_ids) - places[:-1], sizes) + np.arange(places[-1])
        return Ids(self._ids.take(index), places.take(starts))


def offsets(sizes: Sequence[int] | np.ndarray) -> np.ndarray:
    """Where each of a row of pieces starts, and where the last one ends."""
    result = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=result[1:])
    return result
