"""The protocol of Villa Monte et al. (2018), section 3.3: ROUGE by summary size, relative to its ceiling."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from structdb import tables
from structdb.arguments import one_of
from structdb.errors import StructdbError, UsageError
from structdb.evaluation.batch import summary_words
from structdb.evaluation.config import ExperimentConfig
from structdb.evaluation.corpus import Corpus
from structdb.evaluation.experiment import choose_items, plan_for
from structdb.evaluation.results import ItemCounts
from structdb.evaluation.sizes import budget_of
from structdb.metrics.document_view import DocumentView
from structdb.store.jobs import JobRunner
from structdb.summarizers.registry import Method, Settings
from structdb.summarizers.selection import Budget, Selection, by_score
from structdb.summarizers.training import Example

DEFAULT_METRICS = ("tfidf", "tf_isf", "luhn", "location", "title_overlap", "lsa", "textrank", "lexrank")
BASELINES = ("lead", "lead-articles", "random")  # methods whose one ranking serves every size


def method_for(metric: str) -> str:
    return metric if metric.lower() in BASELINES else f"metric:{metric}"


def _ranking(method: Method, view: DocumentView, seed: int) -> np.ndarray:
    scores = method.select(view, Budget(sentences=1), Settings(seed), cut=True).scores
    return by_score(np.zeros(len(view)) if scores is None else scores)


def _recalls(
    config: ExperimentConfig, budgets: Sequence[Budget], examples: list[Example]
) -> dict[str, np.ndarray]:
    """For each item, measures by summaries: the whole text, then each metric at each size."""
    vocabulary = examples[0].view.document.vocabulary
    recode = config.scorer.encode(vocabulary.words, vocabulary.language)
    found = {}
    for example in examples:
        view = example.view
        rules = [Selection(view, budget, cut=True) for budget in budgets]
        summaries = [view.words]
        for method in config.chosen:
            # A longer summary extends a shorter one, so one ranking serves every size.
            order = _ranking(method, view, config.seed)
            order = order[rules[0].eligible[order]]
            before = np.empty(len(view), int)
            before[order] = np.cumsum(rules[0].cost[order]) - rules[0].cost[order]
            order.sort()
            for rule in rules:
                limit = min(rule.limit, int(rule.cost.sum()))
                units = order[before[order] < limit]
                words = (
                    np.minimum(view.length[units], limit - before[units]) if rule.cut else view.length[units]
                )
                summaries.append(summary_words(view, units, words))
        scores = config.scorer.score(
            [recode(*example.reference.words)] * len(summaries),
            [recode(*summary) for summary in summaries],
            config.rouge_measures,
        )
        found[example.item.id] = np.array([scores[measure][:, 1] for measure in config.rouge_measures])
    return found


def run_curve(runner: JobRunner, config: ExperimentConfig, kind: str, sizes: list[float]) -> Curve:
    for measure in config.other_measures:
        raise UsageError(
            f"A curve shows ROUGE recall, so {measure.name} does not apply. Use it with experiment."
        )
    metrics = [method.name.removeprefix("metric:") for method in config.chosen]
    items = choose_items(runner.db, config)
    plan = plan_for(runner.db, config, config.chosen)
    config.encoder_for(plan)
    budgets = [budget_of(kind, size) for size in sizes]
    recalls: dict[str, np.ndarray] = {}
    corpus = Corpus(runner, plan, items.kept, items.entries, "Ranking")
    for batch in corpus.map(partial(_recalls, config, budgets)):
        recalls |= batch
    runner.db.after_bulk_write()
    items.leave_out("the text shares no word with the summary", lambda item: not recalls[item.id][0, 0])
    if not items.kept:
        raise StructdbError("No item's text shares a word with its summary under this view.")
    budget = f"{kind}={','.join(map(str, sizes))}|normalised:recall"
    signature = config.signature(items, plan, budget=budget, folds="")
    ids = [item.id for item in items.kept]
    values = np.array([recalls[id_] for id_ in ids])
    axes = [ids, config.rouge_measures, metrics, sizes]
    per_item = pd.MultiIndex.from_product(axes, names=["item", "measure", "metric", "size"]).to_frame(False)
    per_item["recall"] = values[:, :, 1:].ravel()
    per_item["ceiling"] = np.repeat(values[:, :, 0].ravel(), len(metrics) * len(sizes))
    per_item["normalised"] = per_item["recall"] / per_item["ceiling"].where(per_item["ceiling"] > 0)
    return Curve(signature, kind, items.skipped, per_item)


@dataclass(repr=False)
class Curve(ItemCounts):
    """Print it for the table; `table`, `details` and `per_item` are the numbers."""

    signature: str
    budget: str  # what a size counts: "words", "sentences" or "ratio"
    skipped_items: dict[str, list[str]]
    per_item: pd.DataFrame  # item, measure, metric, size; recall, ceiling and normalised, from 0 to 1

    @cached_property
    def details(self) -> pd.DataFrame:
        """A row for each measure, metric and size: means in percent, over the items with a ceiling."""
        values = self.per_item[["normalised", "recall", "ceiling"]].where(
            self.per_item["ceiling"] > 0, axis=0
        )
        groups = values.groupby([self.per_item[name] for name in ("measure", "metric", "size")], sort=False)
        return (100 * groups.mean()).assign(items=groups["normalised"].count()).reset_index()

    @property
    def table(self) -> pd.DataFrame:
        """Measures and metrics by sizes, with the mean over the sizes."""
        table = self.details.set_index(["measure", "metric", "size"])["normalised"].unstack(sort=False)
        return table.assign(mean=table.mean(axis=1))

    def to_dict(self) -> dict[str, object]:
        curves: dict[str, dict[str, list[float | None]]] = {}
        for measure, metric, value in tables.rows_of(self.details[["measure", "metric", "normalised"]]):
            curves.setdefault(metric, {}).setdefault(measure, []).append(value)
        return {
            "signature": self.signature,
            "items": self.items,
            "skipped": self.skipped,
            "budget": self.budget,
            "sizes": self.details["size"].unique().tolist(),
            "metrics": curves,
        }

    @property
    def size_name(self) -> str:
        if self.budget == "ratio":
            return "share of the text's words"
        return (
            "paragraphs" if self.budget == "sentences" and "unit=paragraph" in self.signature else self.budget
        )

    def render(self, format: str = "table") -> str:
        format = one_of("format", format, tables.FORMATS)
        if format == "json":
            return json.dumps(self.to_dict(), ensure_ascii=False, indent=2)
        if format == "csv":
            return tables.render(self.details.assign(signature=self.signature), "csv")
        cells = self.table.map(lambda value: "" if np.isnan(value) else f"{value:5.1f}")
        cells.columns = [
            f"{100 * size:g}%" if self.budget == "ratio" and size != "mean" else str(size) for size in cells
        ]
        cells = cells.reset_index()
        cells["measure"] = cells["measure"].str.replace("rouge", "ROUGE-")
        notes = [
            f"Mean recall in percent of the whole text's, over {self.items:,} items, by {self.size_name}."
        ]
        if self.skipped:
            notes.append(f"Skipped ({', '.join(f'{why}: {n:,}' for why, n in self.skipped.items())}).")
        notes.append(f"`{self.signature}`" if format == "markdown" else self.signature)
        return "\n".join([tables.render(cells, format), "", *("% " * (format == "latex") + n for n in notes)])

    def __repr__(self) -> str:
        return self.render()
