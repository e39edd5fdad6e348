"""Checking a summary."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

import click

from structdb.cli import options
from structdb.cli.app import cli
from structdb.cli.output import note, print_json

if TYPE_CHECKING:
    from structdb import Store
    from structdb.api.options import CopyOptions


@cli.command()
@click.argument("summary")
@click.argument("source")
@options.collection
@click.option("--language", metavar="CODE", help="Of a stored key, or of a file that does not state its own.")
@options.format_option("text", "json", "html")
@options.with_store
def verify(store: Store, summary: str, source: str, format: str, **given: Unpack[CopyOptions]) -> None:
    """Find each sentence's support in the source, and the numbers, dates and citations that it lacks.

    SUMMARY and SOURCE are files or stored keys. It compares words and figures, not meaning.

    \b
    structdb verify examples/acts/32099R0001.summary.txt examples/acts/32099R0001.html
    """
    found = store.verify(summary, source, **given)
    if format == "json":
        print_json(found.to_dicts())
        note(found.caveat)
    else:
        click.echo(found.to_html() if format == "html" else found)
