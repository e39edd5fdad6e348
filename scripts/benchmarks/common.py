"""What the benchmarks share: the corpus option, timing a process, and printing a table."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

STRUCTDB = [sys.executable, "-m", "structdb"]


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: int
    output: str


def parser(description: str | None, postgres: bool = False) -> argparse.ArgumentParser:
    made, corpus = argparse.ArgumentParser(description=description), os.environ.get("STRUCTDB_CORPUS")
    made.add_argument(
        "--corpus", type=Path, default=corpus, required=not corpus, help="default: $STRUCTDB_CORPUS"
    )
    if postgres:
        made.add_argument(
            "--postgres",
            default=os.environ.get("STRUCTDB_TEST_POSTGRES"),
            help="the URL of a role that may create databases; default: $STRUCTDB_TEST_POSTGRES",
        )
    return made


@contextmanager
def new_database(server: str | None, folder: Path) -> Iterator[str]:
    """A place for a store: a database on the server, dropped afterwards, or else a file in the folder."""
    name = f"structdb_benchmark_{uuid.uuid4().hex[:12]}"
    if not server:
        yield str(folder / f"{name}.duckdb")
        return
    import psycopg2

    with closing(psycopg2.connect(server)) as connection:
        connection.autocommit = True
        connection.cursor().execute(f"CREATE DATABASE {name}")
        try:
            yield f"{server.rpartition('/')[0]}/{name}"
        finally:
            connection.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")


def timed(*command: object, cores: int | None = None) -> Cost:
    """A whole process, on at most this many cores. The memory is the peak of it or of its largest child."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=output,
            stderr=errors,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        output.seek(0), errors.seek(0)
        if process.returncode:
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{errors.read()}")
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10, output.read())


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    print("|---" * len(names) + "|")
