"""Time per token and peak memory of each command as a corpus grows, on DuckDB and on PostgreSQL.

The PLOS articles are repeated under new DOIs. Each command is a whole process with --jobs 1. Times are CPU
times, and include those of a throw-away PostgreSQL server with default settings.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[2]))
from tests.postgres_server import throwaway_server

DOI = re.compile(rb'(<article-id pub-id-type="doi">[^<]*)')


def repeat(files: list[Path], copy: int, folder: Path) -> Path:
    folder.mkdir()
    for path in files:
        (folder / path.name).write_bytes(DOI.sub(rb"\1.c%d" % copy, path.read_bytes(), count=1))
    return folder


def query(target: str, sql: str) -> float:
    """In a process of its own: a child's peak memory starts from that of its parent."""
    command = [sys.executable, "-m", "structdb", "sql", sql, "--format", "csv", "--db", target]
    return float(subprocess.check_output(command).split()[1])


@contextmanager
def new_store(engine: str, folder: Path) -> Iterator[tuple[str, psutil.Process | None]]:
    if engine == "duckdb":
        with tempfile.TemporaryDirectory(dir=folder) as place:
            yield f"{place}/store.duckdb", None
        return
    with throwaway_server() as url:
        port = f"port={url.rpartition(':')[2].partition('/')[0]}"
        yield url, next(p for p in psutil.process_iter(["cmdline"]) if port in (p.info["cmdline"] or ()))


def server_seconds(server: psutil.Process | None) -> float:
    if not server:
        return 0
    try:
        return sum(sum(process.cpu_times()[:4]) for process in (server, *server.children()))
    except psutil.NoSuchProcess:  # one has just ended, and now counts in the server's own times
        return server_seconds(server)


def measure(arguments: list[str], target: str, server: psutil.Process | None) -> tuple[float, float, float]:
    """The client's seconds, the server's, and the client's peak megabytes."""
    before = server_seconds(server)
    process = subprocess.Popen(
        [sys.executable, "-m", "structdb", *arguments, "--db", target], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed")
    return usage.ru_utime + usage.ru_stime, server_seconds(server) - before, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    corpus = os.environ.get("STRUCTDB_CORPUS")
    parser.add_argument("--corpus", type=Path, default=corpus, required=not corpus)
    parser.add_argument("--articles", type=int, default=1530, help="about 10 million tokens")
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 10])
    parser.add_argument(
        "--engines", nargs="+", default=["duckdb", "postgres"], choices=["duckdb", "postgres"]
    )
    parser.add_argument("--commands", nargs="*", default=["experiment", "score", "check"], help="after load")
    given = parser.parse_args()
    files = sorted((given.corpus / "plos").glob("*.xml"))[: given.articles]

    print("| Engine | Tokens | Command | Client s | Server s | µs a token | Peak MB | Stored bytes a token |")
    print("|---|--:|---|--:|--:|--:|--:|--:|")
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="structdb-scale-")))
        sources = [str(repeat(files, copy, folder / str(copy))) for copy in range(max(given.copies))]
        for copies, engine in ((c, e) for c in given.copies for e in given.engines):
            with new_store(engine, folder) as (target, server):
                for command in ("load", *given.commands):
                    paths = sources[:copies] if command == "load" else []
                    jobs = [] if command == "check" else ["--jobs", "1"]
                    client, served, peak = measure([command, *paths, *jobs], target, server)
                    tokens = query(target, "SELECT sum(tokens) FROM document")
                    size = (
                        query(target, "SELECT pg_database_size(current_database())")
                        if server
                        else Path(target).stat().st_size
                    )
                    print(
                        f"| {engine} | {tokens:,.0f} | {command} | {client:.1f} | {served:.1f} "
                        f"| {(client + served) / tokens * 1e6:.2f} | {peak:.0f} | {size / tokens:.1f} |",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
