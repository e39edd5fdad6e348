"""Which feature matrices a call asks for, and those matrices as DataFrames."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from structdb.arguments import Names, names
from structdb.errors import Note, NotFound, StructdbError, UsageError
from structdb.evaluation.config import CorpusConfig
from structdb.evaluation.items import find_items, subject_of
from structdb.metrics.document_view import DocumentView
from structdb.metrics.plan import Plan, Subject
from structdb.metrics.planning import Planner, make_plan
from structdb.metrics.registry import all_metrics
from structdb.metrics.scoring import subject_batches
from structdb.store import catalog
from structdb.store.catalog import Entry, Filter
from structdb.store.engines.connection import Connection

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class MatrixRequest:
    plan: Plan
    entries: dict[int, Entry]
    subjects: list[Subject]  # one for each document, with its own summary if labels are asked for
    others: list[Subject]  # further items that involve these documents: second summaries, concatenations

    @staticmethod
    def make(
        db: Connection,
        metrics: Names | None,
        keys: Sequence[str],
        config: CorpusConfig,
        write: bool,
    ) -> MatrixRequest:
        view = config.view
        chosen = catalog.choose(db, keys, config.where)
        if keys and (pages := [entry.key for entry in chosen if not entry.has_body]):
            raise UsageError(f"{pages[0]} is a summary page, which has no body to score. Name the act.")
        ids = [entry.id for entry in chosen if entry.has_body]
        if not ids:
            raise NotFound("No stored document matches. See: structdb list")
        wanted = names(metrics) or [
            m.name for m in all_metrics().values() if not m.is_slow and (write or not m.label)
        ]
        plan = make_plan(db, (), view, config.encoder, write, also=wanted)
        if not names(metrics):
            _add_stored_queries(db, plan, write)
        subjects = {id_: Subject((id_,)) for id_ in ids}
        if not any(planned.metric.label for planned in plan.metrics):
            return MatrixRequest(plan, {entry.id: entry for entry in chosen}, list(subjects.values()), [])
        items = find_items(db, Filter(), config.reference, set(ids))
        others = []
        for subject in map(subject_of, items.kept):
            first, *rest = subject.document_ids
            if not rest and not subjects[first].reference_id:
                subjects[first] = subject
            else:
                others.append(subject)
        return MatrixRequest(plan, items.entries, list(subjects.values()), others)

    @property
    def all_subjects(self) -> list[Subject]:
        return self.subjects + self.others

    def columns(self, view: DocumentView) -> dict[str, np.ndarray]:
        """One document's matrix. A label is NaN for a document that has no summary of its own."""
        info, blank = view.document.info, np.full(len(view), np.nan)
        facts = {name: np.full(len(view), getattr(info, name), object) for name in ("key", "language")}
        facts["position"] = view.sentences if view.settings.unit == "sentence" else view.paragraph
        facts |= {"path": np.array(view.path, object), "text": np.array(view.text, object)}
        # A user's metric may be named like one of those columns.
        return facts | {
            f"metric:{name}" if name in (*facts, "collection") else name: view.values.get(name, blank)
            for name in (planned.metric.name for planned in self.plan.metrics)
        }

    def frames(self, db: Connection) -> Iterator[pd.DataFrame]:
        import pandas as pd

        for batch in subject_batches(self.subjects, self.entries):
            opened, _ = self.plan.open(self.plan.read(db, batch), batch)
            parts = [self.columns(one.view) for one in opened]
            yield pd.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def _add_stored_queries(db: Connection, plan: Plan, write: bool) -> None:
    """The user's SQL metrics of this unit. As none was asked for by name, one that fails is left out."""
    planner = Planner(db, plan.view, plan.encoder, write)
    rows = [row for row in planner.stored if row.sql and row.unit == plan.view.unit]
    for name in sorted({row.name for row in rows if write or not row.is_label} - all_metrics().keys()):
        try:
            plan.metrics.append(planner.plan(name))
        except StructdbError as error:
            warnings.warn(f"{name} is left out. {error}", Note, stacklevel=2)
