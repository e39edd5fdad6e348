"""PostgreSQL: a server that many processes share. Bulk data moves by COPY."""

from __future__ import annotations

import io
import re
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from threading import Thread
from typing import TYPE_CHECKING, Any, TypeVar

import psycopg2
import psycopg2.errors
import psycopg2.extensions

from structdb.errors import QueryError, StoreError
from structdb.store.engines.connection import ONE_SELECT, WHOLE, Connection, deadline, strings, too_slow
from structdb.store.engines.passwords import hide_password, shown

if TYPE_CHECKING:
    import pyarrow as pa

_LOCKS = 0x73646221  # our space of advisory locks: 0 is the writers' turn, the others are runs
_WRITERS_TURN = f"SELECT pg_advisory_xact_lock({_LOCKS}, 0)"
_TYPES = {16: "bool", 20: "int64", 21: "int16", 23: "int32", 700: "double", 701: "double", 1700: "double"}
_TYPES |= {1082: "date32", 1114: "timestamp[us]"}
_KEEPALIVE = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
_DEFAULTS = {"application_name": "structdb", "connect_timeout": 10, **_KEEPALIVE}
_SETTINGS = {
    "jit": "off",  # compiling a query costs more than running most of ours
    "DateStyle": "ISO",
    "extra_float_digits": 1,
    "work_mem": "'64MB'",
    # The server notices a machine that has gone, and so does not keep its turn to write.
    **{f"tcp_{name}": value for name, value in _KEEPALIVE.items()},
}
Result = TypeVar("Result")


def connect(url: str) -> Any:
    try:
        given = psycopg2.extensions.parse_dsn(url)
        return psycopg2.connect(**{**_DEFAULTS, **given, "client_encoding": "UTF8"})
    except psycopg2.Error as error:
        cause = hide_password(str(error).strip(), url)
    except UnicodeError:
        cause = "it is not UTF-8. Write a % in a password as %25."
    raise StoreError(f"Cannot connect to {shown(url)}: {cause}")


def _interruptible(raw: Any, call: Callable[..., Result], *arguments: Any) -> Result:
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
        self._url = url
        self.raw = connect(url)
        self.raw.autocommit = True
        settings = {**_SETTINGS, "default_transaction_read_only": not write}
        self.rows("; ".join(f"SET {name} = {value}" for name, value in settings.items()))

    @contextmanager
    def _cursor(self) -> Iterator[Any]:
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
            raise StoreError(f"{shown(self._url)}: {cause}") from None

    @staticmethod
    def _bind(cursor: Any, sql: str, params: tuple[Any, ...], wanted: pa.Array | None) -> bytes:
        sql = sql.replace("%", "%%").replace("?", "%s")
        if wanted is not None:
            kind = "text" if wanted.type == "string" else "bigint"
            sql = f"WITH wanted(value) AS NOT MATERIALIZED (SELECT unnest(%s::{kind}[])) {sql}"
            params = (_array_literal(wanted), *params)
        return cursor.mogrify(sql, params)

    def rows(self, sql: str, *params: Any, wanted: pa.Array | None = None) -> list[tuple[Any, ...]]:
        with self._cursor() as cursor:
            _interruptible(self.raw, cursor.execute, self._bind(cursor, sql, params, wanted))
            return cursor.fetchall() if cursor.description else []

    def _types(self, cursor: Any, query: bytes) -> dict[str, pa.DataType]:
        import pyarrow as pa

        _interruptible(self.raw, cursor.execute, b"SELECT * FROM (%s) AS shape LIMIT 0" % query)
        return {c.name: pa.type_for_alias(_TYPES.get(c.type_code, "string")) for c in cursor.description}

    def arrow(self, sql: str, *params: Any, wanted: pa.Array | None = None) -> pa.Table:
        from structdb.store.engines.wire import decode

        buffer = io.BytesIO()
        with self._cursor() as cursor:
            types = self._types(
                cursor, self._bind(cursor, sql, params, None if wanted is None else wanted[:0])
            )
            copy = b"COPY (%s) TO STDOUT (FORMAT csv, HEADER)" % self._bind(cursor, sql, params, wanted)
            _interruptible(self.raw, cursor.copy_expert, copy, buffer)
        return decode(buffer, types)

    def append(self, table: str, rows: pa.Table) -> None:
        from structdb.store.engines.wire import encode

        columns = ", ".join(f'"{name}"' for name in rows.column_names)
        with self._cursor() as cursor:
            format, buffer = encode(rows, self._types(cursor, f"SELECT {columns} FROM {table}".encode()))
            copy = f"COPY {table} ({columns}) FROM STDIN (FORMAT {format})"
            _interruptible(self.raw, cursor.copy_expert, copy, buffer, 2**20)

    def _begin(self, write: bool) -> None:
        # Writers take turns, so that none can deadlock or duplicate another's words, documents or scores.
        self.rows(
            f"BEGIN ISOLATION LEVEL READ COMMITTED; {_WRITERS_TURN}"
            if write
            else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        )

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
            self.rows(f"VACUUM (SKIP_LOCKED, TRUNCATE false) {', '.join(tables)}")

    def verify_storage(self, table: str) -> None:
        """Rows are stored whole, so the other checks read every page."""

    def hold(self, run_id: int) -> bool:
        return self.value(f"SELECT pg_try_advisory_lock({_LOCKS}, ?)", run_id)

    def close(self) -> None:
        self.raw.close()


def _array_literal(values: pa.Array) -> str:
    """One string, which the driver and the server handle much faster than a list."""
    import pyarrow.compute as pc

    quoted = pc.replace_substring_regex(values.cast("string"), r'["\\]', r"\\\0").to_pylist()
    return '{"' + '","'.join(quoted) + '"}' if quoted else "{}"


_STARTS_AS_SELECT = re.compile(r"(?:[\s(]|--[^\n]*|/\*.*?\*/)*+(?:select|with|values|table)\b", re.I | re.S)


def user_query(url: str, sql: str, limit: int | None, seconds: float | None) -> pa.Table:
    """Run one SELECT in a read-only transaction, which is then rolled back."""
    import pyarrow as pa

    if not _STARTS_AS_SELECT.match(sql):
        raise QueryError(ONE_SELECT)
    with closing(connect(url)) as raw, raw.cursor() as cursor, deadline(seconds, raw.cancel):
        raw.readonly = True
        try:
            # The text travels as a value, and the server opens a cursor on nothing but a single query.
            cursor.execute("SELECT set_config('structdb.query', %s, true)", [sql])
            cursor.execute(
                "SET LOCAL cursor_tuple_fraction = 1; DO $$ DECLARE result refcursor := 'result'; "
                "BEGIN OPEN result NO SCROLL FOR EXECUTE current_setting('structdb.query'); END $$"
            )
            _interruptible(raw, cursor.execute, f"FETCH {'ALL' if limit is None else limit} FROM result")
        except psycopg2.errors.InvalidCursorDefinition:
            raise QueryError(ONE_SELECT) from None
        except psycopg2.errors.QueryCanceled:
            raise QueryError(too_slow(seconds)) from None
        except psycopg2.Error as error:
            raise QueryError(str(error).split("\nQUERY:")[0].split("\nCONTEXT:")[0].strip()) from None
        names = [column.name for column in cursor.description]
        columns = list(zip(*cursor.fetchall(), strict=True)) or [()] * len(names)
    return pa.table([_as_arrow(values) for values in columns], names)


def _as_arrow(values: tuple[Any, ...]) -> pa.Array:
    import pyarrow as pa

    try:
        return pa.array(values)
    except (pa.ArrowException, TypeError):  # a type that Arrow lacks, such as a range or mixed JSON
        return pa.array([None if value is None else str(value) for value in values])
