"""What `load` is given, as sources: paths, or rows that are in memory."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import replace
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import TypeVar

from structdb.arguments import listed
from structdb.loaders.columns import Columns
from structdb.loaders.files import total_size, walk
from structdb.loaders.source import Problem, Source
from structdb.loaders.tables import memory_records

Item = TypeVar("Item")
Sources = Iterator[Source | Problem]


def open_input(given: object, store: Path | None, columns: Columns) -> tuple[Sources, int]:
    """The sources, and what their weights add up to, or 0 if that is not known."""
    if isinstance(given, str | PathLike):
        given = [given]
    size = len(given) if isinstance(given, Sized) and not isinstance(given, Mapping) else 0
    is_table = isinstance(given, Mapping) or hasattr(given, "columns") or hasattr(given, "schema")
    if isinstance(given, Iterable) and not is_table:
        first, rest = _peek(given)
        if not first or isinstance(first[0], str | PathLike):
            paths = listed(rest)
            return _files(paths, store, columns), total_size(paths)
        given = given if hasattr(given, "split") else rest
    # A table without a text is refused before a store is made.
    _, records = _peek(memory_records(given, columns))
    return (replace(record, weight=int(size > 0)) for record in records), size


def _files(paths: list[str], store: Path | None, columns: Columns) -> Sources:
    for found in walk(paths, store, columns):
        if columns.named and isinstance(found, Source) and not found.record:
            reason = "--column applies only to JSON, CSV and Parquet. Load this file without it."
            yield Problem(found.name, reason, weight=found.weight)
        else:
            yield found


def _peek(items: Iterable[Item]) -> tuple[list[Item], Iterator[Item]]:
    """The first item, if any, and all of them."""
    rest = iter(items)
    first = list(islice(rest, 1))
    return first, chain(first, rest)
