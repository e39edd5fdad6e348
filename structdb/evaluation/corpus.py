"""Passes over stored items. Planned metrics are read where stored, and stored where not."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from structdb.evaluation.items import subject_of
from structdb.metrics.document_view import Reference
from structdb.metrics.plan import Opened, Plan, Subject
from structdb.metrics.scoring import Pass
from structdb.store.catalog import Entry
from structdb.store.engines.connection import Connection
from structdb.store.items import Item
from structdb.store.jobs import JobRunner
from structdb.summarizers.training import Example

Result = TypeVar("Result")


def by_subject(items: Iterable[Item]) -> dict[Subject, list[Item]]:
    """The headed parts of one summary share theirs."""
    found: dict[Subject, list[Item]] = {}
    for item in items:
        found.setdefault(subject_of(item), []).append(item)
    return found


def _on_examples(
    function: Callable[[list[Example]], Result], batch: list[tuple[list[Item], Opened]]
) -> Result:
    examples = []
    for items, (view, reference, holder) in batch:
        assert reference is not None and holder is not None
        for item in items:
            if item.sentence_ids:
                reference = Reference.at(holder, np.searchsorted(holder.sentences.id, item.sentence_ids))
            examples.append(Example(item, view, reference))
    return function(examples)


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
        keep: Callable[[Connection, Result], None] | None = None,
    ) -> Iterator[Result]:
        """With `keep`, each result is handed to it for storing in place of being yielded."""
        wanted = by_subject(self.items if items is None else items)
        return self.job(function, keep).run(self.runner, wanted, self.entries, self.activity)

    def job(
        self,
        function: Callable[[list[Example]], Result],
        keep: Callable[[Connection, Result], None] | None = None,
    ) -> Pass[list[Item], Result]:
        return Pass(self.plan, partial(_on_examples, function), keep)
