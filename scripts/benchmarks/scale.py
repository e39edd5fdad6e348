"""Time per token and peak memory on DuckDB and on PostgreSQL, and how they change as a corpus grows.

The PLOS articles are repeated under new DOIs. Each command is a whole process with --jobs 1. CPU times
include those of a throw-away PostgreSQL server with default settings. By default it only loads 10 million
tokens. The whole measurement needs half an hour and 25 GB of disk:

    python scripts/benchmarks/scale.py --copies 1 10 --commands experiment score
"""

import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil
from common import STRUCTDB, parser, timed

sys.path.insert(0, str(Path(__file__).parents[2]))
from tests.postgres_server import Server

DOI = re.compile(rb'(<article-id pub-id-type="doi">[^<]*)')
ENGINES = ["duckdb", "postgres"]


class Cost(NamedTuple):
    cpu: float  # microseconds a token, of the client and the server
    wall: float
    peak: float  # the client's megabytes


def repeat(files: list[Path], copy: int, folder: Path) -> str:
    folder.mkdir()
    for path in files:
        (folder / path.name).write_bytes(DOI.sub(rb"\1.c%d" % copy, path.read_bytes(), count=1))
    return str(folder)


def query(target: str, sql: str) -> float:
    """In a process of its own: a child's peak memory starts from that of its parent."""
    return float(timed(*STRUCTDB, "sql", sql, "--format", "csv", "--db", target).output.split()[1])


@contextmanager
def new_store(engine: str, folder: Path) -> Iterator[tuple[str, psutil.Process | None]]:
    if engine == "duckdb":
        with tempfile.TemporaryDirectory(dir=folder) as place:
            yield f"{place}/store.duckdb", None
    else:
        with Server() as server:
            yield server.url, psutil.Process(server.pid)


def server_seconds(server: psutil.Process | None) -> float:
    if not server:
        return 0
    try:
        return sum(sum(process.cpu_times()[:4]) for process in (server, *server.children()))
    except psutil.NoSuchProcess:  # one has just ended, and now counts in the server's own times
        return server_seconds(server)


def measure(arguments: list[str], target: str, server: psutil.Process | None) -> tuple[float, ...]:
    """The client's CPU seconds, the server's, the wall time, and the client's peak megabytes."""
    before, cost = server_seconds(server), timed(*STRUCTDB, *arguments, "--db", target)
    return cost.cpu, server_seconds(server) - before, cost.seconds, cost.megabytes


def run(engine: str, sources: list[str], commands: list[str], folder: Path) -> Iterator[tuple[str, Cost]]:
    with new_store(engine, folder) as (target, server):
        for command in ("load", *commands):
            paths = sources if command == "load" else []
            jobs = [] if command == "check" else ["--jobs", "1"]
            client, served, wall, peak = measure([command, *paths, *jobs], target, server)
            tokens = query(target, "SELECT sum(tokens) FROM document")
            size = (
                query(target, "SELECT pg_database_size(current_database())")
                if server
                else Path(target).stat().st_size
            )
            cost = Cost((client + served) / tokens * 1e6, wall / tokens * 1e6, peak)
            print(
                f"| {engine} | {tokens:,.0f} | {command} | {client:.1f} | {served:.1f} | {wall:.1f} "
                f"| {cost.cpu:.2f} | {peak:.0f} | {size / tokens:.1f} |",
                flush=True,
            )
            yield command, cost


def print_ratios(costs: dict[tuple[str, int, str], Cost]) -> None:
    print("\n| Ratio | Command | By CPU | By wall time | Peak memory |\n|---|---|--:|--:|--:|")
    fewest = min(copies for _, copies, _ in costs)
    for (engine, copies, command), cost in costs.items():
        if engine == "postgres" and (duck := costs.get(("duckdb", copies, command))):
            print(
                f"| Tokens a second, postgres to duckdb, {copies}x the articles | {command} "
                f"| {duck.cpu / cost.cpu:.2f} | {duck.wall / cost.wall:.2f} | |"
            )
        if copies > fewest:
            growth = (f"{a / b:.2f}" for a, b in zip(cost, costs[engine, fewest, command], strict=True))
            print(f"| Cost a token on {engine}, {copies}x to {fewest}x | {command} | {' | '.join(growth)} |")


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--articles", type=int, default=1530, help="about 10 million tokens")
    arguments.add_argument("--copies", type=int, nargs="+", default=[1])
    arguments.add_argument("--engines", nargs="+", default=ENGINES, choices=ENGINES)
    arguments.add_argument("--commands", nargs="*", default=[], help="to run after load, in this order")
    given = arguments.parse_args()
    files = sorted((given.corpus / "plos").glob("*.xml"))[: given.articles]

    print(
        "| Engine | Tokens | Command | Client s | Server s | Wall s | CPU µs/token | Peak MB | Bytes/token |"
    )
    print("|---|--:|---|--:|--:|--:|--:|--:|--:|")
    costs = {}
    with tempfile.TemporaryDirectory(prefix="structdb-scale-") as place:
        folder = Path(place)
        sources = [repeat(files, copy, folder / str(copy)) for copy in range(max(given.copies))]
        for copies in given.copies:
            for engine in given.engines:
                for command, cost in run(engine, sources[:copies], given.commands, folder):
                    costs[engine, copies, command] = cost
    print_ratios(costs)


if __name__ == "__main__":
    main()
