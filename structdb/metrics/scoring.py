"""Passes over many subjects: read a batch, open its views, and store what had to be computed."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from structdb import progress
from structdb.errors import Note, NotFound, UsageError
from structdb.metrics.plan import Opened, Plan, Stored, Subject
from structdb.metrics.planning import Planner
from structdb.metrics.registry import Metric
from structdb.metrics.view import View
from structdb.store import catalog, scores
from structdb.store.catalog import BATCH_TOKENS, Entry, Filter, batches
from structdb.store.engines.connection import Connection
from structdb.store.engines.limits import Limits
from structdb.store.jobs import JobRunner
from structdb.store.scores import ScoreSet

Thing = TypeVar("Thing")
Result = TypeVar("Result")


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


def score_query(
    db: Connection, metric: Metric, view: View, unit: str | None, where: Filter, limits: Limits
) -> ScoreReport:
    """Run a query and store it as a metric. `unit` is the one that the user asked for, if any."""
    query = Planner(db, view, None, write=True).query(metric)
    ids = [entry.id for entry in catalog.entries(db, where) if entry.id in query.documents]
    if not ids:
        raise NotFound("No stored document matches. See: structdb list")
    answer = query.run(limits)
    if unit not in (None, answer.unit):
        raise UsageError(f"The query returns {answer.unit}_id, so --unit {unit} does not apply to it.")
    _, computed = query.store(answer, ids)
    db.after_bulk_write()
    if absent := sum(len(s.values) for s in answer.sets.values()) - answer.given:
        message = f"the query gave no value for {absent:,} body {answer.unit}s, which score 0."
        if not answer.given and not metric.label:
            message += " Without --label, it sees no human summary, label or run."
        warnings.warn(f"{metric.name}: {message}", Note, stacklevel=2)
    return ScoreReport((metric.name,), computed, len(ids) - computed)


def subject_batches(
    subjects: Sequence[Subject], entries: dict[int, Entry], tokens: int = BATCH_TOKENS
) -> list[list[Subject]]:
    """Batches of one language each, in the order of storage."""

    def language(subject: Subject) -> str:
        return entries[subject.document_ids[0]].language

    def size(subject: Subject) -> int:
        return sum(entries[id_].tokens + 200 for id_ in {*subject.document_ids, subject.summary_id} if id_)

    return list(batches(sorted(subjects, key=lambda s: (language(s), s)), size, tokens, language))


def read_subjects(
    db: Connection, plan: Plan, subjects: Sequence[Subject], entries: dict[int, Entry], activity: str
) -> Iterator[tuple[Subject, Opened]]:
    """A pass in this process, which stores nothing."""
    with progress.bar(activity, len(subjects)) as advance:
        for batch in subject_batches(subjects, entries):
            yield from zip(batch, plan.open(plan.read(db, batch), batch)[0], strict=True)
            advance(len(batch))


@dataclass
class Pass(Generic[Thing, Result]):
    """A pass that workers can share. `function` gets a batch's things, each with its opened subject."""

    plan: Plan
    function: Callable[[list[tuple[Thing, Opened]]], Result]
    keep: Callable[[Connection, Result], None] | None = None  # stores a batch's result, in place of giving it
    computed: int = 0  # score sets stored so far

    def run(
        self, runner: JobRunner, things: Mapping[Subject, Thing], entries: dict[int, Entry], activity: str
    ) -> Iterator[Result]:
        tasks = [{s: things[s] for s in batch} for batch in subject_batches(list(things), entries)]
        with progress.bar(activity, len(things)) as advance:
            for task, (result, computed) in zip(tasks, runner.run(self, tasks), strict=True):
                self.computed += computed
                advance(len(task))
                if result is not None:
                    yield result

    def read(self, db: Connection, task: dict[Subject, Thing]) -> tuple[dict[Subject, Thing], Stored]:
        return task, self.plan.read(db, list(task))

    def compute(self, data: tuple[dict[Subject, Thing], Stored]) -> tuple[Result, list[ScoreSet], list[int]]:
        task, stored = data
        opened, new = self.plan.open(stored, list(task))
        return self.function(list(zip(task.values(), opened, strict=True))), new, list(stored.documents)

    def write(
        self, db: Connection, output: tuple[Result, list[ScoreSet], list[int]]
    ) -> tuple[Result | None, int]:
        result, new, documents = output
        computed = scores.write_sets(db, [s for s in new if s.key.metric_id], documents)
        return self.keep(db, result) if self.keep else result, computed


def score(
    runner: JobRunner, plan: Plan, subjects: Sequence[Subject], entries: dict[int, Entry]
) -> ScoreReport:
    """Compute what is missing. A document with nothing missing is not even read."""
    todo, found = [], 0
    queried = sum(bool(planned.answered) for planned in plan.metrics) * len(subjects)  # run while planning
    for batch in subject_batches(subjects, entries, 10 * BATCH_TOKENS):
        documents = [id_ for subject in batch for id_ in subject.document_ids]
        stored = scores.stored_sets(runner.db, [planned.id for planned in plan.metrics], documents)
        for subject in batch:
            wanted = [p for p in plan.metrics if subject.reference_id or not p.metric.label]
            there = [all(key in stored for key in plan.keys(planned, subject)) for planned in wanted]
            found += sum(there)
            if not all(there):
                todo.append(subject)
    scoring = Pass[None, int](plan, len)
    if sum(scoring.run(runner, dict.fromkeys(todo), entries, "Scoring")):
        runner.db.after_bulk_write()
    return ScoreReport(
        tuple(planned.metric.name for planned in plan.metrics), scoring.computed + queried, found - queried
    )
