"""What every group of Store's methods shares."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self

from structdb.arguments import FilePath
from structdb.errors import UsageError
from structdb.signatures import checked
from structdb.store.database import Database

if TYPE_CHECKING:
    from structdb.store.jobs import JobRunner


class Base:
    def __init_subclass__(cls) -> None:
        for name, method in list(vars(cls).items()):
            if inspect.isfunction(method) and not name.startswith("_"):
                setattr(cls, name, checked(method))

    def __init__(self, db: FilePath | None = None, wait: float = 5) -> None:
        self.database = Database(db, wait)

    def __repr__(self) -> str:
        return f"Store({str(self.database)!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        """There is nothing to close, as nothing is held between operations."""

    @contextmanager
    def _writing(
        self, jobs: int = 1, cluster: str | None = None, create: bool = False
    ) -> Iterator[JobRunner]:
        from structdb.store.jobs import JobRunner
        from structdb.workers import Workers

        if cluster and not self.database.url:
            raise UsageError(
                "--cluster needs a PostgreSQL store that its workers can reach. Name one with --db."
            )
        with Workers(jobs, cluster) as workers, self.database.writing(create) as db:
            yield JobRunner(self.database, db, workers)
