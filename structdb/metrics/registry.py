"""Metrics by name: the built-in ones, installed plug-ins, and functions that a script decorates."""

from __future__ import annotations

import hashlib
import inspect
import marshal
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from structdb.discovery import import_modules
from structdb.errors import StructdbError, UsageError

if TYPE_CHECKING:
    import numpy as np

    from structdb.metrics.document_view import DocumentView, Reference

Function = TypeVar("Function", bound=Callable[..., Any])
_METRICS: dict[str, Metric] = {}


@dataclass(frozen=True)
class Metric:
    name: str
    version: str
    function: Callable[..., Any] | None  # None: it can only be read from the store
    doc: str = ""
    label: bool = False  # reads the reference, and so is never a feature
    embedding: bool = False  # needs the embeddings extra, and depends on the encoder

    @property
    def is_builtin(self) -> bool:
        return self.function is not None and self.function.__module__.startswith("structdb.")

    def evaluate(self, view: DocumentView, reference: Reference | None = None) -> np.ndarray:
        import numpy as np

        if not len(view):
            return np.zeros(0)
        key = view.document.info.key
        if self.function is None:
            raise StructdbError(
                f"The metric {self.name} has no stored values for {key}. Compute them with "
                "`structdb score --sql FILE`, or give its Python file with --plugin."
            )
        try:
            values = np.asarray(self.function(view, reference) if self.label else self.function(view), float)
        except Exception as error:
            if self.is_builtin or isinstance(error, StructdbError):
                raise
            raise StructdbError(f"The metric {self.name} failed on {key}: {error!r}") from error
        if values.shape != (len(view),) or not np.isfinite(values).all():
            raise StructdbError(
                f"The metric {self.name} must give one finite number for each of the {len(view)} units "
                f"of {key}, but gave shape {values.shape} with {(~np.isfinite(values)).sum()} not finite."
            )
        return values


def metric(
    name: str, *, version: int | str | None = None, label: bool = False, embedding: bool = False
) -> Callable[[Function], Function]:
    """Register a function from a DocumentView to one number per unit.

    Stored values are reused while the version stays the same; by default it follows the function's code.
    With `label=True` the function also receives the Reference.
    """

    def decorate(function: Function) -> Function:
        stamp = _code_hash(function) if version is None else str(version)
        new = Metric(name, stamp, function, inspect.getdoc(function) or "", label, embedding)
        if not new.is_builtin:
            check_new_name(name)
        register(new)
        return function

    return decorate


def register(new: Metric) -> None:
    _METRICS[new.name] = new


def check_new_name(name: str) -> None:
    if not re.fullmatch(r"\w[\w.-]{0,62}", name):
        raise UsageError(f"{name!r} cannot name a metric: use up to 63 letters, digits, '_', '-' or '.'.")
    _import_builtins()
    if name in _METRICS and _METRICS[name].is_builtin:
        raise UsageError(f"{name} is a built-in metric. Give yours another name.")


def _code_hash(function: Callable[..., Any]) -> str:
    try:
        code = inspect.getsource(function).encode()
    except OSError:  # typed at a prompt
        code = marshal.dumps(function.__code__)
    # Numbers and strings that it takes from around it change its values as much as its own lines do.
    around = inspect.getclosurevars(function)
    named = {**around.globals, **around.nonlocals, "": function.__defaults__}
    constants = {
        name: sorted(map(repr, value)) if isinstance(value, set | frozenset) else value
        for name, value in named.items()
        if isinstance(value, int | float | str | tuple | list | dict | set | frozenset | re.Pattern)
    }
    return hashlib.sha256(code + repr(sorted(constants.items())).encode()).hexdigest()[:12]


def _import_builtins() -> None:
    import_modules("structdb.metrics.library")


@cache
def _import_plugins() -> None:
    from importlib.metadata import entry_points

    for plugin in entry_points(group="structdb.metrics"):
        try:
            plugin.load()
        except Exception as error:
            raise StructdbError(f"The metric plug-in {plugin.value} failed to load: {error!r}") from error


def all_metrics() -> dict[str, Metric]:
    _import_builtins()
    _import_plugins()
    return dict(_METRICS)


def get_metric(name: str) -> Metric:
    _import_builtins()
    if name not in _METRICS and name not in all_metrics():
        raise UsageError(f"Unknown metric {name!r}. Choose from: {', '.join(sorted(_METRICS))}.")
    return _METRICS[name]


def as_feature(found: Metric) -> Metric:
    if found.label:
        raise UsageError(
            f"{found.name} is a label: it reads the reference summary, so it cannot rank or be a feature."
        )
    return found


def get_feature(name: str) -> Metric:
    return as_feature(get_metric(name))
