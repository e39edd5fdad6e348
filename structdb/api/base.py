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
        if self.database.is_temporary:
            self._create()

    def __repr__(self) -> str:
        return f"Store({str(self.database)!r})"

    def __enter__(self) -> Self:
        """Keep the store open for reading, which makes many small calls quick."""
        self.database.pool.count(holders=1)
        return self

    def __exit__(self, *error: object) -> None:
        self.database.pool.count(holders=-1)

    def _create(self) -> None:
        if self.database.revision() is None:
            from structdb.store.maintenance.migrate import create_store

            create_store(self.database)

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
        with Workers(jobs, cluster) as workers:
            if create:
                self._create()
            with self.database.writing() as db:
                yield JobRunner(self.database, db, workers)
