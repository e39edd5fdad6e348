"""`structdb fetch`: downloads into a folder, ready for `load`."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from structdb.atomic import protect
from structdb.cli.app import cli
from structdb.cli.output import note
from structdb.progress import bar
from structdb.textfile import read_text

if TYPE_CHECKING:
    from structdb import FetchReport

_list = click.option(
    "--list",
    "listed",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A text file that names more documents, one a line.",
)
_delay = click.option(
    "--delay", type=float, metavar="SECONDS", help="Pause between requests; by default, a polite one."
)


@cli.group()
def fetch() -> None:
    """Download articles, acts or summaries into a folder, ready for `load`.

    Run a command again to resume it.

    \b
    Example:
      structdb fetch eurlex 32016R0679 --out acts && structdb load acts
    """


@fetch.command()
@click.argument("dois", nargs=-1)
@_list
@click.option("--query", help="A search in PLOS's Solr syntax.")
@click.option("--limit", type=click.IntRange(min=1), help="Take only this many search results.")
@click.option("--out", metavar="FOLDER", default="plos", show_default=True, help="Where to save.")
@_delay
@click.option("--base-url", metavar="URL", help="The journals' site; else $STRUCTDB_PLOS_URL.")
@click.option("--search-url", metavar="URL", help="The search service; else $STRUCTDB_PLOS_SEARCH_URL.")
def plos(dois: tuple[str, ...], listed: Path | None, **options: object) -> None:
    """Download PLOS articles as JATS XML, by DOI or by a search.

    \b
    Examples:
      structdb fetch plos 10.1371/journal.pmed.0020124
      structdb fetch plos --query title:malaria --limit 200 --out malaria
    """
    from structdb import fetch_plos

    _finish(run_fetch(fetch_plos, dois=[*dois, *_names(listed)], **options))


@fetch.command()
@click.argument("celex", nargs=-1)
@_list
@click.option("--language", default="en", show_default=True, help="Two-letter code of the language.")
@click.option("--summaries", is_flag=True, help="Add the acts' summaries; with no act, all, with their acts.")
@click.option("--limit", type=click.IntRange(min=1), help="Take only this many summaries.")
@click.option("--out", metavar="FOLDER", default="eurlex", show_default=True, help="Where to save.")
@_delay
@click.option("--base-url", metavar="URL", help="Cellar; else $STRUCTDB_CELLAR_URL.")
@click.option("--sparql-url", metavar="URL", help="Its catalogue; else $STRUCTDB_SPARQL_URL.")
def eurlex(celex: tuple[str, ...], listed: Path | None, **options: object) -> None:
    """Download EU acts by CELEX number, or summaries with their acts.

    \b
    Examples:
      structdb fetch eurlex 32016R0679 32024R1689 --language fr
      structdb fetch eurlex --summaries --language bg --out eurlex-bg
    """
    from structdb import fetch_eurlex

    _finish(run_fetch(fetch_eurlex, celex=[*celex, *_names(listed)], **options))


def run_fetch(download: Callable[..., FetchReport], **arguments: object) -> FetchReport:
    """Download under a progress bar, then name on stderr what was not saved."""
    shown = 0.0

    def show(done: int, total: int) -> None:
        # The bar shows a share, since the total grows as summaries name their acts.
        nonlocal shown
        advance(done / total - shown)
        shown = done / total

    with bar("Fetching", 1) as advance:
        report = download(progress=show, **arguments)
    for line in report.notes():
        note(line)
    return report


def _names(path: Path | None) -> list[str]:
    if path is None:
        return []
    protect(path, "one of this command's inputs")
    return read_text(path).split()


def _finish(report: FetchReport) -> None:
    click.echo(report)
    if not report.ok:
        raise click.exceptions.Exit(1)
