"""Some metrics under one view: read from the store where they are there, else computed for storing."""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from structdb.errors import UsageError
from structdb.metrics import queries
from structdb.metrics.document_view import DocumentView, Reference
from structdb.metrics.embeddings import DEFAULT_ENCODER, encoder_identity
from structdb.metrics.registry import Metric, all_metrics, as_feature, get_metric, register, spelled
from structdb.metrics.view import View
from structdb.store import scores
from structdb.store.documents.reader import read_documents
from structdb.store.engines.connection import Connection
from structdb.store.scores import ScoreSet, SetKey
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
    by_sql: bool = False  # stored for each document's whole body, whatever the view


class Stored(NamedTuple):
    documents: dict[int, Tokenized]
    values: dict[SetKey, np.ndarray]


class Opened(NamedTuple):
    """A subject's view, which holds every planned metric."""

    view: DocumentView
    reference: Reference | None
    holder: Tokenized | None  # the document that holds the reference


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
        for name in dict.fromkeys([*features, *map(spelled, also)]):
            planned = plan._known(db, name, write) if name in all_metrics() else plan._only_stored(db, name)
            if name in features:
                as_feature(planned.metric)
            plan.metrics.append(planned)
        return plan

    def _known(self, db: Connection, name: str, write: bool) -> Planned:
        metric, view = get_metric(name), str(self.view)
        version = metric.version or f"unversioned-{secrets.token_hex(6)}"
        if metric.embedding:
            view += f",encoder={self.encoder or DEFAULT_ENCODER}"
            version += f"+{encoder_identity(self.encoder)}"
        if write:
            id_ = scores.metric_id(db, name, view, version, metric.label)
        else:
            id_ = scores.stored_metric_id(db, name, view, version, metric.label) or 0
        return Planned(replace(metric, version=version), id_)

    def _only_stored(self, db: Connection, name: str) -> Planned:
        """A metric from a SELECT, or from a script that is not running now."""
        stored = scores.stored_metrics(db)
        rows = [row for row in stored if row.name == name]
        if any(row.sql is None and _UNVERSIONED.fullmatch(row.version) for row in rows):
            raise UsageError(
                f"The metric {name} has no version, so its stored values may be out of date. "
                "Give its Python file with --plugin."
            )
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
        return opened, [
            ScoreSet(key, *unit_ids(one.view), one.view.values[m.name]) for m, key, one in missing
        ]

    def _open(self, stored: Stored, subject: Subject) -> Opened:
        """With the values that are stored."""
        view = DocumentView(
            concatenate([stored.documents[id_] for id_ in subject.document_ids]), self.view, self.encoder
        )
        view.labels = {planned.metric.name for planned in self.metrics if planned.metric.label}
        for planned in self.metrics:
            keys = self.keys(planned, subject)
            if all(key in stored.values for key in keys):
                values = np.concatenate([stored.values[key] for key in keys])
                view.values[planned.metric.name] = values[_among_body(view)] if planned.by_sql else values
        if not subject.reference_id:
            return Opened(view, None, None)
        holder = stored.documents[subject.summary_id]
        return Opened(view, Reference.of(holder, subject.reference_id - holder.sections.id[0]), holder)


def _among_body(view: DocumentView) -> np.ndarray:
    """Where the view's units stand among all the units of the body."""
    body = np.flatnonzero(view.document.is_body)
    if view.settings.unit == "sentence":
        return np.searchsorted(body, view.sentences)
    return np.searchsorted(np.unique(view.document.sentences.paragraph[body]), view.paragraph)
