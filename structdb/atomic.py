"""Output that appears only when complete, and overwrites nothing unasked."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from structdb.errors import StructdbError


def check_free(path: str | Path, overwrite: bool) -> None:
    """Fail before the work, not after it, if the result could not be put at `path`."""
    target = Path(path)
    if target.exists() and not overwrite and not (target.is_dir() and not any(target.iterdir())):
        raise StructdbError(f"{target} exists. Nothing was written. Name another path, or add --overwrite.")


@contextmanager
def atomic_path(path: str | Path, overwrite: bool = False) -> Iterator[Path]:
    """Give a path to write a file or folder at, and move that to `path` if all goes well.

    Overwriting a folder replaces the files of the same name, and leaves the others.
    """
    target = Path(path).resolve()
    check_free(path, overwrite)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".structdb-", dir=target.parent) as folder:
            temporary = Path(folder, target.name)
            yield temporary
            check_free(path, overwrite)
            if temporary.is_dir() and target.is_dir():
                shutil.copytree(temporary, target, copy_function=_move, dirs_exist_ok=True)
            else:
                temporary.replace(target)
    except OSError as error:
        raise StructdbError(f"Cannot write {path}: {error.strerror or error}.") from None


def _move(source: str, target: str) -> None:
    Path(source).replace(target)
