"""Build a PLOS Medicine corpus like that of Villa Monte et al. (2018), and run the paper's protocol.

Each metric ranks the sentences. The best N are scored by ROUGE on sets, which is divided by that of the
whole article. The paper gives neither its articles, its values of N nor any result. An interrupted run
resumes.
"""

import argparse
import sys

import structdb
from structdb import fetch_plos, tables
from structdb.cli.commands.fetch import run_fetch
from structdb.errors import StructdbError

QUERY = (
    'journal_key:PLoSMedicine AND article_type:"Research Article" '
    "AND publication_date:[* TO 2017-12-31T23:59:59Z]"
)
METRICS = "luhn,location,title_overlap,keyword_ratio,tf_isf,average_frequency,lsa,textrank,lead,random"
SENTENCES = (1, 2, 5, 10, 20, 40)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", default="plos-medicine", help="where the articles are kept")
    parser.add_argument("--no-fetch", action="store_true", help="use the articles already in the folder")
    parser.add_argument("--db", default="plos-medicine.duckdb", help="the store")
    parser.add_argument("--limit", type=int, help="fetch only this many articles")
    parser.add_argument("--metric", default=METRICS, help="metrics to rank by, separated by commas")
    parser.add_argument("--plot", help="draw the curves to this .png or .svg file")
    parser.add_argument("--format", default="table", choices=tables.FORMATS)
    args = parser.parse_args()

    complete = True
    if not args.no_fetch:
        fetched = run_fetch(fetch_plos, out=args.folder, query=QUERY, limit=args.limit)
        print(fetched, file=sys.stderr)
        if fetched.stopped:
            sys.exit(1)
        complete = fetched.ok
    store = structdb.open(args.db)
    loaded = store.load([args.folder])
    for problem in loaded.refused:
        print(f"Refused {problem.name}: {problem.reason}", file=sys.stderr)
    print(loaded, file=sys.stderr)
    print(store.curve(args.metric, sentences=SENTENCES, rouge="set", plot=args.plot).render(args.format))
    sys.exit(0 if complete and not loaded.refused else 1)


if __name__ == "__main__":
    try:
        main()
    except StructdbError as error:
        sys.exit(str(error))
