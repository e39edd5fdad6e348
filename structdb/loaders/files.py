"""Finds the sources in files and folders."""

import io
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from structdb.loaders.columns import Columns
from structdb.loaders.formex.joining import join_formex
from structdb.loaders.skipping import DATABASE, file_reason, folder_reason
from structdb.loaders.source import Problem, Source
from structdb.loaders.unpacking import HEAD, Unpacker

Paths = Iterable[str | os.PathLike[str]]


def walk(
    paths: Paths, store: Path | None = None, columns: Columns | None = None
) -> Iterator[Source | Problem]:
    """Every file, archive member, JSON record and row under `paths`, one at a time, in a fixed order.

    The file `store` is skipped unopened, whatever its name.
    """
    return join_formex(_sources(paths, store, columns or Columns()))


def _sources(paths: Paths, store: Path | None, columns: Columns) -> Iterator[Source | Problem]:
    for found in _files(paths):
        if isinstance(found, Problem):
            yield found
        elif store and _same_file(found, store):
            yield Problem(_shown(found), "the store itself", refused=False, weight=_size(found))
        else:
            yield from _contents(found, columns)


def total_size(paths: Paths) -> int:
    """What the weights of `walk(paths)` add up to. Opens no file."""
    return sum(_size(found) for found in _files(paths) if isinstance(found, Path))


def _files(paths: Paths) -> Iterator[Path | Problem]:
    for path in map(Path, paths):
        if os.path.isdir(path):
            any_file = False
            for found in _folder(path):
                any_file = any_file or isinstance(found, Path) or found.refused
                yield found
            if not any_file:
                yield Problem(_shown(path), "the folder holds no documents.")
        elif file_reason(path.name) == DATABASE:
            # Closing a second handle on an open database would drop this process's lock on it.
            yield Problem(_shown(path), "a database, not a document. To use it as the store, give --db.")
        else:
            yield path


def _folder(top: Path) -> Iterator[Path | Problem]:
    seen = set()
    pending: list[Path | Problem] = [top]
    while pending:
        path = pending.pop()
        if isinstance(path, Problem) or not os.path.isdir(path):
            yield path
        elif (real := os.path.realpath(path)) in seen:
            yield Problem(_shown(path), "a link to a folder that was already read", refused=False)
        else:
            seen.add(real)
            try:
                names = set(os.listdir(path))
            except OSError as error:
                yield _unreadable(path, error)
            else:
                pending += (_entry(path / name, names) for name in sorted(names, reverse=True))


def _entry(path: Path, siblings: set[str]) -> Path | Problem:
    if os.path.isdir(path):
        reason = folder_reason(path.name, siblings)
    elif os.path.isfile(path) or not os.path.exists(path):
        reason = file_reason(path.name)
    else:
        reason = "not a regular file"
    return Problem(_shown(path), reason, refused=False) if reason else path


def _contents(path: Path, columns: Columns) -> Iterator[Source | Problem]:
    """A file's sources, each weighted by how far into the file it ends."""
    size, done = _size(path), 0
    held, position = None, 0
    try:
        file: io.BufferedReader = io.BufferedReader(io.FileIO(path), HEAD)
        with file:
            for found in Unpacker(size, columns).unpack(_shown(path), _shown(path.name), file):
                if held:
                    yield replace(held, weight=position - done)
                    done = position
                held = found
                position = max(done, min(size, file.tell())) if file.seekable() else done
    except OSError as error:
        if held:
            yield held
        held = _unreadable(path, error)
    yield replace(held or Problem(_shown(path), "it holds no documents."), weight=size - done)


def _same_file(path: Path, other: Path) -> bool:
    try:
        return path.samefile(other)
    except OSError:
        return False


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _unreadable(path: Path, error: OSError) -> Problem:
    if isinstance(error, FileNotFoundError):
        return Problem(_shown(path), "no such file or folder.")
    return Problem(_shown(path), f"cannot be read: {error.strerror or error}.")


def _shown(path: Path | str) -> str:
    """A name that can be printed and stored, even if its bytes are not UTF-8."""
    return os.fsencode(path).decode(errors="replace")
