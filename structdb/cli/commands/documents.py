"""What is stored."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from structdb.cli import options
from structdb.cli.app import cli
from structdb.cli.output import note_problems, print_json, print_rows

if TYPE_CHECKING:
    from structdb import Store


@cli.command()
@click.argument("paths", nargs=-1, required=True)
@click.option("--collection", metavar="NAME", help="Where to put them. Default: default.")
@click.option("--language", metavar="CODE", help="For files that do not state theirs.")
@click.option(
    "--column",
    "columns",
    metavar="ROLE=NAME",
    multiple=True,
    help="The field of a record or table that holds the text, summary, references, key, title, keywords "
    "or language.",
)
@options.replace
@options.workers
@options.format_option("table", "json")
@options.with_store
def load(store: Store, format: str, columns: tuple[str, ...], **given: Any) -> None:
    """Load files, tables, folders, .zip, .tar.gz and .gz. The format is found from the content.

    \b
    structdb load examples/
    """
    named: dict[str, list[str]] = {}
    for column in columns:
        role, _, fields = column.partition("=")
        named.setdefault(role.strip(), []).extend(fields.split(","))
    report = store.load(columns=named, **given)
    note_problems(report)
    print_json(report.counts()) if format == "json" else click.echo(report)
    raise SystemExit(1 if report.refused else 0)


@cli.command("list")
@options.filters
@options.format_option()
@options.with_store
def list_documents(store: Store, format: str, **given: Any) -> None:
    """List the stored documents.

    \b
    structdb list --kind act
    """
    print_rows(store.list(**given), format)


@cli.command()
@options.filters
@options.format_option()
@options.with_store
def stats(store: Store, format: str, **given: Any) -> None:
    """Count documents, sentences and tokens.

    \b
    structdb stats
    """
    print_rows(store.stats(**given), format)


@cli.command()
@click.argument("summary")
@click.argument("keys", nargs=-1, required=True)
@options.which_copy
@options.with_store
def link(store: Store, summary: str, **given: Any) -> None:
    """Say which acts a summary page covers, in order. This replaces its links.

    \b
    structdb link summary:32099R0001 32099R0001 32099R0002
    """
    click.echo(f"{summary} covers {', '.join(store.link(summary, **given))}.")


@cli.command()
@click.argument("keys", nargs=-1, required=True)
@options.which_copy
@options.with_store
def remove(store: Store, **given: Any) -> None:
    """Remove documents, with their scores.

    \b
    structdb remove 32099R0006
    """
    click.echo(f"{store.remove(**given):,} removed.")


@cli.command()
@click.argument("keys", nargs=-1)
@click.option("--model", required=True, metavar="NAME|FOLDER", help="A spaCy pipeline.")
@options.filters
@options.with_store
def tag(store: Store, **given: Any) -> None:
    """Store parts of speech, for --pos. Needs the pos extra.

    \b
    structdb tag --model en_core_web_sm
    """
    click.echo(f"{store.tag(**given):,} tagged.")
