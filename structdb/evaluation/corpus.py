"""Passes over stored items. Planned metrics are read where stored, and stored where not."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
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
        by_subject: dict[Subject, list[Item]] = {}  # the headed parts of one summary share theirs
        for item in self.items if items is None else items:
            by_subject.setdefault(subject_of(item), []).append(item)
        one_pass = Pass(self.plan, partial(_on_examples, function), keep)
        return one_pass.run(self.runner, by_subject, self.entries, self.activity)
