"""Queries over tables in memory, which need no store. One DuckDB instance serves the whole process."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa


@cache
def _instance() -> duckdb.DuckDBPyConnection:
    import duckdb

    # Without statistics the optimiser does harm. So joins run as written: put the smaller table on the right.
    optimizers = "join_order,build_side_probe_side,join_filter_pushdown"
    return duckdb.connect(
        config={"threads": 1, "enable_external_access": False, "disabled_optimizers": optimizers}
    )


def run_in_order(queries: Mapping[str, str], tables: Mapping[str, pa.Table]) -> dict[str, pa.Table]:
    """Each query's result. A query may read the tables, and the queries before it, by name."""
    results = {}
    with _instance().cursor() as cursor:
        for name, table in tables.items():
            cursor.register(name, table)
        try:
            for name, sql in queries.items():
                results[name] = cursor.execute(sql).to_arrow_table()
                if any(name in tables_read(other) for other in queries.values()):
                    cursor.register(name, results[name])
        except RuntimeError as error:
            if str(error).startswith("Query interrupted"):
                raise KeyboardInterrupt from None
            raise
    return results


@lru_cache(256)
def tables_read(sql: str) -> frozenset[str]:
    """The names that a query reads from. Of a query that DuckDB cannot parse: every word."""
    with _instance().cursor() as cursor:
        tree = json.loads(cursor.execute("SELECT json_serialize_sql(?)", [sql]).fetchall()[0][0])
    return frozenset(re.findall(r"\w+", sql.lower()) if tree["error"] else _tables(tree, frozenset()))


def _tables(node: object, own: frozenset[str]) -> Iterator[str]:
    """`own` are the names that a WITH around the node defines."""
    if isinstance(node, dict):
        if node.get("type") == "BASE_TABLE" and node["table_name"].lower() not in own:
            yield node["table_name"].lower()
        for part in node.get("cte_map", {}).get("map", ()):
            yield from _tables(part["value"], own)
            own |= {part["key"].lower()}
        node = [value for key, value in node.items() if key != "cte_map"]
    if isinstance(node, list):
        for child in node:
            yield from _tables(child, own)
