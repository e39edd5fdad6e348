"""One function over many batches: here, in local processes, or on a Dask cluster."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from types import TracebackType
from typing import TYPE_CHECKING, Self, TypeVar

from structdb import version
from structdb.errors import Note, StructdbError, UsageError

if TYPE_CHECKING:
    from distributed import Client
    from threadpoolctl import ThreadpoolController

Task = TypeVar("Task")
Result = TypeVar("Result")
# A Dask worker may have several threads, but stemmers and BLAS limits belong to the whole process.
_ONE_AT_A_TIME = threading.Lock()


def one_thread() -> AbstractContextManager[object]:
    """A sum that a numerical library splits over threads would round differently with their number."""
    return _thread_pools(len(sys.modules)).limit(limits=1)


@lru_cache(1)
def _thread_pools(modules: int) -> ThreadpoolController:
    """Finding them takes milliseconds, so it is done again only after an import, which may add one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


class Workers:
    """Starts them on first use, and stops them on leaving the `with` block."""

    def __init__(self, jobs: int = 1, cluster: str | None = None) -> None:
        if jobs < 1:
            raise UsageError(f"--jobs must be 1 or more, not {jobs}.")
        self.jobs = jobs
        self.cluster = cluster
        self._executor: Executor | None = None
        self._client: Client | None = None
        self._cleanup = ExitStack()
        self._deaths: tuple[type[BaseException], ...] = (BrokenExecutor, CancelledError)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._cleanup.__exit__(kind, error, trace)

    def _start(self) -> Executor:
        if self.cluster:
            return self._connect()
        # loky starts fresh interpreters: a forked one would inherit the open store. Unlike
        # multiprocessing's, they need no `__main__` guard, and accept functions from a notebook.
        from loky import ProcessPoolExecutor

        threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        pool = ProcessPoolExecutor(self.jobs, env=threads, initializer=_serve, initargs=(os.getpid(),))
        self._cleanup.push(lambda kind, *_: pool.shutdown(kill_workers=kind is not None))
        return pool

    def _connect(self) -> Executor:
        try:
            from distributed import Client, KilledWorker
            from distributed.client import ClosedClientError
            from distributed.comm import CommClosedError
        except ImportError:
            raise StructdbError(
                '--cluster needs Dask. In the checkout, run: pip install ".[cluster]"'
            ) from None
        try:
            client = self._cleanup.enter_context(Client(self.cluster, timeout=10, set_as_default=False))
        except (OSError, ValueError) as error:
            raise StructdbError(f"Cannot reach a Dask scheduler at {self.cluster}: {error}") from None
        self._client = client
        self._deaths += (KilledWorker, ClosedClientError, CommClosedError)
        if not client.nthreads():
            warnings.warn(f"Waiting for a worker to join {self.cluster}.", Note, stacklevel=2)
        return client.get_executor(pure=False)

    def _room(self) -> int:
        """How many tasks may be under way. A cluster's workers come and go."""
        if self._client and self._client.status == "running":
            with suppress(OSError):  # a lost scheduler fails the tasks too
                self.jobs = max(2, 2 * len(self._client.nthreads()))
        return self.jobs

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Results in order. Tasks are drawn only as workers need them, which bounds memory."""
        self._executor = self._executor or self._start()
        running: deque[Future[tuple[Result, list[Warning]]]] = deque()
        try:
            for task in tasks:
                with _interrupts_held(), warnings.catch_warnings():
                    warnings.filterwarnings("ignore", "Sending large graph")
                    # As an argument, Dask would search the task for futures and rebuild its parts.
                    running.append(self._executor.submit(partial(_work, _versions(), function, task)))
                if len(running) > self._room():
                    yield _received(running.popleft())
            while running:
                yield _received(running.popleft())
        except self._deaths:
            cause, remedy = (
                (
                    "The cluster was lost, or a batch killed several workers",
                    "See Dask's logs, then run it again",
                )
                if self.cluster
                else ("A worker died, perhaps for lack of memory", "Run it again with fewer --jobs")
            )
            raise StructdbError(f"{cause}. What was stored is whole. {remedy} to finish.") from None


def _versions() -> str:
    return f"{version.__version__} (schema {version.SCHEMA_REVISION}, pipeline {version.PIPELINE_VERSION})"


def _work(versions: str, function: Callable[[Task], Result], task: Task) -> tuple[Result, list[Warning]]:
    if versions != _versions():
        raise StructdbError(
            f"A worker has structdb {_versions()}, but this is {versions}. Install the same on every machine."
        )
    with _ONE_AT_A_TIME, warnings.catch_warnings(record=True, action="always", category=Note) as caught:
        return function(task), [note.message for note in caught or () if isinstance(note.message, Note)]


def _received(future: Future[tuple[Result, list[Warning]]]) -> Result:
    result, notes = future.result()
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return result


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker started in here inherits the mask, so Ctrl-C cannot hit it while Python is starting."""
    with ExitStack() as restore:
        if hasattr(signal, "pthread_sigmask"):
            before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            restore.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
