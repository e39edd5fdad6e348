"""Stop commands at random moments, and verify the store each time.

After a fault, `check` must pass, every document and score set must be as it was before or as it should be
after, and running the command again must give the content of an undisturbed store. Only faults that hit a
running command are counted. PostgreSQL is a throw-away server. Needs Linux.
"""

import argparse
import multiprocessing
import os
import random
import resource
import shutil
import signal
import sys
import tempfile
import time
import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
import psycopg2

import structdb
from structdb.api import loading
from structdb.cli import cli
from structdb.metrics import scoring

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.postgres_server import throwaway_server
from tests.reliability.support import articles, content, key, wait_for

COMMANDS = ("load", "score", "remove", "replace")
FAULTS = {
    "duckdb": ("kill", "interrupt", "disk", "worker"),
    "postgres": ("kill", "interrupt", "disk", "worker", "connection"),
}
METRICS = "tfidf,stopword_ratio"
# Forked from a process that has done the imports, so that faults hit the work and not the start.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    [
        "structdb.cli",
        "structdb.api.loading",
        "structdb.evaluation.matrices",
        "structdb.store.edits",
        "pandas",
        "scipy.sparse",
        "nltk.stem.porter",
        "psutil",
        "psycopg2",
        "duckdb",
    ]
)


def _command(arguments: list[str], log: Path, started: Any, file_limit: int | None) -> None:
    os.setsid()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    multiprocessing.set_start_method("spawn", force=True)
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND), stream)
    if file_limit:
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))
    # Many small batches give many commits to hit.
    loading.BATCH_BYTES, scoring.subject_batches.__defaults__ = 40_000, (3_000,)
    started.send(True)
    try:
        cli(arguments)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


class Trials:
    """`server` is a superuser's URL, or None for DuckDB."""

    def __init__(self, folder: Path, server: str | None, seed: int, documents: int = 24) -> None:
        self.folder, self.server, self.chance = folder, server, random.Random(seed)
        first, second = (str(articles(folder / f"edition{n}", documents, n)) for n in (0, 1))
        self.arguments = {
            "load": ["load", first],
            "score": ["score", "--metric", METRICS],
            "remove": ["remove", *map(key, range(0, documents, 2))],
            "replace": ["load", second, "--replace"],
        }
        self.undisturbed: dict[tuple[str, int], tuple[dict, dict, float]] = {}
        self.cleanup = ExitStack()
        self.before: dict[str, str] = {}
        for command, step in zip(COMMANDS, (None, "load", "score", "score"), strict=True):
            if command == "replace":
                self.before[command] = self.before["remove"]
                continue
            self.before[command] = self.cleanup.enter_context(self.clone(self.before.get(step or "")))
            self.finish(step, self.before[command]) if step else structdb.open(self.before[command]).load([])

    def administer(self, sql: str) -> list[tuple]:
        with closing(psycopg2.connect(self.server)) as connection, connection.cursor() as cursor:
            connection.autocommit = True
            cursor.execute(sql)
            return cursor.fetchall() if cursor.description else []

    @contextmanager
    def clone(self, source: str | None) -> Iterator[str]:
        name = f"crash_{uuid.uuid4().hex}"
        if not self.server:
            with tempfile.TemporaryDirectory(dir=self.folder) as place:
                yield shutil.copy(source, place) if source else f"{place}/{name}.duckdb"
            return
        self.administer(
            f"CREATE DATABASE {name} TEMPLATE {source.rpartition('/')[2] if source else 'template0'}"
        )
        try:
            yield f"{self.server.rpartition('/')[0]}/{name}"
        finally:
            self.administer(f"DROP DATABASE {name} WITH (FORCE)")

    def start(self, command: str, target: str, jobs: int = 1, file_limit: int | None = None) -> Any:
        arguments = [
            *self.arguments[command],
            "--db",
            target,
            *(["--jobs", str(jobs)] * (command != "remove")),
        ]
        (log := self.folder / "log").write_text("")
        ours, theirs = PROCESSES.Pipe()
        process = PROCESSES.Process(target=_command, args=(arguments, log, theirs, file_limit))
        process.start()
        theirs.close()
        ours.recv()
        return process

    def end(self, process: Any) -> str:
        process.join(300)
        if process.is_alive():
            process.kill()
            raise AssertionError("the command hangs")
        return (self.folder / "log").read_text()

    def finish(self, command: str, target: str, jobs: int = 1) -> float:
        process, began = self.start(command, target, jobs), time.monotonic()
        output = self.end(process)
        assert process.exitcode == 0, output
        return time.monotonic() - began

    def hit(self, fault: str, process: Any, target: str) -> None:
        if fault in ("kill", "interrupt"):
            os.killpg(process.pid, signal.SIGKILL if fault == "kill" else signal.SIGINT)
        elif fault == "worker":
            workers = [p for p in psutil.Process(process.pid).children() if "LokyProcess" in str(p.cmdline())]
            for worker in workers[:1]:
                worker.kill()
        elif self.server:
            own = (
                f"FROM pg_stat_activity WHERE datname = '{target.rpartition('/')[2]}' AND usename IS NOT NULL"
            )
            for (pid,) in self.administer(f"SELECT pid {own}"):
                if fault == "disk":  # this also fails the server's log, so the server crashes and recovers
                    resource.prlimit(pid, resource.RLIMIT_FSIZE, (8192, 8192))
                else:
                    self.administer(f"SELECT pg_terminate_backend({pid})")

    def server_is_up(self) -> bool:
        with suppress(psycopg2.OperationalError):
            return not self.administer("CHECKPOINT")
        return False

    def attempt(self, fault: str, command: str) -> str | None:
        """How much of the work the fault left done, or None if it missed."""
        jobs = 2 if fault == "worker" else 1
        if (command, jobs) not in self.undisturbed:
            with self.clone(self.before[command]) as target:
                before, seconds = content(structdb.open(target)), self.finish(command, target, jobs)
                self.undisturbed[command, jobs] = before, content(structdb.open(target)), seconds
        before, after, seconds = self.undisturbed[command, jobs]
        assert before != after

        with self.clone(self.before[command]) as target:
            limited = fault == "disk" and not self.server
            limit = int(2 ** self.chance.uniform(12, 22)) if limited else None
            process = self.start(command, target, jobs, limit)
            process.join(self.chance.uniform(0, seconds))
            with suppress(ProcessLookupError, psutil.NoSuchProcess):
                self.hit(fault, process, target)
            output = self.end(process)
            if self.server:
                wait_for(self.server_is_up)
                # A COMMIT that was sent before the client died may still be under way.
                wait_for(
                    lambda: (
                        not self.administer(
                            f"SELECT 1 FROM pg_stat_activity WHERE datname = '{target.rpartition('/')[2]}'"
                        )
                    )
                )
            store = structdb.open(target)
            assert store.check() == [], (store.check(), output)
            found = content(store)
            if process.exitcode == 0:
                assert found == after, output
                return None
            assert process.exitcode in {"kill": (-9,), "interrupt": (130, 1)}.get(fault, (1,)), (
                process.exitcode,
                output,
            )
            assert "Traceback" not in output, output
            torn = {p for p, d in found.items() if p[0] != "words" and d not in (before.get(p), after.get(p))}
            assert not torn, torn
            assert {p for p in before if p[0] == "text" and p in after} <= found.keys()
            if command == "remove":
                assert found in (before, after)
            if command != "remove" or found == before:
                self.finish(command, target)
            assert content(store) == after
            assert store.check() == []
            return "nothing" if found == before else "all" if found == after else "part"

    def run(self, fault: str, count: int) -> Counter[str]:
        commands = [c for c in COMMANDS if (fault, c) != ("worker", "remove")]
        done: Counter[str] = Counter()
        for number in range(count):
            tries = (self.attempt(fault, commands[number % len(commands)]) for _ in range(50))
            done[next(filter(None, tries))] += 1
        return done


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engines", nargs="+", default=list(FAULTS), choices=FAULTS)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--others", type=int, default=12, help="how many of each other fault")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    print("| Engine | Fault | Passed | Nothing was stored | Part | All |\n|---|---|--:|--:|--:|--:|")
    for engine in given.engines:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="structdb-crash-")))
            server = stack.enter_context(throwaway_server()) if engine == "postgres" else None
            trials = Trials(folder, server, given.seed)
            stack.enter_context(trials.cleanup)
            for fault in FAULTS[engine]:
                done = trials.run(fault, given.kills if fault == "kill" else given.others)
                counts = " | ".join(str(done[state]) for state in ("nothing", "part", "all"))
                print(f"| {engine} | {fault} | {done.total()} | {counts} |", flush=True)


if __name__ == "__main__":
    main()
