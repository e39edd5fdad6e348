"""Files to a store, in batches."""

from __future__ import annotations

import gc
import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields

from structdb import progress
from structdb.document import Document
from structdb.loaders import Problem, Source, read_parts, total_size, walk
from structdb.store import catalog
from structdb.store.documents.derived import derive
from structdb.store.documents.vocabulary import prune
from structdb.store.documents.writer import Outcome, add_documents
from structdb.store.engines.connection import Connection
from structdb.store.jobs import JobRunner
from structdb.text.columns import Tokenized
from structdb.text.pipeline import tokenize_documents
from structdb.version import PIPELINE_VERSION, __version__

BATCH_BYTES = 16 * 2**20


@dataclass(repr=False)
class LoadReport:
    """Documents as (key, language), and the inputs that gave none, each with its reason."""

    loaded: list[tuple[str, str]] = field(default_factory=list)
    replaced: list[tuple[str, str]] = field(default_factory=list)
    unchanged: list[tuple[str, str]] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    refused: list[Problem] = field(default_factory=list)
    tokens: int = 0

    def note(self, problem: Problem) -> None:
        (self.refused if problem.refused else self.skipped).append(problem)

    def merge(self, other: LoadReport) -> None:
        for part in fields(self):
            total = getattr(self, part.name)
            total += getattr(other, part.name)
            setattr(self, part.name, total)

    def counts(self) -> dict[str, int]:
        return {name: value if isinstance(value, int) else len(value) for name, value in vars(self).items()}

    def __repr__(self) -> str:
        counts = self.counts()
        rest = "".join(
            f", {counts[name]:,} {name}"
            for name in ("replaced", "unchanged", "skipped", "refused")
            if counts[name]
        )
        return f"{counts['loaded']:,} loaded ({self.tokens:,} tokens){rest}."


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Trees are many small objects without cycles, and searching them takes a tenth of a load."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@dataclass
class _Batch:
    sources: list[tuple[Source, str]] = field(default_factory=list)  # each with its hash
    report: LoadReport = field(default_factory=LoadReport)
    weight: int = 0
    size: int = 0
    documents: list[tuple[str, Tokenized]] = field(default_factory=list)  # each with its source's name


@dataclass
class _LoadJob:
    collection: str
    language: str | None
    replace: bool

    def read(self, db: Connection, batch: _Batch) -> _Batch:
        return batch

    @_without_garbage_collection()
    def compute(self, batch: _Batch) -> _Batch:
        result = _Batch(report=LoadReport(), weight=batch.weight)
        result.report.merge(batch.report)
        found: list[tuple[Document, str, str, int]] = []
        for source, digest in batch.sources:
            parts = read_parts(source, self.language)
            for part in parts:
                if isinstance(part, Problem):
                    result.report.note(part)
                else:
                    found.append((part, source.name, digest, len(parts)))
        for document, (_, name, digest, count) in zip(
            tokenize_documents([f[0] for f in found]), found, strict=True
        ):
            document.info.source_hash, document.info.source_documents = digest, count
            derive(document)
            result.documents.append((name, document))
        return result

    def write(self, db: Connection, batch: _Batch) -> tuple[LoadReport, int]:
        report, documents = batch.report, [document for _, document in batch.documents]
        outcomes = add_documents(db, documents, self.collection, self.replace) if documents else []
        for (name, document), outcome in zip(batch.documents, outcomes, strict=True):
            info = document.info
            if outcome is Outcome.CONFLICT:
                report.note(
                    Problem(
                        name,
                        f"{info.key} ({info.language}) is stored with different content, which was kept. "
                        "Add --replace to replace it, or --collection NAME to keep both.",
                    )
                )
                continue
            getattr(report, outcome.value).append((info.key, info.language))
            report.tokens += 0 if outcome is Outcome.UNCHANGED else len(document.tokens)
        return report, batch.weight


def _batches(
    sources: Iterator[Source | Problem], language: str | None, known: dict[str, list[tuple[str, str]]]
) -> Iterator[_Batch]:
    batch = _Batch()
    for source in sources:
        batch.weight += source.weight
        if isinstance(source, Problem):
            batch.report.note(source)
            continue
        digest = hashlib.sha1(
            repr((__version__, PIPELINE_VERSION, source.filename, language)).encode(), usedforsecurity=False
        )
        digest.update(source.data)
        if digest.hexdigest() in known:
            batch.report.unchanged += known[digest.hexdigest()]
            continue
        batch.sources.append((source, digest.hexdigest()))
        # Plain text holds several times the words that markup does.
        batch.size += len(source.data) * (1 if b"<" in source.data[:8] else 3) + 4096
        if batch.size >= BATCH_BYTES:
            yield batch
            batch = _Batch()
    yield batch


def load(
    runner: JobRunner, paths: Sequence[str], collection: str, language: str | None, replace: bool
) -> LoadReport:
    known = {} if replace else catalog.known_sources(runner.db, collection)
    report = LoadReport()
    batches = _batches(walk(paths, runner.database.path), language, known)
    with progress.bar("Loading", total_size(paths)) as advance:
        for part, weight in runner.run(_LoadJob(collection, language, replace), batches):
            report.merge(part)
            advance(weight)
    prune(runner.db)
    if report.loaded or report.replaced:
        runner.db.after_bulk_write()
    return report
