"""Work that goes over a store in batches, wherever it runs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import Any, Protocol

from structdb.store.database import Database
from structdb.store.engines.connection import Connection
from structdb.workers import Workers, one_thread


class Job(Protocol):
    """Three steps for each batch. A task may be retried, so `write` must store nothing twice."""

    def read(self, db: Connection, task: Any) -> Any: ...

    def compute(self, data: Any) -> Any: ...

    def write(self, db: Connection, output: Any) -> Any: ...


@dataclass
class JobRunner:
    """An open store and the workers of one operation."""

    database: Database
    db: Connection
    workers: Workers = field(default_factory=Workers)

    def run(self, job: Job, tasks: Iterable[Any]) -> Iterator[Any]:
        """What `write` returns for each task, in order."""
        tasks = iter(tasks)
        # Starting local workers takes longer than a batch or two.
        first = list(islice(tasks, 3 if self.workers.jobs > 1 else 0))
        here = not self.workers.cluster and len(first) < 3
        tasks = chain(_drain(first), tasks)
        if here:
            return map(partial(_run, job, self.db), tasks)
        if self.workers.cluster:
            return self.workers.map(partial(_run_apart, job, self.database), tasks)
        # Writers take turns in any case. Written here, batches are stored in the order of the input.
        if self.db.is_server:
            outputs = self.workers.map(partial(_read_apart, job, self.database), tasks)
        else:
            outputs = self.workers.map(partial(_compute, job), map(partial(job.read, self.db), tasks))
        return map(partial(job.write, self.db), outputs)


def _drain(tasks: list[Any]) -> Iterator[Any]:
    while tasks:
        yield tasks.pop(0)


def _compute(job: Job, data: Any) -> Any:
    with one_thread():
        return job.compute(data)


def _run(job: Job, db: Connection, task: Any) -> Any:
    return job.write(db, _compute(job, job.read(db, task)))


def _read_apart(job: Job, database: Database, task: Any) -> Any:
    with closing(database.connect()) as db:
        data = job.read(db, task)
    return _compute(job, data)


def _run_apart(job: Job, database: Database, task: Any) -> Any:
    with closing(database.connect(write=True)) as db:
        return _run(job, db, task)
