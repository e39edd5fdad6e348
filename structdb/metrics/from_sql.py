"""A SELECT that runs on the whole store as a metric: a user's, or a built-in one about the collection."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from structdb.errors import QueryError
from structdb.metrics import queries, relations
from structdb.metrics.plan import Plan, Planned, Subject
from structdb.metrics.registry import Metric
from structdb.metrics.relations import Source
from structdb.metrics.view import View
from structdb.store import catalog, items, scores, shadows
from structdb.store.engines.connection import Connection
from structdb.store.engines.limits import Limits
from structdb.store.engines.memory import tables_read
from structdb.store.scores import MetricRow, ScoreSet, SetKey
from structdb.tables import to_frame
from structdb.version import DERIVATION_VERSIONS, __version__

_IDS = ("unit_id", "sentence_id", "paragraph_id")


class Answer(NamedTuple):
    unit: str
    sets: dict[int, ScoreSet]  # by document; their keys name no metric yet
    digest: str  # of which unit has which value, whatever the store's ids
    given: int  # how many units the query gave a value


def _reads(sql: str) -> set[str]:
    """The tables, relations and built-in queries that it reads, also through each other."""
    return queries.needed(tables_read(sql))[1]


def metrics_read(db: Connection, metric: Metric) -> list[MetricRow]:
    """The stored features that the query reads. It sees no others, so none can be missed."""
    assert metric.sql
    if _reads(metric.sql).isdisjoint(("scores", "metric_scoring")):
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
    return not _reads(sql).isdisjoint(relations.RELATIONS)


class StoreQuery:
    """`inputs` are the metrics that it reads, by id, each in a plan of its own."""

    def __init__(self, db: Connection, metric: Metric, view: View, inputs: dict[int, Plan]) -> None:
        assert metric.sql
        self.db, self.metric, self.sql, self.view, self.inputs = db, metric, metric.sql, view, inputs
        self.documents = {
            entry.id: entry for entry in catalog.entries(db, catalog.Filter()) if entry.has_body
        }
        self.built_in, self.reads = queries.needed(tables_read(self.sql))
        if relations.OF_REFERENCE in self.reads and not metric.label:
            raise QueryError(f"The query of {metric.name} reads the reference summary. Add --label.")
        self.follows_view = follows_view(self.sql)
        versions = sorted((m.name, m.version, str(p.view)) for p in inputs.values() for m, *_ in p.metrics)
        # All that the values depend on. It is stored after the "@" of their version.
        self.state = _digest(
            (
                self.sql,
                self.built_in,
                self.follows_view and str(view),
                self.documents,
                versions,
                DERIVATION_VERSIONS,
                __version__,
            )
        )

    def current(self) -> Planned | None:
        """The stored values, if nothing has changed. A label may read anything, so its own never count."""
        for row in () if self.metric.label else scores.stored_metrics(self.db):
            digest, _, state = row.version.partition("@")
            fits = (row.name, row.unit, state) == (self.metric.name, self.view.unit, self.state)
            if fits and len(scores.stored_sets(self.db, [row.id], self.documents)) == len(self.documents):
                return Planned(replace(self.metric, version=digest), row.id, {})
        return None

    def run(self, limits: Limits | None = None) -> Answer:
        parts, units = [], dict[int, tuple[np.ndarray, np.ndarray]]()
        for batch in self._batches(Plan(self.view), self.metric.label) if self.follows_view else ():
            parts.append(relations.tables(self.reads, batch))
            units |= {source.document_id: source.view.ids for source in batch}
        tables = {name: pa.concat_tables(part[name] for part in parts) for name in next(iter(parts), ())}
        tables[shadows.CURRENT_SCORES] = pa.table(scores.scoring_columns(list(self._input_sets()), 1))
        views = shadows.for_query(self.db, self.inputs, self.metric.label) | self.built_in
        key, ids, values = _columns(self.db.query(self.sql, limits, tables=tables, views=views))

        unit = self.view.unit if key == "unit_id" else key.removesuffix("_id")
        if key == "unit_id" and not units:
            raise QueryError(
                "A unit_id comes from a relation such as units. Return sentence_id or paragraph_id."
            )
        if units and unit != self.view.unit:
            raise QueryError(f"The query returns {key}, but the units are {self.view.unit}s. Return unit_id.")
        sets, given, hashes = {}, 0, []
        ids_or_none, values = np.append(ids, -1), np.append(values, 0)
        for id_, (paragraphs, sentences) in (
            units or scores.body_units(self.db, list(self.documents), unit)
        ).items():
            wanted, entry = sentences if unit == "sentence" else paragraphs, self.documents[id_]
            at = np.searchsorted(ids, wanted)
            present = ids_or_none[at] == wanted
            sets[id_] = ScoreSet(SetKey(0, id_), paragraphs, sentences, np.where(present, values[at], 0))
            given += int(present.sum())
            hashes.append((entry.collection, entry.key, entry.language, _digest(sets[id_].values.tobytes())))
        if len(ids) and not given:
            raise QueryError(f"None of the query's {len(ids):,} ids is a body {unit}'s. Nothing was stored.")
        return Answer(unit, sets, _digest(sorted(hashes)), given)

    def store(self, answer: Answer, document_ids: Sequence[int]) -> tuple[int, int]:
        """The metric's id, and how many of these documents' sets were not stored already."""
        db, metric, version = self.db, self.metric, f"{answer.digest}@{self.state}"
        view = str(self.view) if self.follows_view else f"unit={answer.unit}"
        with db.transaction():
            id_ = scores.metric_id(db, metric.name, view, version, metric.label, self.sql)
            sets = [replace(answer.sets[document], key=SetKey(id_, document)) for document in document_ids]
            return id_, scores.write_sets(db, sets, document_ids)

    def _input_sets(self) -> Iterator[ScoreSet]:
        for id_, plan in self.inputs.items():
            for view, _, document, _ in chain.from_iterable(self._batches(plan)):
                yield ScoreSet(SetKey(id_, document), *view.ids, view.values[plan.metrics[0].metric.name])

    def _batches(self, plan: Plan, references: bool = False) -> Iterator[list[Source]]:
        for batch in catalog.entry_batches(self.documents.values()):
            summaries = items.human_summaries(self.db, batch) if references else {}
            subjects = [_with_own_summary(entry.id, summaries.get(entry.id, [])) for entry in batch]
            opened, _ = plan.open(plan.read(self.db, subjects), subjects)
            yield [
                Source(view, reference, entry.id, view.ids[plan.view.unit == "sentence"])
                for entry, (view, reference, _) in zip(batch, opened, strict=True)
            ]


def _with_own_summary(id_: int, summaries: list[items.HumanSummary]) -> Subject:
    own = items.choose_reference([summary for summary in summaries if summary.works == 1], None, id_)
    return Subject((id_,), own.document_id, own.section_id) if own else Subject((id_,))


def _digest(facts: object) -> str:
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
