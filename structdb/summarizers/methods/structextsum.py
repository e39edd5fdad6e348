"""StructExtSum: Zmiycharov, Lazarova, Tsonkov and Koychev (2022), section 4."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from structdb.metrics.document_view import DocumentView
from structdb.summarizers.model import Model
from structdb.summarizers.registry import Settings, method
from structdb.summarizers.selection import Selection
from structdb.summarizers.training import Example, Training

FEATURES = (
    "sentence_order",
    "article_order",
    "order_in_article",
    "chapter_order",
    "order_in_chapter",
    "stopword_ratio",
    "tfidf",
    "word_count",
)
LABEL = "rouge1_label"


def _matrix(view: DocumentView, features: Sequence[str]) -> np.ndarray:
    return np.column_stack([np.ones(len(view)), *(view.metric(name) for name in features)])


def _moments(features: Sequence[str], examples: list[Example]) -> dict[str, np.ndarray]:
    """X'[X y] for each item: all that least squares needs, whatever the number of sentences."""
    moments = {}
    for example in examples:
        x = _matrix(example.view, features)
        moments[example.item.id] = x.T @ np.column_stack([x, example.view.values[LABEL]])
    return moments


def train(training: Training, held_out: Sequence[int], settings: Settings) -> list[Model]:
    features = list(dict.fromkeys((*FEATURES, *settings.features)))
    moments: dict[str, np.ndarray] = {}
    for batch in training.map(partial(_moments, features)):
        moments.update(batch)
    models = []
    for fold in held_out:
        # Summed in the order of the ids, so that load order cannot change the last digit.
        total = np.asarray(sum(moments[item.id] for item in training.items if item.fold != fold))
        scale = np.sqrt(total.diagonal())  # users' features come in any units
        scale[scale == 0] = 1
        solution = np.linalg.lstsq(total[:, :-1] / np.outer(scale, scale), total[:, -1] / scale, 1e-12)[0]
        intercept, *weights = (solution / scale).tolist()
        models.append(
            Model("structextsum", {"features": features, "intercept": intercept, "weights": weights})
        )
    return models


@method("structextsum", metrics=FEATURES, label=LABEL, train=train)
def structextsum(view: DocumentView, selection: Selection, settings: Settings) -> None:
    """A linear regression from eight structural features to a sentence's ROUGE-1 F1.

    Zmiycharov et al. (2022), section 4.
    """
    assert settings.model is not None
    meta = settings.model.meta
    terms = _matrix(view, meta["features"]) * [meta["intercept"], *meta["weights"]]
    selection.take(terms.sum(axis=1))
    if settings.explain:
        for unit in selection.chosen:
            parts = sorted(zip(terms[unit, 1:], meta["features"], strict=True), reverse=True)[:3]
            selection.reasons[unit] = ", ".join(f"{name} {value:+.2f}" for value, name in parts)
