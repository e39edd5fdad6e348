"""Experiments as rows: a run, its items, and each method's scores and chosen sentences."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

import pyarrow as pa

from structdb.errors import NotFound, StoreError
from structdb.store import scores
from structdb.store.documents.removal import drop_score_sets, forget_references
from structdb.store.documents.writer import by_column
from structdb.store.engines.connection import Connection, strings
from structdb.store.items import Item
from structdb.store.scores import ScoreSet

_PARTS = ("run_method", "run_item", "run_score", "run_measure", "run_sentence", "run_summary")
OWN = "|own:"  # starts the end of a signature, which names the user's methods and measures
PREDICTION = "prediction:"  # followed by a method, names the metric that holds its out-of-fold predictions


@dataclass
class RunRows:
    """What one batch of items adds to a run."""

    items: list[tuple[object, ...]] = field(default_factory=list)
    scores: list[tuple[object, ...]] = field(default_factory=list)
    measures: list[tuple[object, ...]] = field(default_factory=list)
    sentences: list[tuple[object, ...]] = field(default_factory=list)
    summaries: list[tuple[object, ...]] = field(default_factory=list)
    predictions: list[ScoreSet] = field(default_factory=list)
    document_ids: list[int] = field(default_factory=list)


class Run(NamedTuple):
    signature: str
    seed: int
    baseline: str | None  # as first printed; None in a run from before they were kept
    statistic: str | None
    skipped: dict[str, list[str]]  # the items' ids, by reason
    versions: dict[str, str | None]  # of each method, in order
    status: str = "complete"


def read(db: Connection, run: int) -> Run:
    found = db.rows(
        "SELECT signature, seed, baseline, statistic, skipped, status FROM run "
        "WHERE id = ? AND status <> 'running'",
        min(run, 2**31 - 1),
    )
    if not found:
        raise NotFound(f"There is no run {run}. See: structdb runs")
    signature, seed, baseline, statistic, skipped, status = found[0]
    versions = db.rows("SELECT method, version FROM run_method WHERE run_id = ? ORDER BY position", run)
    return Run(signature, seed, baseline, statistic, json.loads(skipped), dict(versions), status)


def configuration(db: Connection, run: int) -> dict[str, Any]:
    """Empty for a run from before it was kept."""
    return json.loads(db.value("SELECT configuration FROM run WHERE id = ?", run) or "{}")


def writers(db: Connection, run: int) -> list[str]:
    """The methods that wrote their summaries."""
    return db.column("SELECT DISTINCT method FROM run_summary WHERE run_id = ? ORDER BY 1", run)


def scored_items(db: Connection, run: int) -> set[tuple[object, ...]]:
    return set(db.rows("SELECT item, document_id, reference_id FROM run_item WHERE run_id = ?", run))


def listing(db: Connection) -> pa.Table:
    return db.arrow(
        "SELECT r.id AS run, r.started_at, r.status, i.items, m.methods, r.signature FROM run r "
        "JOIN (SELECT run_id, count(*) AS items FROM run_item GROUP BY run_id) i ON i.run_id = r.id "
        "JOIN (SELECT run_id, string_agg(method, ',' ORDER BY position) AS methods FROM run_method "
        "GROUP BY run_id) m ON m.run_id = r.id WHERE r.status <> 'running' ORDER BY r.id"
    )


def per_item(db: Connection, run: int) -> pa.Table:
    return db.arrow(
        "SELECT s.method, s.item, i.key, i.fold, i.words, i.reference_words, s.measure, s.precision, "
        "s.recall, s.f1, s.value FROM ("
        'SELECT method, item, measure, "precision", recall, f1, NULL AS value FROM run_score '
        "WHERE run_id = ? "
        "UNION ALL SELECT method, item, measure, NULL, NULL, NULL, value FROM run_measure WHERE run_id = ?"
        ") s JOIN run_item i ON i.run_id = ? AND i.item = s.item",
        *[run] * 3,
    ).sort_by([(name, "ascending") for name in ("method", "measure", "item")])


def start(db: Connection, new: Run, configuration: Mapping[str, object]) -> int:
    with db.transaction():
        for abandoned in db.column("SELECT id FROM run WHERE status = 'running'"):
            if db.hold(abandoned):
                delete(db, abandoned)
        run = db.allocate("run", 1)
        db.hold(run)
        now = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
        db.rows(
            "INSERT INTO run "
            "(id, started_at, status, signature, seed, baseline, statistic, skipped, configuration) "
            "VALUES (?, ?, 'running', ?, ?, ?, ?, ?, ?)",
            *(run, now, new.signature, new.seed, new.baseline, new.statistic, json.dumps(new.skipped)),
            json.dumps(configuration),
        )
        versions = new.versions
        db.insert(
            "run_method",
            {
                "run_id": [run] * len(versions),
                "position": list(range(len(versions))),
                "method": list(versions),
                "version": strings(list(versions.values())),
            },
        )
        return run


def finish(db: Connection, run: int, changed_references: Sequence[int]) -> None:
    """An edit marks only what is stored by then, so items that changed during the run are marked here."""
    with db.transaction():
        if changed_references:
            forget_references(db, changed_references)
        db.rows("UPDATE run SET status = 'complete' WHERE id = ? AND status = 'running'", run)


def delete(db: Connection, run: int) -> None:
    with db.transaction():
        drop_score_sets(db, "run_id = ?", run)
        for table in _PARTS:
            db.rows(f"DELETE FROM {table} WHERE run_id = ?", run)
        db.rows("DELETE FROM run WHERE id = ?", run)


def add(run: int, db: Connection, rows: RunRows) -> None:
    with db.transaction():
        if db.value("SELECT count(*) FROM run_item WHERE run_id = ? AND item = ?", run, rows.items[0][0]):
            return  # a retried batch
        if not (scores.all_exist(db, "document", rows.document_ids) and scores.all_exist(db, "run", [run])):
            raise StoreError("A document was removed or replaced during the experiment. Run it again.")
        for table, names, values in (
            ("run_item", "item key fold document_id reference_id words reference_words", rows.items),
            ("run_score", "method item measure precision recall f1", rows.scores),
            ("run_measure", "method item measure value", rows.measures),
            ("run_sentence", "method item position paragraph_id sentence_id words", rows.sentences),
            ("run_summary", "method item summary", rows.summaries),
        ):
            columns = by_column(names.split(), values)
            # Paragraphs have no sentence, and a column of nulls alone would have no type.
            typed = {n: pa.array(ids, pa.int32()) for n, ids in columns.items() if n == "sentence_id"}
            db.insert(table, {**columns, **typed, "run_id": [run] * len(values)})
        scores.write_sets(db, rows.predictions, rows.document_ids)


def reusable(db: Connection, signature: str, items: Sequence[Item]) -> dict[int, Run]:
    """The complete runs with this signature, on these very items and not on copies of them.

    Its end may differ: each method's own version tells whether its results still hold.
    """
    wanted = {(item.id, item.document_ids[0], item.reference_id) for item in items}
    alike = db.column(
        f"SELECT id FROM run WHERE split_part(signature, '{OWN}', 1) = ? AND status = 'complete' ORDER BY id",
        signature.partition(OWN)[0],
    )
    return {run: read(db, run) for run in alike if scored_items(db, run) == wanted}


def copy_items(db: Connection, source: int, run: int) -> None:
    with db.transaction():
        _copy(db, "run_item", run, "run_id = ?", [source])


def copy_method(db: Connection, source: int, run: int, method: str) -> None:
    """Give a run a method's results from an earlier one with the same signature."""
    with db.transaction():
        for table in ("run_score", "run_measure", "run_sentence", "run_summary"):
            _copy(db, table, run, "run_id = ? AND method = ?", [source, method])
        predictions = "run_id = ? AND metric_id IN (SELECT id FROM metric WHERE name = ?)"
        params = [source, PREDICTION + method]
        shift = _copy(db, "metric_scoring", run, predictions, params)
        _copy(db, "score_set", run, predictions, params, first_id=f"first_id + {shift}")


def _copy(
    db: Connection, table: str, run: int, condition: str, params: Sequence[object], **changes: str
) -> int:
    """Copy rows into a run. Returns what was added to their ids."""
    first, last = db.rows(f"SELECT min(id), max(id) FROM {table} WHERE {condition}", *params)[0]
    if first is None:
        return 0
    shift = db.allocate(table, last - first + 1) - first
    changes |= {"id": f"id + {shift}", "run_id": str(run)}
    names = db.arrow(f"SELECT * FROM {table} LIMIT 0").column_names
    columns = ", ".join(changes.get(name, f'"{name}"') for name in names)
    db.rows(f"INSERT INTO {table} SELECT {columns} FROM {table} WHERE {condition} ORDER BY id", *params)
    return shift


def item_document(db: Connection, run: int, item: str) -> tuple[str, str, str, str] | None:
    """The key, collection, language and title of an item's first document, if that is still stored."""
    rows = db.rows(
        "SELECT d.key, d.collection, d.language, d.title FROM run_item i "
        "JOIN document d ON d.id = i.document_id WHERE i.run_id = ? AND i.item = ?",
        run,
        item,
    )
    return rows[0] if rows else None


def item_scores(db: Connection, run: int, item: str) -> dict[str, dict[str, float]]:
    """F1 by method and measure."""
    found: dict[str, dict[str, float]] = {}
    for method, measure, f1 in db.rows(
        "SELECT method, measure, f1 FROM run_score WHERE run_id = ? AND item = ? ORDER BY measure", run, item
    ):
        found.setdefault(method, {})[measure] = f1
    return found
