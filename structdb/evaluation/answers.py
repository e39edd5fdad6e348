"""Asking a user's method about each item, and storing each answer before the run can fail."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from structdb import progress
from structdb.errors import StructdbError
from structdb.evaluation.config import ExperimentConfig, short_hash
from structdb.evaluation.corpus import Corpus, by_subject
from structdb.metrics.plan import Subject
from structdb.metrics.scoring import subject_batches
from structdb.store import answers
from structdb.store.answers import Question
from structdb.store.items import Item
from structdb.summarizers.own import OwnFunction
from structdb.summarizers.registry import Answer, Method
from structdb.summarizers.selection import Budget
from structdb.summarizers.training import Example
from structdb.version import PIPELINE_VERSION

_QUICK_SECONDS = 0.5


@dataclass
class _Replies:
    """A failure travels with the answers before it, so that they are not lost."""

    given: list[tuple[Item, Answer, bool]] = field(default_factory=list)
    error: StructdbError | None = None
    is_cheap: bool = False


def _ask(method: Method, budget: Budget, examples: list[Example]) -> _Replies:
    assert isinstance(method.choose, OwnFunction)
    replies, started = _Replies(), time.monotonic()
    try:
        for example in examples:
            if len(view := method.view_of(example.view)):
                wanted = (budget or Budget(words=example.item.reference_words)).within(view)
                replies.given.append((example.item, *method.choose.ask(view, wanted, example.item.topic)))
    except StructdbError as error:
        replies.error = error
    is_quick = time.monotonic() - started < _QUICK_SECONDS
    replies.is_cheap = is_quick and not any(isinstance(answer, str) for _, answer, _ in replies.given)
    return replies


class Interview:
    """One versioned method's answers for a corpus: the stored ones, and then those that it is asked for."""

    def __init__(
        self, corpus: Corpus, config: ExperimentConfig, method: Method, inputs: Sequence[str]
    ) -> None:
        """`inputs` are the versions of the metrics and models that the method reads."""
        self.corpus, self.method, self.version = corpus, method, str(method.version)
        shown = [PIPELINE_VERSION, str(method.settings_under(config.view)), config.encoder, inputs]
        entries = corpus.entries
        self._hashes = {
            item.id: short_hash([shown, item.topic, [entries[i].content_hash for i in item.document_ids]])
            for item in corpus.items
        }
        documents = [item.document_ids[0] for item in corpus.items]
        self._known = answers.read(corpus.runner.db, method.name, self.version, documents)
        self._task_size = 1
        self._error: StructdbError | None = None

    def _question(self, item: Item, budget: Budget | None) -> Question:
        wanted = None if budget is None else str(budget or Budget(words=item.reference_words))
        return Question(item.document_ids[0], self._hashes[item.id], wanted)

    def _answer(self, item: Item, budget: Budget) -> Answer | None:
        return self._known.get(self._question(item, None), self._known.get(self._question(item, budget)))

    def answers(self, budget: Budget) -> dict[str, Answer | None]:
        """By item. One with no text to show has none."""
        items, runner = self.corpus.items, self.corpus.runner
        missing = [item for item in items if self._answer(item, budget) is None]
        job = self.corpus.job(partial(_ask, self.method, budget))
        with progress.bar(f"Asking {self.method.name}", len(missing)) as advance:
            for replies, _ in runner.run(job, self._tasks(missing)):
                assert replies is not None
                self._keep(replies, budget)
                advance(len(replies.given))
        found = {item.id: self._answer(item, budget) for item in items}
        if self._error:
            raise StructdbError(
                f"{self._error} Its answers for {sum(a is not None for a in found.values()):,} of "
                f"{len(items):,} items are stored. Run it again to resume."
            ) from self._error.__cause__
        return found

    def _tasks(self, missing: list[Item]) -> Iterator[dict[Subject, list[Item]]]:
        """After a failure no task is given out, but those under way are finished."""
        waiting = by_subject(missing)
        for subjects in subject_batches(list(waiting), self.corpus.entries):
            items = (item for subject in subjects for item in waiting[subject])
            while not self._error and (task := by_subject(islice(items, self._task_size))):
                yield task

    def _keep(self, replies: _Replies, budget: Budget) -> None:
        new = [
            (self._question(i, budget if follows else None), answer) for i, answer, follows in replies.given
        ]
        answers.add(self.corpus.runner.db, self.method.name, self.version, new)
        self._known.update(new)
        self._error = self._error or replies.error
        # Scores that come quickly are not worth a transaction each.
        self._task_size = min(2 * self._task_size, 256) if replies.is_cheap else 1
