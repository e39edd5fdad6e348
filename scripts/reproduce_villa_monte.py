"""Build a PLOS Medicine corpus like that of Villa Monte et al. (2018), and run the paper's protocol.

Each metric ranks the sentences; ROUGE is taken at several summary sizes and divided by that of the
whole article. The paper names neither its articles nor its figures. An interrupted run resumes.
"""

import argparse
import sys

import structdb
from structdb import fetch_plos
from structdb.cli.commands.fetch import run_fetch
from structdb.errors import StructdbError

QUERY = (
    'journal_key:PLoSMedicine AND article_type:"Research Article" '
    "AND publication_date:[* TO 2017-12-31T23:59:59Z]"
)
METRICS = "luhn,location,title_overlap,keyword_ratio,tf_isf,average_frequency,lsa,textrank"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", default="plos-medicine", help="where the articles are kept")
    parser.add_argument("--db", default="plos-medicine.duckdb", help="the store")
    parser.add_argument("--limit", type=int, help="fetch only this many articles")
    parser.add_argument("--metric", default=METRICS, help="metrics to rank by, separated by commas")
    args = parser.parse_args()

    report = run_fetch(fetch_plos, out=args.folder, query=QUERY, limit=args.limit)
    print(report, file=sys.stderr)
    if report.stopped:
        sys.exit(1)
    store = structdb.open(args.db)
    store.load([args.folder])
    print(store.curve(metrics=args.metric.split(",")))
    sys.exit(0 if report.ok else 1)


if __name__ == "__main__":
    try:
        main()
    except StructdbError as error:
        sys.exit(str(error))
