"""The concordance and the viewer."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from structdb.cli import options
from structdb.cli.app import cli
from structdb.cli.output import note, print_rows

if TYPE_CHECKING:
    from structdb import Store

_TABLE_LINES = 50


@cli.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--stem", is_flag=True, help="Match every form that has the same stem.")
@click.option("--key", metavar="KEY", help="Only this document.")
@click.option("--section", metavar="KIND", help="Only this kind of section, such as article or preamble.")
@options.filters
@click.option("--count", type=options.choice("document", "section"), help="Print counts by this instead.")
@click.option("--limit", type=click.IntRange(0), help=f"Lines. Default: {_TABLE_LINES} in a table, else all.")
@options.format_option("table", "json", "csv")
@options.with_store
def search(
    store: Store, words: tuple[str, ...], format: str, count: str = "", limit: int | None = None, **given: Any
) -> None:
    """Show a word or phrase in context, in any letter case.

    \b
    structdb search wild bee --stem
    """
    lines = 0 if count else _TABLE_LINES if limit is None and format == "table" else limit
    found = store.search(" ".join(words), limit=lines, **given)
    if count:
        print_rows((found.by_document if count == "document" else found.by_section)[:limit], format)
        return
    if format != "table":
        print_rows(found.lines, format)
    elif len(found.lines):
        click.echo(found.text)
    note(found.headline + " Raise --limit for more." * (len(found.lines) < found.total))


@cli.command()
@click.option("--host", default="127.0.0.1", help="Default: 127.0.0.1, which only this machine reaches.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, help="Default: 8000. 0 takes a free one."
)
@options.plugin
@options.with_store
def serve(store: Store, host: str, port: int) -> None:
    """Read, search and query the store in a browser. Nothing is written to it.

    \b
    structdb serve --port 8000
    """
    from structdb.web import server
    from structdb.web.address import is_loopback

    def announce(url: str) -> None:
        click.echo(url)
        note(f"Serving {store.database}. Press Ctrl-C to stop.")
        if not is_loopback(host):
            note("Anyone who reaches this address can read every document. There is no SQL console.")

    def report(documents: int) -> None:
        note(f"The concordance has the words of {documents:,} document{'s' * (documents != 1)} in memory.")

    store.database.wait = 2  # a page says soon that the store is busy, and then tries again
    server.serve(store, host, port, announce, report)
