"""Lists of lists held as one flat array and the offsets at which each list starts."""

import numpy as np
from numpy.typing import ArrayLike


def offsets(lengths: ArrayLike) -> np.ndarray:
    """[2, 0, 3] -> [0, 2, 2, 5]"""
    counts = np.asarray(lengths)
    starts = np.zeros(counts.size + 1, np.int64)
    starts[1:] = counts.ravel()  # summing another type would first copy it
    return np.cumsum(starts, out=starts)


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The indexes in every range(start, start + length), joined."""
    return _spans(starts, lengths, offsets(lengths))


def _spans(starts: np.ndarray, lengths: np.ndarray, joined_starts: np.ndarray) -> np.ndarray:
    indexes = np.repeat(starts - joined_starts[:-1], lengths)
    indexes += np.arange(len(indexes))
    return indexes


def gather(values: np.ndarray, starts: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The chosen lists, as flat values and their offsets."""
    rows = rows.astype(np.intp, copy=False)  # numpy would convert them for each look-up
    first, lengths = starts[rows], starts[1:][rows]
    lengths -= first
    joined_starts = offsets(lengths)
    return values[_spans(first, lengths, joined_starts)], joined_starts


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
    indexes = np.arange(starts[-1])
    indexes -= np.repeat(starts[:-1], np.diff(starts))
    return indexes
