"""DuckDB: one file, held by one writer or by any number of readers."""

from __future__ import annotations

import os
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from structdb.errors import RESTORE, QueryError, StoreBusy, StoreError
from structdb.store.engines.connection import WHOLE, Connection
from structdb.store.engines.limits import ONE_SELECT, UserQuery
from structdb.store.engines.pool import pool_of

if TYPE_CHECKING:
    import pyarrow as pa
    import sqlalchemy as sa

_OFFLINE = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}
# By default DuckDB caches up to 80% of RAM, so memory would grow with the store.
_SMALL: dict[str, str | int] = {"memory_limit": "256MB", "threads": 2}
# Without this, a kill during COMMIT can keep a batch's tokens and lose its documents.
WRITER_SETTINGS = "SET enable_optimistic_write = false"

_END_OF_DAY = {"time64[us]": 86_400 * 10**6, "time64[ns]": 86_400 * 10**9}
_THIS_PROCESS = "another connection in this process, such as a session or a loop over iter_features"
_LOCKED = "Conflicting lock|used by another process|File is already open in"  # the last two on Windows

# Threads that share an instance would conflict, so writers take turns.
_TURNS: dict[Path, threading.Lock] = {}
_OPEN: set[int] = set()
_forked_while_open = False


def _note_fork() -> None:
    global _forked_while_open
    _forked_while_open = _forked_while_open or bool(_OPEN)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_note_fork)


def connect(
    path: Path, read_only: bool, wait: float, config: dict[str, str | int]
) -> duckdb.DuckDBPyConnection:
    """Open the file, waiting briefly for whoever holds it."""
    if _forked_while_open:
        # The child would inherit the open database and write to it behind its parent's lock.
        raise StoreBusy(
            f"{path}: this process was forked while a store was open. Start workers with 'spawn'."
        )
    give_up = time.monotonic() + wait
    while True:
        try:
            # The prefix stops DuckDB from opening a CSV, Parquet or SQLite file as if it were a database.
            # It would also become part of the folder that DuckDB spills to, which is therefore named.
            spilling = {"temp_directory": f"{path}.tmp"}
            return duckdb.connect(f"duckdb:{path}", read_only, {**_OFFLINE, **config, **spilling})
        except duckdb.Error as error:
            if not (holder := _holder(error)):
                raise _failure(path, error) from None
            if time.monotonic() > give_up:
                raise _busy(path, holder) from None
            time.sleep(0.05)


def _holder(error: duckdb.Error) -> str | None:
    """Who has the file, if that is what the error is about."""
    if isinstance(error, duckdb.ConnectionException) or "Unique file handle conflict" in str(error):
        return _THIS_PROCESS
    if not re.search(_LOCKED, str(error)):
        return None
    if named := re.search(r"(?:held|open) in\s+(.*?PID [1-9]\d*\)?)", str(error)):
        return named[1]
    return "another process, perhaps in another container or on another machine"


def log_of(path: Path) -> Path:
    """DuckDB takes a "?" for the start of a URL's query, even in a folder's name."""
    before, mark, after = str(path).partition("?")
    return Path(f"{before}.wal{mark}{after}")


def _is_ctrl_c(error: Exception) -> bool:
    """DuckDB wraps it, in one way during a query and in another while it calls back into Python."""
    return str(error).startswith(("Query interrupted", "KeyboardInterrupt"))


def _failure(path: Path, error: duckdb.Error) -> BaseException:
    if _is_ctrl_c(error):
        return KeyboardInterrupt()
    cause = str(error).partition("\n")[0].rstrip(".")
    if "not a valid DuckDB" in cause:
        return StoreError(f"{path} is not a structdb store. It was not changed. Name another with --db.")
    if "created with a newer version of DuckDB" in str(error):
        return StoreError(
            f"{path} was made by a newer DuckDB than {duckdb.__version__}, which structdb uses here. It was "
            "not changed. With the newer one, copy it to a file attached with (STORAGE_VERSION 'v1.5.0')."
        )
    if re.search("Corrupt database|Could not read enough bytes|replaying WAL", cause):
        return StoreError(f"{path} is damaged ({cause}). {RESTORE}")
    if full := re.search("No space left on device|Disk quota exceeded|File too large", str(error)):
        return StoreError(f"Cannot write {path}: {full[0]}. {WHOLE}")
    return StoreError(f"{path}: {cause}.")


def _busy(path: Path, holder: str) -> StoreBusy:
    return StoreBusy(
        f"{path} is in use by {holder}. Nothing was changed. Try again when that has finished, "
        "or use PostgreSQL to share a store."
    )


def _take_turn(path: Path, wait: float) -> threading.Lock:
    turn = _TURNS.setdefault(path, threading.Lock())
    if not turn.acquire(timeout=wait):
        raise _busy(path, _THIS_PROCESS)
    return turn


class DuckConnection(Connection):
    is_server = False

    def __init__(self, path: Path, write: bool, wait: float) -> None:
        self.path, self.address, self._wait = path, str(path), wait
        self._turn = _take_turn(path, wait) if write else None
        try:
            self._open()
        except BaseException:
            self._release()
            raise
        _OPEN.add(id(self))

    def _open(self) -> None:
        self._raw = connect(self.path, not self._turn, self._wait, _SMALL)
        self.rows("SET enable_progress_bar = false")
        if self._turn:
            with suppress(OSError):  # the first commit then says what is wrong
                log_of(self.path).parent.mkdir(parents=True, exist_ok=True)
            self.rows(WRITER_SETTINGS)
            self.rows("SET threads = 1")  # a second one costs more than it saves, and workers need the core

    def _session_opener(self, query: UserQuery) -> Callable[[], DuckSession]:
        # Below the limit of the process, so that DuckDB empties its cache in time.
        config: dict[str, str | int] = {"memory_limit": f"{query.limits.megabytes * 3 // 4}MB"}
        return partial(
            DuckSession, self.path, self._wait, config | ({"threads": 1} if query.is_repeatable else {})
        )

    @contextmanager
    def _making_way(self) -> Iterator[None]:
        if not self._turn:
            yield
            return
        assert not self._in_transaction, "closing would undo it"
        with pool_of(self.address).drained():
            self._raw.close()
            try:
                yield
            finally:
                self._open()

    @contextmanager
    def _running(self, **tables: pa.Table | None) -> Iterator[None]:
        given = {name: table for name, table in tables.items() if table is not None}
        try:
            for name, table in given.items():
                self._raw.register(name, table)
            yield
            for name in given:
                self._raw.unregister(name)
        except duckdb.Error as error:
            raise _failure(self.path, error) from None
        except RuntimeError as error:
            if _is_ctrl_c(error):
                self._raw.interrupt()  # its other threads would run on
                raise KeyboardInterrupt from None
            raise

    def rows(self, sql: str, *params: object, wanted: pa.Array | None = None) -> list[tuple[object, ...]]:
        with self._running(wanted=_as_table(wanted)):
            return self._raw.execute(sql, params or None).fetchall()

    def arrow(self, sql: str, *params: object, wanted: pa.Array | None = None) -> pa.Table:
        with self._running(wanted=_as_table(wanted)):
            return self._raw.execute(sql, params or None).to_arrow_table()

    def append(self, table: str, rows: pa.Table) -> None:
        with self._running(incoming=rows):
            self._raw.execute(f"INSERT INTO {table} BY NAME SELECT * FROM incoming")

    def transaction(self, write: bool = True) -> AbstractContextManager[None]:  # type: ignore[override]
        # No writer can open the file beside a reader, and a transaction would keep each `wanted` in memory.
        return super().transaction(write) if self._turn else nullcontext()

    def _begin(self, write: bool) -> None:
        self.rows("BEGIN")

    def after_bulk_write(self) -> None:
        self.rows("CHECKPOINT")

    def verify_storage(self, table: str) -> None:
        self.rows(f"SELECT bit_xor(hash(*COLUMNS(*))) FROM {table}")  # reading a block tests its checksum

    def engine(self) -> sa.Engine:
        import sqlalchemy as sa
        from duckdb_sqlalchemy import ConnectionWrapper

        wrapper = ConnectionWrapper(self._raw)
        return sa.create_engine("duckdb://", creator=lambda: wrapper, poolclass=sa.StaticPool)

    def hold(self, run_id: int) -> bool:
        return True  # a writer holds the whole file

    def close(self) -> None:
        try:
            self._raw.close()
        finally:
            _OPEN.discard(id(self))
            self._release()

    def _release(self) -> None:
        if self._turn:
            if (folder := log_of(self.path).parent) != self.path.parent:
                with suppress(OSError):
                    os.removedirs(folder)
            self._turn.release()
            self._turn = None


def _as_table(values: pa.Array | None) -> pa.Table | None:
    if values is None:
        return None
    import pyarrow as pa

    return pa.table({"value": values})


class DuckSession:
    """For a user's queries: an instance that can reach nothing but the store's tables."""

    def __init__(self, path: Path, wait: float, config: dict[str, str | int]) -> None:
        self._raw = connect(path, True, wait, config)
        # Read-only mode alone would let COPY overwrite the store's own file.
        self._raw.execute(
            "SET enable_external_access = false; SET disabled_filesystems = 'LocalFileSystem'; "
            "SET lock_configuration = true"
        )
        name = self._raw.execute("SELECT current_database()").fetchall()[0][0].replace('"', '""')
        self._stored = f'"{name}"'

    def run(self, query: UserQuery) -> pa.Table:
        try:
            with closing(self._raw.cursor()) as raw:  # what is temporary goes with it
                statements = raw.extract_statements(query.sql)
                if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
                    raise QueryError(ONE_SELECT)
                for name, table in query.tables.items():
                    raw.register(name, table)
                for name, select in query.views_over(self._stored, ".main").items():
                    raw.execute(f'CREATE TEMPORARY VIEW "{name}" AS {select}')
                raw.execute(statements[0])
                rows = query.limits.rows
                result = raw.to_arrow_table() if rows is None else _head(raw.to_arrow_reader(2048), rows)
                for i, name in enumerate(result.column_names):
                    if not _fits_python(result[i]):
                        text = raw.from_arrow(result.select([i])).select("CAST(#1 AS VARCHAR)")
                        result = result.set_column(i, name, text.to_arrow_table()[0])
                return result
        except (duckdb.Error, OSError) as error:  # a streamed result reports errors through Arrow
            too_large = str(error).startswith("Out of Memory")
            raise (query.limits.too_large() if too_large else QueryError(str(error))) from None

    def cancel(self) -> None:
        """The query ends with the process."""

    def close(self) -> None:
        self._raw.close()


def _fits_python(column: pa.ChunkedArray) -> bool:
    """Python has no type for an interval of months, the date 'infinity' or the time 24:00."""
    try:
        if column.type.num_fields:
            column.to_pylist()  # lists grow tenfold in Python, and here that counts towards the limits
        elif re.match("date|time", str(column.type)):
            import pyarrow.compute as pc

            extremes = pc.min_max(column)
            extremes.as_py()
            if str(column.type) in _END_OF_DAY:
                return extremes["max"].value != _END_OF_DAY[str(column.type)]
    except (OverflowError, ValueError):
        return False
    return "month_day_nano_interval" not in str(column.type)


def _head(reader: pa.RecordBatchReader, limit: int) -> pa.Table:
    import pyarrow as pa

    batches, count = [], 0
    for batch in reader:
        batches.append(batch)
        if (count := count + len(batch)) >= limit:
            break
    return pa.Table.from_batches(batches, reader.schema).slice(0, limit)
