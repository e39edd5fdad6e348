"""Intervals and tests over per-item scores. Results depend on the seed, never on the items' order."""

from collections.abc import Iterator
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from structdb.errors import UsageError

BOOTSTRAP_SAMPLES = 2_000
PERMUTATIONS = 9_999
_BATCH_CELLS = 500_000
# Row b holds the eight signs that the bits of the byte b stand for.
_SIGNS = 1.0 - 2 * np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")


def bootstrap_interval(values: ArrayLike, seed: int) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of the mean."""
    scores = np.sort(_scores(values))
    random = np.random.default_rng(seed)
    means = [
        scores.take(random.integers(len(scores), size=(rows, len(scores)))).mean(axis=1)
        for rows in _batches(BOOTSTRAP_SAMPLES, len(scores))
    ]
    low, high = np.percentile(np.concatenate(means), [2.5, 97.5]).clip(scores[0], scores[-1])
    return float(low), float(high)


def paired_test(a: ArrayLike, b: ArrayLike, seed: int) -> float:
    """The two-sided p-value of a paired permutation test of the difference in means.

    If the systems are alike, each item's difference is as likely to have the other sign. Every choice
    of signs is tried for up to 16 items that differ, and a random sample of choices for more.
    """
    first, second = _scores(a), _scores(b)
    if len(first) != len(second):
        raise UsageError(
            f"A paired test needs the same items, but got {len(first)} and {len(second)} scores."
        )
    differences = (first - second)[first != second]
    if not len(differences):
        return 1.0
    sizes = np.sort(np.abs(differences))
    # Sums that are equal but for rounding must count as ties.
    observed = abs(np.sort(differences).sum()) - 1e-12 * sizes.sum()
    # One random byte picks the signs of eight items, so their 256 possible sums are worked out first.
    octets = np.pad(sizes, (0, -len(sizes) % 8)).reshape(-1, 8)
    if len(octets) <= 2:
        every = reduce(np.add.outer, octets @ _SIGNS.T)
        return float(np.mean(np.abs(every) >= observed))
    random = np.random.default_rng(seed)
    totals = np.zeros(PERMUTATIONS)
    for octet in octets:
        totals += (_SIGNS @ octet).take(np.frombuffer(random.bytes(PERMUTATIONS), np.uint8))
    return (int(np.count_nonzero(np.abs(totals) >= observed)) + 1) / (PERMUTATIONS + 1)


def holm(pvalues: ArrayLike) -> list[float]:
    """P-values corrected for multiple comparisons by Holm's step-down method, in the order given."""
    raw = np.asarray(pvalues, float)
    order = np.argsort(raw, kind="stable")
    corrected = np.empty_like(raw)
    corrected[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1))
    return np.minimum(corrected, 1).tolist()


def _scores(values: ArrayLike) -> np.ndarray:
    scores = np.asarray(values, float)
    if scores.ndim != 1 or not len(scores) or not np.isfinite(scores).all():
        raise UsageError("Scores must be one finite number for each item, and there must be at least one.")
    return scores


def _batches(rows: int, columns: int) -> Iterator[int]:
    step = max(_BATCH_CELLS // columns, 1)
    return (min(step, rows - done) for done in range(0, rows, step))
