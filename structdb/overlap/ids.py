"""Texts as integer ids, and the step from a vocabulary's ids to the ids that are compared."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from structdb import ragged


class Ids(NamedTuple):
    """A text: sentence `i` is `ids[starts[i]:starts[i + 1]]`, with `starts` from 0 to `len(ids)`."""

    ids: np.ndarray
    starts: np.ndarray


class Recoding:
    """Turns positions in a vocabulary into scoring ids. Only ids from one recoding are comparable.

    Entry `i` of the vocabulary stands for the next `sizes[i]` of `terms`; by default for one.
    """

    def __init__(self, terms: Sequence[str], sizes: np.ndarray | None = None) -> None:
        first_place: dict[str, int] = {}  # serves as the id, which need not be dense
        self._ids = np.fromiter(map(first_place.setdefault, terms, count()), np.int32, len(terms))
        sizes = np.ones(len(terms), np.int64) if sizes is None else sizes
        self._offsets = ragged.offsets(sizes)
        # Each entry's id, or -1 for the few that are not exactly one term.
        self._single = np.where(sizes == 1, np.append(self._ids, np.int32(-1)).take(self._offsets[:-1]), -1)

    def __call__(self, word_ids: np.ndarray, starts: np.ndarray) -> Ids:
        ids = self._single.take(word_ids)
        if not len(ids) or ids[ids.argmin()] >= 0:
            return Ids(ids, starts)
        ids, places = ragged.gather(self._ids, self._offsets, word_ids)
        return Ids(ids, places.take(starts))
