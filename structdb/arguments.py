"""Names and paths, in the forms in which users give them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Protocol, TypeVar, runtime_checkable

from structdb.errors import UsageError

Names = str | Iterable[str]  # a list, or one string with commas between the names
FilePath = str | PathLike[str]
Paths = FilePath | Iterable[FilePath]
Sizes = str | float | Sequence[float] | None
Thing = TypeVar("Thing")


@runtime_checkable
class ArrowStream(Protocol):
    """A table of pyarrow, Polars or DuckDB."""

    def __arrow_c_stream__(self) -> object: ...


Rows = ArrowStream | Iterable[Mapping[str, object]] | Mapping[str, object]


def names(value: Names | None) -> list[str]:
    """The names, without blanks or repeats."""
    given = value.split(",") if isinstance(value, str) else [] if value is None else list(value)
    if not all(isinstance(name, str) for name in given):
        raise UsageError(f"Give names as strings, not {value!r}.")
    return list(dict.fromkeys(name.strip() for name in given if name.strip()))


def listed(value: Paths | None) -> list[str]:
    """One key or path, or several, as a list."""
    if value is None:
        return []
    return [str(value)] if isinstance(value, str | PathLike) else list(map(str, value))


def narrowed_to(value: Paths | None, what: str) -> list[str]:
    """The keys or paths that a call keeps to. Leaving them out means all; an empty list must not."""
    found = listed(value)
    if not found and not isinstance(value, tuple | None):
        raise UsageError(f"The list of {what} is empty. To work on the whole store, leave it out.")
    return found


def check_name(what: str, name: str) -> None:
    """For a user's own metric, method or measure."""
    if not re.fullmatch(r"\w[\w.-]{0,62}", name):
        raise UsageError(f"{name!r} cannot name a {what}: use up to 63 letters, digits, '_', '-' or '.'.")


def check_seed(seed: int) -> None:
    if not 0 <= seed < 2**31:
        raise UsageError(f"--seed must be from 0 to {2**31 - 1}, not {seed}.")


def names_or_things(value: str | Thing | Iterable[str | Thing]) -> list[str | Thing]:
    """Like `names`, where an object may stand for its name."""
    if isinstance(value, str):
        return [*names(value)]
    given = value if isinstance(value, Iterable) else [value]
    return [one.strip() if isinstance(one, str) else one for one in given if str(one).strip()]


def one_of(what: str, value: str, choices: Iterable[str]) -> str:
    """The choice that `value` names, in any letter case."""
    by_lower = {choice.lower(): choice for choice in choices}
    if value.lower() not in by_lower:
        raise UsageError(f"Unknown {what} {value!r}. Choose from: {', '.join(by_lower.values())}.")
    return by_lower[value.lower()]
