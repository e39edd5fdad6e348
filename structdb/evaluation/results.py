"""A stored run as a results table, with intervals and tests."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import Any, NamedTuple

import pandas as pd

from structdb import tables
from structdb.arguments import one_of
from structdb.evaluation import report
from structdb.evaluation.external import UNKNOWN
from structdb.evaluation.rows import budget_of, method_of
from structdb.evaluation.significance import bootstrap_interval, holm, paired_test
from structdb.measures.registry import Best
from structdb.overlap import MEASURES
from structdb.store import runs
from structdb.store.engines.connection import Connection

STATISTICS = ("precision", "recall", "f1")


def parse_report(methods: Sequence[str], baseline: str | None, statistic: str | None) -> tuple[str, str]:
    """The method that the others are tested against, and the statistic that is shown."""
    # Among several budgets, a method's name stands for its first row.
    rows = {method_of(row): row for row in reversed(methods)} | {row: row for row in methods}
    baseline = baseline or ("lead" if "lead" in rows else methods[0])
    row = rows[one_of("baseline", baseline, dict.fromkeys([*map(method_of, methods), *methods]))]
    return row, one_of("statistic", statistic or "f1", STATISTICS)


class StoredMeasure(NamedTuple):
    """What a run remembers of a measure other than ROUGE."""

    version: str | None
    best: Best

    def is_like(self, other: StoredMeasure) -> bool:
        return self.version is not None and self.version == other.version


class ItemCounts:
    """How many items a table covers, and how many it leaves out for each reason."""

    per_item: pd.DataFrame
    skipped_items: dict[str, list[str]]

    @property
    def items(self) -> int:
        return self.per_item["item"].nunique()

    @property
    def skipped(self) -> dict[str, int]:
        return {reason: len(ids) for reason, ids in sorted(self.skipped_items.items())}


@dataclass(repr=False)
class Result(ItemCounts):
    """Print it for the table; `table` and `per_item` are the numbers."""

    run: int
    signature: str
    status: str  # "outdated" once one of its documents has been removed, replaced, relinked or retagged
    seed: int
    methods: list[str]
    baseline: str
    skipped_items: dict[str, list[str]]
    # method, item, key, fold, words, reference_words, measure; precision, recall and f1 for ROUGE, else value
    per_item: pd.DataFrame
    statistic: str = "f1"  # the one that is shown and tested
    other_measures: dict[str, StoredMeasure] = field(default_factory=dict)
    scored_whole: list[str] = field(default_factory=list)  # the methods whose summaries no budget has cut
    command: str | None = None  # repeats it

    @staticmethod
    def read(db: Connection, run: int, baseline: str | None = None, statistic: str | None = None) -> Result:
        stored = runs.read(db, run)
        methods = list(stored.versions)
        baseline, statistic = parse_report(
            methods, baseline or stored.baseline, statistic or stored.statistic
        )
        scores = tables.to_frame(runs.per_item(db, run))
        configuration = runs.configuration(db, run)
        measures = {name: StoredMeasure(**how) for name, how in configuration.get("measures", {}).items()}
        return Result(
            run,
            stored.signature,
            stored.status,
            stored.seed,
            methods,
            baseline,
            stored.skipped,
            scores,
            statistic,
            measures,
            runs.writers(db, run) if "|budget:reference|" in stored.signature else [],
            configuration.get("command"),
        )

    @property
    def unknown(self) -> list[str]:
        """The names in another system's file that match no item, or several."""
        return self.skipped_items.get(UNKNOWN, [])

    def baseline_of(self, method: str) -> str:
        """The baseline's row under the same budget."""
        same_budget = method_of(self.baseline) + budget_of(method)
        return same_budget if same_budget in self.methods else self.baseline

    def values(self, method: str, measure: str) -> pd.Series:
        """By item, as the table shows and tests them: ROUGE in percent, others on their own scale."""
        scores = self._groups[method, measure].set_index("item")
        return scores["value"] if measure in self.other_measures else 100 * scores[self.statistic]

    @cached_property
    def _groups(self) -> dict[tuple[str, str], pd.DataFrame]:
        return dict(list(self.per_item.groupby(["method", "measure"])))

    @cached_property
    def details(self) -> pd.DataFrame:
        """A row for each method and measure: means (ROUGE in percent), 95% interval, and Holm-corrected p."""
        measures = [m for m in (*MEASURES, *self.other_measures) if (self.baseline, m) in self._groups]
        p = {measure: self._p_values(measure) for measure in measures}
        rows = [
            (method, measure, *self._means(method, measure), p[measure].get(method))
            for method in self.methods
            for measure in measures
        ]
        frame = pd.DataFrame(rows, columns=["method", "measure", *STATISTICS, "mean", "low", "high", "p"])
        return frame[["method", "measure", *STATISTICS, "low", "high", "p", "mean"]]

    def _p_values(self, measure: str) -> dict[str, float]:
        values = {method: self.values(method, measure) for method in self.methods}
        others = [method for method in self.methods if method != self.baseline_of(method)]
        tests = [
            paired_test(values[method], values[self.baseline_of(method)], self.seed) for method in others
        ]
        return dict(zip(others, holm(tests), strict=True))

    def _means(self, method: str, measure: str) -> tuple[float, ...]:
        """Precision, recall and F1; the one that is shown; and its interval."""
        scores = self._groups[method, measure]
        scale, shown = (1, "value") if measure in self.other_measures else (100, self.statistic)
        # An exact sum does not depend on the order of the items, which is that of their ids.
        means = [math.fsum(scores[name]) / len(scores) for name in (*STATISTICS, shown)]
        return tuple(scale * value for value in (*means, *bootstrap_interval(scores[shown], self.seed)))

    def _by_method(self, *columns: str) -> dict[str, dict[str, Any]]:
        result: dict[str, dict[str, Any]] = {}
        for method, measure, *values in tables.rows_of(self.details[["method", "measure", *columns]]):
            if measure in MEASURES or columns[0] not in STATISTICS:
                result.setdefault(method, {})[measure] = values if len(values) > 1 else values[0]
        return result

    @property
    def table(self) -> pd.DataFrame:
        """Methods by measures: the mean, for ROUGE in percent."""
        return pd.DataFrame.from_dict(self._by_method("mean"), orient="index").rename_axis("method")

    def to_dict(self) -> dict[str, Any]:
        f1 = self._by_method("f1")
        return {
            "signature": self.signature,
            "items": self.items,
            "skipped": self.skipped,
            "methods": {method: own | f1[method] for method, own in self._by_method("mean").items()},
            "precision": self._by_method("precision"),
            "recall": self._by_method("recall"),
            "statistic": self.statistic,
            "intervals": self._by_method("low", "high"),
            "baseline": self.baseline,
            "p_values": self._by_method("p"),
            **({"status": self.status} if self.status != "complete" else {}),
        }

    def _cells(self) -> report.Cells:
        rows = self._by_method("mean", "low", "high", "p")
        return {
            method: {m: report.Cell(*values) for m, values in own.items()} for method, own in rows.items()
        }

    def _notes(self) -> list[str]:
        skipped = ", ".join(f"{reason}: {count:,}" for reason, count in self.skipped.items())
        statistic = "F1" if self.statistic == "f1" else self.statistic
        notes = [f"Mean {statistic} in percent [95% interval] over {self.items:,} items."]
        if self.items == 1:
            notes = [f"{statistic.capitalize()} in percent on 1 item, too few for an interval or a test."]
        elif any(method != self.baseline_of(method) for method in self.methods):
            baseline = method_of(self.baseline) + " under the same budget" * bool(budget_of(self.baseline))
            notes.append(f"Differs from {baseline}: * p < 0.05, ** p < 0.01 (paired test, Holm-corrected).")
        if self.other_measures:
            notes.append("The measures other than ROUGE are on their own scales.")
        if self.scored_whole:
            notes.append(f"Scored whole, not cut to the reference's length: {', '.join(self.scored_whole)}.")
        if skipped:
            notes.append(f"Skipped ({skipped}).")
        if self.status != "complete":
            notes.append("Outdated: some of its documents have changed or gone since it was run.")
        return notes

    def render(self, format: str = "table") -> str:
        format = one_of("format", format, tables.FORMATS)
        if format == "json":
            return json.dumps(self.to_dict(), ensure_ascii=False, indent=2)
        if format == "csv":
            details = self.details if self.other_measures else self.details.drop(columns="mean")
            return tables.render(details.assign(items=self.items, signature=self.signature), "csv")
        notes, signatures = self._notes(), self.signature.splitlines()
        if format == "latex":
            best = {name: measure.best for name, measure in self.other_measures.items()}
            notes = [r"Needs \usepackage{booktabs}. The best score is in bold.", *notes, *signatures]
            return "\n".join(
                [report.as_latex(self._cells(), self.items > 1, best), "", *(f"% {n}" for n in notes)]
            )
        if format == "markdown":
            notes, signatures = [n.replace("*", "\\*") for n in notes], [f"`{s}`" for s in signatures]
        table = tables.render(report.as_text(self._cells(), self.items > 1), format)
        return "\n".join([table, "", *notes, *signatures])

    def __repr__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        notes = [*self._notes(), *self.signature.splitlines()]
        return (
            report.as_text(self._cells(), self.items > 1).to_html(index=False, border=0)
            + f"<p><small>{'<br>'.join(map(escape, notes))}</small></p>"
        )
