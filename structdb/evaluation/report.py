"""The cells of a results table, as text and as LaTeX."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

import pandas as pd

from structdb import tables
from structdb.evaluation.rows import budget_of, method_of
from structdb.measures.registry import Best
from structdb.overlap import MEASURES as ROUGE


class Cell(NamedTuple):
    mean: float
    low: float
    high: float
    p: float | None

    @property
    def stars(self) -> str:
        return "" if self.p is None else "**" if self.p < 0.01 else "*" if self.p < 0.05 else ""


Cells = Mapping[str, Mapping[str, Cell]]  # by method and measure


def heading(measure: str) -> str:
    if measure in ROUGE:
        return measure.replace("rouge", "ROUGE-")
    return re.sub("^bertscore(?:_|$)", "BERTScore ", measure).strip()


def _figures(cells: Cells, measure: str) -> dict[str, tuple[str, str]]:
    """Each method's mean and interval. A measure on a small scale gets more decimals."""
    column = {method: own[measure] for method, own in cells.items()}
    if measure in ROUGE:
        return {m: (f"{c.mean:5.2f}", f"[{c.low:.1f}, {c.high:.1f}]") for m, c in column.items()}
    largest = max(abs(cell.mean) for cell in column.values())
    style = ".1f" if largest >= 10 else ".3f" if largest >= 0.1 or not largest else ".3g"
    return {m: (f"{c.mean:{style}}", f"[{c.low:{style}}, {c.high:{style}}]") for m, c in column.items()}


def as_text(cells: Cells, intervals: bool) -> pd.DataFrame:
    table = pd.DataFrame({"method": list(cells)})
    for measure in next(iter(cells.values())):
        figures = _figures(cells, measure)
        width = max(len(mean) for mean, _ in figures.values())
        table[heading(measure)] = [
            f"{mean:>{width}} {interval} {cells[method][measure].stars}".rstrip() if intervals else mean
            for method, (mean, interval) in figures.items()
        ]
    return table


def _winners(means: Mapping[str, float], best: Best) -> Collection[str]:
    """For each budget, those whose printed mean is the best. The oracle is a bound, and does not compete."""
    rivals: dict[str, dict[str, float]] = {}
    for row, mean in means.items():
        if best and method_of(row).rpartition(":")[2] != "oracle":
            rivals.setdefault(budget_of(row), {})[row] = mean if best == "highest" else -mean
    return [row for own in rivals.values() if len(own) > 1 for row in own if own[row] == max(own.values())]


def as_latex(cells: Cells, intervals: bool, best: Mapping[str, Best]) -> str:
    """`best` is for the measures other than ROUGE."""
    measures = list(next(iter(cells.values())))
    rows: dict[str, list[str]] = {method: [method] for method in cells}
    for measure in measures:
        figures = _figures(cells, measure)
        bold = _winners({m: float(mean) for m, (mean, _) in figures.items()}, best.get(measure, "highest"))
        for method, (mean, interval) in figures.items():
            text = rf"\textbf{{{mean.strip()}}}" if method in bold else mean.strip()
            if intervals:
                stars = cells[method][measure].stars
                text += (f"$^{{{stars}}}$" if stars else "") + rf" {{\scriptsize {interval}}}"
            rows[method].append(tables.Latex(text))
    return tables.latex(["Method", *map(heading, measures)], list(rows.values()), "l" * (len(measures) + 1))
