"""Passes over stored items. Planned metrics are read where stored, and stored where not."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from structdb import progress
from structdb.evaluation.items import subject_of
from structdb.metrics.plan import Plan, Stored
from structdb.metrics.scoring import subject_batches
from structdb.store import scores
from structdb.store.catalog import Entry
from structdb.store.engines.connection import Connection
from structdb.store.jobs import JobRunner
from structdb.store.scores import ScoreSet
from structdb.summarizers.training import Example, Item

Result = TypeVar("Result")


@dataclass
class _Pass:
    plan: Plan
    function: Callable[[list[Example]], Any]
    keep: Callable[[Connection, Any], Any] | None

    def read(self, db: Connection, items: list[Item]) -> tuple[list[Item], Stored]:
        return items, self.plan.read(db, list(map(subject_of, items)))

    def compute(self, data: tuple[list[Item], Stored]) -> tuple[Any, list[ScoreSet], list[int]]:
        items, stored = data
        new: list[ScoreSet] = []
        examples = []
        for item in items:
            view, reference = self.plan.open(stored, subject_of(item), new)
            assert reference is not None
            examples.append(Example(item, view, reference))
        return self.function(examples), new, list(stored.documents)

    def write(self, db: Connection, output: tuple[Any, list[ScoreSet], list[int]]) -> Any:
        result, new, documents = output
        scores.write_sets(db, [s for s in new if s.key.metric_id], documents)
        return self.keep(db, result) if self.keep else result


@dataclass
class Corpus:
    """The store's implementation of `Training`."""

    runner: JobRunner
    plan: Plan
    items: Sequence[Item]
    entries: dict[int, Entry]
    activity: str = "Reading"

    def map(
        self,
        function: Callable[[list[Example]], Result],
        items: Sequence[Item] | None = None,
        keep: Callable[[Connection, Result], Any] | None = None,
    ) -> Iterator[Result]:
        """With `keep`, each result is handed to it for storing, and what it returns is yielded."""
        by_subject = {subject_of(item): item for item in (self.items if items is None else items)}
        tasks = [[by_subject[s] for s in batch] for batch in subject_batches(list(by_subject), self.entries)]
        with progress.bar(self.activity, len(by_subject)) as advance:
            for task, result in zip(
                tasks, self.runner.run(_Pass(self.plan, function, keep), tasks), strict=True
            ):
                advance(len(task))
                yield result
