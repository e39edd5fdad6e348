"""Summarising files and stored documents, and training models to do it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Unpack

from structdb.api.base import Base
from structdb.api.options import (
    SummaryOptions,
    TrainingOptions,
    input_files,
    parse_corpus,
    parse_experiment,
    parse_summarizers,
    refuse,
)
from structdb.arguments import FilePath, Paths, listed
from structdb.errors import StructdbError, UsageError

if TYPE_CHECKING:
    from structdb.reading.highlights import HighlightedDocument
    from structdb.reading.summarizer import Summarizer
    from structdb.reading.targets import TargetReader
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
        from structdb.summarizers.summary import SummaryList

        summarizer, reader = self._prepare(options, method, explain, on_error, compares=False)
        return SummaryList(map(summarizer.summarize, reader.texts(listed(targets))))

    def highlight(
        self,
        targets: Paths,
        method: str | None = None,
        *,
        explain: bool = False,
        on_error: Callable[[StructdbError], None] | None = None,
        **options: Unpack[SummaryOptions],
    ) -> list[HighlightedDocument]:
        """`summarize`, with each whole document beside its summary."""
        from structdb.reading.highlights import HighlightedDocument

        summarizer, reader = self._prepare(options, method, explain, on_error, compares=True)
        return [
            HighlightedDocument(target.view, [summarizer.summarize(target)], target.reference)
            for target in reader.texts(listed(targets))
        ]

    def _prepare(
        self,
        options: SummaryOptions,
        method: str | None,
        explain: bool,
        on_error: Callable[[StructdbError], None] | None,
        compares: bool,
    ) -> tuple[Summarizer, TargetReader]:
        """If the call `compares` summaries with human ones, those are read whatever the method."""
        from structdb.reading.summarizer import check_encoder
        from structdb.reading.targets import TargetReader

        config, chosen = parse_corpus(options), parse_summarizers(options, method or None, explain)
        if len(chosen) != 1:
            raise UsageError("Give one --method.")
        check_encoder(config.encoder, chosen)
        references = compares or chosen[0].method.reads_reference
        if config.reference and not references:
            refuse(["reference"], f"{chosen[0].method.name}, which reads no human summary")
        return chosen[0], TargetReader(self.database, config, chosen[0].features, (), references, on_error)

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
