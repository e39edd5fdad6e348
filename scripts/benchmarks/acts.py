"""Act loading speed on one core, beside the eurlex, eurlxp and eurlex-parser packages.

structdb parses, splits sentences and tokenises; the others only parse. They cannot share an
environment, so install each with `pip install --target PEERS/NAME NAME`. Each runs in its own
process on every tenth Official Journal page, timed as CPU time after a first page has warmed it up.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

PEERS = ("eurlex", "eurlxp", "eurlex-parser")


def reader(name: str) -> Callable[[bytes], object]:
    if name == "structdb":
        from structdb.loaders.eurlex import parse_html, read_act_html
        from structdb.text.pipeline import tokenize_documents

        return lambda data: tokenize_documents([read_act_html(parse_html(data), filename="act.html")])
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
    read(pages[0])
    start = time.process_time()
    for page in pages:
        read(page)
    return time.process_time() - start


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
    for name in PEERS:
        command = [sys.executable, *sys.argv, "--only", name]
        environment = os.environ | {"PYTHONPATH": str(args.peers / name)}
        seconds = float(subprocess.check_output(command, env=environment))
        print(f"| {name} | {megabytes / seconds:.1f} | {seconds / ours:.1f}x |")


if __name__ == "__main__":
    main()
