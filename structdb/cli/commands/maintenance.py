"""Looking after a whole store."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from structdb.cli import options
from structdb.cli.app import cli
from structdb.cli.output import note, print_json

if TYPE_CHECKING:
    from structdb import Store


@cli.command()
@options.format_option("table", "json")
@options.with_store
def check(store: Store, format: str) -> None:
    """Verify every reference between tables, and rebuild every sentence from its tokens.

    \b
    structdb check
    """
    problems = store.check()
    if format == "json":
        print_json(list(map(asdict, problems)))
    else:
        click.echo("\n".join(map(str, problems)) or "No problems found.")
    if problems:
        note("Nothing was changed. Restore a backup, or load the files into a new store.")
        raise SystemExit(1)
