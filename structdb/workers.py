"""One function over many batches: here, in local processes, or on a Dask cluster."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack
from typing import Any, Self, TypeVar

from structdb.errors import StructdbError, UsageError

Task = TypeVar("Task")
Result = TypeVar("Result")


class Workers:
    """Starts them on first use, and stops them on leaving the `with` block."""

    def __init__(self, jobs: int = 1, cluster: str | None = None) -> None:
        if jobs < 1:
            raise UsageError(f"--jobs must be 1 or more, not {jobs}.")
        self.jobs = jobs
        self.cluster = cluster
        self._executor: Executor | None = None
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._cleanup.close()

    def _start(self) -> Executor:
        if self.cluster:
            return self._connect()
        # loky starts fresh interpreters: a forked one would inherit the open store. Unlike
        # multiprocessing's, they need no `__main__` guard, and accept functions from a notebook.
        from loky import ProcessPoolExecutor

        threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        pool = ProcessPoolExecutor(self.jobs, env=threads, initializer=_serve, initargs=(os.getpid(),))
        self._cleanup.callback(pool.shutdown, kill_workers=True)
        return pool

    def _connect(self) -> Executor:
        try:
            from distributed import Client
        except ImportError:
            raise StructdbError(
                '--cluster needs Dask. In the checkout, run: pip install ".[cluster]"'
            ) from None
        try:
            client = self._cleanup.enter_context(Client(self.cluster, timeout=10, set_as_default=False))
        except (OSError, ValueError) as error:
            raise StructdbError(f"Cannot reach a Dask scheduler at {self.cluster}: {error}") from None
        self.jobs = max(2, sum(client.nthreads().values()))
        return client.get_executor(pure=False)

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Results in order. Tasks are drawn only as workers need them, which bounds memory."""
        self._executor = self._executor or self._start()
        running: deque[Future[Result]] = deque()
        try:
            for task in tasks:
                running.append(self._executor.submit(function, task))
                if len(running) > self.jobs:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except BrokenExecutor:
            raise StructdbError(
                "A worker died, perhaps for lack of memory. What was stored is whole. "
                "Run the command again, with fewer --jobs, to finish."
            ) from None


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    import signal
    import threading
    import time

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
