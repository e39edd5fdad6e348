"""What every group of Store's methods shares."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from structdb.errors import UsageError
from structdb.store.database import Database

if TYPE_CHECKING:
    from structdb.store.jobs import Session

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]


def listed(value: Paths) -> list[str]:
    """One key or path, or several, as a list."""
    return [str(value)] if isinstance(value, str | PathLike) else list(map(str, value))


class Base:
    def __init__(self, db: str | Path | None = None, wait: float = 5) -> None:
        self.database = Database(db, wait)

    def __repr__(self) -> str:
        return f"Store({str(self.database)!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        """There is nothing to close, as nothing is held between operations."""

    @contextmanager
    def _writing(self, jobs: int = 1, cluster: str | None = None, create: bool = False) -> Iterator[Session]:
        from structdb.store.jobs import Session
        from structdb.workers import Workers

        if cluster and not self.database.url:
            raise UsageError(
                "--cluster needs a PostgreSQL store that its workers can reach. Name one with --db."
            )
        with Workers(jobs, cluster) as workers, self.database.writing(create) as db:
            yield Session(self.database, db, workers)
