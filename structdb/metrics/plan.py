"""Some metrics under one view: read from the store where they are there, else computed for storing."""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from structdb.errors import UsageError
from structdb.metrics import from_sql, queries
from structdb.metrics.document_view import DocumentView, Reference
from structdb.metrics.embeddings import DEFAULT_ENCODER, encoder_identity
from structdb.metrics.registry import Metric, all_metrics, as_feature, get_metric, register, spelled
from structdb.metrics.relations import Source
from structdb.metrics.view import View
from structdb.store import catalog, items, scores
from structdb.store.documents.reader import read_documents
from structdb.store.engines.connection import Connection
from structdb.store.engines.limits import Limits
from structdb.store.scores import MetricRow, ScoreSet, SetKey
from structdb.text.columns import Tokenized, concatenate

# The version of values that no later command may use: a random one, or an older release's hash of code.
_UNVERSIONED = re.compile(r"unversioned-.*|[0-9a-f]{12}")


class Subject(NamedTuple):
    """What is scored: one document, or an item's documents with their summary."""

    document_ids: tuple[int, ...]
    summary_id: int = 0
    reference_id: int = 0


class Planned(NamedTuple):
    metric: Metric
    id: int  # 0 if the store does not know it
    # Only for a query on the whole store, which scores single documents: the values, if it was run now.
    answered: Mapping[int, ScoreSet] | None = None


class Stored(NamedTuple):
    documents: dict[int, Tokenized]
    values: dict[SetKey, np.ndarray]


class Opened(NamedTuple):
    """A subject's view, which holds every planned metric."""

    view: DocumentView
    reference: Reference | None
    holder: Tokenized | None  # the document that holds the reference


@dataclass
class Plan:
    view: View
    encoder: str | None = None
    metrics: list[Planned] = field(default_factory=list)
    readers: tuple[str, ...] = ()  # the queries that wait for these metrics
    # Workers have not run the script that defined these.
    custom: list[Metric] = field(
        default_factory=lambda: [m for m in all_metrics().values() if not m.is_builtin]
    )

    @staticmethod
    def make(
        db: Connection,
        features: Iterable[str],
        view: View,
        encoder: str | None,
        write: bool,
        also: Iterable[str] = (),
    ) -> Plan:
        """A label is refused among `features`, and may be among the metrics that are `also` wanted."""
        plan, features = Plan(view, encoder), list(map(spelled, features))
        stored = scores.stored_metrics(db)
        for name in dict.fromkeys([*features, *map(spelled, also)]):
            plan.add(db, name, stored, write, is_feature=name in features)
        return plan

    def add(
        self, db: Connection, name: str, stored: list[MetricRow], write: bool, is_feature: bool = False
    ) -> None:
        rows = [row for row in stored if row.name == name]
        if name in all_metrics() or not rows:
            metric = get_metric(name, (row.name for row in stored if ":" not in row.name))
        else:
            latest = max(rows, key=lambda row: (row.unit == self.view.unit, row.id))
            metric = Metric(name, None, None, label=latest.is_label, sql=latest.sql)
        if is_feature:
            as_feature(metric)
        if metric.function:
            self.metrics.append(self._computed(db, metric, rows, write))
        elif metric.sql:
            self.metrics.append(self._queried(db, metric, rows, write))
        elif row := next((row for row in rows if row.view == str(self.view)), None):
            self.metrics.append(_only_stored(row))
        else:
            raise UsageError(
                f"{name} is stored under the view {rows[0].view}, not {self.view}. Ask for that."
            )

    def _computed(self, db: Connection, metric: Metric, rows: list[MetricRow], write: bool) -> Planned:
        view, version = str(self.view), metric.version or f"unversioned-{secrets.token_hex(6)}"
        if metric.embedding:
            view += f",encoder={self.encoder or DEFAULT_ENCODER}"
            version += f"+{encoder_identity(self.encoder)}"
        id_ = next(
            (r.id for r in rows if (r.view, r.version, r.is_label) == (view, version, metric.label)), 0
        )
        if write and not id_:
            id_ = scores.metric_id(db, metric.name, view, version, metric.label)
        return Planned(replace(metric, version=version), id_)

    def _queried(self, db: Connection, metric: Metric, rows: list[MetricRow], write: bool) -> Planned:
        """A query's stored values serve only while the store is as it was. Else the query is run again."""
        if not metric.is_builtin and all(row.unit != self.view.unit for row in rows):
            unit = rows[0].unit
            raise UsageError(f"The query of {metric.name} scores {unit}s. Use it with --unit {unit}.")
        query = StoreQuery(db, metric, self, write)
        ids = [entry.id for entry in query.documents]
        for row in scores.stored_metrics(db):  # planning the inputs may have changed them
            digest, _, state = row.version.partition("@")
            # A label may read anything, such as runs, and so nothing shows that it is current.
            is_current = (row.name, row.unit, state) == (
                metric.name,
                self.view.unit,
                query.state,
            ) and not metric.label
            if is_current and len(scores.stored_sets(db, [row.id], ids)) == len(ids):
                return Planned(replace(metric, version=digest), row.id, {})
        answer = query.run()
        id_ = query.store(answer, ids)[0] if write else 0
        return Planned(replace(metric, version=answer.digest), id_, answer.sets)

    def keys(self, planned: Planned, subject: Subject) -> list[SetKey]:
        if planned.answered is not None:
            return [SetKey(planned.id, document) for document in subject.document_ids]
        depends = planned.metric.label or len(subject.document_ids) > 1
        return [SetKey(planned.id, subject.document_ids[0], subject.reference_id if depends else 0)]

    def read(self, db: Connection, subjects: Sequence[Subject]) -> Stored:
        ids = sorted(
            {id_ for subject in subjects for id_ in (*subject.document_ids, subject.summary_id) if id_}
        )
        keys = [
            key for planned in self.metrics for subject in subjects for key in self.keys(planned, subject)
        ]
        with db.transaction(write=False):
            documents = read_documents(db, ids, tags=bool(self.view.pos))
            return Stored(dict(zip(ids, documents, strict=True)), scores.read_sets(db, keys))

    def open_one(self, db: Connection, subject: Subject) -> Opened:
        return self.open(self.read(db, [subject]), [subject])[0][0]

    def open(self, stored: Stored, subjects: Sequence[Subject]) -> tuple[list[Opened], list[ScoreSet]]:
        """The subjects' views, and those of their values that had to be computed."""
        for metric in self.custom:
            register(metric)
        opened = [self._open(stored, subject) for subject in subjects]
        missing = [
            (planned.metric, self.keys(planned, subject)[0], one)
            for planned in self.metrics
            for subject, one in zip(subjects, opened, strict=True)
            if planned.metric.name not in one.view.values and (one.reference or not planned.metric.label)
        ]
        queries.fill([(metric, one.view, one.reference) for metric, _, one in missing])
        for metric, _, (view, reference, _) in missing:
            if metric.name not in view.values:
                view.values[metric.name] = view.evaluate(metric, reference)
        return opened, [ScoreSet(key, *one.view.ids, one.view.values[m.name]) for m, key, one in missing]

    def _open(self, stored: Stored, subject: Subject) -> Opened:
        """With the values that are stored."""
        view = DocumentView(
            concatenate([stored.documents[id_] for id_ in subject.document_ids]), self.view, self.encoder
        )
        view.labels = {planned.metric.name for planned in self.metrics if planned.metric.label}
        for planned in self.metrics:
            keys, held = self.keys(planned, subject), planned.answered or {}
            if all(key in stored.values or key.document_id in held for key in keys):
                values = np.concatenate(
                    [held[k.document_id].values if held else stored.values[k] for k in keys]
                )
                # A query that does not follow the view has scored the whole body.
                view.values[planned.metric.name] = (
                    values if len(values) == len(view) else values[_among_body(view)]
                )
        if not subject.reference_id:
            return Opened(view, None, None)
        holder = stored.documents[subject.summary_id]
        return Opened(view, Reference.of(holder, subject.reference_id - holder.sections.id[0]), holder)


class StoreQuery:
    """A query on the whole store, with all that its values depend on."""

    def __init__(self, db: Connection, metric: Metric, plan: Plan, write: bool) -> None:
        assert metric.sql
        if metric.name in plan.readers:
            raise UsageError(f"The queries of {' and '.join(plan.readers)} read each other. Change one.")
        self.db, self.metric, self.plan = db, metric, plan
        self.documents = [entry for entry in catalog.entries(db, catalog.Filter()) if entry.has_body]
        self.inputs: dict[int, Plan] = {}  # by metric id; each plans that one metric
        versions = []
        for row in from_sql.inputs(db, metric):
            its_plan = self._plan_of(row, write and row.sql is not None)
            (planned,) = its_plan.metrics
            self.inputs[planned.id or row.id] = its_plan
            versions.append((row.name, row.view, planned.metric.version))
        view = str(plan.view) if from_sql.follows_view(metric.sql) else None
        built_in = queries.needed(from_sql.reads(metric.sql))[0]
        self.state = from_sql.digest((metric.sql, built_in, view, self.documents, sorted(versions)))

    def _plan_of(self, row: MetricRow, write: bool) -> Plan:
        view, _, encoder = row.view.partition(",encoder=")
        plan = Plan(View.parse(view), encoder or None, readers=(*self.plan.readers, self.metric.name))
        if "stopwords=list" in view:  # the list is not at hand
            plan.metrics.append(_only_stored(row))
        else:
            plan.add(self.db, row.name, scores.stored_metrics(self.db), write)
        return plan

    def run(self, limits: Limits | None = None) -> from_sql.Answer:
        scores_read = {
            id_: [
                ScoreSet(
                    SetKey(id_, one.document_id), *one.view.ids, one.view.values[plan.metrics[0].metric.name]
                )
                for batch in self._batches(plan)
                for one in batch
            ]
            for id_, plan in self.inputs.items()
        }
        view = self.plan.view
        batches = self._batches(Plan(view), self.metric.label)
        return from_sql.run(self.db, self.metric, view, self.documents, batches, scores_read, limits)

    def store(self, answer: from_sql.Answer, document_ids: list[int]) -> tuple[int, int]:
        """The metric's id, and how many of these documents' sets were not stored already."""
        db, metric, version = self.db, self.metric, f"{answer.digest}@{self.state}"
        with db.transaction():
            id_ = scores.metric_id(db, metric.name, answer.view, version, metric.label, metric.sql)
            sets = [replace(answer.sets[document], key=SetKey(id_, document)) for document in document_ids]
            return id_, scores.write_sets(db, sets, document_ids)

    def _batches(self, plan: Plan, references: bool = False) -> Iterator[list[Source]]:
        for batch in catalog.entry_batches(self.documents):
            subjects = [Subject((entry.id,)) for entry in batch]
            if references:
                found = items.human_summaries(self.db, batch)
                subjects = [_with_own_summary(entry.id, found[entry.id]) for entry in batch]
            opened, _ = plan.open(plan.read(self.db, subjects), subjects)
            yield [
                Source(view, reference, entry.id, view.ids[plan.view.unit == "sentence"])
                for entry, (view, reference, _) in zip(batch, opened, strict=True)
            ]


def _with_own_summary(id_: int, summaries: list[items.HumanSummary]) -> Subject:
    own = items.choose_reference([summary for summary in summaries if summary.works == 1], None, id_)
    return Subject((id_,), own.document_id, own.section_id) if own else Subject((id_,))


def _only_stored(row: MetricRow) -> Planned:
    """A metric that cannot be computed now, as from a script that is not running."""
    if _UNVERSIONED.fullmatch(row.version):
        raise UsageError(
            f"The metric {row.name} has no version, so its stored values may be out of date. "
            "Give its Python file with --plugin."
        )
    return Planned(Metric(row.name, row.version, None, label=row.is_label), row.id)


def _among_body(view: DocumentView) -> np.ndarray:
    """Where the view's units stand among all the units of the body."""
    body = np.flatnonzero(view.document.is_body)
    if view.settings.unit == "sentence":
        return np.searchsorted(body, view.sentences)
    return np.searchsorted(np.unique(view.document.sentences.paragraph[body]), view.paragraph)
