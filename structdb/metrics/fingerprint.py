"""A version for a user's metric that changes when its code does, so that no stale value is reused."""

from __future__ import annotations

import hashlib
import inspect
import marshal
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePath
from types import CodeType, FunctionType
from typing import Any


def fingerprint(function: Callable[..., Any], metrics: dict[str, Callable[..., Any]]) -> str:
    """A hash of its code, and of the constants, functions of the same file and `metrics` that it names."""
    return hashlib.sha256(_Walk(metrics).describe(function, None).encode()).hexdigest()[:12]


class _Walk:
    def __init__(self, metrics: dict[str, Callable[..., Any]]) -> None:
        self._metrics = metrics
        self._seen: dict[int, object] = {}  # holds each object, so that its id is not used again

    def describe(self, value: Any, home: str | None) -> str:
        """Text that is the same in every process. `home` is the module whose functions are followed."""
        if isinstance(value, int | float | str | bytes | PurePath):
            return repr(value)
        if isinstance(value, re.Pattern):
            return repr((value.pattern, value.flags))
        if hasattr(value, "tolist") and not isinstance(value, type):  # NumPy's arrays and numbers
            return hashlib.sha256(repr(value.tolist()).encode()).hexdigest()
        if id(value) in self._seen:
            return ""
        self._seen[id(value)] = value
        if isinstance(value, set | frozenset):
            return repr(sorted(self.describe(part, home) for part in value))
        if isinstance(value, tuple | list | dict):
            parts = value.items() if isinstance(value, dict) else value
            return repr([self.describe(part, home) for part in parts])
        if isinstance(value, partial):
            return self.describe((value.func, value.args, value.keywords), home)
        if not callable(value) or home not in (None, getattr(value, "__module__", None)):
            return ""
        if inspect.ismethod(value):
            return self.describe((value.__func__, getattr(value.__self__, "__dict__", None)), home)
        if isinstance(inner := inspect.unwrap(value), FunctionType):
            return self._function(inner)
        call = value.__call__
        return self.describe(call, type(value).__module__) if inspect.ismethod(call) else ""

    def _function(self, function: FunctionType) -> str:
        try:
            source = inspect.getsource(function)
        except OSError:  # typed at a prompt
            source = marshal.dumps(function.__code__).hex()
        blocks = list(_blocks(function.__code__))
        names = sorted({name for block in blocks for name in block.co_names})
        texts = sorted({text for block in blocks for text in block.co_consts if isinstance(text, str)})
        around = (
            function.__defaults__,
            function.__kwdefaults__,
            [cell.cell_contents for cell in function.__closure__ or ()],
            [function.__globals__.get(name) for name in names],
        )
        others = [self.describe(self._metrics[text], None) for text in texts if text in self._metrics]
        return repr((source, self.describe(around, function.__module__), others))


def _blocks(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the comprehensions and functions in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _blocks(constant)
