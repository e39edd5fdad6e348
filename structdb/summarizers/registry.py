"""Summarisation methods by name."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypedDict, TypeVar, Unpack

import numpy as np

from structdb.arguments import check_name, check_seed
from structdb.discovery import import_modules
from structdb.errors import Note, UsageError
from structdb.metrics.document_view import DocumentView, Reference, once_per_view
from structdb.metrics.registry import spelled
from structdb.metrics.view import View
from structdb.summarizers.model import Model
from structdb.summarizers.selection import Budget, Selection
from structdb.summarizers.training import Training
from structdb.text.minhash import text_hash

_METHODS: dict[str, Method] = {}
Answer = str | np.ndarray  # of a user's function: a summary, or a score for each unit


@dataclass(frozen=True)
class Settings:
    """What a method may know beside the document."""

    seed: int = 0
    model: Model | None = None
    features: tuple[str, ...] = ()  # metrics that the user adds to a trained method's own
    reference: Reference | None = None  # only ever given to a method that declares it
    explain: bool = False  # fill Selection.reasons
    topic: str = ""  # for a method that declares it
    answer: Answer | None = None  # if the user's function has been asked already

    def __post_init__(self) -> None:
        check_seed(self.seed)


# Gives one model for each fold in the list, trained on the items of all other folds.
Trainer = Callable[[Training, Sequence[int], Settings], list[Model]]
Chooser = Callable[[DocumentView, Selection, Settings], None]
Function = TypeVar("Function", bound=Chooser)


class Traits(TypedDict, total=False):
    """The fields of a Method that its function does not give."""

    version: int
    metrics: tuple[str, ...]
    train: Trainer
    label: str
    reads_reference: bool
    reads_topic: bool
    embedding: bool
    is_random: bool
    shipped: Callable[[], Sequence[Model]]


@dataclass(frozen=True, eq=False)
class Method:
    name: str
    choose: Chooser
    doc: str = ""
    version: int | str | None = 2  # raise it when the choices change: stored results are reused, unless None
    metrics: tuple[str, ...] = ()  # read from the store if there, and stored if not
    train: Trainer | None = None
    label: str | None = None  # the label metric that training needs in `view.values`
    reads_reference: bool = False
    reads_topic: bool = False
    embedding: bool = False
    is_random: bool = False  # it follows the seed
    # The models that it uses when given none. Experiments leave out the works they were trained on.
    shipped: Callable[[], Sequence[Model]] | None = None
    is_builtin: bool = True
    function: Callable[..., object] | None = None  # the one that a user has decorated
    view: Mapping[str, Any] = field(default_factory=dict)  # a variant's own arguments of the View

    def settings_under(self, view: View) -> View:
        return View(**view.arguments() | dict(self.view)) if self.view else view

    def view_of(self, view: DocumentView) -> DocumentView:
        own = self.settings_under(view.settings)
        if own.pos and not view.settings.pos:
            raise UsageError(
                f"{self.name} has parts of speech of its own, which are read only under --pos. "
                "Run it in an experiment with --pos, and see: structdb compare"
            )
        return view if own == view.settings else _seen_under(view, own)

    def select(self, view: DocumentView, budget: Budget, settings: Settings, cut: bool = False) -> Selection:
        """The units that it chooses are those of `Selection.view`, which for a variant is another view."""
        view = self.view_of(view)
        selection = Selection(view, budget, cut)
        if len(view):
            self.choose(view, selection, settings)
        elif kinds := view.settings.sections:
            warnings.warn(
                f"A document with no text in a section of kind {' or '.join(kinds)} (--sections) gets an "
                "empty summary, which scores 0.",
                Note,
                stacklevel=2,
            )
        selection.finish()
        return selection


@once_per_view
def _seen_under(view: DocumentView, settings: View) -> DocumentView:
    return DocumentView(view.document, settings, view.encoder)


def register(own: Method) -> Method:
    """A user's method, which may take the place of an earlier one of theirs."""
    check_name("method", own.name)
    if (taken := all_methods().get(own.name.lower())) and taken.is_builtin:
        raise UsageError(f"{own.name} is a built-in method. Give yours another name.")
    _METHODS[own.name] = own
    return own


def method(name: str, **traits: Unpack[Traits]) -> Callable[[Function], Function]:
    """Register a function that fills a Selection, by `take(scores)` or by `best` and `add`."""

    def decorate(function: Function) -> Function:
        _METHODS[name] = Method(name, function, inspect.getdoc(function) or "", **traits)
        return function

    return decorate


def _rank_by(name: str, view: DocumentView, selection: Selection, settings: Settings) -> None:
    selection.take(view.metric(name))


def ranking(name: str, metric: str, doc: str = "") -> Method:
    """The method that takes units in the order of one metric."""
    return Method(name, partial(_rank_by, metric), doc, metrics=(metric,))


def register_ranking(name: str, metric: str, doc: str) -> None:
    _METHODS[name] = ranking(name, metric, doc)


def all_methods() -> dict[str, Method]:
    import_modules("structdb.summarizers.methods")
    return _METHODS


def get_method(name: str | Method | Callable[..., object]) -> Method:
    """A decorated function stands for its name."""
    if isinstance(name, Method):
        return name
    if not isinstance(name, str):
        for own in _METHODS.values():
            if own.function is name and name is not None:
                return own
        raise UsageError(
            f"{name!r:.60} is not a method. Give a name, a function under @structdb.method, or what "
            "structdb.regression returns."
        )
    if name.lower().startswith("metric:"):
        metric = spelled(name.partition(":")[2])
        return ranking(f"metric:{metric}", metric)
    if found := all_methods().get(name) or _METHODS.get(name.lower()):
        return found
    raise UsageError(
        f"Unknown method {name!r}. Choose from: {', '.join(sorted(_METHODS))}, metric:NAME. "
        "Your own needs --plugin FILE."
    )


def seeded(view: DocumentView, seed: int) -> np.random.Generator:
    """Random numbers that depend on the seed and the text, not on a key or on what was summarised before."""
    return np.random.default_rng([seed, int(text_hash(view.document), 16)])
