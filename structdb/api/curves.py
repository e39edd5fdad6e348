"""Normalised ROUGE by summary size, and the papers' figures."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Unpack

from structdb.api.options import (
    CurveOptions,
    Given,
    PlotOptions,
    given,
    input_files,
    parse_experiment,
    parse_model,
    refuse,
)
from structdb.api.summaries import Summaries
from structdb.arguments import FilePath, Names, Sizes, names, one_of
from structdb.errors import Note, UsageError

if TYPE_CHECKING:
    import pandas as pd

    from structdb.evaluation.curve import Curve

PLOTS = ("lengths", "weights")
_WHICH_ITEMS = ("collection", "language", "kind", "reference")


class Curves(Summaries):
    def curve(
        self,
        metrics: Names | None = None,
        *,
        words: Sizes = None,
        sentences: Sizes = None,
        ratio: Sizes = None,
        plot: FilePath | None = None,
        overwrite: bool = False,
        jobs: int = 1,
        cluster: str | None = None,
        **options: Unpack[CurveOptions],
    ) -> Curve:
        """Rank by each metric, vary the summary's size, divide each recall by the whole text's, and average.

        lead, lead-articles and random may stand among the metrics, as baselines.
        The options are the view's, the filters, reference, rouge, rouge_stem, measures, limit and seed.
        """
        from structdb.evaluation import plots
        from structdb.evaluation.curve import DEFAULT_METRICS, method_for, run_curve
        from structdb.evaluation.sizes import parse_sizes

        kind, sizes = parse_sizes(words=words, sentences=sentences, ratio=ratio)
        config = parse_experiment(options, map(method_for, names(metrics) or DEFAULT_METRICS))
        config.refuse_topics("a curve")
        if plot:
            plots.check_path(plot, overwrite, input_files(options))
        elif overwrite:
            refuse(["overwrite"], "a curve without --plot")
        with self._writing(jobs, cluster) as runner:
            curve = run_curve(runner, config, kind, sizes)
        if plot:
            plots.plot_curve(curve, plot, overwrite)
        return curve

    def plot(
        self,
        figure: str,
        out: FilePath,
        *,
        overwrite: bool = False,
        jobs: int = 1,
        **options: Unpack[PlotOptions],
    ) -> pd.DataFrame:
        """Draw `lengths` or `weights` as PNG or SVG, and return the numbers drawn.

        Both take the filters and reference. `weights` takes a model, or else the options of `train`.
        """
        from structdb.evaluation import plots

        is_lengths = one_of("plot", figure, PLOTS) == "lengths"
        plots.check_path(out, overwrite, input_files(options))
        numbers = self._lengths(given(options)) if is_lengths else self._weights(jobs, given(options))
        (plots.plot_lengths if is_lengths else plots.plot_weights)(numbers, out, overwrite)
        return numbers

    def _lengths(self, options: Given) -> pd.DataFrame:
        import pandas as pd

        from structdb.evaluation.experiment import choose_items

        refuse((name for name in options if name not in _WHICH_ITEMS), "the plot of lengths")
        with self.database.reading() as db:
            items = choose_items(db, parse_experiment(options, ()))
        for reason, ids in items.skipped.items():
            warnings.warn(f"Skipped ({reason}: {len(ids):,}).", Note, stacklevel=3)
        rows = [(item.id, item.reference_words, item.words) for item in items.kept]
        return pd.DataFrame(sorted(rows), columns=["item", "summary_words", "text_words"])

    def _weights(self, jobs: int, options: Given) -> pd.DataFrame:
        import pandas as pd

        if "model" in options:
            refuse((name for name in options if name != "model"), "a --model, which is already trained")
            model = parse_model(options["model"])
        else:
            model = self.train("structextsum", jobs=jobs, **options)
        if model.method != "structextsum":
            raise UsageError(
                f"The model is for {model.method}, which has no weights to plot. "
                "Make one with: structdb train --method structextsum"
            )
        meta = model.meta
        return pd.DataFrame(
            {"feature": ["(intercept)", *meta["features"]], "weight": [meta["intercept"], *meta["weights"]]}
        )
