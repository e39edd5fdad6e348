"""Connections that stay open between operations, for as long as someone asks for that."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Protocol, TypeVar, cast


class Closable(Protocol):
    def close(self) -> None: ...


Reader = TypeVar("Reader", bound=Closable)


class Pool:
    """The idle readers of one store. While it has no holder, each is closed as soon as it has been used."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._holders = self._writers = 0
        self._idle: dict[Hashable, Closable] = {}

    @contextmanager
    def lend(self, kind: Hashable, connect: Callable[[], Reader]) -> Iterator[Reader]:
        with self._lock:
            reader = cast(Reader | None, self._idle.pop(kind, None))
        reader = reader or connect()
        try:
            yield reader
        except BaseException:
            reader.close()
            raise
        with self._lock:
            if self._holders and not self._writers and kind not in self._idle:
                self._idle[kind] = reader
                return
        reader.close()

    def count(self, holders: int = 0, writers: int = 0) -> None:
        """Note who comes or goes."""
        with self._lock:
            self._holders += holders
            self._writers += writers
            while self._idle and (self._writers or not self._holders):
                self._idle.popitem()[1].close()

    @contextmanager
    def drained(self) -> Iterator[None]:
        """Keep no reader, so that a writer can open the file."""
        try:
            self.count(writers=1)
            yield
        finally:
            self.count(writers=-1)


_POOLS: dict[tuple[int, str], Pool] = {}


def pool_of(address: str) -> Pool:
    """Every `Store` of a process shares it, but a forked process must not use its parent's."""
    return _POOLS.setdefault((os.getpid(), address), Pool())
