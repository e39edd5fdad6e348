"""Matching summaries that have no ids to the rows from which the items were loaded."""

from collections.abc import Sequence

from structdb.errors import BadInput
from structdb.store.engines.connection import Connection
from structdb.store.items import Item
from structdb.store.table_rows import loaded_tables

_ADVICE = "Give a summary for each row, choose the rows with --collection, or give each summary its `key`."


def by_rows(db: Connection, items: Sequence[Item], summaries: Sequence[str]) -> dict[str, str]:
    """By item id. A row that was refused or is no item still has its line, so the rest do not shift."""
    item_of = {item.summary_id: item.id for item in items}
    tables = [table for table in loaded_tables(db) if not item_of.keys().isdisjoint(table)]
    if not tables:
        raise BadInput(
            "The summaries have no ids, and the store knows of no rows that its items came from. "
            "Load the table or JSON Lines file again, or give each summary its `key`."
        )
    sizes = [max(table.values()) + 1 for table in tables]
    if len(summaries) < sum(sizes) or any(summaries[sum(sizes) :]):
        raise BadInput(
            f"There are {len(summaries):,} summaries without ids for {sum(sizes):,} rows. {_ADVICE}"
        )
    placed, first = [], 0
    for table, size in zip(tables, sizes, strict=True):
        placed += [(first + row, item_of[id_]) for id_, row in table.items() if id_ in item_of]
        first += size
    if len(dict(placed)) < len(placed):
        raise BadInput(
            "Two stored items stem from one row, as when a file changed between loads. "
            "Load it into a new collection, or give each summary its `key`."
        )
    return {item: summaries[row] for row, item in placed}
