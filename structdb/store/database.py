"""Where a store is, and opening it for one operation."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from structdb.arguments import FilePath
from structdb.atomic import protect_store
from structdb.errors import NotFound, QueryError, StoreError, UsageError
from structdb.store.engines.connection import Connection
from structdb.store.engines.passwords import shown
from structdb.store.versions import mismatches
from structdb.version import SCHEMA_REVISION

if TYPE_CHECKING:
    import pyarrow as pa

DEFAULT = "structdb.duckdb"


class Database:
    """A DuckDB file or a PostgreSQL URL. Holds no connection, and can be sent to a worker."""

    def __init__(self, target: FilePath | None = None, wait: float = 5) -> None:
        given = str(target or os.environ.get("STRUCTDB_DB") or DEFAULT)
        self.wait = wait
        self.url: str | None = None
        self.path: Path | None = None
        scheme = re.match(r"\s*(?:jdbc:)?(\w+)(?:\+\w+)?://", given)
        if scheme and scheme[1].lower() in ("postgresql", "postgres"):
            self.url = "postgresql://" + given[scheme.end() :].rstrip()
        elif scheme and not given.startswith("duckdb:///"):
            raise UsageError(f"A store is a DuckDB file or a postgresql:// URL, not a {scheme[1]}:// URL.")
        elif not scheme and re.search(r"://|^postgres(ql)?:|(^|\s)(password|dbname)\s*=", given, re.I):
            # Taken for a path, it would put a password in a file's name and in every message.
            raise UsageError("Write a PostgreSQL address as postgresql://USER:PASSWORD@HOST:PORT/DATABASE.")
        elif given == ":memory:":
            raise UsageError("A store is a file, which is opened for each operation. Name a path.")
        else:
            self.path = Path(given.removeprefix("duckdb:///")).expanduser().resolve()
            protect_store(self.path)

    def __str__(self) -> str:
        """Never with a password."""
        return shown(self.url) if self.url else str(self.path)

    def __repr__(self) -> str:
        return f"Database({str(self)!r})"

    @property
    def is_missing(self) -> bool:
        return self.path is not None and (not self.path.exists() or self.path.stat().st_size == 0)

    def connect(self, write: bool = False) -> Connection:
        """A connection to whatever is there, store or not."""
        if self.url:
            from structdb.store.engines.postgres import PostgresConnection

            return PostgresConnection(self.url, write)
        from structdb.store.engines.duck import DuckConnection

        assert self.path
        if self.is_missing:
            raise self._no_store()
        return DuckConnection(self.path, write, self.wait)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One snapshot of the store, on a connection that cannot write."""
        with closing(self.connect()) as connection, connection.transaction(write=False):
            self._require_current(connection)
            yield connection

    @contextmanager
    def writing(self, create: bool = False) -> Iterator[Connection]:
        """Each change needs `connection.transaction()` around it."""
        if create and self.revision() is None:
            from structdb.store.maintenance.migrate import create_store

            create_store(self)
        with closing(self.connect(write=True)) as connection:
            self._require_current(connection)
            yield connection

    def query(self, sql: str, limit: int | None = None, seconds: float | None = None) -> pa.Table:
        """A user's SELECT, which can change nothing."""
        sql = sql.removeprefix("\ufeff")
        if re.search("[\0\ud800-\udfff]", sql):
            raise QueryError("The query holds a NUL or bytes that are not UTF-8. Nothing was run.")
        with self.reading():
            pass
        if self.url:
            from structdb.store.engines import postgres

            return postgres.user_query(self.url, sql, limit, seconds)
        from structdb.store.engines import duck

        assert self.path
        return duck.user_query(self.path, sql, limit, seconds, self.wait)

    def revision(self) -> str | None:
        """The store's schema; None where a store could be created."""
        if self.is_missing:
            return None
        with closing(self.connect()) as connection:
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
        if error := self.outdated(connection):
            raise error

    def _other_version(self, what: str, found: Any, wanted: Any) -> StoreError:
        facts = f"{self} has {what} {found}, but this structdb needs {wanted}. Nothing was changed."
        if found > wanted:
            raise StoreError(f"{facts} Upgrade structdb to open it.")
        return StoreError(f"{facts} Back it up, then run: structdb upgrade --db {shlex.quote(str(self))}")

    def _no_store(self) -> NotFound:
        return NotFound(
            f"There is no store at {self}. Make one with `structdb load PATH`, or name one with --db."
        )
