"""The concordance and the viewer."""

from __future__ import annotations

import signal
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

import structdb
from structdb.cli import options
from structdb.cli.app import cli
from structdb.cli.output import note, note_problems, print_rows
from structdb.errors import BadInput, UsageError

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


@contextmanager
def _temporary_store(paths: tuple[str, ...]) -> Iterator[Store]:
    """These files in a store that is deleted when the viewer ends, also by `kill` or a closed terminal."""
    for name in {"SIGTERM", "SIGHUP"} & {*signal.Signals.__members__}:
        signal.signal(signal.Signals[name], signal.default_int_handler)
    with TemporaryDirectory(prefix="structdb-") as folder:
        store = structdb.open(Path(folder, "viewer.duckdb"))
        report = store.load(list(paths))
        note_problems(report)
        if store.database.is_missing or store.stats().empty:
            raise BadInput("No document could be read from these paths, so there is nothing to show.")
        yield store


@cli.command()
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--host", default="127.0.0.1", help="Default: 127.0.0.1, which only this machine reaches.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, help="Default: 8000. 0 takes a free one."
)
@options.model
@options.plugin
@click.option("--db", metavar="PATH|URL", help="The store. Default: $STRUCTDB_DB, else ./structdb.duckdb.")
def serve(paths: tuple[str, ...], host: str, port: int, model: str | None, db: str | None) -> None:
    """Read, search and query the store, or else these files and folders, in a browser. Nothing is written.

    \b
    structdb serve --port 8000
    """
    from structdb import Model
    from structdb.web import server
    from structdb.web.address import is_loopback

    if paths and db:
        raise UsageError("Give either paths or --db. To add files to a store, use: structdb load")
    trained = Model.load(model) if model else None

    def announce(url: str) -> None:
        click.echo(url)
        note(f"Serving {'the files given' if paths else store.database}. Press Ctrl-C to stop.")
        if not is_loopback(host):
            note("Anyone who reaches this address can read every document. There is no SQL console.")

    def report(documents: int) -> None:
        note(f"The concordance has the words of {documents:,} document{'s' * (documents != 1)} in memory.")

    with _temporary_store(paths) if paths else nullcontext(structdb.open(db)) as store:
        store.database.wait = 2  # a page says soon that the store is busy, and then tries again
        server.serve(store, host, port, announce, report, trained)
