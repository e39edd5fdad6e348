"""The runs of words that a summary shares with its source: Grusky, Naaman and Artzi (2018), figure 3.

Each word becomes one character, so that `str.find` does the searching.
"""

import sys
from bisect import bisect_right

import numpy as np

from structdb.errors import StructdbError
from structdb.overlap import Ids

_PAIR_BITS = 18


def _as_string(ids: np.ndarray) -> str:
    if not len(ids):
        return ""
    if ids.max() >= sys.maxunicode:
        raise StructdbError(f"Coverage and density take up to {sys.maxunicode:,} different words at once.")
    # numpy takes a final 0 for padding.
    return (ids + 1).astype(np.uint32).view(f"U{len(ids)}").item()


def _pair_slots(ids: np.ndarray) -> np.ndarray:
    return (ids[:-1] * 40_503 + ids[1:]) & (1 << _PAIR_BITS) - 1


class Matcher:
    def __init__(self, source: np.ndarray) -> None:
        self.source = _as_string(source)
        # Most searches for a longer match would fail, and this table of word pairs tells which.
        self._has_pair = np.zeros(1 << _PAIR_BITS, bool)
        self._has_pair[_pair_slots(source)] = True

    def fragments(self, words: Ids) -> list[int]:
        """From the left, the longest match at each word that no earlier match covers."""
        summary, source, ends = _as_string(words.ids), self.source, words.starts.tolist()
        # No match runs on into a word that is marked 0.
        may_follow = b"\0" + self._has_pair.take(_pair_slots(words.ids)).tobytes() + b"\0"
        lengths, start = [], 0
        while start < len(summary):
            limit = may_follow.index(0, start + 1)
            # A summary mostly copies to the end of a sentence, if it copies at all.
            guess = min(limit, ends[bisect_right(ends, start)])
            at, end = source.find(summary[start:guess]), guess
            if at < 0:
                at, end = source.find(summary[start]), start + 1
            if at < 0:
                start += 1
                continue
            while end < limit:
                guess = min(limit, ends[bisect_right(ends, end)])
                if source.startswith(summary[end:guess], at + end - start):
                    end = guess
                elif source.startswith(summary[end], at + end - start):
                    end += 1
                elif (later := source.find(summary[start : end + 1], at + 1)) >= 0:
                    at, end = later, end + 1
                else:
                    break
            fragment = summary[start:end]
            may_be_passed = at and source[at - 1 : at + 1] in fragment
            lengths.append(self._scan(fragment) if may_be_passed else len(fragment))
            start += lengths[-1]
        return lengths

    def _scan(self, fragment: str) -> int:
        """The published search goes on from the end of a match, and so misses one that starts inside it."""
        source, longest = self.source, 0
        at = source.find(fragment[0])
        while at >= 0 and longest < len(fragment):
            length = 1
            while length < len(fragment) and source.startswith(fragment[length], at + length):
                length += 1
            longest = max(longest, length)
            at = source.find(fragment[0], at + length)
        return longest
