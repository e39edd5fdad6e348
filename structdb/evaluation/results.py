"""A stored run as a results table, with intervals and tests."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any

import pandas as pd

from structdb import tables
from structdb.arguments import one_of
from structdb.evaluation.external import UNKNOWN
from structdb.evaluation.significance import bootstrap_interval, holm, paired_test
from structdb.overlap import MEASURES
from structdb.store import runs
from structdb.store.engines.connection import Connection

STATISTICS = ("precision", "recall", "f1")


def parse_report(methods: Sequence[str], baseline: str | None, statistic: str | None) -> tuple[str, str]:
    """The method that the others are tested against, and the statistic that is shown."""
    baseline = baseline or ("lead" if "lead" in methods else methods[0])
    return one_of("baseline", baseline, methods), one_of("statistic", statistic or "f1", STATISTICS)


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
    per_item: pd.DataFrame  # method, item, key, fold, words, reference_words, measure, precision, recall, f1
    statistic: str = "f1"  # the one that is shown and tested

    @staticmethod
    def read(db: Connection, run: int, baseline: str | None = None, statistic: str | None = None) -> Result:
        stored = runs.read(db, run)
        methods = list(stored.versions)
        baseline, statistic = parse_report(
            methods, baseline or stored.baseline, statistic or stored.statistic
        )
        scores = tables.to_frame(runs.per_item(db, run))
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
        )

    @property
    def unknown(self) -> list[str]:
        """The names in another system's file that match no item, or several."""
        return self.skipped_items.get(UNKNOWN, [])

    @cached_property
    def details(self) -> pd.DataFrame:
        """A row for each method and measure: means in percent, the 95% interval, and Holm-corrected p."""
        groups = dict(list(self.per_item.groupby(["method", "measure"])))
        others = [method for method in self.methods if method != self.baseline]
        rows: dict[tuple[int, int], tuple[object, ...]] = {}
        for measure in (m for m in MEASURES if (self.baseline, m) in groups):
            values = {method: groups[method, measure][self.statistic].to_numpy() for method in self.methods}
            tests = [paired_test(values[method], values[self.baseline], self.seed) for method in others]
            p = dict(zip(others, holm(tests), strict=True))
            for method in self.methods:
                # An exact sum does not depend on the order of the items, which is that of their ids.
                scores = groups[method, measure]
                means = [100 * (math.fsum(scores[name]) / len(scores)) for name in STATISTICS]
                low, high = bootstrap_interval(values[method], self.seed)
                rows[self.methods.index(method), len(rows)] = (
                    method,
                    measure,
                    *means,
                    100 * low,
                    100 * high,
                    p.get(method),
                )
        columns = ["method", "measure", *STATISTICS, "low", "high", "p"]
        return pd.DataFrame([rows[key] for key in sorted(rows)], columns=columns)

    def _by_method(self, *columns: str) -> dict[str, dict[str, Any]]:
        result: dict[str, dict[str, Any]] = {}
        for method, measure, *values in tables.rows_of(self.details[["method", "measure", *columns]]):
            result.setdefault(method, {})[measure] = values if len(values) > 1 else values[0]
        return result

    @property
    def table(self) -> pd.DataFrame:
        """Methods by measures: the mean, in percent."""
        return pd.DataFrame.from_dict(self._by_method(self.statistic), orient="index").rename_axis("method")

    def to_dict(self) -> dict[str, Any]:
        return {
            "signature": self.signature,
            "items": self.items,
            "skipped": self.skipped,
            "methods": self._by_method("f1"),
            "precision": self._by_method("precision"),
            "recall": self._by_method("recall"),
            "statistic": self.statistic,
            "intervals": self._by_method("low", "high"),
            "baseline": self.baseline,
            "p_values": self._by_method("p"),
            **({"status": self.status} if self.status != "complete" else {}),
        }

    def _cells(self) -> pd.DataFrame:
        several = self.items > 1

        def cell(mean: float, low: float, high: float, p: float | None) -> str:
            stars = "" if p is None else "**" if p < 0.01 else "*" if p < 0.05 else ""
            return f"{mean:5.2f} [{low:.1f}, {high:.1f}] {stars}".rstrip() if several else f"{mean:5.2f}"

        rows = self._by_method(self.statistic, "low", "high", "p")
        return pd.DataFrame(
            {
                "method": method,
                **{m.replace("rouge", "ROUGE-"): cell(*values) for m, values in measures.items()},
            }
            for method, measures in rows.items()
        )

    def _notes(self) -> list[str]:
        skipped = ", ".join(f"{reason}: {count:,}" for reason, count in self.skipped.items())
        statistic = "F1" if self.statistic == "f1" else self.statistic
        notes = [f"Mean {statistic} in percent [95% interval] over {self.items:,} items."]
        if self.items == 1:
            notes = [f"{statistic.capitalize()} in percent on 1 item, too few for an interval or a test."]
        elif len(self.methods) > 1:
            notes.append(
                f"Differs from {self.baseline}: * p < 0.05, ** p < 0.01 (paired test, Holm-corrected)."
            )
        if skipped:
            notes.append(f"Skipped ({skipped}).")
        if self.status != "complete":
            notes.append("Outdated: some of its documents have changed or gone since it was run.")
        return [*notes, self.signature]

    def render(self, format: str = "table") -> str:
        format = one_of("format", format, tables.FORMATS)
        if format == "json":
            return json.dumps(self.to_dict(), ensure_ascii=False, indent=2)
        if format == "csv":
            return tables.render(self.details.assign(items=self.items, signature=self.signature), "csv")
        notes = self._notes()
        if format == "latex":
            notes = [f"% {note}" for note in notes]
        elif format == "markdown":
            notes = [*(note.replace("*", "\\*") for note in notes[:-1]), f"`{notes[-1]}`"]
        return "\n".join([tables.render(self._cells(), format), "", *notes])

    def __repr__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        return (
            self._cells().to_html(index=False, border=0)
            + f"<p><small>{'<br>'.join(map(escape, self._notes()))}</small></p>"
        )
