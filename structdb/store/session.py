"""A SQLAlchemy session for reading a store through `structdb.models`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy.orm import Session

from structdb.errors import UsageError
from structdb.store.database import Database


class ReadOnlySession(Session):
    """Its connection cannot write. This class only refuses sooner, and says why."""

    def flush(self, objects: Sequence[object] | None = None) -> None:
        if self.new or self.deleted or any(map(self.is_modified, self.dirty)):
            raise UsageError(
                "A session only reads, and nothing was changed. Call session.rollback() to go on. "
                "To change a store, use its methods, such as load, link and remove."
            )
        super().flush(objects)


@contextmanager
def open_session(database: Database) -> Iterator[ReadOnlySession]:
    with database.sqlalchemy() as connection, ReadOnlySession(connection) as session:
        yield session
