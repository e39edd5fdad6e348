"""Filling metric_scoring for many documents."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from structdb import progress
from structdb.metrics.plan import Plan, Stored, Subject
from structdb.store import scores
from structdb.store.catalog import BATCH_TOKENS, Entry, batches
from structdb.store.engines.connection import Connection
from structdb.store.jobs import JobRunner
from structdb.store.scores import ScoreSet


@dataclass(frozen=True)
class ScoreReport:
    """Counts of score sets: one metric's values for one document or item."""

    metrics: tuple[str, ...]
    computed: int
    already_stored: int

    def __str__(self) -> str:
        count = len(self.metrics)
        what = ", ".join(self.metrics) if count < 4 else f"{count} metrics"
        return f"{what}: {self.computed:,} score sets computed, {self.already_stored:,} already stored."


def subject_batches(
    subjects: Sequence[Subject], entries: dict[int, Entry], tokens: int = BATCH_TOKENS
) -> list[list[Subject]]:
    """Batches of one language each, in the order of storage."""

    def language(subject: Subject) -> str:
        return entries[subject.document_ids[0]].language

    def size(subject: Subject) -> int:
        return sum(entries[id_].tokens + 200 for id_ in {*subject.document_ids, subject.summary_id} if id_)

    return list(batches(sorted(subjects, key=lambda s: (language(s), s)), size, tokens, language))


@dataclass
class _ScoreJob:
    plan: Plan

    def read(self, db: Connection, subjects: list[Subject]) -> tuple[list[Subject], Stored]:
        return subjects, self.plan.read(db, subjects)

    def compute(self, data: tuple[list[Subject], Stored]) -> tuple[list[ScoreSet], list[int]]:
        subjects, stored = data
        new: list[ScoreSet] = []
        for subject in subjects:
            self.plan.open(stored, subject, new)
        return new, list(stored.documents)

    def write(self, db: Connection, output: tuple[list[ScoreSet], list[int]]) -> int:
        return scores.write_sets(db, *output)


def score(
    runner: JobRunner, plan: Plan, subjects: Sequence[Subject], entries: dict[int, Entry]
) -> ScoreReport:
    """Compute what is missing. A document with nothing missing is not even read."""
    todo, found = [], 0
    for batch in subject_batches(subjects, entries, 10 * BATCH_TOKENS):
        documents = [id_ for subject in batch for id_ in subject.document_ids]
        stored = scores.stored_sets(runner.db, [planned.id for planned in plan.metrics], documents)
        for subject in batch:
            wanted = [p for p in plan.metrics if subject.reference_id or not p.metric.label]
            there = [all(key in stored for key in plan.keys(planned, subject)) for planned in wanted]
            found += sum(there)
            if not all(there):
                todo.append(subject)
    tasks = subject_batches(todo, entries)
    computed = 0
    with progress.bar("Scoring", len(todo)) as advance:
        for task, count in zip(tasks, runner.run(_ScoreJob(plan), tasks), strict=True):
            computed += count
            advance(len(task))
    if computed:
        runner.db.after_bulk_write()
    return ScoreReport(tuple(planned.metric.name for planned in plan.metrics), computed, found)
