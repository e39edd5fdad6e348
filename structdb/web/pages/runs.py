"""Past experiments, from the table down to one item."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from flask import Blueprint, Response, current_app

from structdb.errors import UsageError
from structdb.web.context import given, render, store, text

if TYPE_CHECKING:
    from structdb import Result

pages = Blueprint("runs", __name__, url_prefix="/runs")

_EXTREMES = 10
_BINS = 10  # on each side of zero
_DOWNLOADS = {"csv": "csv", "json": "json", "markdown": "md", "latex": "tex"}


class Axis(NamedTuple):
    ticks: list[float]

    @staticmethod
    def over(low: float, high: float) -> Axis:
        """A few round numbers that span these."""
        rough = max(high - low, 0.1) / 4
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough)
        first = math.floor(low / step)
        return Axis([round(i * step, 6) for i in range(first, max(math.ceil(high / step), first + 1) + 1)])

    def x(self, value: float) -> str:
        """With a margin for the outer labels."""
        return f"{5 + 90 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]):.2f}%"


def _result(run: int) -> Result:
    """Resampling takes a while on thousands of items, and a run's scores never change."""
    result = store().run(run, **given("baseline", "statistic"))
    known = current_app.extensions.setdefault("details", {})
    key = (run, result.signature, tuple(result.methods), result.baseline, result.statistic)
    if key not in known:
        known[key] = result.details
    result.details = known[key]
    return result


def _choice(name: str, choices: list[str], default: str) -> str:
    if (value := text(name) or default) not in choices:
        raise UsageError(f"This run has no {name} {value!r}. Choose from: {', '.join(choices)}.")
    return value


def _contest(result: Result, method: str, measure: str) -> dict[str, object]:
    """One method against the baseline, item by item."""
    rows = result.per_item[result.per_item["measure"] == measure].set_index("item")
    own, base = (result.values(name, measure) for name in (method, result.baseline_of(method)))
    keys = rows["key"][rows["method"] == method]
    items = (
        own.to_frame("own").assign(base=base, gain=own - base, key=keys).sort_values("gain", kind="stable")
    )
    won, lost = items[items["gain"] > 0], items[items["gain"] < 0]
    reach = Axis.over(0, items["gain"].abs().max()).ticks[-1]
    counts, edges = np.histogram([*lost["gain"], *won["gain"]], 2 * _BINS, (-reach, reach))
    return {
        "won": won.iloc[::-1].head(_EXTREMES),
        "lost": lost.head(_EXTREMES),
        "tally": (len(won), len(items) - len(won) - len(lost), len(lost)),
        "bins": list(zip(edges.tolist(), edges[1:].tolist(), counts.tolist(), strict=False)),
        "tallest": max(counts.max(), 1),
        "axis": Axis([reach * step for step in (-1, -0.5, 0, 0.5, 1)]),
    }


def _top(result: Result, measure: str, means: list[float]) -> float | None:
    best = result.other_measures[measure].best if measure in result.other_measures else "highest"
    return None if best is None else max(means) if best == "highest" else min(means)


def _titles() -> dict[str, str]:
    """By key. Any of an act's translations will do to tell it from other acts."""
    documents = store().list()
    return dict(zip(documents["key"].tolist(), documents["title"].tolist(), strict=True))


@pages.get("")
def index() -> str:
    return render("runs.html", runs=list(store().runs().iloc[::-1].itertuples()))


@pages.get("/<int:run>")
def show(run: int) -> str | Response:
    result = _result(run)
    if text("format"):
        format = _choice("format", list(_DOWNLOADS), "csv")
        name = f"attachment; filename=run-{run}.{_DOWNLOADS[format]}"
        return Response(
            result.render(format) + "\n", mimetype="text/plain", headers={"Content-Disposition": name}
        )
    details = result.details
    measures = dict(list(details.groupby("measure", sort=False)))
    measure = _choice("measure", list(measures), next(iter(measures)))
    others = measures[measure][measures[measure]["p"].notna()]
    rivals = others[others["method"] != "oracle"] if len(others) > 1 else others  # it always wins
    best = rivals["method"][rivals["mean"].idxmax()] if len(rivals) else result.baseline
    method = _choice("method", result.methods, best)
    method = best if method == result.baseline_of(method) else method
    return render(
        "run.html",
        result=result,
        rows={(row.method, row.measure): row for row in details.itertuples()},
        axes={name: Axis.over(rows["low"].min(), rows["high"].max()) for name, rows in measures.items()},
        tops={name: _top(result, name, rows["mean"].tolist()) for name, rows in measures.items()},
        method=method,
        measure=measure,
        contest=_contest(result, method, measure) if len(others) else None,
        titles=_titles(),
        downloads=_DOWNLOADS,
    )


@pages.get("/<int:run>/item")
def item(run: int) -> str:
    found = store().run_item(run, text("item"), list(given("method", "compare").values()))
    return render("item.html", run=run, item=found)
