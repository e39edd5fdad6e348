"""A user's own queries."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

from structdb import tables
from structdb.api.base import Base
from structdb.errors import Note, UsageError
from structdb.store import introspection
from structdb.store.engines.limits import Limits

if TYPE_CHECKING:
    import pandas as pd


class Queries(Base):
    def sql(
        self, query: str, *, limit: int | None = None, timeout: float | None = None, memory: int | None = None
    ) -> pd.DataFrame:
        """Run one SELECT, read-only, for at most `timeout` seconds and in `memory` MB (by default 4,000).

        `frame.attrs["truncated"]` says whether `limit` cut the rows.
        """
        if limit is not None and limit < 0:
            raise UsageError("--limit cannot be negative.")
        result = self.database.query(query, Limits.of(None if limit is None else limit + 1, timeout, memory))
        frame = tables.to_frame(result.slice(0, limit))
        frame.attrs["truncated"] = len(frame) < len(result)
        if frame.attrs["truncated"]:
            warnings.warn(f"Only the first {limit:,} rows are shown (--limit).", Note, stacklevel=2)
        return frame

    def schema(self) -> pd.DataFrame:
        """A row for each column of the views and tables that `sql` can read."""
        import pandas as pd

        with self.database.reading() as db:
            return pd.DataFrame(introspection.columns(db), columns=["table", "is_view", "column", "type"])

    def sql_is_confined(self) -> bool:
        """Whether the engine itself keeps `sql` to reading. Not so for a PostgreSQL role that can write."""
        if not self.database.url:
            return True
        with self.database.reading() as db:
            return not introspection.role_can_write(db)
