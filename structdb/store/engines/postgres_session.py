"""A user's queries on PostgreSQL."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import psycopg2
import psycopg2.errors
from psycopg2 import extensions

from structdb.errors import QueryError
from structdb.store.engines.libpq import array_literal, connect
from structdb.store.engines.limits import ONE_SELECT, UserQuery

if TYPE_CHECKING:
    import pyarrow as pa

_PART_ROWS = 2048
_STARTS_AS_SELECT = re.compile(r"(?:[\s(]|--[^\n]*|/\*.*?\*/)*+(?:select|with|values|table)\b", re.I | re.S)
_LAST_SEMICOLON = re.compile(
    r"""('[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/)|;(?=(?:\s|--[^\n]*|/\*.*?\*/)*+\Z)""", re.S
)
_SQL_TYPES = {
    "bool": "boolean",
    "int64": "bigint",
    "int32": "integer",
    "int16": "smallint",
    "int8": "smallint",
}
_SQL_TYPES |= {"double": "float8", "float": "real", "date32[day]": "date", "timestamp[us]": "timestamp"}


class PostgresSession:
    """For a user's queries: each has a read-only transaction, which is then rolled back."""

    def __init__(self, url: str) -> None:
        self._raw = connect(url)
        self._raw.readonly = True
        # The driver would turn a year into 365 days, and 'infinity' into the year 9999.
        for single, array in ((1082, 1182), (1114, 1115), (1184, 1185), (1186, 1187)):
            kind = extensions.new_type((single,), "time", partial(_date_or_text, single))
            extensions.register_type(kind, self._raw)
            extensions.register_type(extensions.new_array_type((array,), "times", kind), self._raw)

    def run(self, query: UserQuery) -> pa.Table:
        import pyarrow as pa

        try:
            with self._raw.cursor() as cursor:
                _open_cursor(cursor, query)
                rows = _fetch(cursor, query.limits.rows)
                names = [column.name for column in cursor.description or ()]
        except psycopg2.errors.InvalidCursorDefinition:
            raise QueryError(ONE_SELECT) from None
        except psycopg2.Error as error:
            raise QueryError(str(error).split("\nQUERY:")[0].split("\nCONTEXT:")[0].strip()) from None
        finally:
            with suppress(psycopg2.Error):
                self._raw.rollback()
        if not names:  # a table without columns would forget how many rows it has
            return pa.table({"(no columns)": pa.repeat("", len(rows))})
        columns = list(zip(*rows, strict=True)) or [()] * len(names)
        return pa.table([_as_arrow(values) for values in columns], names)

    def cancel(self) -> None:
        self._raw.cancel()

    def close(self) -> None:
        self._raw.close()


def _open_cursor(cursor: extensions.cursor, query: UserQuery) -> None:
    sql, seconds = query.sql, query.limits.seconds
    if not _STARTS_AS_SELECT.match(sql):
        sql += "\n; SELECT; SELECT"  # it is then only parsed, which names a typo
    elif query.tables or query.views:
        sql = _with_relations(cursor, query)
    if seconds and seconds < 1e6:  # in case the request to cancel never arrives
        cursor.execute("SET LOCAL statement_timeout = %s", [round(1000 * seconds) + 2000])
    # The text travels as a value, and the server opens a cursor on nothing but a single query.
    # A cursor has no parallel workers. Compiling could not be cancelled.
    cursor.execute(
        "SET LOCAL jit = off; SET LOCAL cursor_tuple_fraction = 1; SET LOCAL structdb.query = %s; "
        "DO $$ DECLARE result refcursor := 'result'; "
        "BEGIN OPEN result NO SCROLL FOR EXECUTE current_setting('structdb.query'); END $$",
        [sql],
    )


def _fetch(cursor: extensions.cursor, limit: int | None) -> list[tuple[object, ...]]:
    """In parts, as the server first writes all that is asked for to its disk."""
    rows: list[tuple[object, ...]] = []
    while True:
        wanted = _PART_ROWS if limit is None else min(_PART_ROWS, limit - len(rows))
        cursor.execute(f"FETCH {wanted} FROM result")
        rows += cursor.fetchall()
        if cursor.rowcount < wanted or len(rows) == limit:
            return rows


def _with_relations(cursor: extensions.cursor, query: UserQuery) -> str:
    """Unlike temporary tables, a WITH is open to a role that can only read."""
    cursor.execute("SET LOCAL work_mem = '64MB'; SELECT quote_ident(current_schema())")
    views = query.views_over(cursor.fetchall()[0][0])
    parts = []
    for name, table in query.tables.items():
        columns = ", ".join(
            f'unnest(%s::{_SQL_TYPES.get(str(field.type), "text")}[]) AS "{field.name}"'
            for field in table.schema
        )
        arrays = [array_literal(column) for column in table.columns]
        parts.append(cursor.mogrify(f'"{name}" AS MATERIALIZED (SELECT {columns})', arrays).decode())
    parts += [f'"{name}" AS NOT MATERIALIZED ({select}\n)' for name, select in views.items()]
    select = _LAST_SEMICOLON.sub(lambda found: found[1] or "", query.sql)
    return f"WITH {', '.join(parts)} SELECT * FROM (\n{select}\n) AS result"


def _date_or_text(type_code: int, text: str | None, cursor: extensions.cursor) -> object:
    is_plain = text and re.match(r"\d{4}-\d\d-\d\d", text) and not text.endswith("BC")
    return extensions.string_types[type_code](text, cursor) if is_plain else text


def _as_arrow(values: tuple[object, ...]) -> pa.Array:
    import pyarrow as pa

    try:
        return pa.array(values)
    except (pa.ArrowException, TypeError):  # a type that Arrow lacks, such as a range or mixed JSON
        return pa.array([None if value is None else str(value) for value in values])
