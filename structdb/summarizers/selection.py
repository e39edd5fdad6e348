"""The one selector: it owns the budget, ties, repeats and reading order."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from structdb import ragged
from structdb.errors import UsageError
from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.text.tokens import number_strings

MIN_WORDS = 3  # Zmiycharov et al. (2022), section 5.1
_NEARLY_FULL = 0.95


@dataclass(frozen=True)
class Budget:
    """How long a summary is: in words, in units, or as a share of the document's words."""

    words: int | None = None
    sentences: int | None = None
    ratio: float | None = None

    def __post_init__(self) -> None:
        given = [value for value in (self.words, self.sentences, self.ratio) if value is not None]
        if len(given) > 1:
            raise UsageError("Give only one of --words, --sentences and --ratio.")
        if given and not given[0] > 0:
            raise UsageError(f"A budget must be above 0, not {given[0]}.")
        if self.ratio is not None and self.ratio > 1:
            raise UsageError(f"--ratio is a share of the document, at most 1, not {self.ratio}.")

    def within(self, view: DocumentView) -> Budget:
        """With a share worked out in this document's words."""
        if self.words or self.sentences:
            return self
        return Budget(words=max(1, round((self.ratio or 0) * view.length.sum())))

    def __bool__(self) -> bool:
        return any((self.words, self.sentences, self.ratio))

    def __str__(self) -> str:
        return next((f"{name}={value}" for name, value in vars(self).items() if value), "reference")


def by_score(scores: np.ndarray) -> np.ndarray:
    """Indexes from best to worst. Scores that differ only by rounding error tie, and the earlier wins."""
    return np.argsort(-_rounded(scores), kind="stable")


def first_best(scores: np.ndarray) -> int:
    """The first index of `by_score`, without sorting."""
    best = int(scores.argmax())
    top = float(scores[best])
    # Only an earlier score can win, by a tie.
    (close,) = (scores[: best + 1] >= top * (1 - math.copysign(1e-9, top))).nonzero()
    return int(close[_rounded(scores[close]).argmax()]) if len(close) > 1 else best


def _rounded(scores: np.ndarray) -> np.ndarray:
    mantissa, exponent = np.frexp(scores)
    return np.ldexp(np.round(mantissa * 2.0**36), exponent - 36)


@once_per_view
def wordings(view: DocumentView) -> np.ndarray:
    """A number for each unit, shared by those that differ only in letter case or their closing mark."""
    ids, starts = view.words
    sums = np.diff(ragged.offsets(ids.astype(np.int64) ** 2)[starts]) + view.length
    _, group, sizes = np.unique(sums, return_inverse=True, return_counts=True)
    # Only units whose words add up alike need their text compared.
    alike, numbers = np.flatnonzero(sizes[group] > 1), np.arange(len(view))
    same, _ = number_strings([view.text[unit].rstrip(" .,;!").lower() for unit in alike.tolist()])
    numbers[alike] = alike[np.unique(same, return_index=True)[1]][same]
    return numbers


class Selection:
    """A summary in the making.

    In an experiment (`cut=True`), units are added until the budget is reached, and the last is cut
    there for scoring. Otherwise units stay whole, and the summary stays within the budget.

    A unit that repeats a chosen one is not open. A list item is the exception once its own lead-in is in
    the summary: under another lead-in, the same words make another statement.
    """

    def __init__(self, view: DocumentView, budget: Budget, cut: bool = False) -> None:
        self.view = view
        self.counts_units = budget.sentences is not None
        self.cut = cut and not self.counts_units
        self.protocol = cut
        self.cost = np.ones(len(view), int) if self.counts_units else view.length
        self.budget = budget.within(view)
        self.limit = self.budget.sentences or self.budget.words or 1
        self.left = self.limit
        self.eligible = view.length >= MIN_WORDS  # a method may rule out more
        self.taken = np.zeros(len(view), bool)
        self.chosen: list[int] = []  # in the order of choice
        self.scores: np.ndarray | None = None  # one per unit, if the method has them
        self.reasons: dict[int, str] = {}  # why a unit was chosen, if the method can say
        self.written: list[str] | None = None  # the sentences of a method that writes, and chooses no units
        self._wording = wordings(view)
        self._said = np.zeros(len(view), bool)  # by wording
        self._said_under = np.full(len(view), -1)  # by wording: the lead-in under which it was last chosen

    @property
    def full(self) -> bool:
        return self.left <= 0

    def fits(self, cost: np.ndarray | int) -> np.ndarray:
        """Can this much still be added?"""
        return np.logical_and(not self.full, np.logical_or(self.cut, cost <= self.left))

    @property
    def open(self) -> np.ndarray:
        """Which units may be added now."""
        return self.is_open(slice(None))

    def is_open(self, units: int | slice | np.ndarray) -> np.ndarray:
        """`open[units]`, without looking at the rest."""
        free = self.eligible[units] & self._is_new(units)
        return free if self.cut and not self.full else free & self.fits(self.cost[units])

    def _is_new(self, units: int | slice | np.ndarray) -> np.ndarray:
        wording, lead_in = self._wording[units], self.view.lead_in[units]
        in_other_list = (lead_in >= 0) & self.taken[lead_in] & (lead_in != self._said_under[wording])
        return ~self.taken[units] & (~self._said[wording] | in_other_list)

    def add(self, units: int | Sequence[int]) -> None:
        for unit in np.asarray(units, int).ravel().tolist():
            if not self.taken[unit] and not self.full:
                self.taken[unit] = True
                self.chosen.append(unit)
                self._said[self._wording[unit]] = True
                self._said_under[self._wording[unit]] = self.view.lead_in[unit]
                self.left -= int(self.cost[unit])
        # Squeezing a stray short sentence into the last few words would not improve a summary.
        if not self.cut and not self.counts_units and self.left < self.limit * (1 - _NEARLY_FULL):
            everything_fits = self.cost[self.eligible & ~self.taken].sum() <= self.left
            self.left = self.left if everything_fits else 0

    def best(self, scores: np.ndarray, among: np.ndarray | None = None) -> int | None:
        """The open unit with the highest score, the earliest on a tie; None when none is open."""
        units = np.flatnonzero(self.open if among is None else self.open & among)
        return int(units[first_best(scores[units])]) if len(units) else None

    def take(self, scores: np.ndarray, skip: bool = True) -> None:
        """Add units from best to worst. One that is too long is skipped, or else ends the summary."""
        self.scores = scores
        if self.full:
            return
        order = by_score(scores)
        for unit in order[(self.eligible & ~self.taken)[order]].tolist():
            if self._said[self._wording[unit]] and not self._is_new(unit):
                continue
            if self.cut or self.cost[unit] <= self.left:
                self.add(unit)
            elif not skip:
                break
            if self.full:
                break

    def finish(self) -> None:
        """For a reader, give exactly k units where k differ, and never nothing where there is text."""
        wanted = self.limit if self.counts_units else 1
        if self.protocol or self.written is not None or len(self.chosen) >= wanted:
            return
        order = np.arange(len(self.view)) if self.scores is None else by_score(self.scores)
        self.left = max(self.left, 1)
        for unit in order[np.argsort(~self.eligible[order], kind="stable")].tolist():
            if len(self.chosen) == wanted:
                break
            if self._is_new(unit):
                self.add(unit)

    def result(self) -> tuple[np.ndarray, np.ndarray]:
        """The chosen units in reading order, and how many words of each count."""
        units = np.array(self.chosen, int)
        words = self.view.length[units]
        if self.cut and self.left < 0:
            words[-1] += self.left
        order = np.argsort(units)
        return units[order], words[order]
