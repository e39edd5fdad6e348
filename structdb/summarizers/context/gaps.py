"""Where some chosen units show a list in part."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.lists import lists_of


class Items(NamedTuple):
    """How many of a list's points a summary shows."""

    shown: int
    of: int


class Gap(NamedTuple):
    """A run of one list's points that a summary leaves out."""

    first: int  # the unit with which it starts
    points: int

    def mark(self, place: str = "") -> str:
        return f"[… {self.points} more point{'s' * (self.points > 1)}{f' of {place}' * bool(place)}]"


def with_lead_ins(view: DocumentView, units: Iterable[int]) -> list[int]:
    """These units in reading order, with the lead-ins and starts of points that they are read after."""
    lists, found = lists_of(view), set()
    for unit in units:
        while unit >= 0 and unit not in found:
            found.add(unit)
            unit = lists.introduction(unit)
    return sorted(found)


def find_gaps(view: DocumentView, shown: list[int]) -> tuple[dict[int, Items], list[Gap]]:
    """The count for each lead-in that is shown, and the gaps in reading order."""
    lists = lists_of(view)
    begun = set(lists.first[shown].tolist())
    own = {unit: lists.points[unit] for unit in shown if unit in lists.points}
    items = {unit: Items(len(begun.intersection(points)), len(points)) for unit, points in own.items()}
    gaps = []
    for points in (*own.values(), *(points for points in lists.headless if not begun.isdisjoint(points))):
        runs = (list(run) for is_shown, run in groupby(points, begun.__contains__) if not is_shown)
        gaps += [Gap(run[0], len(run)) for run in runs]
    return items, sorted(gaps)
