"""Loading EUR-Lex pages beside the eurlex, eurlxp and eurlex-parser packages, each as a whole process.

structdb parses, splits sentences, tokenises and stores; the others only parse, on one core. Two of them are
both imported as `eurlex`, so each needs a folder of its own:

    pip install --target PEERS/eurlex eurlex==0.1.12
    pip install --target PEERS/eurlxp eurlxp==0.6.0
    pip install --target PEERS/eurlex-parser eurlex-parser==0.0.13
"""

import json
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from common import STRUCTDB, Cost, header, parser, row, timed

# The slow ones read every fourth page.
STEPS = {"eurlex": 1, "eurlxp": 4, "eurlex-parser": 4}
RUNS = 2  # of structdb and the fastest peer; the quicker run counts


def reader(name: str) -> Callable[[str], bool]:
    """A function that parses a page with the peer, and says whether it found any text."""
    package = __import__("eurlxp" if name == "eurlxp" else "eurlex")
    if name != "eurlex-parser":
        return lambda page: len(package.parse_html(page)) > 0

    def parse(page: str) -> bool:
        """What its download function does with a page once it has it."""
        soup = package.BeautifulSoup(page, "lxml")
        preamble, articles = package.parse_pbl(soup), package.parse_articles(soup)
        return any((package.parse_annexes(soup), articles, preamble["text"]))

    return parse


def run_peer(name: str, folder: Path, pages: list[Path]) -> None:
    sys.path.insert(0, str(folder / name))
    read, empty = reader(name), 0
    for path in pages:
        try:
            empty += not read(path.read_text(encoding="utf-8"))
        except Exception:
            empty += 1
    print(empty)


def load(folder: Path, jobs: int) -> Cost:
    with tempfile.TemporaryDirectory() as out:
        options = ["--db", f"{out}/s.duckdb", "--jobs", jobs, "--format", "json"]
        return timed(*STRUCTDB, "load", folder, *options, cores=jobs)


def main() -> None:
    arguments = parser(__doc__)
    peers = os.environ.get("STRUCTDB_PEERS")
    arguments.add_argument("--peers", type=Path, default=peers, help="PEERS; default: $STRUCTDB_PEERS")
    arguments.add_argument("--only", choices=STEPS, help="only run this peer")
    options = arguments.parse_args()
    folder = options.corpus / "eurlex" / "acts"
    pages = sorted(folder.glob("*/*"))
    if options.only:
        run_peer(options.only, options.peers, pages[:: STEPS[options.only]])
        return

    results = []
    for name, step in STEPS.items():
        if not options.peers or not (options.peers / name).is_dir():
            print(f"{name} is left out: it is not installed under --peers. See --help.", file=sys.stderr)
            continue
        command = [sys.executable, __file__, "--corpus", options.corpus, "--peers", options.peers]
        cost = min(timed(*command, "--only", name, cores=1) for _ in range(RUNS if step == 1 else 1))
        results.append((name, pages[::step], cost, int(cost.output)))
    peer_rates = [megabytes(read) / cost.seconds for _, read, cost, _ in results]
    for jobs in (1, 2):
        cost = min(load(folder, jobs) for _ in range(RUNS))
        results.append((f"`load --jobs {jobs}`", pages, cost, json.loads(cost.output)["refused"]))

    header("Loader", "Pages", "With no text", "Seconds", "CPU seconds", "MB/s", "Times the fastest peer")
    for name, read, cost, empty in results:
        rate = megabytes(read) / cost.seconds
        ratio = f"{rate / max(peer_rates):.2f}" if peer_rates else ""
        row(name, len(read), empty, f"{cost.seconds:.1f}", f"{cost.cpu:.1f}", f"{rate:.1f}", ratio)


def megabytes(pages: list[Path]) -> float:
    return sum(path.stat().st_size for path in pages) / 1e6


if __name__ == "__main__":
    main()
