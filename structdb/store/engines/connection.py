"""What the rest of the store needs from an engine. SQL is common to both, with `?` for parameters."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, Any, TypeAlias

from structdb.errors import QueryError, StoreError
from structdb.store.engines.limits import Limits, UserQuery
from structdb.store.engines.pool import pool_of

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa
    import sqlalchemy as sa

    from structdb.store.engines.sandbox import Session

WHOLE = "What was stored is whole; run the command again to finish."
Column: TypeAlias = "Sequence[object] | np.ndarray | pa.Array"


class Connection(ABC):
    """Where a method takes `wanted`, the SQL may use those values as the table `wanted(value)`."""

    address: str
    is_server: bool  # may other processes write while this connection is open?

    @abstractmethod
    def rows(self, sql: str, *params: object, wanted: pa.Array | None = None) -> list[tuple[Any, ...]]:
        """Run any statement; for small results."""

    @abstractmethod
    def arrow(self, sql: str, *params: object, wanted: pa.Array | None = None) -> pa.Table:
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
    def engine(self) -> sa.Engine:
        """SQLAlchemy on this very connection."""

    @abstractmethod
    def hold(self, run_id: int) -> bool:
        """Claim a run for as long as this connection lives. False if another one may have it."""

    @abstractmethod
    def _session_opener(self, query: UserQuery) -> Callable[[], Session]:
        """What the process of a user's query calls to open the same store."""

    def _making_way(self) -> AbstractContextManager[None]:
        """Let that process in."""
        return nullcontext()

    is_checked = False  # has the store's version been found right?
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

    def query(
        self,
        sql: str,
        limits: Limits | None = None,
        *,
        tables: Mapping[str, pa.Table] | None = None,
        views: Mapping[str, str] | None = None,
    ) -> pa.Table:
        """A user's SELECT, which can change nothing. It sees only what has been committed."""
        from structdb.store.engines.sandbox import Sandbox

        if re.search("[\0\ud800-\udfff]", sql):
            raise QueryError("The query holds a NUL or bytes that are not UTF-8. Nothing was run.")
        query = UserQuery(sql.removeprefix("\ufeff"), limits or Limits(), tables or {}, views or {})
        kind = (query.limits.megabytes, query.is_repeatable)
        opener = self._session_opener(query)
        with self._making_way(), pool_of(self.address).lend(kind, lambda: Sandbox(opener)) as sandbox:
            return sandbox.run(query)

    def column(self, sql: str, *params: object, wanted: pa.Array | None = None) -> list[Any]:
        return [row[0] for row in self.rows(sql, *params, wanted=wanted)]

    def value(self, sql: str, *params: object) -> Any:
        return next(iter(self.column(sql, *params)), None)

    def arrays(self, sql: str, *params: object, wanted: pa.Array | None = None) -> dict[str, np.ndarray]:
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

    def insert(self, table: str, columns: Mapping[str, Column]) -> np.ndarray:
        """Append columns of equal length, with new ids unless there is an `id` column. Returns the ids."""
        import numpy as np
        import pyarrow as pa

        count = len(next(iter(columns.values())))
        if not count:
            return np.zeros(0, np.int64)
        ids = columns["id"] if "id" in columns else self.allocate(table, count) + np.arange(count)
        self.append(table, pa.table({**columns, "id": ids}))
        return np.asarray(ids)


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
