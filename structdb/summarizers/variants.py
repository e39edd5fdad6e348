"""A method under another name and other settings, so that both can stand in one table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from structdb.errors import UsageError
from structdb.metrics.document_view import DocumentView
from structdb.metrics.registry import spelled
from structdb.summarizers.model import Model
from structdb.summarizers.registry import Chooser, Method, Settings, Trainer, register
from structdb.summarizers.regression import Regression
from structdb.summarizers.selection import Selection
from structdb.summarizers.training import Training


def register_variant(
    name: str, base: Method, features: Sequence[str], model: Model | None, view: Mapping[str, object]
) -> Method:
    """`view` holds the arguments of a View that differ from the call's."""
    features = tuple(map(spelled, features))
    if features and (model or not base.train):
        raise UsageError("`features` join a method that is trained in the experiment, such as structextsum.")
    if model and model.method != base.name:
        raise UsageError(f"The model is for {model.method}, not {base.name}.")
    new = replace(base, name=name, function=None, is_builtin=False, view={**base.view, **view})
    if model:
        new = replace(
            new,
            choose=partial(_choose_with, base.choose, model),
            metrics=(*base.metrics, *model.meta.get("features", ())),
            train=None,
            shipped=partial(list, [model]),
            version=base.version and f"{base.version}+{model.fingerprint()}",
        )
    elif base.train:
        metrics = tuple(dict.fromkeys((*base.metrics, *features)))
        trainer: Trainer = partial(_train_with, name, base.train, features)
        if isinstance(base.train, Regression):
            trainer = replace(base.train, name=name, features=metrics)
        new = replace(new, metrics=metrics, train=trainer)
    return register(replace(new, version=new.version and f"{base.name}@{new.version}"))


def _choose_with(
    choose: Chooser, model: Model, view: DocumentView, selection: Selection, settings: Settings
) -> None:
    choose(view, selection, replace(settings, model=model))


def _train_with(
    name: str,
    train: Trainer,
    features: tuple[str, ...],
    training: Training,
    held_out: Sequence[int],
    settings: Settings,
) -> list[Model]:
    every = tuple(dict.fromkeys((*features, *settings.features)))
    return [replace(m, method=name) for m in train(training, held_out, replace(settings, features=every))]
