"""How long `structdb serve` takes over each page, with all of plos/ and eur-lex-sum/ stored.

Without --db it loads both, on DuckDB and on PostgreSQL if there is a server, which takes some minutes.
"""

import os
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import httpx
from common import STRUCTDB, header, new_database, parser, row

import structdb

ORDINARY, LARGEST = 300, 1500  # targets, in milliseconds
REPEATS = 5
SEARCHES = ["controller", "the", "personal data", "Member States", "of the", "in accordance with Article"]


class Page(NamedTuple):
    name: str
    url: str
    target: int


def pages(store: structdb.Store) -> list[Page]:
    def page(name: str, path: str, target: int = ORDINARY, **query: object) -> Page:
        return Page(name, f"{path}?{urlencode(query)}", target)

    def reading(name: str, document: tuple, target: int = ORDINARY) -> list[Page]:
        key = {"key": document.key, "collection": document.collection, "language": document.language}
        first = store.sql(f"SELECT min(position) FROM sentence WHERE is_body AND document_id = {document.id}")
        return [
            page(f"{name}, {document.body_words:,} words", "/document", target, **key),
            page("… two methods, shaded", "/document", target, **key, compare="lexrank", shade="tfidf"),
            page("… a sentence's features", "/sentence", target, **key, s=first.iloc[0, 0]),
        ]

    stored = store.sql("SELECT * FROM document WHERE body_words > 0 ORDER BY tokens, key")
    acts, articles = (list(stored[stored["kind"] == kind].itertuples()) for kind in ("act", "article"))
    found = [page("Library", "/"), page("… searched", "/", q="data protection", order="longest")]
    found += reading("Median article", articles[len(articles) // 2])
    found += reading("Median act", acts[len(acts) // 2])
    found += reading("Largest act", acts[-1], LARGEST)
    found += [page(f"Concordance: {words}", "/search", q=words) for words in SEARCHES]
    found += [page("Concordance: protect, any form", "/search", q="protect", stem=1)]
    found += [page("Concordance: the, page 20,000", "/search", q="the", page=20_000)]
    for run in store.runs().tail(1).itertuples():
        item = store.run(run.run).per_item["item"].iloc[0]
        found += [page("Runs", "/runs"), page(f"A run of {run.items:,} items", f"/runs/{run.run}")]
        found += [page("… one item", f"/runs/{run.run}/item", item=item)]
    if store.sql_is_confined():
        found += [page("SQL", "/sql", q="SELECT * FROM sentence LIMIT 200")]
    return found


def milliseconds(client: httpx.Client, url: str) -> float:
    start = time.perf_counter()
    client.get(url).raise_for_status()
    return 1000 * (time.perf_counter() - start)


def measure(db: str) -> None:
    store = structdb.open(db)
    wanted, stats = pages(store), store.stats()
    command = [*STRUCTDB, "serve", "--port", "0", "--db", db]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            client = httpx.Client(base_url=server.stdout.readline().strip(), timeout=120, trust_env=False)
            next(line for line in server.stdout if "in memory" in line)
            ready = time.perf_counter() - start
            engine = "PostgreSQL" if store.database.url else "DuckDB"
            header(f"Page, on {engine}", "First, ms", f"Median of {REPEATS} more, ms", "Target, ms", "Ratio")
            for name, url, target in wanted:
                first, *rest = (milliseconds(client, url) for _ in range(REPEATS + 1))
                median = statistics.median(rest)
                row(name, f"{first:,.0f}", f"{median:,.0f}", f"{target:,}", f"{median / target:.2f}")
        finally:
            server.terminate()
            peak = os.wait4(server.pid, 0)[2].ru_maxrss >> 10
    scan = time.perf_counter()
    store.search(SEARCHES[0], limit=50)
    print(
        f"\n{stats['documents'].sum():,} documents, {stats['tokens'].sum():,} tokens. Their words were in "
        f"memory {ready:.0f} s after the start; without them, a search for a rare word takes "
        f"{time.perf_counter() - scan:.1f} s. The server's memory peaked at {peak:,} MB."
    )


def main() -> None:
    arguments = parser(__doc__, postgres=True)
    arguments.add_argument("--db", action="append", help="a store that holds both already; may be repeated")
    given = arguments.parse_args()
    with ExitStack() as stack:
        stores = given.db
        if not stores:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            stores = [
                stack.enter_context(new_database(s, folder)) for s in (None, *filter(None, [given.postgres]))
            ]
            first = structdb.open(stores[0])
            first.load([given.corpus / "plos", given.corpus / "eur-lex-sum"], jobs=2)
            first.experiment(methods=["lead", "random", "tfidf"], kind="article", jobs=2)
            for other in stores[1:]:
                first.copy(other)
        for db in stores:
            measure(db)


if __name__ == "__main__":
    main()
