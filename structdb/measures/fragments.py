"""The runs of words that a summary shares with its source: Grusky, Naaman and Artzi (2018), figure 3.

Each word becomes one character, so that `str.find` does the searching.
"""

import sys
from bisect import bisect_right
from functools import cached_property

import numpy as np

from structdb.errors import StructdbError
from structdb.overlap import Ids

_SLOTS = 2**18


def _as_string(ids: np.ndarray) -> str:
    if not len(ids):
        return ""
    if ids.max() >= sys.maxunicode:
        raise StructdbError(f"Coverage and density take up to {sys.maxunicode:,} different words at once.")
    # numpy takes a final 0 for padding.
    return np.add(ids, 1, dtype=np.int32).view(f"U{len(ids)}").item()


def _slots(ids: np.ndarray, n: int) -> np.ndarray:
    """A place in a hash table for each run of n words."""
    slots = ids
    for shift in range(1, n):
        slots = slots[:-1] * 40_503
        slots += ids[shift:]
    return np.bitwise_and(slots, _SLOTS - 1, dtype=np.intp)


class Matcher:
    """Hash tables of the source's pairs and triples of words spare most searches, and decide nothing else."""

    def __init__(self, source: np.ndarray) -> None:
        self._ids, self._source = source, _as_string(source)
        self._pairs = _slots(source, 2)
        self._has_pair = np.zeros(_SLOTS, bool)
        self._has_pair[self._pairs] = True

    @cached_property
    def _has_triple(self) -> np.ndarray:
        table = np.zeros(_SLOTS, bool)
        table[_slots(self._ids, 3)] = True
        return table

    @cached_property
    def _place_of_pair(self) -> np.ndarray:
        table = np.zeros(_SLOTS, np.int32)
        table[self._pairs] = np.arange(len(self._pairs))
        return table

    def fragments(self, words: Ids, origins: np.ndarray | None = None) -> list[int]:
        """The lengths of the longest match at each word that no earlier match covers, in no order.

        `origins` are for an extract: where each word is likely to stand in the source.
        """
        summary, pairs, ends = _as_string(words.ids), _slots(words.ids, 2), words.starts.tolist()
        # Whether the pair that starts, and the triple that ends, at each word may be in the source.
        has_pair, has_triple = self._has_pair.take(pairs).tobytes() + b"\0", b"\1" * len(summary)
        shared = len(summary)
        if origins is None:
            origins = self._place_of_pair.take(pairs)
            has_triple = b"\1\1" + self._has_triple.take(_slots(words.ids, 3)).tobytes()
            shared = int(np.isin(words.ids, self._ids, kind="table").sum())
        source, lengths, end = self._source, [], 0
        while (start := has_pair.find(1, end)) >= 0:
            at, end, limit = origins.item(start), start, has_pair.index(0, start) + 1
            if source.startswith(summary[start:limit], at):
                end = limit
            while end < limit:
                # A summary often copies to the end of a sentence, if it copies at all.
                guess = min(limit, ends[bisect_right(ends, end)])
                if source.startswith(summary[end:guess], at + end - start):
                    end = guess
                    continue
                while source.startswith(summary[end], at + end - start):
                    end += 1
                if end - start > 1 and not has_triple[end]:
                    break
                if (elsewhere := source.find(summary[start : end + 1])) < 0:
                    break
                at, end = elsewhere, end + 1
            fragment = summary[start:end]
            if fragment:
                # Only a match that starts earlier, and runs into this one, can hide it.
                may_be_passed = at and source[at - 1 : at + 1] in fragment and self._overlaps(fragment, at)
                lengths.append(self._scan(fragment) if may_be_passed else len(fragment))
            end = start + (lengths[-1] if fragment else 1)
        return lengths + [1] * (shared - sum(lengths))

    def _overlaps(self, fragment: str, at: int) -> bool:
        shifts = (shift for shift in range(1, len(fragment)) if fragment[shift] == fragment[0])
        return any(self._source.endswith(fragment[:shift], 0, at) for shift in shifts)

    def _scan(self, fragment: str) -> int:
        """The published search goes on from the end of a match, and so misses one that starts inside it."""
        source, longest = self._source, 1
        at = source.find(fragment[:2])  # a match of one word hides none
        while at >= 0 and longest < len(fragment):
            length = 1
            while length < len(fragment) and source.startswith(fragment[length], at + length):
                length += 1
            longest = max(longest, length)
            at = source.find(fragment[:2], at + length)
        return longest
