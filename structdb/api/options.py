"""The options that several calls share: their names and types, and what they are parsed into.

An option that is None has its default. A call takes only the groups that can change its result.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, Union

from structdb.arguments import FilePath, Names, Sizes
from structdb.errors import UsageError
from structdb.metrics.view import View
from structdb.store.catalog import Filter

if TYPE_CHECKING:
    from structdb.evaluation.config import CorpusConfig, ExperimentConfig
    from structdb.reading.summarizer import Summarizer
    from structdb.summarizers.model import Model
    from structdb.summarizers.registry import Method
    from structdb.summarizers.selection import Budget

Given = Mapping[str, Any]
FILE_OPTIONS = ("model", "stopwords", "encoder")
# A name, a decorated function, or what `regression` or `variant` returns.
MethodName: TypeAlias = Union[str, Callable[..., object], "Method"]


class CopyOptions(TypedDict, total=False):
    """Which of the documents that share a key."""

    collection: Names | None
    language: Names | None


class FilterOptions(CopyOptions, total=False):
    kind: Names | None


class ViewOptions(TypedDict, total=False):
    """A View, or its arguments."""

    view: View | None
    unit: str | None
    terms: str | None
    stemmer: str | None
    stopwords: FilePath | Iterable[str] | None
    pos: Names | None
    sections: Names | None


class MetricOptions(ViewOptions, total=False):
    encoder: FilePath | None
    reference: str | None


class MatrixOptions(FilterOptions, MetricOptions, total=False):
    pass


class BudgetOptions(TypedDict, total=False):
    words: int | None
    sentences: int | None
    ratio: float | None


class SummaryOptions(CopyOptions, MetricOptions, BudgetOptions, total=False):
    model: Model | FilePath | None
    seed: int | None


class TrainingOptions(MatrixOptions, total=False):
    features: Names | None
    seed: int | None
    limit: int | None


class RougeOptions(TypedDict, total=False):
    rouge: str | None
    rouge_stem: bool | None


class CurveOptions(MatrixOptions, RougeOptions, total=False):
    measures: Names | None
    seed: int | None
    limit: int | None


class PlotOptions(TrainingOptions, total=False):
    model: Model | FilePath | None


class ProtocolOptions(TrainingOptions, RougeOptions, total=False):
    words: Sizes
    sentences: Sizes
    ratio: Sizes
    measures: str | Iterable[str | Callable[..., object]] | None
    combine: str | None
    folds: int | None
    train_collection: Names | None
    test_collection: Names | None


class ExperimentOptions(ProtocolOptions, total=False):
    methods: MethodName | Iterable[MethodName] | None
    model: Model | FilePath | None


class StatisticsOptions(FilterOptions, total=False):
    reference: str | None


class ExportOptions(FilterOptions, SummaryOptions, total=False):
    split: str | Iterable[float] | None
    metrics: Names | None
    methods: Names | None
    run: int | None


def given(options: Given, *groups: type) -> dict[str, Any]:
    """The options that have a value: all of them, or those of some groups."""
    return {
        name: value
        for name, value in options.items()
        if value is not None and (not groups or any(name in group.__annotations__ for group in groups))
    }


def refuse(options: Iterable[str], what: str) -> None:
    """For options that would be ignored."""
    for name in options:
        raise UsageError(f"{flag(name)} does not apply to {what}.")


def flag(option: str) -> str:
    return "--" + {"methods": "method", "metrics": "metric"}.get(option, option).replace("_", "-")


def input_files(options: Given) -> list[FilePath]:
    """What the options may name on disk, and the call must therefore not write over."""
    values = (options.get(name) for name in FILE_OPTIONS)
    return [value for value in values if isinstance(value, str | PathLike)]


def parse_view(options: Given) -> View:
    parts = given(options, ViewOptions)
    if view := parts.pop("view", None):
        refuse(parts, "a call that is given a whole View; set it in that")
    return view or View(**parts)


def parse_model(model: Model | FilePath) -> Model:
    from structdb.summarizers.model import Model

    return model if isinstance(model, Model) else Model.load(model)


def parse_summarizers(options: Given, methods: MethodName | Names | None, explain: bool) -> list[Summarizer]:
    """Unless methods are named, the one method is the model's own, or else the default."""
    from structdb.reading.summarizer import summarizers
    from structdb.summarizers.selection import Budget

    model = options.get("model") and parse_model(options["model"])
    return summarizers(methods, Budget(**given(options, BudgetOptions)), model, options.get("seed"), explain)


def parse_corpus(options: Given) -> CorpusConfig:
    from structdb.evaluation.config import CorpusConfig

    encoder = options.get("encoder")
    return CorpusConfig(
        view=parse_view(options),
        where=Filter(**given(options, FilterOptions)),
        encoder=encoder and str(encoder),
        reference=options.get("reference"),
    )


def _parse_budgets(sizes: Given) -> list[Budget]:
    from structdb.evaluation.sizes import budget_of, parse_sizes
    from structdb.summarizers.selection import Budget

    if not sizes:
        return [Budget()]
    kind, values = parse_sizes(**sizes)
    return [budget_of(kind, value) for value in values]


def parse_experiment(
    options: Given, methods: MethodName | Iterable[MethodName] | None = None
) -> ExperimentConfig:
    """`methods` are those to run where the options name none."""
    from structdb.evaluation.config import ExperimentConfig

    parsed = given(options, MatrixOptions, BudgetOptions)
    rest = given({"methods": methods}) | given(options, ExperimentOptions)
    if "model" in rest:
        rest["model"] = parse_model(rest["model"])
    corpus = vars(parse_corpus({**options, "reference": None}))
    corpus["reference"] = options.get("reference")  # an experiment knows more kinds
    return ExperimentConfig(
        **corpus,
        budgets=_parse_budgets(given(options, BudgetOptions)),
        **{name: value for name, value in rest.items() if name not in parsed},
    )
