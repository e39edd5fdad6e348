"""Creating and upgrading a store's schema, which only Alembic does."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config

import structdb
from structdb.errors import StoreError
from structdb.store.database import Database

_PACKAGE = Path(structdb.__file__).parent
# A wheel has the revisions inside the package; a checkout has them beside it.
MIGRATIONS = next(
    p for p in (_PACKAGE / "migrations", _PACKAGE.parent / "migrations") if (p / "env.py").exists()
)


@contextmanager
def migrating(database: Database) -> Iterator[sa.Connection]:
    """One transaction, on a connection with the same safeguards as any writer's."""
    if database.url:
        from structdb.store import postgres

        url, first, last = database.url, postgres.WRITERS_TURN, "SELECT 1"
        engine = sa.create_engine(
            "postgresql+psycopg2://", creator=lambda: postgres.connect(url), poolclass=sa.NullPool
        )
    else:
        from structdb.store import duck

        # DuckDB cannot always replay a log that alters tables, so none is left behind.
        first, last = duck.WRITER_SETTINGS, "CHECKPOINT"
        engine = sa.create_engine(
            sa.URL.create("duckdb", database=str(database.path)),
            connect_args={"config": dict(duck.CONFIG)},
            poolclass=sa.NullPool,
        )
    try:
        with engine.connect() as connection:
            with connection.begin():
                connection.exec_driver_sql(first)
                yield connection
            with connection.begin():
                connection.exec_driver_sql(last)
    except sa.exc.DBAPIError as error:
        raise StoreError(f"Cannot set up the schema in {database}; it is as it was: {error.orig}") from None


def upgrade_schema(database: Database) -> None:
    config = Config(attributes={"target": database.url or database.path})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")


def create_store(database: Database) -> None:
    """A new file appears whole or not at all, and of two processes that create it one wins."""
    if not database.path or not database.is_missing:
        upgrade_schema(database)
        return
    try:
        database.path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".structdb-", dir=database.path.parent) as folder:
            fresh = Path(folder, "new.duckdb")
            upgrade_schema(Database(fresh))
            if database.is_missing:
                # A log without its database belongs to a store that was deleted.
                Path(f"{database.path}.wal").unlink(missing_ok=True)
            with suppress(OSError):  # it exists by now, or the file system has no links
                os.link(fresh, database.path)
            if database.is_missing:
                fresh.replace(database.path)
    except OSError as error:
        raise StoreError(f"Cannot create a store at {database}: {error.strerror}.") from None
