"""Choose the whole passages that are expected to overlap most with a human summary on the topic."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.amendments import recounts_old_law
from structdb.summarizers.context.lists import lists_of
from structdb.summarizers.context.passages import passage, stands_alone
from structdb.summarizers.learned.coverage import Coverage
from structdb.summarizers.learned.grams import Grams
from structdb.summarizers.learned.predictor import LEVELS, Prediction
from structdb.summarizers.learned.preferences import AMOUNT_PATTERN, for_wording
from structdb.summarizers.selection import MIN_WORDS, Selection, by_score, first_best
from structdb.summarizers.topics.features import cues
from structdb.summarizers.topics.matching import Matches, titled_section
from structdb.summarizers.topics.model import TopicModel
from structdb.summarizers.topics.presence import on_topic

SHORTLIST = 60  # passages, or more for a long summary
ROUNDS = 100  # a longer summary takes several passages in each round, so that time stays linear
ENOUGH_RULES = 2  # budgets' worth of articles on the topic, from which a reader gets no recitals
LONGEST_RULE = 3  # sentences; of a longer paragraph, only the first must come with the others
LONGEST_PASSAGE = 400  # words
OVERHEAD = 1  # words charged for each choice
# In expected matches for each word: the worth of a point of merit, and then what a reader prefers.
MERIT = 0.15
ON_TOPIC = 0.03
RECITAL = -0.05
TITLED = 0.05  # in an article whose title has the topic
OPENING = 0.05  # the first sentence there
AMOUNT = 0.2
Passage = tuple[int, ...]


class _Wording(NamedTuple):
    words: Grams
    pairs: Grams


def summarize(view: DocumentView, selection: Selection, topic: str, model: TopicModel) -> None:
    if not view.length.any():
        return
    matches = Matches(view, topic)
    inputs = model.inputs(matches, selection.limit * (view.length.mean() if selection.counts_units else 1))
    merit = model.merit(inputs)
    choose(matches, selection, merit, model.word_odds(inputs, merit))


def choose(matches: Matches, selection: Selection, merit: np.ndarray, odds: np.ndarray) -> None:
    view, is_on_topic = matches.view, on_topic(matches)
    selection.scores = bonus = MERIT * merit + _preferences(matches, is_on_topic)
    allowed = ~recounts_old_law(view) & (view.length >= MIN_WORDS)
    if not selection.protocol:  # an experiment fills its budget, but a reader wants nothing but the topic
        allowed &= is_on_topic
        is_enacted = view.within("article") >= 0
        if selection.cost[allowed & is_enacted].sum() >= ENOUGH_RULES * selection.limit:
            allowed &= view.within("preamble") < 0
    selection.eligible = allowed
    if candidates := _shortlist(view, selection, bonus):
        _cover(view, selection, candidates, Prediction(merit, merit, odds, np.zeros((0, len(LEVELS)))), bonus)
    if selection.protocol:
        selection.eligible = allowed & stands_alone(view)
        selection.take(bonus)
    elif selection.counts_units:
        selection.limit = max(len(selection.chosen), 1)  # or it would be filled up with other matters
    elif not selection.chosen:
        _exceed(view, selection, bonus)


def _exceed(view: DocumentView, selection: Selection, scores: np.ndarray) -> None:
    """Where no passage fits the budget, the best one whole is better than a part of it."""
    best = passage(view, first_best(np.where(selection.eligible, scores, scores.min() - 1)))
    if (cost := int(selection.cost[list(best)].sum())) <= LONGEST_PASSAGE:
        selection.left = max(selection.left, cost)
        selection.add(best)


def _preferences(matches: Matches, is_on_topic: np.ndarray) -> np.ndarray:
    view, section = matches.view, titled_section(matches.view)
    is_titled = matches.share(matches.in_title) > 1 - 1e-6
    has_amount = np.zeros(len(view), bool)
    for unit in np.flatnonzero(is_on_topic & (view.within("article") >= 0)).tolist():
        if AMOUNT_PATTERN.search(view.text[unit]):
            has_amount[unit : lists_of(view).last[unit] + 1] = True
    opens = np.diff(section, prepend=-1) != 0
    is_recital = view.within("preamble") >= 0
    return (
        ON_TOPIC * is_on_topic
        + RECITAL * is_recital
        + is_titled * (TITLED + OPENING * opens)
        + AMOUNT * has_amount
    )


def _shortlist(view: DocumentView, selection: Selection, scores: np.ndarray) -> list[Passage]:
    found: dict[Passage, None] = {}
    order, spent = by_score(scores), 0
    for unit in order[selection.eligible[order]].tolist():
        units = _with_paragraph(view, unit)
        if units and units not in found and selection.cost[list(units[:-1])].sum() < selection.limit:
            found[units] = None
            spent += selection.cost[unit]
            if len(found) >= SHORTLIST and spent >= 2 * selection.limit:
                break
    return list(found)


def _with_paragraph(view: DocumentView, unit: int) -> Passage:
    """The sentences of an article's paragraph are one rule. A list at its end is not drawn in."""
    own, lists = passage(view, unit), lists_of(view)
    if not own or view.document.sections.kind[view.section[unit]] != "article":
        return own
    rest = range(lists.first[unit], view.paragraph.searchsorted(view.paragraph[unit], "right"))
    rest = rest if len(rest) <= LONGEST_RULE else rest[:1]
    return tuple(
        sorted({*own, *(u for other in rest if other not in lists.points for u in passage(view, other))})
    )


def _cover(
    view: DocumentView,
    selection: Selection,
    candidates: list[Passage],
    prediction: Prediction,
    bonus: np.ndarray,
) -> None:
    units, members = np.unique(np.concatenate(candidates), return_inverse=True)
    starts, nothing = ragged.offsets(list(map(len, candidates))), np.zeros(0, int)
    wording = _Wording(cues(view)["word"], Grams.of(nothing, nothing, len(view)))
    coverage = Coverage(wording, prediction, units, bonus[units] + for_wording(view, units))
    last, is_left = units[members[starts[1:] - 1]], np.ones(len(candidates), bool)
    while not selection.full:
        is_new = ~selection.taken[units]
        gain, words, cost = (
            np.add.reduceat((values * is_new)[members], starts[:-1])
            for values in (coverage.gains(), view.length[units], selection.cost[units])
        )
        if selection.cut:  # the last unit may be cut short, but not cut away
            cost -= (selection.cost[last] - 1) * ~selection.taken[last]
        is_left &= (words > 0) & (cost <= selection.left)
        if not is_left.any():
            return
        order = by_score(gain / (words + OVERHEAD))
        for pick in order[is_left[order]][: 1 + len(candidates) // ROUNDS].tolist():
            own = members[starts[pick] : starts[pick + 1]]
            own, is_left[pick] = own[~selection.taken[units[own]]], False
            if cost[pick] <= selection.left and selection.is_open(units[own]).any():
                selection.add(units[own])
                for member in own.tolist():
                    coverage.change(member, 1)
