"""Carry units over from one language's text of an act to another's, by provision."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, product

import numpy as np

from structdb.law.provisions import provision_ids
from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.summarizers.context.lists import lists_of
from structdb.summarizers.context.passages import complete

Run = list[int]  # consecutive units
Pair = tuple[Run, Run]

_NUMBER = re.compile(r"\d+")
_THOUSANDS = re.compile(r"(?<=\d)[\s.,](?=\d{3}\b)")
# How many runs of each text may be paired at once, and the cost of doing so.
_STEPS = {(1, 1): 0, (1, 2): 3, (2, 1): 3, (2, 2): 6, (1, 3): 6, (3, 1): 6, (1, 0): 9, (0, 1): 9}
_MAX_CELLS = 2500  # a longer provision must have as many paragraphs in both texts
_MAX_COST = 8


class Alignment:
    """Which units of `target` say what a unit of `source` says.

    Paragraphs are paired within a provision, and sentences within those, by their lengths and numbers
    (Gale and Church, 1993). A pair in which these differ too much is no pair.
    """

    def __init__(self, source: DocumentView, target: DocumentView) -> None:
        self.source, self.target = source, target
        self._source_runs, self._target_runs = _by_provision(source), _by_provision(target)
        self._shared = [name for name in self._source_runs if name in self._target_runs]
        self._pairs: dict[str, dict[int, Run]] = {}

    @cached_property
    def share(self) -> float:
        """Of the target's words: those in provisions that the source has too."""
        shared = _joined([run for name in self._shared for run in self._target_runs[name]])
        return int(self.target.length[shared].sum()) / max(int(self.target.length.sum()), 1)

    def sources_of(self, units: np.ndarray) -> np.ndarray:
        """The source's units in the provisions that hold these units of the target."""
        names = {_provision(self.target, unit) for unit in units.tolist()}
        return np.array(sorted(_joined([run for n in names for run in self._source_runs.get(n, ())])), int)

    def counterparts(self, unit: int) -> Run:
        """Empty if the unit has none, or if that is in doubt."""
        name = _provision(self.source, unit)
        if name not in self._pairs:
            paragraphs = self._pair(self._source_runs[name], self._target_runs.get(name, []))
            self._pairs[name] = {
                unit: theirs for pair in paragraphs for ours, theirs in self._sentences(pair) for unit in ours
            }
        return self._pairs[name].get(unit, [])

    def carry(self, units: Iterable[int]) -> dict[int, Run]:
        """The counterparts of each unit. A unit is left out if it, or one that it needs, has none."""
        found = {unit: self.counterparts(unit) for unit in sorted(units)}
        for lead_in in list(found):
            if whole := self._whole_list(lead_in, found):
                points = range(lead_in + 1, lists_of(self.source).last[lead_in] + 1)
                paired = {unit for point in points for unit in found[point]}
                found[lead_in] = sorted({*found[lead_in], *(unit for unit in whole if unit not in paired)})
                found |= {point: found[point] or found[lead_in] for point in points}
        lost = {unit for unit, theirs in found.items() if not theirs}
        return {unit: found[unit] for unit in found if lost.isdisjoint(complete(self.source, [unit]))}

    def _whole_list(self, lead_in: int, found: dict[int, Run]) -> Run:
        """The counterpart of a list that was chosen whole, however its points are split or ordered."""
        ours = list(range(lead_in, lists_of(self.source).last[lead_in] + 1))
        if len(ours) < 2 or not found[lead_in] or not all(unit in found for unit in ours):
            return []
        first = found[lead_in][0]
        theirs = list(range(first, lists_of(self.target).last[found[lead_in]].max() + 1))
        return theirs if self._cost(ours, theirs) <= _MAX_COST else []

    @cached_property
    def _ratio(self) -> float:
        """Characters of the target for each of the source."""
        source, target = (
            sum(len(view.text[unit]) for name in self._shared for run in runs[name] for unit in run)
            for view, runs in ((self.source, self._source_runs), (self.target, self._target_runs))
        )
        return target / source

    def _cost(self, ours: Run, theirs: Run) -> float:
        texts = [
            " ".join(view.text[u] for u in run) for view, run in ((self.source, ours), (self.target, theirs))
        ]
        expected, length = len(texts[0]) * self._ratio, len(texts[1])
        spread = 0.1 + 2 / math.sqrt(expected + length)
        a, b = (Counter(_NUMBER.findall(_THOUSANDS.sub("", text))) for text in texts)
        # One language may spell a number out, so only numbers that contradict each other count in full.
        only_a, only_b, both = (a - b).total(), (b - a).total(), (a & b).total()
        numbers = (10 * min(only_a, only_b) + abs(only_a - only_b)) / (both + max(min(only_a, only_b), 1))
        return (math.log(length / expected) / spread) ** 2 / 2 + numbers

    def _sentences(self, paragraphs: Pair) -> list[Pair]:
        """The whole paragraphs, unless all of their sentences can be paired."""
        ours, theirs = paragraphs
        pairs = self._pair([[unit] for unit in ours], [[unit] for unit in theirs])
        is_whole = sum(len(a) + len(b) for a, b in pairs) == len(ours) + len(theirs)
        return pairs if is_whole else [paragraphs]

    def _pair(self, ours: Sequence[Run], theirs: Sequence[Run]) -> list[Pair]:
        in_order = list(zip(ours, theirs, strict=True)) if len(ours) == len(theirs) else []
        sound = [pair for pair in in_order if self._cost(*pair) <= _MAX_COST]
        if len(sound) == len(ours):
            return sound
        if not theirs or len(ours) * len(theirs) > _MAX_CELLS:
            return sound if len(sound) >= 0.95 * len(ours) else []
        return [(a, b) for a, b in self._cheapest(ours, theirs) if a and b and self._cost(a, b) <= _MAX_COST]

    def _cheapest(self, ours: Sequence[Run], theirs: Sequence[Run]) -> Iterator[Pair]:
        total = np.full((len(ours) + 1, len(theirs) + 1), np.inf)
        total[0, 0] = 0
        last: dict[tuple[int, int], tuple[int, int, Pair]] = {}
        for i, j, ((a, b), penalty) in product(range(len(ours) + 1), range(len(theirs) + 1), _STEPS.items()):
            if a <= i and b <= j and (cost := total[i - a, j - b] + penalty) < total[i, j]:
                pair = _joined(ours[i - a : i]), _joined(theirs[j - b : j])
                if (cost := cost + (self._cost(*pair) if a and b else 0)) < total[i, j]:
                    total[i, j], last[i, j] = cost, (i - a, j - b, pair)
        i, j = len(ours), len(theirs)
        while i or j:
            i, j, pair = last[i, j]
            yield pair


def carry_over(source: DocumentView, target: DocumentView, units: Iterable[int]) -> list[int]:
    """The units of `target` that say what these do, in reading order. See `Alignment.carry`."""
    return sorted({unit for run in Alignment(source, target).carry(units).values() for unit in run})


def _joined(runs: Sequence[Run]) -> Run:
    return [unit for run in runs for unit in run]


def _provision(view: DocumentView, unit: int) -> str:
    """Recitals without numbers are only counted, so one more in either text would shift all their ids."""
    paragraph = view.paragraph[unit]
    is_counted = view.kind[unit] == "recital" and not view.document.paragraphs.label[paragraph]
    return "rct" if is_counted and not _numbers_recitals(view) else provision_ids(view.document)[paragraph]


@once_per_view
def _numbers_recitals(view: DocumentView) -> bool:
    paragraphs = view.document.paragraphs
    return any(paragraphs.label[paragraphs.kind == "recital"])


def _by_provision(view: DocumentView) -> dict[str, list[Run]]:
    """The units of each paragraph."""
    found = defaultdict(list)
    for _, units in groupby(range(len(view)), view.paragraph.item):
        run = list(units)
        found[_provision(view, run[0])].append(run)
    return dict(found)
