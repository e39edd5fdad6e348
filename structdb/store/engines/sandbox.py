"""A user's query runs in a child process, which can be stopped even inside a long function call."""

from __future__ import annotations

import atexit
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import IO, TYPE_CHECKING, Protocol, cast

from structdb.errors import QueryError, StructdbError
from structdb.store.engines.limits import Limits, UserQuery

if TYPE_CHECKING:
    import pyarrow as pa

_POLL_SECONDS = 0.02
_CANCEL_SECONDS = 1  # for the child to tell a server to stop
_KEPT_BYTES = 300e6  # a child that has grown beyond this is not kept


class Session(Protocol):
    """An engine's side of a user's queries. It lives in the child."""

    def run(self, query: UserQuery) -> pa.Table: ...

    def cancel(self) -> None: ...

    def close(self) -> None: ...


Request = Callable[[], Session] | UserQuery | None  # open the store, ask it, or close it
# Starting a child takes ten times as long as a small query, so one is kept, with no store open.
_SPARE: dict[tuple[int, str], subprocess.Popen[bytes]] = {}


def _owner() -> tuple[int, str]:
    """A child serves the process that started it, and has libpq's variables as they were then."""
    return os.getpid(), repr(sorted((name, os.environ[name]) for name in os.environ if name.startswith("PG")))


class Sandbox:
    """A child process that has a store open."""

    def __init__(self, open_session: Callable[[], Session]) -> None:
        self._owner, self._peak = _owner(), 0
        spare = _SPARE.pop(self._owner, None)
        self._child = spare if spare and spare.poll() is None else _start()
        self._open_session: Callable[[], Session] | None = open_session

    def run(self, query: UserQuery) -> pa.Table:
        if self._open_session:  # apart, so that starting and waiting for the file are not timed
            self._ask(self._open_session, Limits())
            self._open_session = None
        return self._ask(query, query.limits)

    def close(self) -> None:
        if self._child.poll() is None and self._peak < _KEPT_BYTES:
            with suppress(StructdbError):
                self._ask(None, Limits())
                if _SPARE.setdefault(self._owner, self._child) is self._child:
                    return
        _stop(self._child)

    def _ask(self, request: Request, limits: Limits) -> pa.Table:
        reply: Future[pa.Table | StructdbError | None] = Future()
        try:
            with suppress(BrokenPipeError):  # the reply then says that it is gone
                _send(request, cast(IO[bytes], self._child.stdin))
            threading.Thread(target=_receive, args=(self._child.stdout, reply), daemon=True).start()
            self._watch(reply, limits)
            outcome = reply.result()
        except BaseException:
            _stop(self._child)
            raise
        if isinstance(outcome, StructdbError):
            raise outcome
        return outcome

    def _watch(self, reply: Future[pa.Table | StructdbError | None], limits: Limits) -> None:
        """DuckDB's own limit leaves out long strings and lists, so the process is measured."""
        started = time.monotonic()
        while not wait([reply], _POLL_SECONDS).done:
            import psutil

            with suppress(psutil.NoSuchProcess):
                self._peak = max(self._peak, size := psutil.Process(self._child.pid).memory_info().rss)
                if size > limits.megabytes * 1e6:
                    raise limits.too_large()
            if limits.seconds and time.monotonic() - started > limits.seconds:
                raise limits.too_slow()


def _start() -> subprocess.Popen[bytes]:
    paths = os.pathsep.join(map(os.path.abspath, sys.path))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"},
        start_new_session=True,  # Ctrl-C is for the parent
    )


def _stop(child: subprocess.Popen[bytes]) -> None:
    """When this returns, the child's lock on the store is gone."""
    try:
        with suppress(BrokenPipeError, subprocess.TimeoutExpired):
            cast(IO[bytes], child.stdin).close()
            child.wait(_CANCEL_SECONDS)
    finally:
        child.kill()
        child.wait()
        cast(IO[bytes], child.stdout).close()


@atexit.register
def _stop_spares() -> None:
    for (pid, _), child in list(_SPARE.items()):
        if pid == os.getpid():
            _stop(child)


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, protocol=5)
    pipe.flush()


def _receive(pipe: IO[bytes], reply: Future[pa.Table | StructdbError | None]) -> None:
    try:
        reply.set_result(pickle.load(pipe))
    except (EOFError, OSError, ValueError, pickle.UnpicklingError):
        reply.set_exception(QueryError("The query's process died, perhaps for lack of memory."))
    except BaseException as error:
        reply.set_exception(error)


class _Child:
    """One thread answers requests, while the main one waits for the parent to hang up or die."""

    def __init__(self) -> None:
        self._session: Session | None = None
        self._requests: queue.SimpleQueue[Request] = queue.SimpleQueue()
        self._replies = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # whatever a library prints is no reply

    def serve(self) -> None:
        threading.Thread(target=self._answer_all, daemon=True).start()
        try:
            with suppress(EOFError, pickle.UnpicklingError):
                while True:
                    self._requests.put(pickle.load(sys.stdin.buffer))
            if self._session:
                self._session.cancel()
        finally:
            os._exit(0)

    def _answer_all(self) -> None:
        try:
            while True:
                _send(self._answer(self._requests.get()), self._replies)
        finally:
            self._replies.close()

    def _answer(self, request: Request) -> pa.Table | StructdbError | None:
        try:
            if callable(request):
                self._session = request()
            elif self._session and request:
                return self._session.run(request)
            elif session := self._session:
                self._session = None
                session.close()
        except StructdbError as error:
            return error
        except Exception as error:  # such as a value that the driver cannot convert
            return QueryError(f"The query failed: {str(error) or type(error).__name__}")
        return None


class _WithoutPandas:
    """Arrow and DuckDB import pandas if they can, which would double the time that a child takes to start."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.meta_path.insert(0, _WithoutPandas())
    import pyarrow  # noqa: F401  # before any query's clock runs

    _Child().serve()
