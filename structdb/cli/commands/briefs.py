"""A page or two that a reader can forward."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

import click

from structdb.cli import options
from structdb.cli.app import cli
from structdb.cli.output import note, print_json, print_rows

if TYPE_CHECKING:
    from structdb import Store
    from structdb.api.options import CopyOptions


@cli.command()
@click.argument("targets", metavar="KEY|FILE...", nargs=-1, required=True)
@options.collection
@click.option("--language", metavar="CODE", help="Of a stored key, or of a file that does not state its own.")
@options.format_option("text", "markdown", "json", "csv", "html")
@options.with_store
def brief(store: Store, targets: tuple[str, ...], format: str, **given: Unpack[CopyOptions]) -> None:
    """Give a page or two on an act, a judgment or an article, all quoted and cited. A file needs no store.

    \b
    structdb brief examples/acts/32099R0001.html
    """
    errors: list[Exception] = []
    briefs = store.brief(targets, on_error=errors.append, **given)
    if format == "json":
        print_json([one.to_dict() for one in briefs])
    elif briefs and format == "csv":
        print_rows(briefs.to_frame(), format)
    elif briefs:
        click.echo({"text": briefs.__str__, "markdown": briefs.to_markdown, "html": briefs.to_html}[format]())
    for error in errors:
        note(f"Error: {error}")
    raise SystemExit(1 if errors else 0)
