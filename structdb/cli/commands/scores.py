"""Metrics and SQL."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from structdb.cli import options
from structdb.cli.app import cli
from structdb.cli.output import print_rows
from structdb.errors import UsageError

if TYPE_CHECKING:
    import pandas as pd

    from structdb import Store


@cli.command()
@click.argument("keys", nargs=-1)
@options.metrics
@click.option(
    "--sql", type=click.Path(path_type=Path), help="A SELECT of sentence_id or paragraph_id, and value."
)
@click.option("--name", help="The SQL metric's name. Default: the file's.")
@click.option("--label", is_flag=True, help="The SQL metric reads the reference, so it is never a feature.")
@options.metric_view
@options.reference
@options.filters
@options.workers
@options.with_store
def score(store: Store, label: bool, sql: Path | None = None, name: str | None = None, **given: Any) -> None:
    """Fill metric_scoring with what is missing: by default, every metric that needs no embeddings.

    \b
    structdb score --metric lexrank,tfidf --unit paragraph
    """
    if (name or label) and not sql:
        raise UsageError("--name and --label go with --sql.")
    if sql:
        where = {key: given[key] for key in ("collection", "language", "kind") if key in given}
        unused = [key for key, value in given.items() if value and key not in (*where, "jobs", "unit")]
        if unused and "metrics" not in given:
            raise UsageError(
                f"A query decides for itself what it sees, so --sql does not go with {unused[0]}."
            )
        click.echo(store.score_sql(sql, name, label=label, **where))
    if not sql or "metrics" in given:
        click.echo(store.score(**given))


@cli.command()
@click.argument("keys", nargs=-1, required=True)
@options.metrics
@options.metric_view
@options.reference
@options.which_copy
@options.format_option()
@options.with_store
def features(store: Store, format: str, **given: Any) -> None:
    """Print a document's matrix of units by metrics.

    \b
    structdb features 32099R0001 --metric tfidf,sentence_order --format csv
    """
    frame = store.features(**given)
    if format == "table":
        # Text goes last, where its length does not push the numbers apart.
        hidden = ("language", "text", *(("key",) if len(given["keys"]) == 1 else ()))
        frame = frame[[*(column for column in frame if column not in hidden), "text"]].round(3)
    print_rows(frame, format)


def _print_described(frame: pd.DataFrame, format: str) -> None:
    if format != "table":
        print_rows(frame, format)
        return
    for name, *traits, description in frame.itertuples(index=False):
        click.echo(name + (f" ({', '.join(filter(None, traits))})" if any(traits) else ""))
        click.echo("".join(f"    {line}\n" for line in description.splitlines() if line))


@cli.command()
@options.plugin
@options.format_option()
@options.with_store
def metrics(store: Store, format: str) -> None:
    """List the metrics, each with its formula and source.

    \b
    structdb metrics
    """
    _print_described(store.metrics(), format)


@cli.command()
@options.format_option()
@options.with_store
def methods(store: Store, format: str) -> None:
    """List the summarisation methods.

    \b
    structdb methods
    """
    _print_described(store.methods(), format)


@cli.command()
@click.argument("query")
@click.option("--limit", type=int, help="At most this many rows.")
@click.option("--timeout", type=float, metavar="SECONDS", help="Stop the query after this long.")
@options.format_option()
@options.with_store
def sql(store: Store, query: str, format: str, **given: Any) -> None:
    """Run one SELECT, read-only. With - as QUERY, it is read from stdin.

    \b
    structdb sql "SELECT kind, count(*) FROM section GROUP BY kind"
    """
    print_rows(store.sql(sys.stdin.read() if query == "-" else query, **given), format)
