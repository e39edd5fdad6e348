"""Knowing text whose lines were broken at a fixed width."""

import re
from itertools import pairwise

WIDEST_WRAP = 132
_CLOSED = re.compile(r"[.!?:;…。][\"'”’»)\]]{0,3}$")


def is_closed(line: str) -> bool:
    """Whether a line ends as a sentence or list item does."""
    return _CLOSED.search(line[-4:]) is not None


def wrap_width(lines: list[str], widest: int = WIDEST_WRAP) -> int | None:
    """The width at which the lines were wrapped, if they were."""
    inner = [line for line, following in pairwise(lines) if line and following]
    lengths = sorted(len(line) for line in lines if line)
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    full = [line for line in inner if len(line) >= 0.7 * width]
    broken = sum(not is_closed(line) for line in full)
    return width if 30 <= width <= widest and 2 * broken > len(full) else None


def is_full(line: str, following: str, width: int) -> bool:
    """Whether a line had little or no room for the next one's first word."""
    return len(line) + len(following.partition(" ")[0]) >= 0.8 * width
