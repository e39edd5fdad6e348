"""Metrics by name: the built-in ones, installed plug-ins, and functions that a script decorates."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from structdb.arguments import check_name
from structdb.discovery import import_modules
from structdb.errors import StructdbError, UsageError

Function = TypeVar("Function", bound=Callable[..., object])
_METRICS: dict[str, Metric] = {}


@dataclass(frozen=True)
class Metric:
    name: str
    version: str | None  # None: no stored value is known to be current
    function: Callable[..., object] | None  # None: it cannot be computed from one document
    doc: str = ""
    label: bool = False  # reads the reference, and so is never a feature
    embedding: bool = False  # needs the embeddings extra, and depends on the encoder
    sql: str | None = None  # the query that defines it, if one does
    is_builtin: bool = False
    is_slow: bool = False  # and so computed only if named


def metric(
    name: str, *, version: int | str | None = None, label: bool = False, embedding: bool = False
) -> Callable[[Function], Function]:
    """Register a function from a DocumentView to one number per unit.

    Stored values are reused while `version` stays the same. Without one, each command computes them afresh.
    Only with `label=True` can the function see human summaries, and it then also receives the Reference.
    """
    if not isinstance(name, str):
        raise UsageError('A metric needs a name. Write: @structdb.metric("my_name")')

    def decorate(function: Function) -> Function:
        stamp = None if version is None else str(version)
        is_builtin = str(getattr(function, "__module__", "")).startswith("structdb.")
        if not is_builtin:
            check_new_name(name)
        doc = inspect.getdoc(function) or ""
        register(
            Metric(name, stamp, function, doc, label, embedding, is_builtin=is_builtin, is_slow=embedding)
        )
        return function

    return decorate


def register(new: Metric) -> None:
    _METRICS[new.name] = new


def check_new_name(name: str) -> None:
    check_name("metric", name)
    if _builtin(name):
        raise UsageError(f"{name} is a built-in metric. Give yours another name.")


def _builtin(name: str) -> Metric | None:
    _import_builtins()
    found = _METRICS.get(name.lower())
    return found if found and found.is_builtin else None


def spelled(name: str) -> str:
    """The name as it is registered: a built-in one may be given in any letter case."""
    return name.lower() if not name.islower() and _builtin(name) else name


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


def get_metric(name: str, stored: Iterable[str] = ()) -> Metric:
    """`stored` are further names to suggest."""
    _import_builtins()
    name = spelled(name)
    if name not in _METRICS and name not in all_metrics():
        raise UsageError(
            f"Unknown metric {name!r}. Choose from: {', '.join(sorted({*_METRICS, *stored}))}. "
            "Your own needs --plugin FILE, or `structdb score --sql FILE` and a stored document."
        )
    return _METRICS[name]


def as_feature(found: Metric) -> Metric:
    if found.label:
        raise UsageError(
            f"{found.name} is a label: it reads the reference summary, so it cannot rank or be a feature."
        )
    return found


def get_feature(name: str) -> Metric:
    return as_feature(get_metric(name))
