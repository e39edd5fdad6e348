"""Checking a call against its function's annotations, so that a wrong argument gets a message."""

from __future__ import annotations

import inspect
import numbers
import sys
import typing
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from functools import wraps
from inspect import Parameter
from types import UnionType
from typing import ForwardRef, ParamSpec, TypeVar

from structdb.errors import UsageError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
# Cells of a DataFrame are numpy's numbers, and its columns are no Sequence.
_ALSO = {int: numbers.Integral, float: numbers.Real, Sequence: Iterable}


def checked(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Refuse unknown and mistyped arguments, and spell out `**options: Unpack[...]` in the signature."""
    parameters = dict(_parameters(function))
    signature = inspect.signature(function).replace(parameters=list(parameters))
    modules = {parameter.name: module for parameter, module in parameters.items()}

    @wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        for name in kwargs.keys() - modules.keys():
            hint = "".join(f" Did you mean `{close}`?" for close in get_close_matches(name, modules, 1, 0.8))
            raise UsageError(f"Unknown option: {name}. It does not apply to `{function.__name__}`.{hint}")
        try:
            bound = signature.bind(*args, **kwargs)
        except TypeError as error:
            raise UsageError(f"{function.__name__}: {error}.") from None
        for name, value in bound.arguments.items():
            written = signature.parameters[name].annotation
            if written is not Parameter.empty:
                bound.arguments[name] = _accepted(name, value, written, modules[name])
        return function(*bound.args, **bound.kwargs)

    call.__signature__ = signature  # type: ignore[attr-defined]
    return call


def _parameters(function: Callable[..., object]) -> Iterable[tuple[Parameter, str]]:
    """Each with the module in which its annotation was written."""
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is not Parameter.VAR_KEYWORD:
            yield parameter, function.__module__
            continue
        (options,) = typing.get_args(_evaluate(parameter.annotation, function.__module__))
        for name, hint in options.__annotations__.items():
            option = Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=hint.__forward_arg__)
            yield option, hint.__forward_module__


class _Namespace(dict[str, object]):
    """A class that is imported only for type checkers is known by its name."""

    def __missing__(self, name: str) -> ForwardRef:
        return ForwardRef(name)


def _evaluate(annotation: object, module: str) -> object:
    if not isinstance(annotation, str):
        return annotation
    return eval(annotation, {}, _Namespace(vars(sys.modules["builtins"]) | vars(sys.modules[module])))


def _accepted(name: str, value: object, written: object, module: str) -> object:
    if type(value).__module__ == "numpy" and not isinstance(value, Iterable):
        value = value.item()  # type: ignore[attr-defined]
    if not _is_instance(value, _evaluate(written, module)):
        raise UsageError(f"`{name}` takes {written}, not {type(value).__name__} ({repr(value)[:60]}).")
    return value


def _is_instance(value: object, hint: object) -> bool:
    kind = typing.get_origin(hint) or hint
    if kind in (UnionType, typing.Union):
        return any(_is_instance(value, choice) for choice in typing.get_args(hint))
    if isinstance(hint, ForwardRef):
        return any(own.__name__ == hint.__forward_arg__ for own in type(value).__mro__)
    if not isinstance(kind, type):
        return True
    return isinstance(value, _ALSO.get(kind, kind)) and (kind is bool or not isinstance(value, bool))
