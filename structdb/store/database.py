"""Where a store is, and opening it for one operation."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from structdb.arguments import FilePath
from structdb.atomic import protect_store
from structdb.errors import NotFound, StoreError, UsageError
from structdb.store.engines.connection import Connection
from structdb.store.engines.limits import Limits
from structdb.store.engines.passwords import shown
from structdb.store.engines.pool import Pool, pool_of
from structdb.store.versions import mismatches
from structdb.version import SCHEMA_REVISION

if TYPE_CHECKING:
    import pyarrow as pa
    import sqlalchemy as sa

DEFAULT = "structdb.duckdb"
MEMORY = ":memory:"
_ADDRESS = r"://|^postgres(ql)?:|(^|[\s?&;])(password|dbname)\s*=|^(?![a-z]:[\\/])(//)?[^/\\]*:.*@"
Version = TypeVar("Version", str, int)


class Database:
    """A DuckDB file or a PostgreSQL URL. It can be sent to a worker."""

    def __init__(self, target: FilePath | None = None, wait: float = 5) -> None:
        given = str(target or os.environ.get("STRUCTDB_DB") or DEFAULT)
        self.wait = wait
        self.is_temporary = given == MEMORY
        self.url: str | None = None
        self.path: Path | None = None
        scheme = re.match(r"\s*(?:jdbc:)?(\w+)(?:\+\w+)?://", given)
        if scheme and scheme[1].lower() in ("postgresql", "postgres"):
            self.url = "postgresql://" + given[scheme.end() :].rstrip()
        elif scheme and not given.startswith("duckdb:///"):
            raise UsageError(f"A store is a DuckDB file or a postgresql:// URL, not a {scheme[1]}:// URL.")
        elif not scheme and re.search(_ADDRESS, given, re.I | re.S):
            # Taken for a path, it would put a password in a file's name and in every message.
            raise UsageError("Write a PostgreSQL address as postgresql://USER:PASSWORD@HOST:PORT/DATABASE.")
        else:
            if self.is_temporary:  # a file all the same, so that the process of a user's query can open it
                folder = tempfile.mkdtemp(prefix="structdb-")
                weakref.finalize(self, _remove, folder, os.getpid())
                given = os.path.join(folder, "store.duckdb")
            self.path = Path(given.removeprefix("duckdb:///")).expanduser().resolve()
            protect_store(self.path)

    def __str__(self) -> str:
        """Never with a password."""
        return MEMORY if self.is_temporary else shown(self.url) if self.url else str(self.path)

    def __repr__(self) -> str:
        return f"Database({str(self)!r})"

    @property
    def is_missing(self) -> bool:
        return self.path is not None and (not self.path.exists() or self.path.stat().st_size == 0)

    @property
    def pool(self) -> Pool:
        return pool_of(self.url or str(self.path))

    def connect(self, write: bool = False) -> Connection:
        """A connection to whatever is there, store or not."""
        if self.url:
            from structdb.store.engines.postgres import PostgresConnection

            return PostgresConnection(self.url, write)
        from structdb.store.engines.duck import DuckConnection

        assert self.path
        if self.is_missing:
            raise self._no_store()
        with self.pool.drained() if write else nullcontext():
            return DuckConnection(self.path, write, self.wait)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One snapshot of the store, on a connection that cannot write."""
        with self.pool.lend(Connection, self.connect) as connection, connection.transaction(write=False):
            self._require_current(connection)
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Each change needs `connection.transaction()` around it."""
        with closing(self.connect(write=True)) as connection:
            self._require_current(connection)
            yield connection

    @contextmanager
    def sqlalchemy(self) -> Iterator[sa.Connection]:
        """A SQLAlchemy connection on which the database refuses to write."""
        with closing(self.connect()) as connection:
            self._require_current(connection)
            with connection.engine().connect() as lent:
                yield lent

    def query(self, sql: str, limits: Limits) -> pa.Table:
        """`Connection.query`, outside any transaction."""
        with self.pool.lend(Connection, self.connect) as connection:
            self._require_current(connection)
            return connection.query(sql, limits)

    def revision(self) -> str | None:
        """The store's schema; None where a store could be created."""
        if self.is_missing:
            return None
        with self.pool.lend(Connection, self.connect) as connection:
            return self.revision_of(connection)

    def revision_of(self, connection: Connection) -> str | None:
        # Unlike information_schema, pg_tables also lists what this role may not read.
        catalogue = (
            "SELECT tablename FROM pg_tables WHERE schemaname"
            if connection.is_server
            else "SELECT table_name FROM information_schema.tables WHERE table_schema"
        )
        tables = set(connection.column(f"{catalogue} = current_schema()"))
        if {"alembic_version", "token_sentence"} <= tables:
            return connection.value("SELECT version_num FROM alembic_version") or "unknown"
        # A server's schema may hold other things; a clash of names then fails the creation as a whole.
        if tables and (not connection.is_server or "alembic_version" in tables):
            raise StoreError(f"{self} is not a structdb store. It was not changed. Name another with --db.")
        return None

    def outdated(self, connection: Connection) -> StoreError | None:
        """Why the store needs `upgrade`, if it does. Raises if there is none, or if it is too new."""
        found = self.revision_of(connection)
        if found is None:
            raise self._no_store()
        if found != SCHEMA_REVISION:
            return self._other_version("schema", found, SCHEMA_REVISION)
        return next((self._other_version(*mismatch) for mismatch in mismatches(connection)), None)

    def _require_current(self, connection: Connection) -> None:
        # Nobody can change a file that is open, but a server's store may be upgraded at any time.
        if (connection.is_server or not connection.is_checked) and (error := self.outdated(connection)):
            raise error
        connection.is_checked = True

    def _other_version(self, what: str, found: Version, wanted: Version) -> StoreError:
        facts = f"{self} has {what} {found}, but this structdb needs {wanted}. Nothing was changed."
        if found > wanted:
            raise StoreError(f"{facts} Upgrade structdb to open it.")
        return StoreError(f"{facts} Back it up, then run: structdb upgrade --db {shlex.quote(str(self))}")

    def _no_store(self) -> NotFound:
        return NotFound(
            f"There is no store at {self}. Make one with `structdb load PATH`, or name one with --db."
        )


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # not when a forked process ends
        shutil.rmtree(folder, ignore_errors=True)
