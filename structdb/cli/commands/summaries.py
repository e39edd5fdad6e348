"""Summaries for a reader, and the models behind them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from structdb.cli import options
from structdb.cli.app import cli
from structdb.cli.output import note, print_json, print_rows
from structdb.errors import UsageError

if TYPE_CHECKING:
    from structdb import Store, Summary


@cli.command()
@click.argument("targets", metavar="KEY|FILE...", nargs=-1, required=True)
@click.option("--about", metavar="TEXT", help='Only what the text says on a topic, such as "penalties".')
@click.option("--within", metavar="PLACE", help='Only one part: "Chapter III", "Article 5" or a heading.')
@click.option(
    "--per", type=click.Choice(["chapter"], case_sensitive=False), help="A summary of each chapter."
)
@click.option("--together", is_flag=True, help="One summary of all the documents.")
@click.option(
    "--method", metavar="NAME", help="See `structdb methods`. Default: pretrained, or topic with --about."
)
@options.budget
@options.model
@click.option("--explain", is_flag=True, help="Say why each sentence was chosen.")
@options.metric_view
@options.seed
@options.collection
@click.option("--language", metavar="CODE", help="Of a stored key, or of a file that does not state its own.")
@options.format_option("table", "text", "json", "csv", "html")
@options.with_store
def summarize(store: Store, format: str, **given: Any) -> None:
    """Summarise files or stored documents, in 300 words by default. A file needs no store.

    \b
    structdb summarize examples/acts/32099R0001.html --words 120
    """
    if format == "text" and given.get("explain"):
        raise UsageError("--explain does not apply to --format text, which has only the sentences.")
    errors: list[Exception] = []
    if format != "html":
        _print(store.summarize(on_error=errors.append, **given), format)
    elif documents := store.highlight(on_error=errors.append, **given):
        from structdb.web.templating import standalone_page

        click.echo(standalone_page(documents))
    for error in errors:
        note(f"Error: {error}")
    raise SystemExit(1 if errors else 0)


def _print(summaries: list[Summary], format: str) -> None:
    if format == "json":
        print_json([summary.to_dict() for summary in summaries])
    elif format == "csv":
        import pandas as pd

        rows = [row for summary in summaries for row in summary.rows()]
        print_rows(pd.DataFrame(rows, columns=None if rows else ["key", "text", "path"]), format)
    elif summaries:
        click.echo(
            "\n\n".join(summary.to_text() if format == "text" else str(summary) for summary in summaries)
        )


@cli.command()
@click.option("--out", required=True, type=click.Path(dir_okay=False), help="Where to save the model.")
@click.option("--method", metavar="NAME", help="learned (the default) or structextsum.")
@options.features
@options.reference
@options.metric_view
@options.filters
@options.seed
@options.overwrite
@options.jobs
@options.with_store
def train(store: Store, **given: Any) -> None:
    """Train a model on the stored documents that have a human summary.

    \b
    structdb train --method structextsum --out acts.model --kind act
    """
    model = store.train(**given)
    click.echo(f"Saved {given['out']}: {model.method}, trained on {model.meta['items']:,} items.")
