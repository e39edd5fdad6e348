"""Changes to a whole store that appear all at once or not at all.

On PostgreSQL a draft is one transaction. On DuckDB it is a new file that then takes the store's name:
a transaction there must fit in memory, and a log that alters tables cannot always be replayed.
"""

from __future__ import annotations

import os
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from structdb.errors import StoreError
from structdb.store.database import Database
from structdb.store.engines.connection import Connection

Migrate = Callable[[sa.Connection], None]


@contextmanager
def draft(database: Database, migrate: Migrate, new: bool) -> Iterator[Connection]:
    """The store as `migrate` leaves it, open for more changes. With `new`, there must be none yet."""
    try:
        with (_new_file if database.path else _transaction)(database, migrate, new) as db:
            yield db
    except sa.exc.DBAPIError as error:
        cause = str(error.orig).strip().partition("\n")[0]
        raise StoreError(f"Cannot set up the schema in {database}: {cause}. Nothing was changed.") from None
    except OSError as error:
        raise StoreError(f"Cannot write {database}: {error.strerror}. Nothing was changed.") from None


def occupied(database: Database) -> StoreError:
    return StoreError(f"{database} holds a store already. Nothing was written. Name a new file or database.")


@contextmanager
def _transaction(database: Database, migrate: Migrate, new: bool) -> Iterator[Connection]:
    with closing(database.connect(write=True)) as db, db.transaction():
        if database.revision_of(db) and new:
            raise occupied(database)
        with _lent(db) as connection:
            migrate(connection)
        yield db
        db.after_bulk_write()


@contextmanager
def _new_file(database: Database, migrate: Migrate, new: bool) -> Iterator[Connection]:
    path = database.path
    assert path
    path.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".structdb-{zlib.crc32(os.fsencode(path.name)):08x}-"
    with tempfile.TemporaryDirectory(prefix=prefix, dir=path.parent) as folder, ExitStack() as held:
        fresh = Path(folder, "draft.duckdb")
        old = None if database.is_missing else held.enter_context(closing(database.connect(write=True)))
        if old:
            if database.revision_of(old) and new:
                raise occupied(database)
            _clone(old, fresh)
            shutil.copymode(path, fresh)
        with _opened(fresh, read_only=False) as connection:
            migrate(connection)
        with closing(Database(fresh).connect(write=True)) as db:
            for view in db.column("SELECT view_name FROM duckdb_views() WHERE NOT internal"):
                try:  # DuckDB lets a migration break a view in silence
                    db.rows("SELECT * FROM query_table(?) LIMIT 0", view)
                except StoreError:
                    raise StoreError(
                        f"The view {view} of {database} does not fit the new schema. Nothing was changed."
                    ) from None
            yield db
            db.after_bulk_write()
            # Closing the old file removes the log under its name, so the new one stays locked until then.
            if not old or os.name == "nt":  # Windows cannot rename an open file
                held.close()
                db.close()
            fresh.replace(path) if old else _publish(fresh, database)
            held.close()
    for abandoned in path.parent.glob(f"{prefix}*"):
        shutil.rmtree(abandoned, ignore_errors=True)


def _clone(old: Connection, target: Path) -> None:
    """Through DuckDB, as opening the file in any other way would drop its lock."""
    old.after_bulk_write()
    source, quoted = old.value("SELECT current_database()").replace('"', '""'), str(target).replace("'", "''")
    # Writing ahead of the commit keeps memory bounded, and a torn draft is never used.
    old.rows(
        f"SET enable_optimistic_write = true; ATTACH '{quoted}' AS \"the.draft\"; "
        f'COPY FROM DATABASE "{source}" TO "the.draft"; CHECKPOINT "the.draft"; DETACH "the.draft"'
    )


def _publish(fresh: Path, database: Database) -> None:
    """Of two processes that create a store, one wins."""
    assert database.path
    if database.is_missing:
        # A log without its database belongs to a store that was deleted.
        Path(f"{database.path}.wal").unlink(missing_ok=True)
    with suppress(OSError):  # it exists by now, or the file system has no links
        os.link(fresh, database.path)
        return
    if not database.is_missing:
        raise occupied(database)
    fresh.replace(database.path)


@contextmanager
def _lent(db: Any) -> Iterator[sa.Connection]:
    """SQLAlchemy on our PostgreSQL connection, whose autocommit mode leaves transactions to us."""
    engine = sa.create_engine("postgresql+psycopg2://", creator=lambda: db.raw, poolclass=sa.StaticPool)
    with engine.begin() as connection:
        yield connection


@contextmanager
def _opened(path: Path, read_only: bool) -> Iterator[sa.Connection]:
    from structdb.store.engines import duck

    engine = sa.create_engine(
        sa.URL.create("duckdb", database=str(path)),
        connect_args={"config": dict(duck.CONFIG), "read_only": read_only},
        poolclass=sa.NullPool,
    )
    with engine.begin() as connection:
        yield connection


@contextmanager
def inspecting(database: Database) -> Iterator[sa.Connection]:
    """A read-only SQLAlchemy connection to a store of any schema."""
    with (
        closing(database.connect()) as db,
        _opened(database.path, True) if database.path else _lent(db) as lent,
    ):
        yield lent
