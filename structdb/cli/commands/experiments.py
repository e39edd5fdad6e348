"""Results tables."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import structdb
from structdb.api.options import refuse
from structdb.cli import options
from structdb.cli.app import cli
from structdb.cli.output import note, note_problems, print_rows, some

if TYPE_CHECKING:
    from structdb import LoadReport, Result, Store

_statistic = click.option(
    "--statistic", type=options.choice("f1", "precision", "recall"), help="Default: f1."
)
_report = options.together(
    click.option("--baseline", metavar="METHOD", help="What the others are tested against. Default: lead."),
    _statistic,
    options.format_option(),
)
_protocol = options.together(
    click.option("--folds", type=int, help="Default: 10."),
    options.list_option(
        "--train-collection", metavar="NAME", help="Train on this collection, in place of folds."
    ),
    options.list_option(
        "--test-collection", metavar="NAME", help="Test on this collection, in place of folds."
    ),
    options.reference,
    options.budgets,
    options.rouge_variant,
    click.option(
        "--combine",
        type=options.choice("best", "mean"),
        help="Of the scores against an item's several references. Default: best.",
    ),
    options.list_option(
        "--measures",
        metavar="NAME,...",
        help="More measures: rouge3 to rouge9, rougeLsum, length, compression, coverage, density, novel1 to "
        "novel4, redundancy, bertscore, or your own.",
    ),
    options.features,
    options.metric_view,
    options.filters,
    options.seed,
)
_limit = click.option("--limit", type=int, help="Only this many items, drawn by the seed.")


def _print(result: Result, format: str) -> None:
    for reason, items in result.skipped_items.items():
        note(f"Skipped ({reason}): {some(items)}")
    note(f"Stored as run {result.run}.")
    click.echo(result.render(format))


@cli.command()
@click.argument("paths", nargs=-1)
@options.list_option(
    "--method", "methods", metavar="NAME,...", help="Default: lead,lead-articles,random,tfidf,structextsum."
)
@_protocol
@options.model
@_limit
@click.option(
    "--summaries", type=click.Path(dir_okay=False), help="Write the summaries as scored, as JSON Lines."
)
@options.overwrite
@options.replace
@options.workers
@_report
@options.with_store
def experiment(store: Store, format: str, **given: Any) -> None:
    """Load any paths, cross-validate the methods, and print the ROUGE table.

    It covers the documents in PATHS, or without them all that are stored. By default each summary is
    as long as its reference.

    \b
    structdb experiment examples/acts --folds 3
    """
    refused = []

    def loaded(report: LoadReport) -> None:
        note_problems(report)
        note(str(report))
        refused.extend(report.refused)

    _print(store.experiment(on_load=loaded, **given), format)
    raise SystemExit(1 if refused else 0)


@cli.command()
@click.argument("summaries", metavar="FILE")
@click.option("--name", help="The system's name where the file gives none. Default: the file's.")
@options.list_option(
    "--method", "methods", metavar="NAME,...", help="Methods to set beside it. Default: lead."
)
@_protocol
@options.model
@options.jobs
@_report
@options.with_store
def evaluate(store: Store, format: str, **given: Any) -> None:
    """Score other systems' summaries against the stored references.

    FILE is JSON Lines or CSV with `item` or `key`, `summary`, and for several systems `method`. Without
    ids, or as a text file with a summary on each line, it follows the order of the loaded rows.

    \b
    structdb evaluate my-system.jsonl --method lead,lexrank
    """
    result = store.evaluate(**given)
    _print(result, format)
    raise SystemExit(1 if result.unknown else 0)


@cli.command()
@click.option("--method", metavar="NAME", help="A regression. Default: structextsum.")
@_protocol
@_limit
@options.jobs
@_statistic
@options.format_option()
@options.with_store
def ablation(store: Store, format: str, **given: Any) -> None:
    """Cross-validate a regression whole, and without each of its features in turn.

    \b
    structdb ablation --features lexrank --folds 3
    """
    _print(store.ablation(**given), format)


@cli.command()
@options.reference
@options.filters
@options.jobs
@options.format_option()
@options.with_store
def statistics(store: Store, format: str, **given: Any) -> None:
    """Describe the stored items: their mean sizes, and how much their human summaries copy.

    \b
    structdb statistics --format latex
    """
    table = store.statistics(**given)
    if format not in ("json", "csv"):
        table = table.round(
            {name: 1 if table[name].max() >= 10 else 3 for name in table.select_dtypes(float)}
        )
    print_rows(table, format)


@cli.command()
@click.argument("runs", metavar="RUN...", type=click.IntRange(1), nargs=-1, required=True)
@_report
@options.with_store
def compare(store: Store, format: str, **given: Any) -> None:
    """Print past runs on the same items as one table, with paired tests across them.

    \b
    structdb compare 1 2 --baseline 1:lexrank
    """
    click.echo(store.compare(**given).render(format))


@cli.command()
@click.argument("run", type=click.IntRange(1), required=False)
@_report
@options.with_store
def runs(store: Store, format: str, **given: Any) -> None:
    """List past runs, or print one's table again, with the command that repeats it.

    \b
    structdb runs
    """
    if "run" in given:
        result = store.run(**given)
        click.echo(result.render(format))
        if result.command:
            # The other formats are read by programs.
            click.echo(f"\nTo repeat it:\n{result.command}", err=format != "table")
    else:
        refuse(given, "the list of runs. Name a run")
        print_rows(store.runs(), format)


@cli.command()
@click.argument("references")
@click.argument("candidates")
@options.rouge
@click.option("--language", metavar="CODE", help="For --rouge-stem and rougeLsum. Default: detected.")
@click.option("--per-line", is_flag=True, help="Print each pair's F1, not the means.")
@options.format_option()
@options.with_store
def rouge(
    store: Store,
    references: str,
    candidates: str,
    rouge_stem: bool,
    per_line: bool,
    format: str,
    rouge: str = "standard",
    measures: str = "",
    language: str | None = None,
) -> None:
    """Score two text files with one summary on each line, in percent. Needs no store.

    Tokens such as <n> and <q> end a sentence, and are not counted as words.

    \b
    structdb rouge references.txt candidates.txt
    """
    import pandas as pd

    from structdb.api.pairs import read_pairs

    first, second = read_pairs(references, candidates)
    wanted = f"rouge1,rouge2,rougeL,{measures}"
    scores = 100 * structdb.rouge(
        first, second, variant=rouge, stem=rouge_stem, language=language, measures=wanted
    )
    names = [name for name in scores if "_" not in name]
    if per_line:
        print_rows(scores[names].assign(line=scores.index + 1)[["line", *names]], format)
        return
    signature = f"rouge:{rouge}{'+stem' * rouge_stem}|pairs:{len(first)}|version:{structdb.__version__}"
    means = scores.mean()
    rows = [(name, means[f"{name}_precision"], means[f"{name}_recall"], means[name]) for name in names]
    print_rows(pd.DataFrame(rows, columns=["measure", "precision", "recall", "f1"]), format)
    note(signature)
