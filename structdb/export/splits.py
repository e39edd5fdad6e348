"""Seeded training, validation and test parts that never part a work."""

import math
import re
from collections.abc import Iterable, Mapping

from structdb.errors import UsageError
from structdb.evaluation.works import deal
from structdb.export.registry import Record

PARTS = ("train", "validation", "test")


def parse_shares(split: str | Iterable[float]) -> dict[str, float]:
    """ "80,10,10", "0.9/0.1" or a list, as each part's share. Two numbers are train and test."""
    try:
        shares = list(
            map(float, re.split("[,/:]", split.replace("%", "")) if isinstance(split, str) else split)
        )
    except (TypeError, ValueError):
        shares = []
    whole = any(math.isclose(sum(shares), total, rel_tol=0.011) for total in (1, 100))
    if len(shares) not in (2, 3) or min(shares) < 0 or not whole:
        raise UsageError(
            f"--split takes two or three shares that add up to 100 or 1, such as 80,10,10, not {split}."
        )
    parts = PARTS if len(shares) == 3 else PARTS[::2]
    return {part: share / sum(shares) for part, share in zip(parts, shares, strict=True) if share}


def split_records(
    groups: Mapping[Record, str], shares: dict[str, float], seed: int
) -> dict[str, list[Record]]:
    """The records of each part, given each record's group."""
    dealt = deal(groups.values(), list(shares.values()), seed)
    return {part: sorted(r for r in groups if dealt[groups[r]] == n) for n, part in enumerate(shares)}
