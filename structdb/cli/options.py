"""Options that several commands share. They reach a command as the API's keywords."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from typing import Any

import click

import structdb
from structdb.atomic import protect
from structdb.discovery import PLUGINS
from structdb.errors import StructdbError

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
_MAX_DEFAULT_JOBS = 4  # one process writes, and more workers would only wait for it


def together(*options: Decorator) -> Decorator:
    return lambda command: functools.reduce(
        lambda wrapped, option: option(wrapped), reversed(options), command
    )


def choice(*values: str) -> click.Choice[str]:
    return click.Choice(values, case_sensitive=False)


def with_store(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds --db, and passes the store first. Options that were not given are left to the API's defaults."""

    @click.option(
        "--db", metavar="PATH|URL", help="The store. Default: $STRUCTDB_DB, else ./structdb.duckdb."
    )
    @functools.wraps(command)
    def run(db: str | None, **options: Any) -> Any:
        return command(
            structdb.open(db), **{name: value for name, value in options.items() if value is not None}
        )

    return run


def list_option(*names: str, metavar: str, help: str) -> Decorator:
    """Takes names with commas between them, and may be repeated."""
    return click.option(
        *names,
        metavar=metavar,
        help=help,
        multiple=True,
        callback=lambda _, __, given: ",".join(given) if given else None,
    )


def format_option(*formats: str) -> Decorator:
    formats = formats or ("table", "json", "csv", "markdown", "latex")
    return click.option("--format", type=choice(*formats), default=formats[0], help=f"Default: {formats[0]}.")


def _run_plugins(context: click.Context, option: click.Parameter, paths: tuple[str, ...]) -> None:
    import runpy

    PLUGINS[:] = map(os.path.abspath, paths)
    context.call_on_close(PLUGINS.clear)
    for path in paths:
        protect(path, "one of this command's inputs")
        try:
            runpy.run_path(path, run_name="structdb_plugin")
        except StructdbError:
            raise
        except Exception as error:
            raise StructdbError(f"The plug-in {path} failed: {error!r}") from error


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MAX_DEFAULT_JOBS)


collection = list_option("--collection", metavar="NAME", help="Only this collection.")
language = list_option("--language", metavar="CODE", help="Only this language, such as en or bg.")
kind = list_option("--kind", metavar="KIND", help="Only this kind: act, article, summary, judgment, text.")
which_copy = together(collection, language)
filters = together(collection, language, kind)
seed = click.option("--seed", type=int, help="Default: 0.")
overwrite = click.option("--overwrite", is_flag=True, help="Write over what exists.")
replace = click.option("--replace", is_flag=True, help="Replace stored documents whose content differs.")
jobs = click.option(
    "--jobs", type=int, default=_cores, help=f"Processes. Default: one a core, up to {_MAX_DEFAULT_JOBS}."
)
workers = together(
    jobs, click.option("--cluster", metavar="ADDRESS", help="A Dask scheduler. Needs PostgreSQL.")
)
reference = click.option(
    "--reference",
    metavar="KIND",
    help="abstract, lay_summary, key_points, summary (the whole page), or in an experiment topics (each "
    "headed part). Default: abstract, or Key points.",
)
plugin = click.option(
    "--plugin",
    type=click.Path(exists=True, dir_okay=False),
    multiple=True,
    expose_value=False,
    callback=_run_plugins,
    help="A Python file that defines metrics, methods or measures.",
)
view = together(
    click.option("--unit", type=choice("sentence", "paragraph"), help="Default: sentence."),
    click.option("--terms", type=choice("word", "lower", "stem"), help="Default: stem."),
    click.option("--stemmer", metavar="NAME", help="Default: the language's own."),
    click.option("--stopwords", metavar="keep|drop|FILE", help="Default: drop."),
    list_option("--pos", metavar="TAG,...", help="Only these parts of speech, such as NOUN,VERB."),
    list_option("--sections", metavar="KIND,...", help="Only these kinds of section, such as article,annex."),
)
metric_view = together(
    view, click.option("--encoder", metavar="NAME|FOLDER", help="The model behind embeddings."), plugin
)
metrics = list_option("--metric", "metrics", metavar="NAME,...", help="See `structdb metrics`.")
features = list_option("--features", metavar="NAME,...", help="Metrics that join a trained method's own.")
model = click.option("--model", type=click.Path(dir_okay=False), help="A model from `structdb train`.")
budget = together(
    click.option("--words", type=int, help="A budget in words."),
    click.option("--sentences", type=int, help="A budget in sentences."),
    click.option("--ratio", type=float, help="A budget as a share of the document's words."),
)
budgets = together(
    list_option("--words", metavar="N,...", help="One or more budgets in words."),
    list_option("--sentences", metavar="N,...", help="One or more budgets in sentences."),
    list_option(
        "--ratio", metavar="SHARE,...", help="One or more budgets as shares of the document's words."
    ),
)
rouge_variant = together(
    click.option("--rouge", type=choice("standard", "set", "rouge-score"), help="Default: standard."),
    click.option("--rouge-stem", is_flag=True, help="Stem the words that ROUGE compares."),
)
rouge = together(
    rouge_variant,
    list_option("--measures", metavar="NAME,...", help="More measures: rouge3 to rouge9, rougeLsum."),
)
