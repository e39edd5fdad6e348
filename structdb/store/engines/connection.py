"""What the rest of the store needs from an engine. SQL is common to both, with `?` for parameters."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from threading import Timer
from typing import TYPE_CHECKING, Any

from structdb.errors import StoreError

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa

ONE_SELECT = "Give exactly one SELECT. Nothing was run."
WHOLE = "What was stored is whole; run the command again to finish."


class Connection(ABC):
    """Where a method takes `wanted`, the SQL may use those values as the table `wanted(value)`."""

    is_server: bool  # may other processes write while this connection is open?

    @abstractmethod
    def rows(self, sql: str, *params: Any, wanted: pa.Array | None = None) -> list[tuple[Any, ...]]:
        """Run any statement; for small results."""

    @abstractmethod
    def arrow(self, sql: str, *params: Any, wanted: pa.Array | None = None) -> pa.Table:
        """Run a SELECT; for large results."""

    @abstractmethod
    def append(self, table: str, rows: pa.Table) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _begin(self, write: bool) -> None: ...

    @abstractmethod
    def after_bulk_write(self) -> None:
        """Leave the store quick to open and to query."""

    @abstractmethod
    def verify_storage(self, table: str) -> None:
        """Raise if the engine finds a table's bytes damaged."""

    @abstractmethod
    def hold(self, run_id: int) -> bool:
        """Claim a run for as long as this connection lives. False if another one has it."""

    _in_transaction = False

    @contextmanager
    def transaction(self, write: bool = True) -> Iterator[None]:
        """All or nothing, one writer at a time; or one snapshot to read from.

        Never catch a database error inside: DuckDB would then "commit" an empty transaction in silence.
        """
        if self._in_transaction:
            yield
            return
        try:
            self._in_transaction = True
            self._begin(write)
            yield
            self.rows("COMMIT")
        except BaseException:
            with suppress(StoreError):
                self.rows("ROLLBACK")
            raise
        finally:
            self._in_transaction = False

    def column(self, sql: str, *params: Any, wanted: pa.Array | None = None) -> list[Any]:
        return [row[0] for row in self.rows(sql, *params, wanted=wanted)]

    def value(self, sql: str, *params: Any) -> Any:
        return next(iter(self.column(sql, *params)), None)

    def arrays(self, sql: str, *params: Any, wanted: pa.Array | None = None) -> dict[str, np.ndarray]:
        table = self.arrow(sql, *params, wanted=wanted)
        return {name: table[name].to_numpy() for name in table.column_names}

    def allocate(self, table: str, count: int) -> int:
        """Reserve ids, and return the first. An id is never used twice, even after its row is removed."""
        after = self.value(
            "UPDATE id_counter SET next_id = next_id + ? WHERE name = ? RETURNING next_id", count, table
        )
        if after is None:
            self.rows("INSERT INTO id_counter VALUES (?, ?)", table, after := count + 1)
        return after - count

    def insert(self, table: str, columns: Mapping[str, Any]) -> np.ndarray:
        """Append columns of equal length, with new ids unless there is an `id` column. Returns the ids."""
        import numpy as np
        import pyarrow as pa

        count = len(next(iter(columns.values())))
        if not count:
            return np.zeros(0, np.int64)
        ids = columns["id"] if "id" in columns else self.allocate(table, count) + np.arange(count)
        self.append(table, pa.table({**columns, "id": ids}))
        return ids


def in_ranges(column: str, firsts: Iterable[int], counts: Iterable[int] | None = None) -> str:
    """A condition on a column of ids that both engines can answer without scanning the table."""
    firsts = list(map(int, firsts))
    merged: list[list[int]] = []
    for first, count in sorted(
        zip(firsts, [1] * len(firsts) if counts is None else map(int, counts), strict=True)
    ):
        if merged and first <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], first + count)
        elif count:
            merged.append([first, first + count])
    return _bisect(column, merged) if merged else "FALSE"


def _bisect(column: str, ranges: list[list[int]]) -> str:
    """Nested, so that a row is tested against a few of the ranges and not against all."""
    bounds = f"{column} BETWEEN {ranges[0][0]} AND {ranges[-1][1] - 1}"
    if len(ranges) == 1:
        return bounds
    half = len(ranges) // 2
    return f"({bounds} AND ({_bisect(column, ranges[:half])} OR {_bisect(column, ranges[half:])}))"


def nullable(ids: np.ndarray, null: np.ndarray) -> pa.Array:
    import pyarrow as pa

    return pa.array(ids, mask=null)


def strings(values: Iterable[str | None]) -> pa.Array:
    import pyarrow as pa

    return pa.array(values, pa.string())


def integers(values: Iterable[int | None]) -> pa.Array:
    import pyarrow as pa

    return pa.array(values, pa.int64())


@contextmanager
def deadline(seconds: float | None, interrupt: Callable[[], None]) -> Iterator[None]:
    if seconds is None:
        yield
        return
    timer = Timer(seconds, interrupt)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def too_slow(seconds: float | None) -> str:
    return (
        f"The query was stopped at the time limit of {seconds:g} s." if seconds else "The query was stopped."
    )
