"""The papers' figures, as PNG or SVG. No window opens, and matplotlib's settings are left alone."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from structdb.arguments import FilePath
from structdb.atomic import atomic_path, check_output
from structdb.errors import UsageError

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from structdb.evaluation.curve import Curve

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
_MARKERS = "os^DvPX"  # one fewer than the colours, so that pairs repeat late
_BASELINE_DASHES = {"lead": "--", "lead-articles": "-.", "random": ":"}
_STYLE: dict[Any, Any] = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlepad": 9,
    "grid.color": "#e5e5e5",
    "legend.frameon": False,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "structdb",  # the same numbers give the same file
}


def check_path(out: FilePath, overwrite: bool, inputs: Iterable[FilePath]) -> None:
    if Path(out).suffix.lower() not in (".png", ".svg"):
        raise UsageError(f"A plot's file must end in .png or .svg, which {out} does not.")
    check_output(out, overwrite, inputs)


@contextmanager
def _figure(out: FilePath, overwrite: bool, width: float, height: float, about: str) -> Iterator[Figure]:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context(_STYLE):
        figure = Figure((width, height), dpi=150, layout="constrained")
        yield figure
        kind = Path(out).suffix.lower()[1:]
        with atomic_path(out, overwrite) as path:
            figure.savefig(path, format=kind, metadata={"Description": about, "Date": None})


def _look(line: int, name: str, points: int) -> dict[str, Any]:
    marker = _MARKERS[line % len(_MARKERS)]
    look = {"color": _COLOURS[line % len(_COLOURS)], "marker": marker, "markersize": 4, "linewidth": 1.3}
    if name in _BASELINE_DASHES and points > 1:
        look |= {"color": "#444444", "marker": "", "linestyle": _BASELINE_DASHES[name], "zorder": 3}
    return look


def plot_curve(curve: Curve, out: FilePath, overwrite: bool = False) -> None:
    """A panel for each measure, and a line for each metric."""
    from matplotlib.ticker import MaxNLocator

    table = curve.table.drop(columns="mean")
    measures = table.index.unique("measure")
    metrics = table.loc[measures[0]].mean(axis=1).sort_values(ascending=False, kind="stable").index
    columns = min(len(measures), 3)
    rows = -(-len(measures) // columns)
    height = max(3.6 * rows + 0.5, 0.22 * len(metrics) + 1)
    with _figure(out, overwrite, 3.2 * columns + 1.9, height, curve.signature) as figure:
        for number, measure in enumerate(measures, 1):
            axes = figure.add_subplot(rows, columns, number, title=measure.replace("rouge", "ROUGE-"))
            for line, (name, values) in enumerate(table.loc[measure].iterrows()):
                axes.plot(values.index, values, **_look(line, name, len(values)), clip_on=False)
            axes.set(xlim=(0, None), ylim=(0, max(100, table.max(axis=None))))
            if curve.budget == "ratio":
                axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
            else:
                axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
            if (number - 1) % columns == 0:
                axes.set_ylabel("Recall, in % of the whole text's")
        lines = dict(zip(table.loc[measures[0]].index, figure.axes[0].lines, strict=True))
        figure.legend([lines[name] for name in metrics], list(metrics), loc="outside right center")
        figure.supxlabel(f"Summary size ({curve.size_name})", fontsize="medium")
        figure.suptitle(f"Normalised ROUGE by summary size, {curve.items:,} items")


def regression(x: np.ndarray, y: np.ndarray, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The least-squares line at these points, and the half-width of its 95% confidence interval."""
    from scipy.special import stdtrit

    slope, intercept = np.polyfit(x, y, 1)
    variance = ((y - slope * x - intercept) ** 2).sum() / (len(x) - 2)
    error = np.sqrt(variance * (1 / len(x) + (at - x.mean()) ** 2 / ((x - x.mean()) ** 2).sum()))
    return slope * at + intercept, stdtrit(len(x) - 2, 0.975) * error


def _axis_top(values: np.ndarray) -> float:
    """The largest value, unless the top 1% alone would take up half of the axis."""
    usual = np.quantile(values, 0.99, method="higher")
    return 1.05 * (usual if values.max() > 2 * usual else values.max())


def plot_lengths(lengths: pd.DataFrame, out: FilePath, overwrite: bool = False) -> None:
    """Figure 1 of Zmiycharov et al. (2022)."""
    from matplotlib.ticker import MaxNLocator

    x, y = (lengths[name].to_numpy(float) for name in ("summary_words", "text_words"))
    title = f"Summary length against text length, {len(x):,} item{'s' * (len(x) > 1)}"
    with _figure(out, overwrite, 6.8, 4.6, title) as figure:
        axes = figure.add_subplot(title=title, xlabel="Words in the summary", ylabel="Words in the text")
        opacity = 0.35 if len(x) > 100 else 0.8
        top = _axis_top(y)
        above = y > top
        axes.scatter(x[~above], y[~above], 16, c=_COLOURS[0], alpha=opacity, linewidths=0, label="An item")
        if above.any():
            label = f"{above.sum():,} off the scale, up to {y.max():,.0f} words"
            axes.scatter(
                x[above], [top] * above.sum(), 22, c=_COLOURS[0], marker="^", clip_on=False, label=label
            )
        if len(x) > 2 and np.ptp(x):
            at = np.linspace(x.min(), x.max(), 100)
            line, margin = regression(x, y, at)
            fit = f" (r = {np.corrcoef(x, y)[0, 1]:.2f})" if np.ptp(y) else ""
            axes.plot(at, line, color=_COLOURS[1], label=f"Least squares{fit}")
            label = "95% confidence interval"
            axes.fill_between(at, line - margin, line + margin, fc=_COLOURS[1], alpha=0.2, label=label)
            figure.legend(loc="outside lower center", ncols=2 if above.any() else 3)
        axes.set(xlim=(0, 1.05 * x.max()), ylim=(0, top))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 2.5, 5, 10]))
            axis.set_major_formatter("{x:,.0f}")


def plot_weights(weights: pd.DataFrame, out: FilePath, overwrite: bool = False) -> None:
    """A bar for each feature of StructExtSum's regression. The first row is the intercept."""
    intercept, features = weights["weight"].iloc[0], weights.iloc[1:].sort_values("weight", kind="stable")
    title = "StructExtSum's weights"
    with _figure(out, overwrite, 6.8, 1.3 + 0.34 * len(features), title) as figure:
        axes = figure.add_subplot(title=f"{title} (intercept {intercept:.3g})")
        colours = [_COLOURS[int(weight < 0)] for weight in features["weight"]]
        labels = [textwrap.fill(name, 32) for name in features["feature"]]
        axes.bar_label(axes.barh(labels, features["weight"], 0.65, color=colours), fmt="{:+.3g}", padding=3)
        axes.axvline(0, color="black", linewidth=0.8)
        axes.use_sticky_edges = False
        axes.margins(x=0.18, y=0.03)
        axes.grid(False, axis="y")
        axes.set_xlabel("Change in a sentence's score as the feature rises by 1")
