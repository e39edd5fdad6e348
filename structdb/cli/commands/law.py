"""One document, one provision, or two versions of an act."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from structdb.cli import options
from structdb.cli.app import cli
from structdb.cli.output import print_json, print_rows

if TYPE_CHECKING:
    from structdb import Store


@cli.command()
@click.argument("key", metavar="KEY|FILE")
@click.argument("place", required=False)
@options.which_copy
@options.format_option("table", "json", "csv")
@options.with_store
def show(store: Store, format: str, **given: Any) -> None:
    """Show a document's facts, dates and outline, or one provision with its terms and references.

    \b
    structdb show 32099R0001
    structdb show 2099/1 "Article 5(2)"
    """
    shown = store.show(**given)
    if format == "csv":
        import pandas as pd

        print_rows(pd.DataFrame(shown.lines if "place" in given else shown.sections), format)
    else:
        print_json(shown.to_dict()) if format == "json" else click.echo(shown)


@cli.command()
@click.argument("old", metavar="OLD")
@click.argument("new", metavar="NEW")
@options.which_copy
@options.format_option("table", "json", "csv")
@options.with_store
def diff(store: Store, format: str, **given: Any) -> None:
    """List the provisions that differ between two versions of an act, as stored keys or files.

    \b
    structdb diff 32016R0679 02016R0679-20160504
    """
    differences = store.diff(**given)
    if format == "csv":
        import pandas as pd

        columns = ["provision", "path", "change", "old", "new"]
        print_rows(pd.DataFrame(differences.to_dicts(), columns=columns), format)
    else:
        print_json(differences.to_dicts()) if format == "json" else click.echo(
            differences.render(colour=True)
        )
