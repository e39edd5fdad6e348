"""Choose the passages that are expected to overlap most with a human summary."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.amendments import recounts_old_law
from structdb.summarizers.context.lists import lists_of
from structdb.summarizers.context.passages import is_quotable, passage, speculates, stands_alone
from structdb.summarizers.learned.coverage import Coverage
from structdb.summarizers.learned.essentials import essentials
from structdb.summarizers.learned.predictor import Inputs, Prediction
from structdb.summarizers.learned.preferences import for_place, for_wording
from structdb.summarizers.selection import MIN_WORDS, Selection, by_score, wordings

SHORTLIST = 8  # budgets' worth of the ranker's best units
MIN_SHORTLIST = 100
ROUNDS = 200  # a longer summary takes several passages in each round, so that time stays linear
OVERHEAD = 1  # words charged for each choice, so that a few full sentences beat many scraps
SENTENCE_OVERHEAD = 10  # the same, when the budget counts sentences
MERIT = 0.15  # about the matches for each word that one standard deviation of merit brings
SALIENCE = 0.045  # the bonus for each word, for one standard deviation
DRAFTED = 0.85  # the share of the budget that is filled before choices are offered again
FILLER = 0.8  # of the best density: the least that may fill a reader's last words
REPEATED = 0.9  # a unit with more of its wording in the summary says nothing new
PASSES = 3
Passage = tuple[int, ...]


def search(view: DocumentView, inputs: Inputs, prediction: Prediction, selection: Selection) -> list[int]:
    """Fill the selection. Gives the units chosen for their own sake, not because another needs them."""
    bonus = SALIENCE * prediction.salience + for_place(view, inputs.features, inputs.budget)
    selection.scores = MERIT * prediction.merit + bonus
    allowed = is_quotable(view) & ~recounts_old_law(view) & ~speculates(view) & (view.length >= MIN_WORDS)
    order = by_score(selection.scores)
    order = order[allowed[order]]
    if not len(order):
        selection.take(selection.scores)
        return selection.chosen[:]
    selection.eligible = stands_alone(view) & allowed
    enough = int(np.searchsorted(np.cumsum(selection.cost[order]), SHORTLIST * selection.limit))
    candidates = _shortlist(view, order, max(MIN_SHORTLIST, enough), selection)
    required = essentials(view, selection.scores)
    for essential in required:
        candidates.setdefault(essential.units, essential.unit)
    if not candidates:
        return []
    draft = _Draft(view, inputs, prediction, selection, bonus, candidates)

    numbers = {units: pick for pick, units in enumerate(candidates)}
    for essential in required:
        if draft.require(numbers[essential.units], essential.share):
            selection.reasons[essential.unit] = essential.reason
    fixed, stride = len(draft.picks), 1 + enough // (SHORTLIST * ROUNDS)
    # Greedy choice regrets its early picks, so each is offered again once most of the others are known.
    while draft.spent < DRAFTED * selection.limit and draft.extend(stride):
        pass
    for _ in range(PASSES if stride == 1 else 0):
        for pick in draft.picks[fixed:]:
            draft.drop(pick)
            draft.extend(1)
    selection.add(draft.units_of(draft.picks))
    while not selection.full and (added := draft.extend(stride, finishing=True)):
        selection.add(draft.units_of(added))
    own = list(candidates.values())
    return [own[pick] for pick in draft.picks[fixed:]]


def _shortlist(view: DocumentView, order: np.ndarray, size: int, selection: Selection) -> dict[Passage, int]:
    """The passages of the best units, in reading order, each with its best unit."""
    found: dict[Passage, int] = {}
    cost = selection.cost.tolist()
    for unit in order.tolist():
        units = passage(view, unit)
        if units and units not in found and sum(cost[u] for u in units[:-1]) < selection.limit:
            found[units] = unit
            if len(found) == size:
                break
    return dict(sorted(found.items(), key=lambda candidate: candidate[1]))


class _Draft:
    """A summary that can still lose units. A *pick* is a candidate passage; its *members* index `units`."""

    def __init__(
        self,
        view: DocumentView,
        inputs: Inputs,
        prediction: Prediction,
        selection: Selection,
        bonus: np.ndarray,
        candidates: Iterable[Passage],
    ) -> None:
        self.selection = selection
        self.units, self.members = np.unique(list(chain.from_iterable(candidates)), return_inverse=True)
        self.starts = ragged.offsets(list(map(len, candidates)))
        self.coverage = Coverage(
            inputs.features, prediction, self.units, bonus[self.units] + for_wording(view, self.units)
        )
        self.picks: list[int] = []
        self.spent = 0
        self.cost, self.length = selection.cost[self.units], view.length[self.units]
        self.holders = np.zeros(len(self.units), int)  # how many picks hold each unit
        self.wording, self.said = wordings(view)[self.units], np.zeros(len(view), int)
        lists = lists_of(view)
        self.in_list = (lists.lead_in[self.units] >= 0) | (lists.last[self.units] > self.units)
        self.repeats = np.zeros(len(self.starts) - 1, bool)
        # The units of one passage share words, so together they add less than the sum of their gains.
        self.overlap = np.where(np.diff(self.starts) > 1, np.nan, 0)

    def units_of(self, picks: list[int]) -> list[int]:
        return self.units[ragged.gather(self.members, self.starts, np.array(picks, int))[0]].tolist()

    def require(self, pick: int, share: float) -> bool:
        """Add a pick, unless the summary would then hold more than this share of the budget."""
        if fits := self.spent + self.cost[self._missing(pick)].sum() <= share * self.selection.limit:
            self._hold(pick, 1)
            self.picks.append(pick)
        return bool(fits)

    def extend(self, count: int, finishing: bool = False) -> list[int]:
        """Add up to `count` picks: those with the highest expected overlap per word."""
        overhead = SENTENCE_OVERHEAD if self.selection.counts_units else OVERHEAD
        gain, words = self._sum(self.coverage.gains()), self._sum(self.length)
        is_new = (words > 0) & ~self.repeats
        fits = self.spent + self._price(self._sum(self.cost), slice(None), finishing) <= self.selection.limit
        density = self._density(gain, words + overhead, is_new & fits)
        if finishing and is_new.any() and not (self.selection.protocol or self.selection.counts_units):
            # A reader is better off a few words short than with whatever happens to fit.
            fits &= (density >= FILLER * density[is_new].max()) | (
                self.spent < DRAFTED * self.selection.limit
            )
        possible = np.flatnonzero(is_new & fits)
        added: list[int] = []
        for pick in possible[by_score(density[possible])].tolist():
            missing = self._missing(pick)
            price = self._price(self.cost[missing].sum(), pick, finishing)
            if not len(missing) or self.spent + price > self.selection.limit:
                continue
            self.repeats[pick] = self._is_repeat(missing)
            if not self.repeats[pick]:
                self._hold(pick, 1)
                added.append(pick)
            if len(added) == count:
                break
        self.picks += added
        return added

    def drop(self, pick: int) -> None:
        self.picks.remove(pick)
        self._hold(pick, -1)

    def _density(self, gain: np.ndarray, words: np.ndarray, among: np.ndarray) -> np.ndarray:
        """A passage's overlap with itself is worked out when it first comes top."""
        while True:
            density = gain / words - np.nan_to_num(self.overlap)
            best = int(np.where(among, density, -np.inf).argmax())
            if not among[best] or not np.isnan(self.overlap[best]):
                return density
            self.overlap[best] = (gain[best] - self.coverage.joint_gain(self._missing(best))) / words[best]

    def _sum(self, per_unit: np.ndarray) -> np.ndarray:
        """For each pick, over the units that the summary lacks."""
        return np.add.reduceat((per_unit * (self.holders == 0))[self.members], self.starts[:-1])

    def _missing(self, pick: int) -> np.ndarray:
        members = self.members[self.starts[pick] : self.starts[pick + 1]]
        return members[self.holders[members] == 0]

    def _price(self, cost: np.ndarray, picks: int | slice, finishing: bool) -> np.ndarray:
        """In an experiment, the last passage's last unit may be cut short, but not cut away."""
        if not (finishing and self.selection.cut):
            return cost
        last = self.members[self.starts[1:][picks] - 1]
        own = self.cost[last] * (self.holders[last] == 0)
        return np.where(cost > own, cost - own + MIN_WORDS * (own > 0), 1)

    def _is_repeat(self, missing: np.ndarray) -> bool:
        """A lead-in or a point may come again for the sake of its list, but nothing else may."""
        prose = self.wording[missing[~self.in_list[missing]]]
        said = self.said[prose].any() or len(set(prose.tolist())) < len(prose)
        return bool(said or self.coverage.repeated(missing) > REPEATED)

    def _hold(self, pick: int, by: int) -> None:
        for unit in self.members[self.starts[pick] : self.starts[pick + 1]].tolist():
            self.holders[unit] += by
            if self.holders[unit] == (by > 0):
                self.coverage.change(unit, by)
                self.said[self.wording[unit]] += by
                self.spent += by * int(self.cost[unit])
