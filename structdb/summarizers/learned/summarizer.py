"""Summarise one document with a model."""

from __future__ import annotations

import warnings
from dataclasses import replace

import numpy as np

from structdb.errors import Note
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.learned.explain import reasons
from structdb.summarizers.learned.features import document_features
from structdb.summarizers.learned.predictor import Inputs, Predictor
from structdb.summarizers.learned.search import search
from structdb.summarizers.learned.statistics import Statistics
from structdb.summarizers.model import Model
from structdb.summarizers.selection import Selection
from structdb.text.language import get_language

# Without word statistics, the words of a summary are foreseen less surely than its provisions. Counting
# them for less brings a reader's summary of an act closer to that of its English text.
NEUTRAL_TRUST = 1 / 3


def summarize(view: DocumentView, selection: Selection, model: Model, explain: bool) -> None:
    predictor = Predictor.of(model)
    if not view.length.any():
        selection.scores = np.zeros(len(view))
        return
    words = selection.limit * (view.length.mean() if selection.counts_units else 1)
    inputs = Inputs(
        document_features(view, model.meta["features"]), statistics_for(view.language, model), words
    )
    prediction = predictor.predict(inputs)
    if (
        view.document.info.kind == "act"
        and view.language not in model.meta["languages"]
        and not selection.protocol
    ):
        words_odds, pairs_odds = NEUTRAL_TRUST * prediction.words, NEUTRAL_TRUST * prediction.pairs
        prediction = replace(prediction, words=words_odds, pairs=pairs_odds)
    picks = search(view, inputs, prediction, selection)
    searched = selection.chosen[:]
    selection.finish()
    if explain:
        assert selection.scores is not None
        selection.reasons = {
            **dict.fromkeys(selection.chosen, "the best that was left to fill the budget"),
            **dict.fromkeys(searched, "needed to read the text beside it"),
            **selection.reasons,
        }
        if picks:
            selection.reasons |= reasons(view, inputs, predictor.ranker, prediction, selection.scores, picks)


def statistics_for(language: str, model: Model) -> Statistics:
    if language in model.meta["languages"]:
        return Predictor.of(model).statistics
    warnings.warn(
        f"The model has no word statistics for {get_language(language).name}, so it uses "
        "language-neutral features only. For an act, give or load its English text too. To learn them from "
        "your own summaries, run: structdb train",
        Note,
        stacklevel=1,
    )
    return Statistics.none()
