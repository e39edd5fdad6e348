"""Choose the units that are expected to overlap most with a human summary, each with what it needs."""

from __future__ import annotations

import numpy as np

from structdb.metrics.document_view import DocumentView
from structdb.summarizers.learned.coverage import Coverage
from structdb.summarizers.learned.features import DocumentFeatures
from structdb.summarizers.learned.predictor import Inputs, Prediction
from structdb.summarizers.learned.preferences import for_place, for_wording
from structdb.summarizers.learned.readability import chains
from structdb.summarizers.selection import MIN_WORDS, Selection, by_score
from structdb.text.tokens import number_strings

SHORTLIST = 8  # budgets' worth of the ranker's best units
MIN_SHORTLIST = 200
ROUNDS = 200  # a longer summary takes several units in each round, so that time stays linear
OVERHEAD = 1  # words charged for each choice, so that a few full sentences beat many scraps
SENTENCE_OVERHEAD = 10  # the same, when the budget counts sentences
MERIT = 0.15  # about the matches for each word that one standard deviation of merit brings
SALIENCE = 0.04  # the bonus for each word, for one standard deviation
DRAFTED = 0.85  # the share of the budget that is filled before the second pass
FILLER = 0.8  # of the best density: the least that may fill a reader's last words
REPEATED = 0.9  # a unit with more of its wording in the summary says nothing new


def search(view: DocumentView, inputs: Inputs, prediction: Prediction, selection: Selection) -> list[int]:
    """Fill the selection. Gives the units chosen for their own sake, not because another needs them."""
    rows = chains(view)
    bonus = SALIENCE * prediction.salience + for_place(view, inputs.features, inputs.budget)
    selection.scores = MERIT * prediction.merit + bonus
    order = by_score(selection.scores)
    order = order[rows[order, -1] >= 0]
    if not len(order):
        selection.take(selection.scores)
        return selection.chosen[:]
    selection.eligible = (rows >= 0).sum(axis=1) == 1
    enough = np.searchsorted(np.cumsum(selection.cost[order]), SHORTLIST * selection.limit)
    shortlist = np.sort(order[: max(MIN_SHORTLIST, enough)])
    draft = _Draft(view, inputs.features, prediction, selection, bonus, rows[shortlist])
    stride = 1 + int(enough) // (SHORTLIST * ROUNDS)

    # Greedy choice regrets its early picks, so each is offered again once most of the others are known.
    while draft.spent < DRAFTED * selection.limit and draft.extend(stride):
        pass
    if stride == 1:
        for pick in draft.picks[:]:
            draft.drop(pick)
            draft.extend(1)
    selection.add(draft.units_of(draft.picks))
    while not selection.full and (added := draft.extend(stride, finishing=True)):
        selection.add(draft.units_of(added))
    return [int(draft.units[draft.chains[pick, -1]]) for pick in draft.picks]


class _Draft:
    """A summary that can still lose units. A *pick* is a row of `chains`, which index `units`."""

    def __init__(
        self,
        view: DocumentView,
        features: DocumentFeatures,
        prediction: Prediction,
        selection: Selection,
        bonus: np.ndarray,
        rows: np.ndarray,
    ) -> None:
        self.selection = selection
        self.units = np.setdiff1d(rows, [-1])
        self.chains = np.where(rows < 0, len(self.units), np.searchsorted(self.units, rows))
        self.coverage = Coverage(
            features, prediction, self.units, bonus[self.units] + for_wording(view, self.units)
        )
        self.picks: list[int] = []
        self.spent = 0
        # These have an extra entry for the padding, which is always held and costs nothing.
        self.cost, self.length = (np.append(a[self.units], 0) for a in (selection.cost, view.length))
        ids, starts = view.words
        self.wording = number_strings(
            [*(ids[starts[u] : starts[u + 1]].tobytes() for u in self.units), None]
        )[0]
        self.holders = np.append(np.zeros(len(self.units), int), 1)
        self.said = np.zeros(len(self.holders), bool)  # by wording
        wordings = np.sort(self.wording[self.chains], axis=1)
        self.repeats = ((wordings[:, 1:] == wordings[:, :-1]) & (wordings[:, 1:] != self.wording[-1])).any(
            axis=1
        )

    def units_of(self, picks: list[int]) -> list[int]:
        held = self.chains[picks].ravel()
        return self.units[held[held < len(self.units)]].tolist()

    def extend(self, count: int, finishing: bool = False) -> list[int]:
        """Add up to `count` picks: those with the highest expected overlap per word."""
        missing = self.holders[self.chains] == 0
        gain = (np.append(self.coverage.gains(), 0)[self.chains] * missing).sum(axis=1)
        overhead = SENTENCE_OVERHEAD if self.selection.counts_units else OVERHEAD
        density = gain / ((self.length[self.chains] * missing).sum(axis=1) + overhead)
        new, fits = self._check(slice(None), finishing)
        if finishing and new.any() and not (self.selection.protocol or self.selection.counts_units):
            # A reader is better off a few words short than with whatever happens to fit.
            fits &= (density >= FILLER * density[new].max()) | (self.spent < DRAFTED * self.selection.limit)
        possible = np.flatnonzero(new & fits)
        added: list[int] = []
        for pick in possible[by_score(density[possible])].tolist():
            self.repeats[pick] |= self.coverage.repeated(self.chains[pick, -1]) > REPEATED
            if np.all(self._check(slice(pick, pick + 1), finishing)):
                self._hold(pick, 1)
                added.append(pick)
            if len(added) == count:
                break
        self.picks += added
        return added

    def drop(self, pick: int) -> None:
        self.picks.remove(pick)
        self._hold(pick, -1)

    def _check(self, picks: slice, finishing: bool) -> tuple[np.ndarray, np.ndarray]:
        """Whether each pick says something, and nothing that has been said; and whether it fits."""
        chains = self.chains[picks]
        missing = self.holders[chains] == 0
        new = missing[:, -1] & ~(missing & self.said[self.wording[chains]]).any(axis=1) & ~self.repeats[picks]
        cost = (self.cost[chains] * missing).sum(axis=1)
        if finishing and self.selection.cut:  # its last unit may be cut short, but not cut away
            own = self.cost[chains[:, -1]]
            cost = np.where(cost > own, cost - own + MIN_WORDS, 1)
        return new, self.spent + cost <= self.selection.limit

    def _hold(self, pick: int, by: int) -> None:
        for unit in self.chains[pick].tolist():
            self.holders[unit] += by
            if self.holders[unit] == (by > 0):
                self.coverage.change(unit, by)
                self.said[self.wording[unit]] = by > 0
                self.spent += by * int(self.cost[unit])
