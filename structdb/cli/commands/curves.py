"""The 2018 paper's protocol, and the papers' figures."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from structdb.cli import options
from structdb.cli.app import cli
from structdb.cli.output import note, some

if TYPE_CHECKING:
    from structdb import Store


@cli.command()
@options.metrics
@options.list_option("--ratio", metavar="R,...", help="Sizes as shares of the text. Default: 0.02 to 0.5.")
@options.list_option("--sentences", metavar="N,...", help="Sizes in sentences.")
@options.list_option("--words", metavar="N,...", help="Sizes in words.")
@click.option("--plot", type=click.Path(dir_okay=False), help="Draw the curves, as .png or .svg.")
@options.overwrite
@options.reference
@options.rouge
@options.metric_view
@options.filters
@click.option("--limit", type=int, help="Only this many items, drawn by the seed.")
@options.seed
@options.workers
@options.format_option()
@options.with_store
def curve(store: Store, format: str, **given: Any) -> None:
    """Compare metrics by normalised ROUGE at several summary sizes.

    Each metric ranks the sentences. Each summary's recall is divided by that of the whole text, and the
    results are averaged, as in Villa Monte et al. (2018). --metric also takes lead, lead-articles and random.

    \b
    structdb curve --metric tfidf,luhn,lexrank --sentences 1,2,5,10 --plot curve.png
    """
    result = store.curve(**given)
    for reason, items in result.skipped_items.items():
        note(f"Skipped ({reason}): {some(items)}")
    click.echo(result.render(format))


@cli.command()
@click.argument("figure", type=options.choice("lengths", "weights"))
@click.option("--out", required=True, type=click.Path(dir_okay=False), help="A .png or .svg file.")
@options.overwrite
@options.model
@options.features
@options.reference
@options.metric_view
@options.filters
@options.jobs
@options.with_store
def plot(store: Store, **given: Any) -> None:
    """Draw summary length against text length, or StructExtSum's weights.

    The weights are those of a --model, or else are trained on the store.

    \b
    structdb plot lengths --out lengths.png
    """
    store.plot(**given)
    click.echo(f"Saved {given['out']}.")
