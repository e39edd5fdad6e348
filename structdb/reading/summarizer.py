"""From a key or a file to a summary."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from structdb import progress
from structdb.errors import BadInput, Note, NotFound, StructdbError, UsageError
from structdb.evaluation.config import ExperimentConfig
from structdb.loaders import Problem, read_parts, total_size, walk
from structdb.metrics.document_view import DocumentView, Reference
from structdb.metrics.plan import Plan, Subject
from structdb.metrics.registry import get_feature
from structdb.store import catalog
from structdb.store.database import Database
from structdb.store.engines.connection import Connection
from structdb.store.lookups import HumanSummary, human_summaries
from structdb.summarizers.registry import Settings
from structdb.summarizers.selection import Budget
from structdb.summarizers.summary import Summary, SummaryList
from structdb.text.pipeline import tokenize_documents

DEFAULT_METHOD = "pretrained"
DEFAULT_WORDS = 300
Opened = tuple[DocumentView, Reference | None]
Found = Opened | StructdbError


class Summarizer:
    def __init__(self, database: Database, config: ExperimentConfig, explain: bool) -> None:
        self.database, self.config, model = database, config, config.model
        if len(self.config.chosen) != 1:
            raise UsageError("Give one --method.")
        (self.method,) = self.config.chosen
        if self.config.trained:
            raise UsageError(
                f"{self.method.name} needs a --model. Make one with `structdb train --method "
                f"{self.method.name}`, or use --method {DEFAULT_METHOD}."
            )
        view = str(self.config.view)
        if model and model.meta.get("view", view) != view:
            warnings.warn(f"The model was trained with {model.meta['view']}, not {view}.", Note, stacklevel=1)
        self.settings = Settings(self.config.seed, model, explain=explain)

    def run(self, targets: Sequence[str], on_error: Callable[[StructdbError], None] | None) -> list[Summary]:
        return SummaryList(self.summarize(*found) for found in self.readable(targets, on_error))

    def readable(
        self, targets: Sequence[str], on_error: Callable[[StructdbError], None] | None
    ) -> Iterator[Opened]:
        for found in self.views(targets):
            if not isinstance(found, StructdbError):
                yield found
            elif on_error:
                on_error(found)
            else:
                raise found

    def summarize(self, view: DocumentView, reference: Reference | None) -> Summary:
        settings = self.settings
        if self.method.reads_reference:
            if reference is None:
                raise UsageError(
                    f"{self.method.name} needs a human summary, and {view.document.info.key} has none."
                )
            settings = replace(settings, reference=reference)
        return Summary.make(view, self.method, self.config.budget or Budget(words=DEFAULT_WORDS), settings)

    def views(self, targets: Sequence[str]) -> Iterator[Found]:
        for target in targets:
            try:
                yield from self._from_files(target) if os.path.exists(target) else [self._from_store(target)]
            except NotFound as error:
                if len(target) > 300 or "\n" in target:
                    raise UsageError("Give a file's path or a stored key, not the text itself.") from None
                cause = "There is no store to look in." if self.database.is_missing else error
                yield NotFound(f"{target} is not a file. {cause}")

    def _from_files(self, path: str) -> Iterator[Found]:
        config, summarised, page = self.config, False, None
        for name in config.features_of(self.method):
            get_feature(name)
        with progress.bar("Summarising", total_size([path])) as advance:
            for source in walk([path]):
                for part in (
                    [source]
                    if isinstance(source, Problem)
                    else read_parts(source, config.where.only_language)
                ):
                    if isinstance(part, Problem):
                        if part.refused:
                            yield BadInput(f"{part.name}: {part.reason}")
                    elif part.kind == "summary":
                        page = source.name
                    else:
                        (document,) = tokenize_documents([part])
                        abstract = (document.sections.kind == "abstract").nonzero()[0]
                        reference = Reference.of(document, abstract[0]) if len(abstract) else None
                        summarised = True
                        yield DocumentView(document, config.view, config.encoder), reference
                advance(source.weight)
        if page and not summarised:
            yield BadInput(f"{page}: it is itself a summary page. Give the act.")

    def _from_store(self, key: str) -> Found:
        config = self.config
        with self.database.reading() as db:
            (entry,) = catalog.find(db, [key], config.where)
            if entry.kind == "summary":
                return BadInput(f"{entry.key} is itself a summary page. Name the act.")
            human = choose_reference(human_summaries(db, entry), config.reference)
            return open_stored(db, entry, human, config, config.features_of(self.method))


def choose_reference(found: Sequence[HumanSummary], kind: str | None) -> HumanSummary | None:
    return next((human for human in found if kind in (None, human.kind)), None)


def open_stored(
    db: Connection,
    entry: catalog.Entry,
    human: HumanSummary | None,
    config: ExperimentConfig,
    features: Sequence[str],
    shown: Sequence[str] = (),
) -> Opened:
    """A stored document's view, holding the features and the metrics to be shown, which may be labels."""
    subject = Subject((entry.id,), human.document_id, human.section_id) if human else Subject((entry.id,))
    plan = Plan.make(db, features, config.view, config.encoder, write=False, also=shown)
    view, reference, _ = plan.open_one(db, subject)
    return view, reference
