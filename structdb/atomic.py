"""The one gate for every file that structdb writes.

Output appears only when complete, overwrites nothing unasked, and never replaces a store or an input.
"""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from structdb.arguments import FilePath
from structdb.errors import StructdbError, UsageError

_PROTECTED: dict[Path, str] = {}
_STORE, _LOG = "a store", "a store's log"
_LOG_SUFFIXES = (".wal", ".wal.checkpoint", ".wal.recovery", ".tmp")


def protect(path: FilePath, what: str) -> None:
    """Refuse to write there for as long as this process lives."""
    _PROTECTED[Path(path).resolve()] = what


def protect_store(path: Path) -> None:
    _PROTECTED.setdefault(path, _STORE)  # another store's log stays one
    for suffix in _LOG_SUFFIXES:
        protect(f"{path}{suffix}", _LOG)


def check_store_path(path: Path) -> None:
    """A new store must not stand where another keeps its log."""
    if _is_log(path):
        raise _untouchable(path, _LOG)


def check_output(path: FilePath, overwrite: bool, inputs: Iterable[FilePath] = ()) -> None:
    """Fail before the work, not after it, if the result could not be put at `path`."""
    target = Path(path).expanduser()
    try:
        if what := _what_stands_at(target.resolve(), inputs):
            raise _untouchable(path, what)
        if target.exists() and not overwrite and not (target.is_dir() and not any(target.iterdir())):
            raise StructdbError(f"{path} exists. Nothing was written. Name another path, or add --overwrite.")
    except (OSError, RuntimeError) as error:  # pathlib raises the second for a loop of links
        raise _cannot_write(path, error) from None


@contextmanager
def atomic_path(path: FilePath, overwrite: bool = False, inputs: Iterable[FilePath] = ()) -> Iterator[Path]:
    """Give a path to write a file or folder at, and move that to `path` if all goes well.

    Overwriting a folder replaces the files of the same name, and leaves the others.
    """
    inputs = list(inputs)
    check_output(path, overwrite, inputs)
    target = Path(path).expanduser().resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".structdb-", dir=target.parent) as folder:
            temporary = Path(folder, target.name)
            yield temporary
            check_output(path, overwrite, inputs)
            if temporary.is_dir() and target.is_dir():
                for file in temporary.rglob("*"):
                    check_output(target / file.relative_to(temporary), True, inputs)
                shutil.copytree(temporary, target, copy_function=os.replace, dirs_exist_ok=True)
            else:
                temporary.replace(target)
    except OSError as error:
        raise _cannot_write(path, error) from None


def _untouchable(path: FilePath, what: str) -> UsageError:
    return UsageError(f"{path} is {what}. Nothing was written. Name another path.")


def _cannot_write(path: FilePath, error: Exception) -> StructdbError:
    return StructdbError(f"Cannot write {path}: {getattr(error, 'strerror', None) or error}.")


def _what_stands_at(target: Path, inputs: Iterable[FilePath]) -> str | None:
    """What makes this place untouchable, if anything does."""
    if _is_log(target):
        return _LOG
    if target in _PROTECTED:
        return _PROTECTED[target]
    if target.is_file():
        # By identity first: opening a store that this process holds would drop its lock.
        if what := next((what for known, what in _PROTECTED.items() if _is_same(target, known)), None):
            return what
        if any(_holds(Path(source).expanduser(), target) for source in inputs):
            return "one of this command's inputs"
        if _is_duckdb(target):
            return _STORE
    return None


def _is_log(path: Path) -> bool:
    if any(_PROTECTED.get(place) == _LOG for place in (path, *path.parents)):
        return True
    return path.suffix == ".wal" and _is_duckdb(path.with_suffix(""))


def _is_same(first: Path, second: Path) -> bool:
    with suppress(OSError):
        return first.samefile(second)
    return False


def _holds(source: Path, file: Path) -> bool:
    """A folder's entries may be links to files anywhere."""
    return any(_is_same(file, entry) for entry in (source.rglob("*") if source.is_dir() else [source]))


def _is_duckdb(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return file.read(12)[8:] == b"DUCK"
    return False
