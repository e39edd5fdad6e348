"""Metrics by name: the built-in ones, installed plug-ins, and functions that a script decorates."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from structdb.discovery import import_modules
from structdb.errors import StructdbError, UsageError
from structdb.metrics.fingerprint import fingerprint

if TYPE_CHECKING:
    import numpy as np

    from structdb.metrics.document_view import DocumentView, Reference

Function = TypeVar("Function", bound=Callable[..., Any])
_METRICS: dict[str, Metric] = {}


@dataclass(frozen=True)
class Metric:
    name: str
    declared_version: str | None
    function: Callable[..., Any] | None  # None: it can only be read from the store
    doc: str = ""
    label: bool = False  # reads the reference, and so is never a feature
    embedding: bool = False  # needs the embeddings extra, and depends on the encoder

    @property
    def is_builtin(self) -> bool:
        return str(getattr(self.function, "__module__", "")).startswith("structdb.")

    @cached_property
    def version(self) -> str:
        """Worked out on first use, when what the function names further down its file exists too."""
        if self.declared_version is not None or self.function is None:
            return str(self.declared_version)
        others = {m.name: m.function for m in _METRICS.values() if m.function and not m.is_builtin}
        return fingerprint(self.function, others)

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
        # A user's function may change arrays in place, which must not reach other metrics.
        given = view if self.is_builtin else view.copy()
        try:
            result = self.function(given, reference) if self.label else self.function(given)
            values = np.asarray(list(result) if inspect.isgenerator(result) else result, float)
        except Exception as error:
            if self.is_builtin or isinstance(error, StructdbError):
                raise
            raise StructdbError(f"The metric {self.name} failed on {key}: {error!r}") from error
        if values.shape != (len(view),) or not np.isfinite(values).all():
            gave = f"{(~np.isfinite(values)).sum()} that are NaN or infinite"
            if values.shape != (len(view),):
                gave = f"an array of shape {values.shape}" if values.ndim else repr(result)
            raise StructdbError(
                f"The metric {self.name} must give one finite number for each of the {len(view)} units "
                f"of {key}, but gave {gave}."
            )
        return values


def metric(
    name: str, *, version: int | str | None = None, label: bool = False, embedding: bool = False
) -> Callable[[Function], Function]:
    """Register a function from a DocumentView to one number per unit.

    Stored values are reused while the version stays the same; by default it follows the function's code.
    With `label=True` the function also receives the Reference.
    """
    if not isinstance(name, str):
        raise UsageError('A metric needs a name. Write: @structdb.metric("my_name")')

    def decorate(function: Function) -> Function:
        stamp = None if version is None else str(version)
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
