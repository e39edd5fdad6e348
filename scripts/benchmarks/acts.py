"""Act loading speed on one core, beside the eurlex, eurlxp and eurlex-parser packages.

structdb parses, splits sentences and tokenises; the others only parse. They cannot share an
environment, so install each with `pip install --target PEERS/NAME NAME`. Each runs in its own
process on every tenth Official Journal page, and its figure is the best CPU time of three runs.
"""

import argparse
import contextlib
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

RUNS = 3
PEERS = ("eurlex", "eurlxp", "eurlex-parser")


def reader(name: str) -> Callable[[bytes], object]:
    if name not in PEERS:
        from structdb.loaders.eurlex import parse_html, read_act_html
        from structdb.text.pipeline import tokenize_documents

        finish = tokenize_documents if name == "structdb" else list
        return lambda data: finish([read_act_html(parse_html(data), filename="act.html")])
    package = __import__("eurlxp" if name == "eurlxp" else "eurlex")
    if name != "eurlex-parser":
        return lambda data: package.parse_html(data.decode())

    def parse(data: bytes) -> object:
        """What its download function does with a page once it has it."""
        soup = package.BeautifulSoup(data.decode(), "lxml")
        return package.parse_pbl(soup), package.parse_articles(soup), package.parse_annexes(soup)

    return parse


def measure(name: str, pages: list[bytes]) -> float:
    read = reader(name)
    failures = (Exception,) if name in PEERS else ()  # the others fail on some pages
    times = []
    for _ in range(RUNS):
        start = time.process_time()
        for page in pages:
            with contextlib.suppress(*failures):
                read(page)
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=os.environ.get("STRUCTDB_CORPUS"))
    parser.add_argument("--peers", type=Path, required=True, help="folder with one sub-folder per package")
    parser.add_argument("--only", help=argparse.SUPPRESS)
    args = parser.parse_args()
    corpus = args.corpus or parser.error("give --corpus, or set STRUCTDB_CORPUS")
    pages = [path.read_bytes() for path in sorted(corpus.glob("eurlex/acts/oj-eli/*.en.html"))[::10]]
    if args.only:
        print(measure(args.only, pages))
        return
    ours, megabytes = measure("structdb", pages), sum(map(len, pages)) / 1e6
    print(f"{len(pages)} pages, {megabytes:.1f} MB\n\n| Tool | MB/s | structdb is faster by |\n|---|--:|--:|")
    print(f"| structdb, with sentences and tokens | {megabytes / ours:.1f} | |")
    print(f"| structdb, parsing only | {megabytes / measure('structdb parser', pages):.1f} | |")
    for name in PEERS:
        command = [sys.executable, *sys.argv, "--only", name]
        environment = os.environ | {"PYTHONPATH": str(args.peers / name)}
        seconds = float(subprocess.check_output(command, env=environment))
        print(f"| {name} | {megabytes / seconds:.1f} | {seconds / ours:.1f}x |")


if __name__ == "__main__":
    main()
