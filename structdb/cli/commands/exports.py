"""Other systems' formats."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from structdb.cli import options
from structdb.cli.app import cli
from structdb.cli.command import Command
from structdb.cli.output import note, some

if TYPE_CHECKING:
    from structdb import Store


class _ListsFormats(Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from structdb.api.exports import formats

        with formatter.section("Formats"):
            formatter.write_dl(list(formats().items()))


@cli.command(cls=_ListsFormats)
@click.argument("format")
@click.argument("keys", nargs=-1)
@click.option("--out", required=True, metavar="PATH", help="The file or folder to write.")
@options.overwrite
@click.option("--split", metavar="80,10,10", help="Shares of train, validation and test. No work is parted.")
@options.seed
@options.reference
@options.filters
@options.metric_view
@options.metrics
@click.option("--run", type=click.IntRange(1), help="For rouge: a stored run. See `structdb runs`.")
@options.list_option("--method", "methods", metavar="NAME,...", help="For rouge, with no run. Default: lead.")
@options.budget
@options.model
@options.with_store
def export(store: Store, **given: Any) -> None:
    """Rebuild some documents, or all, in another system's format.

    Text stays as written unless --terms, --stemmer, --stopwords or --pos asks for a change. Their
    defaults below are those of csv, parquet and rouge, where they decide what metrics see.

    \b
    structdb export cohan --out data --split 80,10,10
    """
    report = store.export(**given)
    for reason, ids in report.skipped.items():
        note(f"Skipped ({reason}): {some(ids)}")
    click.echo(report)
