"""Build the corpus of Zmiycharov et al. (2022) and print its table: Table 1 for bg, Table 2 for en.

The paper used the summaries of April 2022; this fetches today's. An interrupted run resumes.
"""

import argparse
import sys

import structdb
from structdb import fetch_eurlex
from structdb.cli.commands.fetch import run_fetch
from structdb.errors import StructdbError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--language", default="bg")
    parser.add_argument("--folder", help="where the pages are kept (default: eurlex-LANGUAGE)")
    parser.add_argument("--db", help="the store (default: eurlex-LANGUAGE.duckdb)")
    parser.add_argument("--limit", type=int, help="fetch only this many summaries")
    parser.add_argument(
        "--bert", action="store_true", help="add BERT with k-means; needs structdb[embeddings]"
    )
    args = parser.parse_args()
    folder = args.folder or f"eurlex-{args.language}"

    report = run_fetch(fetch_eurlex, out=folder, language=args.language, summaries=True, limit=args.limit)
    print(report, file=sys.stderr)
    if report.stopped:
        sys.exit(1)
    methods = ["lead", "tfidf", "structextsum", *(["bert-kmeans"] if args.bert else [])]
    print(structdb.open(args.db or f"eurlex-{args.language}.duckdb").experiment([folder], methods=methods))
    sys.exit(0 if report.ok else 1)


if __name__ == "__main__":
    try:
        main()
    except StructdbError as error:
        sys.exit(str(error))
