"""Work that goes over a store in batches, wherever it runs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import Protocol, TypeVar

from structdb.store.database import Database
from structdb.store.engines.connection import Connection
from structdb.workers import Workers, one_thread

Task = TypeVar("Task")
Task_contra = TypeVar("Task_contra", contravariant=True)
Data = TypeVar("Data")
Output = TypeVar("Output")
Result = TypeVar("Result")
Result_co = TypeVar("Result_co", covariant=True)


class Job(Protocol[Task_contra, Data, Output, Result_co]):
    """Three steps for each batch. A task may be retried, so `write` must store nothing twice."""

    def read(self, db: Connection, task: Task_contra, /) -> Data: ...

    def compute(self, data: Data, /) -> Output: ...

    def write(self, db: Connection, output: Output, /) -> Result_co: ...


@dataclass
class JobRunner:
    """An open store and the workers of one operation."""

    database: Database
    db: Connection
    workers: Workers = field(default_factory=Workers)

    def run(self, job: Job[Task, Data, Output, Result], tasks: Iterable[Task]) -> Iterator[Result]:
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


def _drain(tasks: list[Task]) -> Iterator[Task]:
    while tasks:
        yield tasks.pop(0)


def _compute(job: Job[Task, Data, Output, Result], data: Data) -> Output:
    with one_thread():
        return job.compute(data)


def _run(job: Job[Task, Data, Output, Result], db: Connection, task: Task) -> Result:
    return job.write(db, _compute(job, job.read(db, task)))


def _read_apart(job: Job[Task, Data, Output, Result], database: Database, task: Task) -> Output:
    with closing(database.connect()) as db:
        data = job.read(db, task)
    return _compute(job, data)


def _run_apart(job: Job[Task, Data, Output, Result], database: Database, task: Task) -> Result:
    with closing(database.connect(write=True)) as db:
        return _run(job, db, task)
