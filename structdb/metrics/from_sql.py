"""A SELECT that runs on the whole store as a metric: a user's, or a built-in one about the collection."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from structdb.errors import QueryError
from structdb.metrics import queries, relations
from structdb.metrics.registry import Metric
from structdb.metrics.relations import Source
from structdb.metrics.view import View
from structdb.store import scores, shadows
from structdb.store.catalog import Entry
from structdb.store.engines.connection import Connection
from structdb.store.engines.limits import Limits
from structdb.store.engines.memory import tables_read
from structdb.store.scores import MetricRow, ScoreSet, SetKey
from structdb.tables import to_frame

_IDS = ("unit_id", "sentence_id", "paragraph_id")


class Answer(NamedTuple):
    view: str  # to store it under: only the unit, if the query does not follow the view
    unit: str
    sets: dict[int, ScoreSet]  # by document; their keys name no metric yet
    digest: str  # of which unit has which value, whatever the store's ids
    absent: int  # how many units the query gave no value


def reads(sql: str) -> set[str]:
    """The tables, relations and built-in queries that it reads, also through each other."""
    return queries.needed(tables_read(sql))[1]


def inputs(db: Connection, metric: Metric) -> list[MetricRow]:
    """The stored features that the query reads. It sees no others, so none can be missed."""
    assert metric.sql
    if reads(metric.sql).isdisjoint(("scores", "metric_scoring")):
        return []
    strings = set(re.findall(r"--.*|'([^']*)'", metric.sql)) - {metric.name}
    rows = [row for row in scores.stored_metrics(db) if row.name in strings]
    if not metric.label:
        if hidden := [row.name for row in rows if row.is_label or ":" in row.name]:
            raise QueryError(f"{metric.name} reads {hidden[0]}, which comes from the reference. Add --label.")
        if not rows:
            raise QueryError(
                f"{metric.name} reads stored scores, but names no metric that is stored. "
                "Score that metric, and name it as in: WHERE metric = 'lexrank'"
            )
    return [row for row in rows if not row.is_label and ":" not in row.name]


def follows_view(sql: str) -> bool:
    return not reads(sql).isdisjoint(relations.RELATIONS)


def run(
    db: Connection,
    metric: Metric,
    view: View,
    documents: Sequence[Entry],
    batches: Iterable[list[Source]],
    scores_read: Mapping[int, list[ScoreSet]],
    limits: Limits | None,
) -> Answer:
    """`batches` are the documents under the view, and `scores_read` the values of its inputs."""
    assert metric.sql
    named, read = queries.needed(tables_read(metric.sql))
    if relations.OF_REFERENCE in read and not metric.label:
        raise QueryError(f"The query of {metric.name} reads the reference summary. Add --label.")
    views = shadows.for_query(db, scores_read, metric.label) | named
    parts, units = [], dict[int, tuple[np.ndarray, np.ndarray]]()
    for batch in batches if follows_view(metric.sql) else ():
        parts.append(relations.tables(read, batch))
        units |= {source.document_id: source.view.ids for source in batch}
    tables = {name: pa.concat_tables(part[name] for part in parts) for name in next(iter(parts), ())}
    current = [s for sets in scores_read.values() for s in sets]
    tables[shadows.CURRENT_SCORES] = pa.table(scores.scoring_columns(current, 1))
    key, ids, values = _columns(db.query(metric.sql, limits, tables=tables, views=views))

    unit = view.unit if key == "unit_id" else key.removesuffix("_id")
    if key == "unit_id" and not units:
        raise QueryError(
            "Only `units` and the other relations have unit_id. Return sentence_id or paragraph_id."
        )
    if units and unit != view.unit:
        raise QueryError(f"The query returns {key}, but the view's units are {view.unit}s. Return unit_id.")
    sets, absent, total, hashes = {}, 0, 0, []
    stored_as = str(view) if units else f"unit={unit}"
    units = units or scores.body_units(db, [entry.id for entry in documents], unit)
    ids_or_none, values = np.append(ids, -1), np.append(values, 0)
    for entry in documents:
        paragraphs, sentences = units[entry.id]
        wanted = sentences if unit == "sentence" else paragraphs
        at = np.searchsorted(ids, wanted)
        present = ids_or_none[at] == wanted
        found = np.where(present, values[at], 0)
        absent, total = absent + int((~present).sum()), total + len(found)
        sets[entry.id] = ScoreSet(SetKey(0, entry.id), paragraphs, sentences, found)
        hashes.append(
            (entry.collection, entry.key, entry.language, hashlib.sha256(found.tobytes()).hexdigest())
        )
    if len(ids) and absent == total > 0:
        raise QueryError(f"None of the query's {len(ids):,} ids is a body {unit}'s. Nothing was stored.")
    return Answer(stored_as, unit, sets, digest(sorted(hashes)), absent)


def digest(facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]


def _columns(result: pa.Table) -> tuple[str, np.ndarray, np.ndarray]:
    """The name of the column of ids, and the ids in order with their values."""
    frame = to_frame(result).rename(columns=str.lower)
    key = next((name for name in _IDS if name in frame), None)
    others = [name for name in frame if name not in _IDS]
    if key is None or not ("value" in others or len(others) == 1):
        raise QueryError(
            "A metric's query returns unit_id, sentence_id or paragraph_id, and value; this one returns "
            f"{', '.join(frame)}. Rename them with AS. Nothing was stored."
        )
    frame = frame[[key, "value" if "value" in others else others[0]]].dropna().sort_values(key)
    try:
        ids, values = frame.iloc[:, 0].to_numpy(np.int64), frame.iloc[:, 1].to_numpy(float)
    except (TypeError, ValueError):
        raise QueryError(f"A metric's {key} and value must be numbers. Nothing was stored.") from None
    if (ids != frame.iloc[:, 0].to_numpy(float)).any():
        raise QueryError(f"A metric's {key} must be whole numbers. Nothing was stored.")
    if len(repeated := ids[1:][ids[1:] == ids[:-1]]):
        raise QueryError(f"The query gives several values for {key} {repeated[0]}. Nothing was stored.")
    if len(infinite := ids[np.isinf(values)]):
        raise QueryError(
            f"The value for {key} {infinite[0]} is infinite. Divide by NULLIF(x, 0). Nothing was stored."
        )
    return key, ids, values
