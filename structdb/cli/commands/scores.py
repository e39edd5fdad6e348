"""Metrics and SQL."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from structdb.api.options import refuse
from structdb.cli import options
from structdb.cli.app import cli
from structdb.cli.output import print_rows
from structdb.errors import UsageError

if TYPE_CHECKING:
    import pandas as pd

    from structdb import Store

_limits = options.together(
    click.option("--timeout", type=float, metavar="SECONDS", help="Stop the query after this long."),
    click.option(
        "--memory", type=int, metavar="MB", help="Stop the query at this much memory (default 4000)."
    ),
)


@cli.command()
@click.argument("keys", nargs=-1)
@options.metrics
@click.option("--sql", type=click.Path(path_type=Path), help="A SELECT of value and a unit's id.")
@click.option("--name", help="The SQL metric's name. Default: the file's.")
@click.option("--label", is_flag=True, help="The SQL metric may see the reference, and is never a feature.")
@_limits
@options.metric_view
@options.reference
@options.filters
@options.workers
@options.with_store
def score(store: Store, sql: Path | None = None, **given: Any) -> None:
    """Fill metric_scoring with what is missing: by default, all metrics but the slow ones.

    \b
    structdb score --metric lexrank,tfidf --unit paragraph
    """
    context = click.get_current_context()
    typed = [name for name in given if context.get_parameter_source(name) is ParameterSource.COMMANDLINE]
    for_query = {name: given.pop(name) for name in ("name", "label", "timeout", "memory") if name in given}
    if not sql:
        refuse((name for name in typed if name in for_query), "score without --sql")
        click.echo(store.score(**given))
    elif "metrics" in given:
        # The rest of the view is for the metrics named, and the query joins them under it.
        shared = {name: given[name] for name in ("collection", "language", "kind", "unit") if name in given}
        (name,) = store.score_sql(sql, **for_query, **shared).metrics
        click.echo(store.score(f"{name},{given.pop('metrics')}", **given))
    else:
        if given.pop("keys"):
            raise UsageError("--sql takes no keys. Narrow it with --collection, --language or --kind.")
        refuse((name for name in typed if name in ("jobs", "cluster", "encoder", "reference")), "--sql")
        click.echo(
            store.score_sql(sql, **for_query, **{name: given[name] for name in typed if name in given})
        )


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
@click.argument("name", required=False)
@options.plugin
@options.format_option()
@options.with_store
def metrics(store: Store, format: str, name: str | None = None) -> None:
    """List the metrics, each with its formula and source; or print one, as its query if it has one.

    \b
    structdb metrics tfidf > mine.sql
    """
    frame = store.metrics(name)
    if format == "table" and name and frame.sql[0]:
        click.echo(frame.sql[0].rstrip())
    else:
        _print_described(frame.drop(columns="sql") if format == "table" else frame, format)


@cli.command()
@options.plugin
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
@_limits
@options.format_option()
@options.with_store
def sql(store: Store, query: str, format: str, **given: Any) -> None:
    """Run one SELECT, read-only. With - as QUERY, it is read from stdin.

    \b
    structdb sql "SELECT kind, count(*) FROM section GROUP BY kind"
    """
    print_rows(store.sql(sys.stdin.read() if query == "-" else query, **given), format)
