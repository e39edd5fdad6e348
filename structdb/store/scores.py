"""The feature matrices in metric_scoring. A metric's values for one document are stored whole, as a set."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from structdb import ragged
from structdb.store.documents.removal import drop_score_sets
from structdb.store.engines.connection import Connection, in_ranges, nullable


class SetKey(NamedTuple):
    """0 stands for NULL."""

    metric_id: int
    document_id: int  # of an item, its first
    reference_id: int = 0
    run_id: int = 0


@dataclass
class ScoreSet:
    key: SetKey
    paragraph_ids: np.ndarray
    sentence_ids: np.ndarray  # zeros for scores of paragraphs
    values: np.ndarray


def metric_id(
    db: Connection, name: str, view: str, version: str, is_label: bool = False, sql: str | None = None
) -> int:
    """Find or add a metric under a view. Another version's values are stale, and are dropped."""
    with db.transaction():
        if id_ := stored_metric_id(db, name, view, version, is_label):
            return id_
        for id_ in db.column("SELECT id FROM metric WHERE name = ? AND view = ?", name, view):
            drop_score_sets(db, "metric_id = ?", id_)
            db.rows("DELETE FROM metric WHERE id = ?", id_)
        id_ = db.allocate("metric", 1)
        row = MetricRow(id_, name, view, version, is_label, sql)
        db.rows(f"INSERT INTO metric ({', '.join(row._fields)}) VALUES (?, ?, ?, ?, ?, ?)", *row)
        return id_


def stored_metric_id(db: Connection, name: str, view: str, version: str, is_label: bool) -> int | None:
    sql = "SELECT id FROM metric WHERE name = ? AND view = ? AND version = ? AND is_label = ?"
    return db.value(sql, name, view, version, is_label)


class MetricRow(NamedTuple):
    id: int
    name: str
    view: str
    version: str
    is_label: bool
    sql: str | None


def stored_metrics(db: Connection) -> list[MetricRow]:
    return [
        MetricRow(*row) for row in db.rows(f"SELECT {', '.join(MetricRow._fields)} FROM metric ORDER BY id")
    ]


def stored_sets(
    db: Connection, metric_ids: Iterable[int], document_ids: Iterable[int]
) -> dict[SetKey, tuple[int, int]]:
    """Where the stored sets of these metrics and documents are: first row and number of rows."""
    rows = db.rows(
        "SELECT metric_id, document_id, coalesce(reference_id, 0), coalesce(run_id, 0), first_id, units "
        f"FROM score_set WHERE {in_ranges('metric_id', metric_ids)} AND "
        f"{in_ranges('document_id', document_ids)}"
    )
    return {SetKey(*row[:4]): row[4:] for row in rows}


def _stored(db: Connection, keys: Sequence[SetKey]) -> dict[SetKey, tuple[int, int]]:
    found = stored_sets(db, {key.metric_id for key in keys}, {key.document_id for key in keys})
    return {key: found[key] for key in keys if key in found}


def read_sets(db: Connection, keys: Sequence[SetKey]) -> dict[SetKey, np.ndarray]:
    """The values of those sets that are stored."""
    with db.transaction(write=False):
        found = _stored(db, keys)
        if not found:
            return {}
        firsts, counts = zip(*found.values(), strict=True)
        rows = db.arrays(f"SELECT id, value FROM metric_scoring WHERE {in_ranges('id', firsts, counts)}")
    order = np.argsort(rows["id"], kind="stable")
    values, starts = rows["value"][order], np.searchsorted(rows["id"][order], firsts).tolist()
    return {
        key: values[start : start + count] for key, start, count in zip(found, starts, counts, strict=True)
    }


def write_sets(db: Connection, sets: Sequence[ScoreSet], document_ids: Sequence[int]) -> int:
    """Store the sets that are not there yet, and say how many those were.

    `document_ids` are all that the values came from: if one has gone since, nothing is stored.
    """
    if not sets:
        return 0
    with db.transaction():
        metrics = {s.key.metric_id for s in sets}
        if not (all_exist(db, "document", document_ids) and all_exist(db, "metric", metrics)):
            return 0
        stored = _stored(db, [s.key for s in sets])
        # Grouped by metric, each column compresses well and a metric's sets are read as one range.
        new = [s for key, s in sorted({s.key: s for s in sets}.items()) if key not in stored]
        if not new:
            return 0
        units = np.array([len(s.values) for s in new])
        metric, document, reference, run = np.array([s.key for s in new], np.int32).T
        starts = db.allocate("metric_scoring", int(units.sum())) + ragged.offsets(units)

        def optional(ids: np.ndarray) -> object:
            return nullable(ids, ids == 0)

        db.insert(
            "metric_scoring",
            {
                "id": np.arange(starts[0], starts[-1]),
                "value": np.concatenate([s.values for s in new]),
                "metric_id": np.repeat(metric, units),
                "paragraph_id": np.concatenate([s.paragraph_ids for s in new]),
                "sentence_id": optional(np.concatenate([s.sentence_ids for s in new])),
                "reference_id": optional(np.repeat(reference, units)),
                "run_id": optional(np.repeat(run, units)),
            },
        )
        db.insert(
            "score_set",
            {
                "metric_id": metric,
                "document_id": document,
                "reference_id": optional(reference),
                "run_id": optional(run),
                "first_id": starts[:-1],
                "units": units,
            },
        )
        return len(new)


def all_exist(db: Connection, table: str, ids: Iterable[int]) -> bool:
    distinct = set(ids)
    return db.value(f"SELECT count(*) FROM {table} WHERE {in_ranges('id', distinct)}") == len(distinct)
