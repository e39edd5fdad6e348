"""What a user's query may take, and what is said when it takes more."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from structdb.errors import QueryError, UsageError

if TYPE_CHECKING:
    import pyarrow as pa

ONE_SELECT = "Give exactly one SELECT. Nothing was run."
DEFAULT_MEGABYTES = 4000
_LEAST_MEGABYTES = 200  # the process needs half of this before it runs anything


@dataclass(frozen=True)
class Limits:
    rows: int | None = None
    seconds: float | None = None
    megabytes: int = DEFAULT_MEGABYTES

    @staticmethod
    def of(rows: int | None = None, timeout: float | None = None, memory: int | None = None) -> Limits:
        """From a user's options."""
        if timeout is not None and not timeout > 0:
            raise UsageError(f"--timeout must be above 0, not {timeout:g}.")
        if memory is not None and memory < _LEAST_MEGABYTES:
            raise UsageError(f"--memory is in MB, and must be {_LEAST_MEGABYTES} or more, not {memory}.")
        return Limits(rows, timeout, DEFAULT_MEGABYTES if memory is None else memory)

    def too_slow(self) -> QueryError:
        return QueryError(f"The query was stopped at the time limit of {self.seconds:g} s (--timeout).")

    def too_large(self) -> QueryError:
        return QueryError(f"The query was stopped at the memory limit of {self.megabytes:,} MB (--memory).")


@dataclass(frozen=True)
class UserQuery:
    """`tables` and `views` exist for this query alone, and hide the store's own of the same name."""

    sql: str
    limits: Limits
    tables: Mapping[str, pa.Table]
    views: Mapping[str, str]

    @property
    def is_repeatable(self) -> bool:
        """A metric's query gets one thread, so that its sums round alike each time."""
        return bool(self.tables or self.views)

    def views_over(self, place: str, inside: str = "") -> dict[str, str]:
        """A view may use earlier ones, and reach a hidden table as `{stored}.name`; a query may not."""
        hidden, prefix = "|".join(map(re.escape, self.views)), re.escape(place.replace('"', ""))
        qualified = rf"(?<!\w){prefix}\s*\.\s*(?:main\s*\.\s*)?({hidden})\b"
        if hidden and (found := re.search(qualified, self.sql.replace('"', ""), re.I)):
            raise QueryError(
                f"In a metric's query, write {found[1]} in place of {found[0]}. Nothing was run."
            )
        return {name: select.replace("{stored}", place + inside) for name, select in self.views.items()}
