"""From the keys, files and folders that a user names to their documents, in batches."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from structdb import progress
from structdb.document import Document, Paragraph, has_body
from structdb.errors import BadInput, NotFound, StructdbError, UsageError
from structdb.evaluation.config import CorpusConfig
from structdb.law.notices import repeal_notice
from structdb.loaders import Problem, Source, read_parts, total_size, walk
from structdb.metrics.document_view import DocumentView, Reference
from structdb.metrics.plan import Subject
from structdb.metrics.planning import make_plan
from structdb.metrics.registry import get_feature
from structdb.store import catalog
from structdb.store.database import Database
from structdb.store.engines.connection import Connection
from structdb.store.items import HumanSummary, choose_reference, human_summaries, reference_kind
from structdb.text.columns import Tokenized
from structdb.text.pipeline import tokenize_documents

_BATCH_CHARACTERS = 2_000_000


class Text(str):
    """A document's own text, where a key or a path could stand."""


class Target(NamedTuple):
    view: DocumentView
    reference: Reference | None = None
    source: HumanSummary | None = None  # of the reference, if that is stored
    sources: Sequence[HumanSummary] = ()  # every stored human summary of the document


def _throw(error: StructdbError) -> None:
    raise error


@dataclass
class TargetReader:
    """A target that cannot be read raises, unless `on_error` takes the error."""

    database: Database
    config: CorpusConfig
    features: Sequence[str] = ()  # metrics that are read from the store where it has them
    shown: Sequence[str] = ()  # more of them, which may be labels
    references: bool = False  # read each document's human summary too
    on_error: Callable[[StructdbError], None] | None = None

    def texts(self, names: Sequence[str]) -> Iterator[Target]:
        """The documents that have a text of their own: no summary page, and no mere notice of repeal."""
        for target in self.read(names):
            document = target.view.document
            if not document.info.has_body:
                self.fail(BadInput(f"{document.info.key} is itself a summary page. Name the act."))
            elif notice := repeal_notice(document):
                self.fail(BadInput(notice.refusal()))
            else:
                yield target

    def read(self, names: Sequence[str]) -> Iterator[Target]:
        """In the order given. A name is a stored key unless there is such a file or folder."""
        if self.config.where.collection and all(map(_is_file_or_text, names)):
            raise UsageError("--collection chooses among stored documents, and only files were given.")
        for are_files, run in groupby(names, _is_file_or_text):
            read = self._files if are_files else self._keys
            yield from read(list(run))

    def stored(self, entries: Sequence[catalog.Entry]) -> Iterator[Target]:
        for batch in catalog.batches(entries, lambda entry: entry.tokens + 200, catalog.BATCH_TOKENS):
            with self.database.reading() as db:
                found = self._open(db, batch)
            yield from (found[entry.id] for entry in batch)

    def fail(self, error: StructdbError) -> None:
        (self.on_error or _throw)(error)

    def _keys(self, keys: list[str]) -> Iterator[Target]:
        entries: list[catalog.Entry] = []
        if self.database.is_missing:
            for key in keys:
                self._not_found(key, "There is no store to look in.")
            return
        with self.database.reading() as db:
            try:
                entries = catalog.find(db, keys, self.config.where)
            except NotFound:
                for key in keys:
                    try:
                        entries += catalog.find(db, [key], self.config.where)
                    except NotFound as error:
                        self._not_found(key, str(error))
        yield from self.stored(entries)

    def _not_found(self, name: str, cause: str) -> None:
        if len(name) > 300 or "\n" in name:
            raise UsageError(
                "Give a file's path or a stored key, not the text itself. In Python, use text=."
            ) from None
        self.fail(NotFound(f"{name} is not a file. {cause}"))

    def _open(self, db: Connection, entries: list[catalog.Entry]) -> dict[int, Target]:
        config, found = self.config, {}
        plan = make_plan(db, self.features, config.view, config.encoder, write=False, also=self.shown)
        humans = human_summaries(db, [e for e in entries if e.has_body]) if self.references else {}
        for batch in catalog.entry_batches(set(entries)):
            sources = {e.id: choose_reference(humans.get(e.id, []), config.reference, e.id) for e in batch}
            subjects = [
                Subject((id_,), human.document_id, human.section_id) if human else Subject((id_,))
                for id_, human in sources.items()
            ]
            opened, _ = plan.open(plan.read(db, subjects), subjects)
            for (id_, source), (view, reference, _) in zip(sources.items(), opened, strict=True):
                found[id_] = Target(view, reference, source, humans.get(id_, []))
        return found

    def _files(self, paths: list[str]) -> Iterator[Target]:
        config = self.config
        if len(config.where.language) > 1:
            raise UsageError("A file is read in one language. Give one --language.")
        for name in self.features:
            get_feature(name)
        for batch in catalog.batches(self._parse(paths), _characters, _BATCH_CHARACTERS):
            for document in tokenize_documents(batch):
                reference = self._own_summary(document) if self.references else None
                yield Target(DocumentView(document, config.view, config.encoder), reference)

    def _parse(self, paths: list[str]) -> Iterator[Document]:
        """A summary page is passed over where the same file or folder also holds acts."""
        language = self.config.where.only_language
        with progress.bar("Reading", total_size(p for p in paths if not isinstance(p, Text))) as advance:
            for path in paths:
                page, has_text = None, False
                for source in _sources(path):
                    for part in [source] if isinstance(source, Problem) else read_parts(source, language):
                        if isinstance(part, Problem):
                            if part.refused:
                                self.fail(BadInput(f"{part.name}: {part.reason}"))
                        elif not has_body(part.kind):
                            page = part
                        else:
                            has_text = True
                            yield part
                    advance(source.weight)
                if page and not has_text:
                    yield page

    def _own_summary(self, document: Tokenized) -> Reference | None:
        kinds = document.sections.kind.tolist()
        kind = reference_kind(self.config.reference, kinds, is_page=False)
        return Reference.of(document, kinds.index(kind)) if kind in kinds else None


def _is_file_or_text(name: str) -> bool:
    return isinstance(name, Text) or os.path.exists(name)


def _sources(path: str) -> Iterable[Source | Problem]:
    return (
        [Source("The text", "text", path.encode(errors="replace"))]
        if isinstance(path, Text)
        else walk([path])
    )


def _characters(document: Document) -> int:
    return 1000 + sum(len(part.text) for part in document.walk() if isinstance(part, Paragraph))
