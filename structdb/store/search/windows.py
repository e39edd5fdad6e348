"""Going over a whole table in pieces of bounded size, without relying on anything else in the store."""

from __future__ import annotations

from structdb.store.engines.connection import Connection

# For a table: the column by which its rows lie together, and how many bits of it one window spans.
_CLUSTERED = {
    "token_sentence": ("sentence_id", 14),
    "sentence": ("id", 14),  # the same spans as its tokens
    "metric_scoring": ("id", 19),
    "document": ("id", 7),
    "run_summary": ("id", 13),
}


def spans(db: Connection, table: str) -> list[str]:
    """Tests such as "BETWEEN 0 AND 127" that together cover the table's rows, in order."""
    column, bits = _CLUSTERED.get(table, ("id", 17))
    starts = db.column(f"SELECT DISTINCT {column} >> {bits} FROM {table} ORDER BY 1")
    return [f"BETWEEN {start << bits} AND {((start + 1) << bits) - 1}" for start in starts]


def windows(db: Connection, table: str) -> list[str]:
    """The same as whole conditions."""
    column = _CLUSTERED[table][0] if table in _CLUSTERED else "id"
    return [f"{column} {span}" for span in spans(db, table)]
