"""PostgreSQL: a server that many processes share. Bulk data moves by COPY."""

from __future__ import annotations

import io
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from threading import Thread
from typing import TYPE_CHECKING, TypeVar

import psycopg2
import psycopg2.errors
from psycopg2 import extensions

from structdb.errors import StoreError
from structdb.store.engines.connection import WHOLE, Connection, strings
from structdb.store.engines.libpq import KEEPALIVE, array_literal, connect
from structdb.store.engines.limits import UserQuery
from structdb.store.engines.passwords import shown
from structdb.store.engines.postgres_session import PostgresSession

if TYPE_CHECKING:
    import pyarrow as pa
    import sqlalchemy as sa

_LOCKS = 0x73646221  # our space of advisory locks: 0 is the writers' turn, the others are runs
_WRITERS_TURN = f"SELECT pg_advisory_xact_lock({_LOCKS}, 0)"
# A row of id_counter: the day on which a run was last started through a pooler, where it holds no lock.
_POOLED_RUN = "pooled_run_day"
_LONGEST_RUN_DAYS = 7
_TYPES = {16: "bool", 20: "int64", 21: "int16", 23: "int32", 700: "double", 701: "double", 1700: "double"}
_TYPES |= {1082: "date32", 1114: "timestamp[us]"}
_SETTINGS = {
    "jit": "off",  # compiling a query costs more than running most of ours
    "DateStyle": "ISO",
    "extra_float_digits": 1,
    "work_mem": "'64MB'",
    # The server notices a machine that has gone, and so does not keep its turn to write.
    **{f"tcp_{name}": value for name, value in KEEPALIVE.items()},
}
# Behind a pooler, whatever outlasts a transaction would pass to other clients.
_SET_LOCAL = "".join(f"SET LOCAL {name} = {value}; " for name, value in _SETTINGS.items())
Result = TypeVar("Result")


def _interruptible(raw: extensions.connection, call: Callable[..., Result], *arguments: object) -> Result:
    """The driver ignores Ctrl-C while it waits, so it waits in another thread."""
    if sys.is_finalizing():
        return call(*arguments)
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(call(*arguments))
        except BaseException as error:
            outcome.set_exception(error)

    thread = Thread(target=run, daemon=True)
    try:
        thread.start()
        return outcome.result()
    except KeyboardInterrupt:
        while thread.is_alive():
            with suppress(psycopg2.Error):
                raw.cancel()
            thread.join(0.2)
        raise


class PostgresConnection(Connection):
    is_server = True

    def __init__(self, url: str, write: bool) -> None:
        self.address = url
        self.raw = connect(url)
        self.raw.autocommit = True
        self._write = write

    def _send(self, call: Callable[..., object], sql: bytes, *arguments: object) -> None:
        """Statements that are sent together are one transaction, so a lone one takes the settings along."""
        if self.raw.info.transaction_status == extensions.TRANSACTION_STATUS_IDLE:
            sql = _SET_LOCAL.encode() + (b"" if self._write else b"SET TRANSACTION READ ONLY; ") + sql
        _interruptible(self.raw, call, sql, *arguments)

    @contextmanager
    def _cursor(self) -> Iterator[extensions.cursor]:
        try:
            with self.raw.cursor() as cursor:
                yield cursor
        except psycopg2.Error as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            if self.raw.closed:
                cause = f"the connection was lost ({cause}). {WHOLE}"
            elif isinstance(error, psycopg2.errors.InsufficientPrivilege):
                cause += ". Nothing was changed. Connect as a role that may do this."
            else:
                cause += f". {WHOLE}" if isinstance(error, psycopg2.OperationalError) else "."
            raise StoreError(f"{shown(self.address)}: {cause}") from None

    @staticmethod
    def _bind(
        cursor: extensions.cursor, sql: str, params: tuple[object, ...], wanted: pa.Array | None
    ) -> bytes:
        sql = sql.replace("%", "%%").replace("?", "%s")
        if wanted is not None:
            kind = "text" if wanted.type == "string" else "bigint"
            sql = f"WITH wanted(value) AS NOT MATERIALIZED (SELECT unnest(%s::{kind}[])) {sql}"
            params = (array_literal(wanted), *params)
        return cursor.mogrify(sql, params)

    def rows(self, sql: str, *params: object, wanted: pa.Array | None = None) -> list[tuple[object, ...]]:
        with self._cursor() as cursor:
            self._send(cursor.execute, self._bind(cursor, sql, params, wanted))
            return cursor.fetchall() if cursor.description else []

    def _types(self, cursor: extensions.cursor, query: bytes) -> dict[str, pa.DataType]:
        import pyarrow as pa

        self._send(cursor.execute, b"SELECT * FROM (%s) AS shape LIMIT 0" % query)
        return {c.name: pa.type_for_alias(_TYPES.get(c.type_code, "string")) for c in cursor.description}

    def arrow(self, sql: str, *params: object, wanted: pa.Array | None = None) -> pa.Table:
        from structdb.store.engines.wire import decode

        buffer = io.BytesIO()
        with self._cursor() as cursor:
            types = self._types(
                cursor, self._bind(cursor, sql, params, None if wanted is None else wanted[:0])
            )
            copy = b"COPY (%s) TO STDOUT (FORMAT csv, HEADER)" % self._bind(cursor, sql, params, wanted)
            self._send(cursor.copy_expert, copy, buffer)
        return decode(buffer, types)

    def append(self, table: str, rows: pa.Table) -> None:
        from structdb.store.engines.wire import encode

        columns = ", ".join(f'"{name}"' for name in rows.column_names)
        with self._cursor() as cursor:
            format, buffer = encode(rows, self._types(cursor, f"SELECT {columns} FROM {table}".encode()))
            copy = f"COPY {table} ({columns}) FROM STDIN (FORMAT {format})"
            self._send(cursor.copy_expert, copy.encode(), buffer, 2**20)

    def _begin(self, write: bool) -> None:
        # Writers take turns, so that none can deadlock or duplicate another's words, documents or scores.
        if write and self._write:
            self._bare(f"BEGIN ISOLATION LEVEL READ COMMITTED; {_SET_LOCAL}{_WRITERS_TURN}")
        else:
            self._bare(f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {_SET_LOCAL}")

    def _bare(self, sql: str) -> None:
        with self._cursor() as cursor:
            _interruptible(self.raw, cursor.execute, sql)

    def after_bulk_write(self) -> None:
        # Each of our tables that has ever held a row has a counter.
        counted = self.column("SELECT name FROM id_counter WHERE to_regclass(name) IS NOT NULL")
        tables = ["id_counter", *counted]
        # Sampling a big table that has not changed would cost more than a small load does.
        changed = self.column(
            "SELECT relname FROM pg_class WHERE oid IN (SELECT to_regclass(value) FROM wanted) "
            "AND (relpages < 100 OR pg_relation_size(oid) / current_setting('block_size')::int <> relpages)",
            wanted=strings(tables),
        )
        self.rows(f"ANALYZE (SKIP_LOCKED) {', '.join(changed)}")
        if not self._in_transaction:
            self._bare(f"VACUUM (SKIP_LOCKED, TRUNCATE false) {', '.join(tables)}")

    def verify_storage(self, table: str) -> None:
        """Rows are stored whole, so the other checks read every page."""

    def engine(self) -> sa.Engine:
        import sqlalchemy as sa

        # Inside a transaction of ours, autocommit mode keeps SQLAlchemy from ending it.
        if not self._in_transaction:
            self.raw.autocommit = False
            self.raw.readonly = not self._write
        return sa.create_engine("postgresql+psycopg2://", creator=lambda: self.raw, poolclass=sa.StaticPool)

    def hold(self, run_id: int) -> bool:
        today = int(time.time() // 86400)
        pooled = self.value("SELECT next_id FROM id_counter WHERE name = ?", _POOLED_RUN)
        age = self.value("SELECT current_date - CAST(started_at AS date) FROM run WHERE id = ?", run_id)
        if pooled and age is not None and max(today - pooled, age) <= _LONGEST_RUN_DAYS:
            return False
        # A pooler makes up the process id that it tells its clients.
        if self.raw.info.backend_pid == self.value("SELECT pg_backend_pid()"):
            return self.value(f"SELECT pg_try_advisory_lock({_LOCKS}, ?)", run_id)
        self.rows("DELETE FROM id_counter WHERE name = ?", _POOLED_RUN)
        self.rows("INSERT INTO id_counter VALUES (?, ?)", _POOLED_RUN, today)
        return self.value(f"SELECT pg_try_advisory_xact_lock({_LOCKS}, ?)", run_id)

    def _session_opener(self, query: UserQuery) -> Callable[[], PostgresSession]:
        return partial(PostgresSession, self.address)

    def close(self) -> None:
        self.raw.close()
