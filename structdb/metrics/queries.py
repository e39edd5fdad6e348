"""The built-in metrics that are queries. Each runs once for a whole batch of views, in memory."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView, Reference
from structdb.metrics.registry import Metric, register
from structdb.metrics.relations import Source, tables
from structdb.store.engines.memory import run_in_order, tables_read
from structdb.version import DERIVATION_VERSIONS

_RELATIONS_VERSION = 1  # raise it when a relation's rows change, so that no stored value is reused
_QUERIES: dict[str, str] = {}


def register_file(path: Path) -> None:
    """The opening comment is the metric's description. The folder says what it reads beside the view."""
    name, folder, sql = path.stem, path.parent.name, path.read_text("utf-8")
    opening = re.match(r"(--.*\n)*", sql)
    doc = re.sub(r"(?m)^-- ?", "", opening[0] if opening else "").strip()
    readers = DERIVATION_VERSIONS["law readers"] if folder == "law" else None
    facts = (_RELATIONS_VERSION, readers, re.sub("--.*", "", sql).split())
    version = hashlib.sha256(repr(facts).encode()).hexdigest()[:8]
    _QUERIES[name] = sql
    function = None if folder == "collection" else partial(_of_one, name)
    is_slow = folder in ("collection", "law")
    register(
        Metric(name, version, function, doc, folder == "labels", sql=sql, is_builtin=True, is_slow=is_slow)
    )


def fill(wanted: Sequence[tuple[Metric, DocumentView, Reference | None]]) -> None:
    """Put into each view the values of those of its wanted metrics that are queries."""
    wanted = [row for row in wanted if row[0].sql and row[0].function]
    if references := {view: reference for _, view, reference in wanted}:
        values = _compute({metric.name for metric, _, _ in wanted}, references)
        for metric, view, _ in wanted:
            view.values[metric.name] = values[metric.name][view]


def _of_one(name: str, view: DocumentView, reference: Reference | None = None) -> np.ndarray:
    return _compute({name}, {view: reference})[name][view]


def needed(names: Iterable[str]) -> tuple[dict[str, str], set[str]]:
    """The built-in queries among the names, each after those that it reads; and every name reached."""
    queries, read = dict[str, str](), set(names)
    for name in sorted(read & _QUERIES.keys()):
        before, their_tables = needed(tables_read(_QUERIES[name]))
        queries |= before | {name: _QUERIES[name]}
        read |= their_tables
    return queries, read


def _compute(
    names: set[str], views: Mapping[DocumentView, Reference | None]
) -> dict[str, dict[DocumentView, np.ndarray]]:
    """Each metric's values for each view: 0 for a unit that the query gives none."""
    starts = ragged.offsets([len(view) for view in views])
    unit_ids = np.split(np.arange(starts[-1], dtype=np.int32), starts[1:-1])
    queries, read = needed(names)
    sources = list(map(Source, views, views.values(), range(len(views)), unit_ids))
    results, found = run_in_order(queries, tables(read, sources)), {}
    for name in names:
        values = np.zeros(starts[-1])
        values[results[name]["unit_id"].to_numpy()] = np.nan_to_num(results[name]["value"].to_numpy())
        found[name] = dict(zip(views, np.split(values, starts[1:-1]), strict=True))
    return found
