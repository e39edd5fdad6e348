"""A method that predicts a label from features, and takes units in the order of its predictions."""

from __future__ import annotations

import hashlib
import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol, runtime_checkable

import numpy as np

from structdb.arguments import FilePath, Names, names
from structdb.errors import StructdbError, UsageError
from structdb.metrics.document_view import DocumentView
from structdb.metrics.registry import spelled
from structdb.summarizers.model import Model
from structdb.summarizers.registry import Method, Settings, register
from structdb.summarizers.selection import Selection
from structdb.summarizers.training import Example, Training

# Those of StructExtSum: Zmiycharov, Lazarova, Tsonkov and Koychev (2022), section 4.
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


@runtime_checkable
class Estimator(Protocol):
    def fit(self, features: np.ndarray, labels: np.ndarray, /) -> object: ...

    def predict(self, features: np.ndarray, /) -> np.ndarray: ...


@dataclass(eq=False, kw_only=True)
class FittedEstimator(Model):
    """A user's estimator after training. It is code, whereas a model file holds only data."""

    estimator: Estimator
    token: str = field(default_factory=lambda: secrets.token_hex(6))

    def fingerprint(self) -> str:
        return self.token

    def save(self, path: FilePath, overwrite: bool = False) -> None:
        raise UsageError(
            f"A model file cannot hold the estimator of {self.method}. In Python, pass the model that "
            "`store.train` returns as `model=`."
        )


@dataclass(frozen=True)
class Regression:
    """A trainer. Without an estimator it solves ordinary least squares, in memory that does not grow."""

    name: str
    features: tuple[str, ...] = FEATURES
    label: str = LABEL
    estimator: Estimator | None = None
    version: int | str | None = 2

    def method(self, doc: str = "") -> Method:
        return Method(
            self.name,
            rank_by_prediction,
            doc,
            self.version,
            self.features,
            self,
            self.label,
            is_builtin=False,
        )

    def __call__(self, training: Training, held_out: Sequence[int], settings: Settings) -> list[Model]:
        features = list(dict.fromkeys((*self.features, *settings.features)))
        describe = _moments if self.estimator is None else _rows
        by_item: dict[str, np.ndarray] = {}
        for batch in training.map(partial(describe, features, self.label)):
            by_item.update(batch)
        # In the order of `training.items`, so that load order cannot change the last digit.
        folds = ([by_item[item.id] for item in training.items if item.fold != fold] for fold in held_out)
        if self.estimator is None:
            return [self._solve(features, np.asarray(sum(parts))) for parts in folds]
        return [self._fit(features, np.concatenate(parts), settings.seed) for parts in folds]

    def _solve(self, features: list[str], moments: np.ndarray) -> Model:
        scale = np.sqrt(moments.diagonal())  # users' features come in any units
        scale[scale == 0] = 1
        solution = np.linalg.lstsq(moments[:, :-1] / np.outer(scale, scale), moments[:, -1] / scale, 1e-12)[0]
        intercept, *weights = (solution / scale).tolist()
        return Model(self.name, {"features": features, "intercept": intercept, "weights": weights})

    def _fit(self, features: list[str], rows: np.ndarray, seed: int) -> Model:
        from sklearn.base import clone

        estimator = clone(self.estimator, safe=False)
        parameters = _parameters(estimator)
        unseeded = [n for n, value in parameters.items() if n.endswith("random_state") and value is None]
        try:
            if unseeded:
                estimator.set_params(**dict.fromkeys(unseeded, seed))
            estimator.fit(rows[:, :-1], rows[:, -1])
        except Exception as error:
            raise StructdbError(f"The estimator of {self.name} failed in training: {error!r}") from error
        return FittedEstimator(self.name, {"features": features}, estimator=estimator)


def _parameters(estimator: object) -> dict[str, object]:
    return estimator.get_params() if hasattr(estimator, "get_params") else {}


def _identity(estimator: object) -> str:
    """Its class and parameters. Code among them goes by name, and is left to the user's version."""

    def plain(value: object) -> object:
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        return getattr(value, "__name__", type(value).__name__)

    text = json.dumps(_parameters(estimator), default=plain, skipkeys=True)
    return f"{type(estimator).__name__}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"


def _matrix(view: DocumentView, features: Sequence[str]) -> np.ndarray:
    """The first column is for the intercept."""
    return np.column_stack([np.ones(len(view)), *(view.metric(name) for name in features)])


def _moments(features: Sequence[str], label: str, examples: list[Example]) -> dict[str, np.ndarray]:
    """X'[X y] for each item: all that least squares needs, whatever the number of sentences."""
    moments = {}
    for example in examples:
        x = _matrix(example.view, features)
        moments[example.item.id] = x.T @ np.column_stack([x, example.view.values[label]])
    return moments


def _rows(features: Sequence[str], label: str, examples: list[Example]) -> dict[str, np.ndarray]:
    """[X y] for each item."""
    return {
        e.item.id: np.column_stack([_matrix(e.view, features)[:, 1:], e.view.values[label]]) for e in examples
    }


def rank_by_prediction(view: DocumentView, selection: Selection, settings: Settings) -> None:
    model = settings.model
    assert model is not None
    matrix = _matrix(view, model.meta["features"])
    if isinstance(model, FittedEstimator):
        selection.take(_predict(model, matrix[:, 1:], view.document.info.key))
        return
    terms = matrix * [model.meta["intercept"], *model.meta["weights"]]
    selection.take(terms.sum(axis=1))
    if settings.explain:
        for unit in selection.chosen:
            parts = sorted(zip(terms[unit, 1:], model.meta["features"], strict=True), reverse=True)[:3]
            selection.reasons[unit] = ", ".join(f"{name} {value:+.2f}" for value, name in parts)


def _predict(model: FittedEstimator, matrix: np.ndarray, key: str) -> np.ndarray:
    try:
        predicted = np.asarray(model.estimator.predict(matrix), float).reshape(len(matrix))
    except Exception as error:
        raise StructdbError(f"The estimator of {model.method} failed on {key}: {error!r}") from error
    if not np.isfinite(predicted).all():
        raise StructdbError(f"The estimator of {model.method} predicted NaN or infinity for {key}.")
    return predicted


def regression(
    name: str,
    estimator: Estimator | None = None,
    *,
    features: Names = FEATURES,
    label: str = LABEL,
    version: int | str | None = None,
) -> Method:
    """Register a method that an experiment cross-validates. The defaults make it StructExtSum.

    `estimator` is anything with `fit` and `predict`. Each fold trains a clone of it, in which an unset
    `random_state` is the experiment's seed. Its results are reused only under the same `version`.
    """
    if isinstance(estimator, type) or not isinstance(estimator, Estimator | None):
        raise UsageError(
            f"An estimator is an object with `fit` and `predict`, such as Ridge(), not {estimator}."
        )
    chosen, label = tuple(map(spelled, names(features))), spelled(label)
    if not chosen or label in chosen:
        raise UsageError(f"{name} needs at least one feature, and its label cannot be among them.")
    if version is not None:
        version = f"{version}+{_identity(estimator)}"
    elif estimator is None:
        version = Regression.version
    return register(Regression(name, chosen, label, estimator, version).method())


def ablations(whole: Method, extra: Sequence[str]) -> list[Method]:
    """A regression with these features added, and then the same without each feature in turn."""
    if not isinstance(whole.train, Regression):
        raise UsageError(f"{whole.name} is no regression. Choose structextsum, or a `structdb.regression`.")
    features = tuple(dict.fromkeys((*whole.train.features, *map(spelled, extra))))
    if len(features) < 2:
        raise UsageError(f"{whole.name} has only one feature, so none can be left out.")
    kept = {whole.name: features} | {
        f"without {out}": tuple(f for f in features if f != out) for out in features
    }
    return [
        replace(
            whole,
            name=name,
            metrics=own,
            train=replace(whole.train, name=name, features=own),
            is_builtin=False,
        )
        for name, own in kept.items()
    ]
