"""Summarising files and stored documents, and training models to do it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Unpack

from structdb.api.base import Base
from structdb.api.options import (
    SummaryOptions,
    TrainingOptions,
    input_files,
    parse_experiment,
    parse_summary,
)
from structdb.arguments import FilePath, Paths, listed
from structdb.errors import StructdbError, UsageError

if TYPE_CHECKING:
    from structdb.summarizers.model import Model
    from structdb.summarizers.summary import Summary


class Summaries(Base):
    def summarize(
        self,
        targets: Paths,
        method: str | None = None,
        *,
        explain: bool = False,
        on_error: Callable[[StructdbError], None] | None = None,
        **options: Unpack[SummaryOptions],
    ) -> list[Summary]:
        """Summarise stored keys, files or folders; files need no store. Nothing is written.

        The options are words, sentences or ratio; model, seed and encoder; the view's; and collection
        and language. A target that fails raises, unless `on_error` takes the error.
        """
        from structdb.reading.summarizer import Summarizer

        return Summarizer(self.database, parse_summary(options, method), explain).run(
            listed(targets), on_error
        )

    def train(
        self,
        method: str = "learned",
        out: FilePath | None = None,
        *,
        overwrite: bool = False,
        jobs: int = 1,
        **options: Unpack[TrainingOptions],
    ) -> Model:
        """Train `learned` or `structextsum` on every stored item, and save the model if `out` is given."""
        from structdb.atomic import check_output
        from structdb.evaluation.experiment import train_on_all

        config = parse_experiment(options, [method])
        if not config.trained:
            raise UsageError(f"{method} is not trained. Choose learned or structextsum.")
        if out:
            check_output(out, overwrite, input_files(options))
        elif overwrite:
            raise UsageError("`overwrite` does not apply without `out`.")
        with self._writing(jobs) as runner:
            model = train_on_all(runner, config)
        if out:
            model.save(out, overwrite)
        return model
