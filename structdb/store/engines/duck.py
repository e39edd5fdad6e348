"""DuckDB: one file, held by one writer or by any number of readers."""

from __future__ import annotations

import os
import re
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from structdb.errors import RESTORE, QueryError, StoreBusy, StoreError
from structdb.store.engines.connection import ONE_SELECT, WHOLE, Connection, deadline, too_slow

if TYPE_CHECKING:
    import pyarrow as pa

_OFFLINE: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}
# By default DuckDB caches up to 80% of RAM, so memory would grow with the store.
CONFIG = {**_OFFLINE, "memory_limit": "256MB", "threads": 2}
# Without this, a kill during COMMIT can keep a batch's tokens and lose its documents.
WRITER_SETTINGS = "SET enable_optimistic_write = false"

# Threads that share an instance would conflict, or share a lock-down, so they take turns.
_TURNS: dict[Path, threading.Lock] = {}
_OPEN: set[int] = set()
_forked_while_open = False


def _note_fork() -> None:
    global _forked_while_open
    _forked_while_open = _forked_while_open or bool(_OPEN)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_note_fork)


def connect(path: Path, read_only: bool, wait: float, config: dict[str, Any] = CONFIG) -> Any:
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
            return duckdb.connect(f"duckdb:{path}", read_only, {**config, "temp_directory": f"{path}.tmp"})
        except duckdb.Error as error:
            if "not a valid DuckDB" in str(error):
                raise StoreError(
                    f"{path} is not a structdb store. It was not changed. Name another with --db."
                ) from None
            if not isinstance(error, duckdb.ConnectionException) and "Conflicting lock" not in str(error):
                raise _failure(path, error) from None
            if time.monotonic() > give_up:
                holder = re.search(r"held in (.*?\(PID \d+\))", str(error))
                raise _busy(path, holder[1] if holder else "another connection in this process") from None
            time.sleep(0.05)


def _is_ctrl_c(error: Exception) -> bool:
    """DuckDB wraps it, in one way during a query and in another while it calls back into Python."""
    return str(error).startswith(("Query interrupted", "KeyboardInterrupt"))


def _failure(path: Path, error: duckdb.Error) -> BaseException:
    if _is_ctrl_c(error):
        return KeyboardInterrupt()
    cause = str(error).partition("\n")[0].rstrip(".")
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
        raise _busy(path, "another connection in this process")
    return turn


class DuckConnection(Connection):
    is_server = False

    def __init__(self, path: Path, write: bool, wait: float) -> None:
        self.path = path
        self._turn = _take_turn(path, wait) if write else None
        try:
            self._raw = connect(path, not write, wait)
        except BaseException:
            self._release()
            raise
        _OPEN.add(id(self))
        self.rows("SET enable_progress_bar = false")
        if write:
            self.rows(WRITER_SETTINGS)
            self.rows("SET threads = 1")  # a second one costs more than it saves, and workers need the core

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

    def rows(self, sql: str, *params: Any, wanted: pa.Array | None = None) -> list[tuple[Any, ...]]:
        with self._running(wanted=_as_table(wanted)):
            return self._raw.execute(sql, params or None).fetchall()

    def arrow(self, sql: str, *params: Any, wanted: pa.Array | None = None) -> pa.Table:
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
            self._turn.release()
            self._turn = None


def _as_table(values: pa.Array | None) -> pa.Table | None:
    if values is None:
        return None
    import pyarrow as pa

    return pa.table({"value": values})


def user_query(path: Path, sql: str, limit: int | None, seconds: float | None, wait: float) -> pa.Table:
    """Run one SELECT in an instance of its own that can reach nothing but the store's tables."""
    turn = _take_turn(path, wait)
    try:
        with closing(connect(path, True, wait, _OFFLINE)) as raw, ExitStack() as on_leaving:
            on_leaving.callback(raw.interrupt)  # after Ctrl-C, closing would wait for the query to end
            # Read-only mode alone would let COPY overwrite the store's own file.
            raw.execute(
                "SET enable_progress_bar = false; SET enable_external_access = false; "
                "SET disabled_filesystems = 'LocalFileSystem'; SET lock_configuration = true"
            )
            statements = raw.extract_statements(sql)
            if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
                raise QueryError(ONE_SELECT)
            with deadline(seconds, raw.interrupt):
                result = raw.execute(statements[0])
                return (
                    result.to_arrow_table() if limit is None else _head(result.to_arrow_reader(2048), limit)
                )
    except (duckdb.Error, OSError, RuntimeError) as error:  # a streamed result reports errors through Arrow
        if _is_ctrl_c(error):
            raise KeyboardInterrupt from None
        raise QueryError(too_slow(seconds) if "INTERRUPT" in str(error) else str(error)) from None
    finally:
        turn.release()


def _head(reader: pa.RecordBatchReader, limit: int) -> pa.Table:
    import pyarrow as pa

    batches, count = [], 0
    for batch in reader:
        batches.append(batch)
        if (count := count + len(batch)) >= limit:
            break
    return pa.Table.from_batches(batches, reader.schema).slice(0, limit)
