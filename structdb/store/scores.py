"""The feature matrices in metric_scoring. A metric's values for one document are stored whole, as a set."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from structdb import ragged
from structdb.store.documents.removal import drop_query_scores, drop_score_sets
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
        stored = [old for old in stored_metrics(db) if old.name == name]
        for old in stored:
            if old.matches(view, version, is_label):
                return old.id
        row = MetricRow(db.allocate("metric", 1), name, view, version, is_label, sql)
        for old in stored:
            redefined = (old.sql, old.is_label) != (sql, is_label)
            # Two queries that follow no view may share a name, if one scores sentences and one paragraphs.
            rivals = old.unit == row.unit or "," in old.view + view
            if old.view == view or (redefined and rivals):
                drop_score_sets(db, "metric_id = ?", old.id)
                db.rows("DELETE FROM metric WHERE id = ?", old.id)
                drop_query_scores(db, reading=name)
        db.rows(f"INSERT INTO metric ({', '.join(row._fields)}) VALUES (?, ?, ?, ?, ?, ?)", *row)
        return row.id


class MetricRow(NamedTuple):
    id: int
    name: str
    view: str
    version: str
    is_label: bool
    sql: str | None

    @property
    def unit(self) -> str:
        return self.view.partition(",")[0].removeprefix("unit=")

    def matches(self, view: str, version: str, is_label: bool) -> bool:
        return (self.view, self.version, self.is_label) == (view, version, is_label)


def stored_metrics(db: Connection) -> list[MetricRow]:
    return [
        MetricRow(*row) for row in db.rows(f"SELECT {', '.join(MetricRow._fields)} FROM metric ORDER BY id")
    ]


def body_units(
    db: Connection, document_ids: Sequence[int], unit: str
) -> dict[int, tuple[np.ndarray, np.ndarray]]:
    """For each document, its body's units in order: their paragraphs, and their sentences or 0."""
    owners, paragraphs, sentences = db.arrays(
        f"SELECT DISTINCT document_id, paragraph_id, {'id' if unit == 'sentence' else 0} AS sentence_id "
        f"FROM sentence WHERE is_body AND {in_ranges('document_id', document_ids)} ORDER BY 1, 2, 3"
    ).values()
    spans = map(slice, np.searchsorted(owners, document_ids), np.searchsorted(owners, document_ids, "right"))
    return {id_: (paragraphs[span], sentences[span]) for id_, span in zip(document_ids, spans, strict=True)}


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

        db.insert("metric_scoring", scoring_columns(new, starts[0]))
        db.insert(
            "score_set",
            {
                "metric_id": metric,
                "document_id": document,
                "reference_id": _optional(reference),
                "run_id": _optional(run),
                "first_id": starts[:-1],
                "units": units,
            },
        )
        return len(new)


def scoring_columns(sets: Sequence[ScoreSet], first_id: int) -> dict[str, np.ndarray | pa.Array]:
    """The sets as rows of metric_scoring."""
    keys = np.array([s.key for s in sets], np.int32).reshape(-1, 4)
    metric, _, reference, run = (np.repeat(column, [len(s.values) for s in sets] or 0) for column in keys.T)
    none = np.zeros(0, np.int32)
    return {
        "id": first_id + np.arange(len(metric)),
        "value": np.concatenate([none, *(s.values for s in sets)], dtype=float),
        "metric_id": metric,
        "paragraph_id": np.concatenate([none, *(s.paragraph_ids for s in sets)]),
        "sentence_id": _optional(np.concatenate([none, *(s.sentence_ids for s in sets)])),
        "reference_id": _optional(reference),
        "run_id": _optional(run),
    }


def _optional(ids: np.ndarray) -> pa.Array:
    return nullable(ids, ids == 0)


def all_exist(db: Connection, table: str, ids: Iterable[int]) -> bool:
    distinct = set(ids)
    return db.value(f"SELECT count(*) FROM {table} WHERE {in_ranges('id', distinct)}") == len(distinct)
