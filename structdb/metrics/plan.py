"""Some metrics under one view: read from the store where they are there, else computed for storing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from structdb.metrics import queries
from structdb.metrics.document_view import DocumentView, Reference
from structdb.metrics.registry import Metric, all_metrics, register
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
    # Workers have not run the script that defined these.
    custom: list[Metric] = field(
        default_factory=lambda: [m for m in all_metrics().values() if not m.is_builtin]
    )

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

    def open(self, stored: Stored, subjects: Sequence[Subject]) -> tuple[list[Opened], list[ScoreSet]]:
        """The subjects' views, and those of their values that had to be computed."""
        all_metrics()  # a new worker has not yet read the built-in queries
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
            keys = self.keys(planned, subject)
            if answered := planned.answered:
                parts = [answered[id_].values for id_ in subject.document_ids if id_ in answered]
            else:
                parts = [stored.values[key] for key in keys if key in stored.values]
            if len(parts) == len(keys):
                view.values[planned.metric.name] = _of_units(view, np.concatenate(parts))
        if not subject.reference_id:
            return Opened(view, None, None)
        holder = stored.documents[subject.summary_id]
        return Opened(view, Reference.of(holder, subject.reference_id - holder.sections.id[0]), holder)


def _of_units(view: DocumentView, values: np.ndarray) -> np.ndarray:
    """A query that does not follow the view has scored the whole body, of which the view may be a part."""
    if len(values) == len(view):
        return values
    body = np.flatnonzero(view.document.is_body)
    if view.settings.unit == "sentence":
        return values[np.searchsorted(body, view.sentences)]
    return values[np.searchsorted(np.unique(view.document.sentences.paragraph[body]), view.paragraph)]
