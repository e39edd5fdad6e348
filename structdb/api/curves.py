"""Normalised ROUGE by summary size, and the papers' figures."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from structdb.api.summaries import Summaries
from structdb.errors import Note, UsageError

if TYPE_CHECKING:
    import pandas as pd

    from structdb.evaluation.curve import Curve, Sizes

PLOTS = ("lengths", "weights")
_WHICH_ITEMS = ("collection", "language", "kind", "reference")


def _refuse(options: dict[str, Any], names: Sequence[str], what: str) -> None:
    if unused := [name for name in names if options.get(name) is not None]:
        raise UsageError(f"--{unused[0].replace('_', '-')} does not apply to {what}.")


class Curves(Summaries):
    def curve(
        self,
        metrics: str | Sequence[str] | None = None,
        *,
        words: Sizes = None,
        sentences: Sizes = None,
        ratio: Sizes = None,
        plot: str | Path | None = None,
        overwrite: bool = False,
        jobs: int = 1,
        cluster: str | None = None,
        **options: Any,
    ) -> Curve:
        """Rank by each metric, vary the summary's size, divide each recall by the whole text's, and average.

        lead, lead-articles and random may stand among the metrics, as baselines.
        The options are the view's, the filters, reference, rouge, rouge_stem, measures, limit and seed.
        """
        from structdb.evaluation import plots
        from structdb.evaluation.curve import DEFAULT_METRICS, method_for, parse_sizes, run_curve
        from structdb.evaluation.design import Design
        from structdb.metrics.view import names

        _refuse(options, ("methods", "folds", "budget", "train_collection", "test_collection"), "a curve")
        kind, sizes = parse_sizes(words=words, sentences=sentences, ratio=ratio)
        design = Design.of(methods=list(map(method_for, names(metrics) or DEFAULT_METRICS)), **options)
        if plot:
            plots.check_path(plot, overwrite)
        with self._writing(jobs, cluster) as session:
            curve = run_curve(session, design, kind, sizes)
        if plot:
            plots.plot_curve(curve, plot, overwrite)
        return curve

    def plot(
        self, figure: str, out: str | Path, *, overwrite: bool = False, jobs: int = 1, **options: Any
    ) -> pd.DataFrame:
        """Draw `lengths` or `weights` as PNG or SVG, and return the numbers drawn.

        Both take the filters and reference. `weights` takes a model, or else the options of `train`.
        """
        from structdb.evaluation import plots
        from structdb.metrics.view import one_of

        is_lengths = one_of("plot", figure, PLOTS) == "lengths"
        plots.check_path(out, overwrite)
        numbers = self._lengths(options) if is_lengths else self._weights(jobs, options)
        (plots.plot_lengths if is_lengths else plots.plot_weights)(numbers, out, overwrite)
        return numbers

    def _lengths(self, options: dict[str, Any]) -> pd.DataFrame:
        import pandas as pd

        from structdb.evaluation.design import Design
        from structdb.evaluation.experiment import choose_items

        _refuse(options, [name for name in options if name not in _WHICH_ITEMS], "the plot of lengths")
        with self.database.reading() as db:
            items = choose_items(db, Design.of(methods=(), **options))
        for reason, ids in items.skipped.items():
            warnings.warn(f"Skipped ({reason}: {len(ids):,}).", Note, stacklevel=3)
        rows = [(item.id, item.reference_words, item.words) for item in items.kept]
        return pd.DataFrame(rows, columns=["item", "summary_words", "text_words"])

    def _weights(self, jobs: int, options: dict[str, Any]) -> pd.DataFrame:
        import pandas as pd

        from structdb.summarizers.model import Model

        given: Model | str | Path | None = options.pop("model", None)
        if given is None:
            model = self.train("structextsum", jobs=jobs, **options)
        else:
            _refuse(options, list(options), "a --model, which is already trained")
            model = given if isinstance(given, Model) else Model.load(given)
        if model.method != "structextsum":
            raise UsageError(
                f"The model is for {model.method}, which has no weights to plot. "
                "Make one with: structdb train --method structextsum"
            )
        meta = model.meta
        return pd.DataFrame(
            {"feature": ["(intercept)", *meta["features"]], "weight": [meta["intercept"], *meta["weights"]]}
        )
