"""Why each unit was chosen, in plain words."""

from __future__ import annotations

import numpy as np

from structdb.metrics.document_view import DocumentView
from structdb.summarizers.learned.network import Network
from structdb.summarizers.learned.predictor import Inputs, Prediction
from structdb.summarizers.selection import by_score

_SAYS = {
    "place": "its place in the document",
    "form": "its length and form",
    "title": "words shared with the title and headings",
    "topic": "closeness to the main topic",
    "echo": "being taken up elsewhere in the document",
    "wording": "wording that summaries keep",
    "heading": "the heading above it",
}
_NOTABLE = 0.05  # standard deviations
_LIKELY = 0.3


def reasons(
    view: DocumentView,
    inputs: Inputs,
    ranker: Network,
    prediction: Prediction,
    scores: np.ndarray,
    picks: list[int],
) -> dict[int, str]:
    """For the picks: the chosen units that are there for their own sake."""
    found = {}
    rank = np.argsort(by_score(scores)) + 1
    strengths, news = _strengths(inputs, ranker, picks), _new_words(view, inputs, prediction, picks)
    for pick, strong, new in zip(picks, strengths, news, strict=True):
        found[pick] = f"ranked {rank[pick]:,} of {len(view):,}"
        found[pick] += f", for {' and '.join(strong)}" * bool(strong) + f"; adds {', '.join(new)}" * bool(new)
    return found


def _strengths(inputs: Inputs, ranker: Network, units: list[int]) -> list[list[str]]:
    """The two groups of features whose replacement by the document's average lowers a unit's scores most."""
    groups = {name: group.values for name, group in inputs.unit_groups().items()}
    names = [name for name in groups if name in _SAYS or name.startswith("metric:")]

    def merit(averaged: str | None) -> np.ndarray:
        parts = [
            np.tile(x.mean(axis=0), (len(units), 1)) if name == averaged else x[units]
            for name, x in groups.items()
        ]
        return ranker(np.hstack(parts)).mean(axis=1)

    losses = merit(None)[:, None] - np.column_stack([merit(name) for name in names])
    says = [_SAYS.get(name) or "the " + name.replace(":", " ", 1) for name in names]
    return [[says[i] for i in by_score(loss)[:2] if loss[i] > _NOTABLE] for loss in losses]


def _new_words(
    view: DocumentView, inputs: Inputs, prediction: Prediction, units: list[int]
) -> list[list[str]]:
    """Each unit's likeliest summary words, leaving out those already named."""
    words, (ids, starts) = inputs.features.words, view.words
    likely = prediction.words[:, 0] * inputs.features.is_term
    found = []
    for unit in units:
        own = slice(starts[unit], starts[unit + 1])
        grams, first = np.unique(words.gram[own], return_index=True)
        best = [i for i in by_score(likely[grams])[:3] if likely[grams[i]] > _LIKELY]
        likely[grams[best]] = 0
        found.append([f"“{view.document.vocabulary.words[word]}”" for word in ids[own][np.sort(first[best])]])
    return found
