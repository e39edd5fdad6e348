"""Stop commands at random moments, and verify the store each time.

After a fault, `check` must pass, every document and score set must be as it was before or as it should be
after, and running the command again must give the content of an undisturbed store. Only faults that stop a
running command are counted. PostgreSQL is a throw-away server. Needs Linux.
"""

import argparse
import multiprocessing
import os
import random
import re
import resource
import shutil
import signal
import sys
import tempfile
import time
import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

import structdb
from structdb.cli import cli

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.postgres_server import Server, administer
from tests.reliability.support import articles, content, key, use_small_batches, wait_for

COMMANDS = ("load", "score", "remove", "replace")
FAULTS = {
    "duckdb": ("kill", "interrupt", "disk", "worker"),
    "postgres": ("kill", "interrupt", "disk", "worker", "connection", "server"),
}
EXIT_CODES = {"kill": (-signal.SIGKILL,), "interrupt": (130, 1)}  # 1 while click is still parsing
DOCUMENTS = 12
# Forked from a process that has done the imports, so that faults hit the work and not the start.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["tests.reliability.preload"])


def _command(arguments: list[str], log: Path, started: Any, file_limit: int | None) -> None:
    os.setsid()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    multiprocessing.set_start_method("spawn", force=True)
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND), stream)
    if file_limit:
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))
    use_small_batches()
    try:
        started.send(True)
        cli(arguments)
    except KeyboardInterrupt:  # in these few lines of ours
        sys.exit(130)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


def database_name(url: str) -> str:
    return url.rpartition("/")[2]


class Trials:
    """Without a server, on DuckDB."""

    def __init__(self, folder: Path, server: Server | None, seed: int, cleanup: ExitStack) -> None:
        self.folder, self.server, self.chance = folder, server, random.Random(seed)
        first, second = (str(articles(folder / f"edition{n}", DOCUMENTS, n)) for n in (0, 1))
        self.arguments = {
            "load": ["load", first],
            "score": ["score", "--metric", "tfidf,stopword_ratio"],
            "remove": ["remove", *map(key, range(0, DOCUMENTS, 2))],
            "replace": ["load", second, "--replace"],
        }
        self.undisturbed: dict[tuple[str, int], tuple[dict, dict, float]] = {}
        structdb.open(empty := cleanup.enter_context(self.clone(None))).load([])
        self.finish("load", loaded := cleanup.enter_context(self.clone(empty)))
        self.finish("score", scored := cleanup.enter_context(self.clone(loaded)))
        self.before = {"load": empty, "score": loaded, "remove": scored, "replace": scored}

    @contextmanager
    def clone(self, source: str | None) -> Iterator[str]:
        name = f"crash_{uuid.uuid4().hex}"
        if not self.server:
            with tempfile.TemporaryDirectory(dir=self.folder) as place:
                yield shutil.copy(source, place) if source else f"{place}/{name}.duckdb"
            return
        url = self.server.url
        administer(url, f"CREATE DATABASE {name} TEMPLATE {database_name(source or 'template0')}")
        yield f"{url.rpartition('/')[0]}/{name}"
        administer(url, f"DROP DATABASE {name} WITH (FORCE)")

    def start(self, command: str, target: str, jobs: int = 1, file_limit: int | None = None) -> Any:
        arguments = [*self.arguments[command], "--db", target, *["--jobs", str(jobs)] * (command != "remove")]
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

    def sessions(self, target: str, call: str = "pid") -> list[tuple]:
        assert self.server
        own = f"datname = '{database_name(target)}' AND backend_type = 'client backend'"
        return administer(self.server.url, f"SELECT {call} FROM pg_stat_activity WHERE {own}")

    def disturb(self, fault: str, command: str, target: str, jobs: int, seconds: float) -> tuple[int, str]:
        """Run the command with a fault in its first `seconds`. Returns its exit code and output."""
        server, limit = self.server, None
        if fault == "disk" and server:  # a table or the log, which starts a new file here, hits the limit
            administer(server.url, "SELECT pg_switch_wal()")
            server.stop("fast")
            server.start(file_limit=int(2 ** self.chance.uniform(17.5, 20)))
        elif fault == "disk":
            limit = int(2 ** self.chance.uniform(12, 22))
        process = self.start(command, target, jobs, limit)
        process.join(self.chance.uniform(0, seconds))
        with suppress(ProcessLookupError, psutil.NoSuchProcess):
            if fault in ("kill", "interrupt") and process.is_alive():
                os.killpg(process.pid, signal.SIGKILL if fault == "kill" else signal.SIGINT)
            elif fault == "worker" and process.is_alive():
                children = psutil.Process(process.pid).children()
                for worker in [child for child in children if "LokyProcess" in str(child.cmdline())][:1]:
                    worker.kill()
            elif fault == "connection":
                self.sessions(target, "pg_terminate_backend(pid)")
            elif fault == "server" and server:
                server.stop()
        output = self.end(process)
        if server and fault in ("disk", "server"):
            server.stop()
            server.start()
        elif server:  # a COMMIT that was sent before the client died may still be under way
            wait_for(lambda: not self.sessions(target))
        return process.exitcode, output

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
            code, output = self.disturb(fault, command, target, jobs, seconds)
            store = structdb.open(target)
            found = content(store)
            if code == 0:
                assert found == after, output
                return None
            assert code in EXIT_CODES.get(fault, (1,)), (code, output)
            assert "Traceback" not in output, output
            assert fault == "kill" or re.search("is whole|Cannot connect|Aborted|^$", output), output
            assert store.check() == [], (store.check(), output)
            torn = {p for p, d in found.items() if p[0] != "words" and d not in (before.get(p), after.get(p))}
            assert not torn, torn
            assert {part for part in before if part in after} <= found.keys()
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
    parser.add_argument("--faults", nargs="+", default=FAULTS["postgres"], choices=FAULTS["postgres"])
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--others", type=int, default=8, help="how many of each other fault")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    os.environ["PYTHONPATH"] = os.pathsep.join(sys.path)  # the fork server does not inherit sys.path
    print("| Engine | Fault | Passed | Nothing was stored | Part | All |\n|---|---|--:|--:|--:|--:|")
    for engine in given.engines:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="structdb-crash-")))
            # What a process has written survives its death without fsync.
            server = (
                stack.enter_context(Server("fsync=off", "autovacuum=off")) if engine == "postgres" else None
            )
            trials = Trials(folder, server, given.seed, stack)
            for fault in (fault for fault in FAULTS[engine] if fault in given.faults):
                done = trials.run(fault, given.kills if fault == "kill" else given.others)
                counts = " | ".join(str(done[state]) for state in ("nothing", "part", "all"))
                print(f"| {engine} | {fault} | {done.total()} | {counts} |", flush=True)


if __name__ == "__main__":
    main()
