"""Some metrics under one view: read from the store where they are there, else computed for storing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from structdb.errors import UsageError
from structdb.metrics.document_view import DocumentView, Reference
from structdb.metrics.registry import Metric, all_metrics, get_metric, register, spelled
from structdb.metrics.view import View
from structdb.store import scores
from structdb.store.documents.reader import read_documents
from structdb.store.engines.connection import Connection
from structdb.store.scores import ScoreSet, SetKey
from structdb.text.columns import Tokenized, concatenate


class Subject(NamedTuple):
    """What is scored: one document, or an item's documents with their summary."""

    document_ids: tuple[int, ...]
    summary_id: int = 0
    reference_id: int = 0


class Planned(NamedTuple):
    metric: Metric
    id: int  # 0 if the store does not know it
    by_sql: bool = False  # stored for each document's whole body, whatever the view


class Stored(NamedTuple):
    documents: dict[int, Tokenized]
    values: dict[SetKey, np.ndarray]


def sql_view(unit: str) -> str:
    return f"unit={unit}"


def unit_ids(view: DocumentView) -> tuple[np.ndarray, np.ndarray]:
    """Each unit's paragraph id, and its sentence id or, for a paragraph, 0."""
    paragraphs = view.document.paragraphs.id[view.paragraph]
    if view.settings.unit == "paragraph":
        return paragraphs, np.zeros_like(paragraphs)
    return paragraphs, view.document.sentences.id[view.sentences]


@dataclass
class Plan:
    view: View
    encoder: str | None = None
    metrics: list[Planned] = field(default_factory=list)
    # Workers have not run the script that defined these.
    custom: list[Metric] = field(
        default_factory=lambda: [m for m in all_metrics().values() if not m.is_builtin]
    )

    @staticmethod
    def make(db: Connection, names: Iterable[str], view: View, encoder: str | None, write: bool) -> Plan:
        plan = Plan(view, encoder)
        for name in dict.fromkeys(map(spelled, names)):
            plan.metrics.append(
                plan._known(db, name, write) if name in all_metrics() else plan._only_stored(db, name)
            )
        return plan

    def _known(self, db: Connection, name: str, write: bool) -> Planned:
        metric, view = get_metric(name), str(self.view)
        if metric.embedding:
            from structdb.metrics.embeddings import DEFAULT_ENCODER

            view += f",encoder={self.encoder or DEFAULT_ENCODER}"
        if write:
            return Planned(metric, scores.metric_id(db, name, view, metric.version, metric.label))
        return Planned(metric, scores.stored_metric_id(db, name, view, metric.version) or 0)

    def _only_stored(self, db: Connection, name: str) -> Planned:
        """A metric from a SELECT, or from a script that is not running now."""
        stored = scores.stored_metrics(db)
        rows = [row for row in stored if row.name == name]
        for row in rows:
            if row.view in (str(self.view), sql_view(self.view.unit)):
                return Planned(
                    Metric(name, row.version, None, label=row.is_label), row.id, row.sql is not None
                )
        if rows and rows[0].sql is not None:
            unit = rows[0].view.removeprefix(sql_view(""))
            raise UsageError(f"The query of {name} scores {unit}s. Use it with --unit {unit}.")
        if rows:
            raise UsageError(
                f"{name} is stored under the view {rows[0].view}, not {self.view}. Ask for that view."
            )
        return Planned(get_metric(name, (row.name for row in stored if ":" not in row.name)), 0)

    def keys(self, planned: Planned, subject: Subject) -> list[SetKey]:
        if planned.by_sql:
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

    def open(
        self, stored: Stored, subject: Subject, new: list[ScoreSet]
    ) -> tuple[DocumentView, Reference | None]:
        """The subject's view, holding every planned metric. Those computed now are added to `new`."""
        for metric in self.custom:
            register(metric)
        view = DocumentView(
            concatenate([stored.documents[id_] for id_ in subject.document_ids]), self.view, self.encoder
        )
        reference = None
        if subject.reference_id:
            holder = stored.documents[subject.summary_id]
            reference = Reference.of(holder, subject.reference_id - holder.sections.id[0])
        # Labels come last, so that no feature can find one among the view's values.
        self._fill(view, None, [p for p in self.metrics if not p.metric.label], stored, subject, new)
        if reference:
            self._fill(view, reference, [p for p in self.metrics if p.metric.label], stored, subject, new)
        return view, reference

    def _fill(
        self,
        view: DocumentView,
        reference: Reference | None,
        metrics: list[Planned],
        stored: Stored,
        subject: Subject,
        new: list[ScoreSet],
    ) -> None:
        missing = []
        for planned in metrics:
            keys = self.keys(planned, subject)
            if all(key in stored.values for key in keys):
                values = np.concatenate([stored.values[key] for key in keys])
                view.values[planned.metric.name] = values[_among_body(view)] if planned.by_sql else values
            else:
                missing.append((planned.metric, keys[0]))
        ids = unit_ids(view)
        for metric, key in missing:
            if metric.name not in view.values:
                view.values[metric.name] = metric.evaluate(view, reference)
            new.append(ScoreSet(key, *ids, view.values[metric.name]))


def _among_body(view: DocumentView) -> np.ndarray:
    """Where the view's units stand among all the units of the body."""
    body = np.flatnonzero(view.document.is_body)
    if view.settings.unit == "sentence":
        return np.searchsorted(body, view.sentences)
    return np.searchsorted(np.unique(view.document.sentences.paragraph[body]), view.paragraph)
