"""Measures by name: the built-in ones, and functions that a script decorates."""

from __future__ import annotations

import inspect
import math
import numbers
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeVar

from structdb.arguments import check_name, one_of
from structdb.discovery import import_modules
from structdb.errors import StructdbError, UsageError
from structdb.measures.candidate import Candidate
from structdb.overlap import MEASURES as ROUGE

Function = TypeVar("Function", bound=Callable[..., object])
Best = Literal["highest", "lowest"] | None  # None: the measure describes a summary, and does not judge it
_MEASURES: dict[str, Measure] = {}


@dataclass(frozen=True)
class Measure:
    name: str
    compute: Callable[[Candidate], float]
    doc: str = ""
    version: str | None = "1"  # None: no stored value is known to be current
    best: Best = None
    reads_reference: bool = False
    identify_model: Callable[[str | None], str] | None = None  # given the encoder, if it depends on that
    function: Callable[..., object] | None = None  # the user's


def builtin(name: str, best: Best = None) -> Callable[[Callable[[Candidate], float]], Measure]:
    return lambda compute: register(Measure(name, compute, inspect.getdoc(compute) or "", best=best))


def register(new: Measure) -> Measure:
    _MEASURES[new.name] = new
    return new


def measure(
    name: str, *, version: int | str | None = None, best: Best = None
) -> Callable[[Function], Function]:
    """Register a function from three strings (summary, reference, source) to a number.

    Each string has a sentence on each line. A run is reused only while `version` stays the same; without
    one, never. `best` is "highest" or "lowest" if a table should set that value in bold.
    """
    if not isinstance(name, str):
        raise UsageError('A measure needs a name. Write: @structdb.measure("my_name")')
    check_name("measure", name)
    taken = all_measures().get(name.lower())
    if name.lower() in (*map(str.lower, ROUGE), "method") or (taken and not taken.function):
        raise UsageError(f"{name} is a built-in name. Give your measure another.")
    if best not in ("highest", "lowest", None):
        raise UsageError(f'`best` is "highest", "lowest" or None, not {best!r}.')

    def decorate(function: Function) -> Function:
        stamp, doc = None if version is None else str(version), inspect.getdoc(function) or ""
        register(Measure(name, partial(_call, name, function), doc, stamp, best, True, function=function))
        return function

    return decorate


def _call(name: str, function: Callable[..., object], candidate: Candidate) -> float:
    key = candidate.source.view.document.info.key
    try:
        value = function(candidate.text, candidate.reference, candidate.source.text)
        value = value.item() if hasattr(value, "item") else value  # numpy's and torch's numbers
    except Exception as error:
        raise StructdbError(f"The measure {name} failed on {key}: {error!r}") from error
    if not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise StructdbError(
            f"The measure {name} must return a finite number, but gave {value!r:.60} for {key}."
        )
    return float(value)


def all_measures() -> dict[str, Measure]:
    import_modules("structdb.measures.library")
    return _MEASURES


def split_measures(asked: Iterable[str | Callable[..., object]]) -> tuple[list[str], list[Measure]]:
    """The ROUGE measures among these, and the others. A decorated function stands for its name."""
    rouge, others = [], {}
    for one in asked:
        if isinstance(one, str) and one.lower() in map(str.lower, ROUGE):
            rouge.append(one_of("measure", one, ROUGE))
            continue
        known = all_measures()
        name = next((m.name for m in known.values() if m.function is one), str(one))
        name = name if name in known else one_of("measure", name, [*ROUGE, *known])
        others[name] = known[name]
    return rouge, list(others.values())
