"""Looking after a whole store."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from structdb.cli import options
from structdb.cli.app import cli
from structdb.cli.output import note, print_json
from structdb.errors import RESTORE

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
        note(f"Nothing was changed. {RESTORE}")
        raise SystemExit(1)


@cli.command()
@options.with_store
def upgrade(store: Store) -> None:
    """Bring a store made by an older structdb up to date. If this fails, the store stays as it was.

    \b
    structdb upgrade
    """
    click.echo(store.upgrade())


@cli.command()
@click.argument("target")
@options.with_store
def copy(store: Store, target: str) -> None:
    """Copy the store to a new DuckDB file, which is compact, or to a PostgreSQL database.

    \b
    structdb copy backup.duckdb
    """
    click.echo(f"Copied to {store.copy(target).database}.")
