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

import sqlalchemy as sa

from structdb.errors import StoreError
from structdb.interrupts import reliable_ctrl_c
from structdb.store.database import Database
from structdb.store.engines.connection import Connection

Migrate = Callable[[sa.Connection], None]
# Writing ahead of the commit keeps memory bounded, and a torn draft is never used.
_WRITE_AHEAD = "SET enable_optimistic_write = true"


@contextmanager
def draft(database: Database, migrate: Migrate, new: bool) -> Iterator[Connection]:
    """The store as `migrate` leaves it, open for more changes. With `new`, there must be none yet."""
    try:
        with reliable_ctrl_c(), (_new_file if database.path else _transaction)(database, migrate, new) as db:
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
        with db.engine().begin() as connection:
            migrate(connection)
        yield db
        db.after_bulk_write()


@contextmanager
def _new_file(database: Database, migrate: Migrate, new: bool) -> Iterator[Connection]:
    from structdb.store.engines.duck import DuckConnection, log_of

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
        with closing(DuckConnection(fresh, write=True, wait=0)) as db:
            db.rows(_WRITE_AHEAD)
            with db.engine().begin() as connection:
                migrate(connection)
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
            if database.is_missing:  # a log without its database belongs to a store that was deleted
                log_of(path).unlink(missing_ok=True)
            fresh.replace(path) if old else _publish(fresh, database)
            held.close()
    for abandoned in path.parent.glob(f"{prefix}*"):
        shutil.rmtree(abandoned, ignore_errors=True)


def _clone(old: Connection, target: Path) -> None:
    """Through DuckDB, as opening the file in any other way would drop its lock."""
    old.after_bulk_write()
    source, quoted = old.value("SELECT current_database()").replace('"', '""'), str(target).replace("'", "''")
    old.rows(
        f"{_WRITE_AHEAD}; ATTACH '{quoted}' AS \"the.draft\"; "
        f'COPY FROM DATABASE "{source}" TO "the.draft"; CHECKPOINT "the.draft"; DETACH "the.draft"'
    )


def _publish(fresh: Path, database: Database) -> None:
    """Of two processes that create a store, one wins."""
    assert database.path
    with suppress(OSError):  # it exists by now, or the file system has no links
        os.link(fresh, database.path)
        return
    if not database.is_missing:
        raise occupied(database)
    fresh.replace(database.path)


@contextmanager
def inspecting(database: Database) -> Iterator[sa.Connection]:
    """A read-only SQLAlchemy connection to a store of any schema."""
    with closing(database.connect()) as db, db.engine().connect() as connection:
        yield connection
