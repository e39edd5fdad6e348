"""Summarising files and stored documents, and training models to do it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Unpack

from structdb.api.base import Base
from structdb.api.options import (
    MethodName,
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
    from structdb.reading.focus import FocusedSummarizer
    from structdb.reading.highlights import HighlightedDocument
    from structdb.summarizers.model import Model
    from structdb.summarizers.summary import Summary


class SummarizeOptions(SummaryOptions, total=False):
    about: str | None
    within: str | None
    per: str | None
    together: bool | None


def _given(targets: Paths | None, text: str | Iterable[str] | None) -> list[str]:
    from structdb.reading.targets import Text

    if (targets is None) == (text is None):
        raise UsageError("Give either targets, which are files or stored keys, or `text`.")
    texts = [] if text is None else [text] if isinstance(text, str) else list(text)
    for index, one in enumerate(texts):
        if not isinstance(one, str):
            raise UsageError(f"text[{index}] is of type {type(one).__name__}, but must be a string.")
    return [*listed(targets), *map(Text, texts)]


class Summaries(Base):
    def summarize(
        self,
        targets: Paths | None = None,
        method: MethodName | None = None,
        *,
        text: str | Iterable[str] | None = None,
        explain: bool = False,
        on_error: Callable[[StructdbError], None] | None = None,
        **options: Unpack[SummarizeOptions],
    ) -> list[Summary]:
        """Summarise stored keys, files or folders, or the strings in `text`. Only keys need a store.

        `about` names a topic and `within` a place; `per="chapter"` gives a summary of each chapter, and
        `together` one of all the targets. The other options are words, sentences or ratio; model, seed and
        encoder; the view's; and collection and language. A target that fails raises, unless `on_error` takes
        the error.
        """
        from structdb.reading.focused import JointSummary
        from structdb.summarizers.summary import SummaryList

        summarizer = self._prepare(options, method, explain, on_error, compares=False)
        found = [summary for _, own in summarizer.summaries(_given(targets, text)) for summary in own]
        return SummaryList([JointSummary.of(found)] if found and options.get("together") else found)

    def highlight(
        self,
        targets: Paths,
        method: MethodName | None = None,
        *,
        explain: bool = False,
        on_error: Callable[[StructdbError], None] | None = None,
        **options: Unpack[SummarizeOptions],
    ) -> list[HighlightedDocument]:
        """`summarize`, with each whole document beside its summary, or its share of a joint one."""
        from structdb.reading.focused import merged
        from structdb.reading.highlights import HighlightedDocument

        # A human summary of the whole is no measure for a summary of a part.
        compares = not any(options.get(name) for name in ("about", "within", "per", "together"))
        summarizer = self._prepare(options, method, explain, on_error, compares)
        return [
            HighlightedDocument(target.view, [merged(summaries)], target.reference)
            for target, summaries in summarizer.summaries(listed(targets))
        ]

    def _prepare(
        self,
        options: SummarizeOptions,
        method: MethodName | None,
        explain: bool,
        on_error: Callable[[StructdbError], None] | None,
        compares: bool,
    ) -> FocusedSummarizer:
        """If the call `compares` summaries with human ones, those are read whatever the method."""
        from structdb.reading.focus import TOPIC_METHOD, Focus, FocusedSummarizer
        from structdb.reading.summarizer import check_encoder
        from structdb.reading.targets import TargetReader

        focus = Focus(
            options.get("about"), options.get("within"), options.get("per"), bool(options.get("together"))
        )
        if focus.about and not options.get("model"):
            method = method or TOPIC_METHOD
        config, chosen = parse_corpus(options), parse_summarizers(options, method or None, explain)
        if len(chosen) != 1:
            raise UsageError("Give one --method.")
        check_encoder(config.encoder, chosen)
        references = compares or chosen[0].method.reads_reference
        if config.reference and not references:
            refuse(["reference"], f"{chosen[0].method.name}, which reads no human summary")
        reader = TargetReader(self.database, config, chosen[0].features, (), references, on_error)
        return FocusedSummarizer(focus.applied_to(chosen[0]), focus, reader)

    def train(
        self,
        method: MethodName = "learned",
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
            raise UsageError(
                f"{config.chosen[0].name} is not trained. Choose learned, structextsum or a regression."
            )
        if out:
            check_output(out, overwrite, input_files(options))
        elif overwrite:
            raise UsageError("`overwrite` does not apply without `out`.")
        with self._writing(jobs) as runner:
            model = train_on_all(runner, config)
        if out:
            model.save(out, overwrite)
        return model
