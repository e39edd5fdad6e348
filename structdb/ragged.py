"""Lists of lists held as one flat array and the offsets at which each list starts."""

import numpy as np
from numpy.typing import ArrayLike


def offsets(lengths: ArrayLike) -> np.ndarray:
    """[2, 0, 3] -> [0, 2, 2, 5]"""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The indexes in every range(start, start + length), joined."""
    ends = np.cumsum(lengths, dtype=np.int64)
    return np.arange(ends[-1] if len(ends) else 0) + np.repeat(starts - (ends - lengths), lengths)


def gather(values: np.ndarray, starts: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The chosen lists, as flat values and their offsets."""
    first = starts[rows]
    lengths = starts[rows + 1] - first
    return values[spans(first, lengths)], offsets(lengths)


def owners(starts: np.ndarray) -> np.ndarray:
    """[0, 2, 2, 5] -> [0, 0, 2, 2, 2]: the list that each value belongs to."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


def run_starts(values: np.ndarray) -> np.ndarray:
    """[7, 7, 4, 7] -> [0, 2, 3, 4]: the offsets of each run of equal values."""
    if not len(values):
        return np.zeros(1, np.int64)
    return np.concatenate(([0], np.flatnonzero(values[1:] != values[:-1]) + 1, [len(values)]))


def first_seen(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number small non-negative integers by first occurrence: (each value's number, the distinct values).

    Such numbers depend on the text alone, not on the ids that a store or batch happened to give.
    """
    if not len(values):
        return values, values
    order = np.arange(len(values))
    slot = np.full(values.max() + 1, len(values))
    np.minimum.at(slot, values, order)
    distinct = values[slot[values] == order]
    slot[distinct] = order[: len(distinct)]
    return slot[values], distinct


def positions(starts: np.ndarray) -> np.ndarray:
    """[0, 2, 2, 5] -> [0, 1, 0, 1, 2]: each value's position in its list."""
    return np.arange(starts[-1]) - np.repeat(starts[:-1], np.diff(starts))
