"""Files and tables to a store, in batches."""

from __future__ import annotations

import gc
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from dataclasses import replace as with_fields
from typing import NamedTuple

from structdb import progress
from structdb.document import Document
from structdb.loaders import READER_VERSION, Problem, Source, read_parts
from structdb.loaders.columns import Columns
from structdb.loaders.keys import is_fallback_key
from structdb.store.documents.derived import derive
from structdb.store.documents.reloading import (
    Identity,
    Incoming,
    KnownSource,
    identity,
    known_sources,
    row_place,
    source_hash,
    source_place,
    store_batch,
)
from structdb.store.documents.vocabulary import prune
from structdb.store.documents.writer import Outcome
from structdb.store.engines.connection import Connection
from structdb.store.jobs import JobRunner
from structdb.text.pipeline import tokenize_documents

BATCH_BYTES = 32 * 2**20


@dataclass(repr=False)
class LoadReport:
    """Documents as (key, language), and the inputs that gave none, each with its reason."""

    loaded: list[tuple[str, str]] = field(default_factory=list)
    replaced: list[tuple[str, str]] = field(default_factory=list)
    unchanged: list[tuple[str, str]] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    refused: list[Problem] = field(default_factory=list)
    tokens: int = 0
    read_as: Counter[str] = field(default_factory=Counter)  # records, by how their fields were understood

    def note(self, problem: Problem) -> None:
        (self.refused if problem.refused else self.skipped).append(problem)

    def counts(self) -> dict[str, int]:
        sizes = {name: len(value) for name, value in vars(self).items() if isinstance(value, list)}
        return sizes | {"tokens": self.tokens}

    def __repr__(self) -> str:
        counts = self.counts()
        rest = "".join(
            f", {counts[name]:,} {name}"
            for name in ("replaced", "unchanged", "skipped", "refused")
            if counts[name]
        )
        ways = "".join(f"\nRead {count:,} with {way}." for way, count in self.read_as.most_common())
        return f"{counts['loaded']:,} loaded ({self.tokens:,} tokens){rest}.{ways}"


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


class _Input(NamedTuple):
    source: Source
    hash: str
    place: str | None


class _Decided(NamedTuple):
    name: str  # of the source
    key: str
    language: str
    outcome: Outcome
    tokens: int = 0


@dataclass
class _Batch:
    """Its inputs are parsed to `incoming`, and those are stored and become `decided`."""

    inputs: list[_Input] = field(default_factory=list)
    incoming: list[Incoming] = field(default_factory=list)
    decided: list[_Decided] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    weight: int = 0
    read_as: Counter[str] = field(default_factory=Counter)


@dataclass
class _LoadJob:
    collection: str
    language: str | None
    replace: bool

    def read(self, db: Connection, batch: _Batch) -> _Batch:
        return batch

    @_without_garbage_collection()
    def compute(self, batch: _Batch) -> _Batch:
        problems = list(batch.problems)
        origins: list[tuple[_Input, int]] = []  # each document's input, and how many parts that has
        read_as: Counter[str] = Counter()

        def trees() -> Iterator[Document]:
            """One input at a time, so that each tree is used and freed while the processor has it cached."""
            for given in batch.inputs:
                parts = read_parts(given.source, self.language)
                problems.extend(part for part in parts if isinstance(part, Problem))
                found = [part for part in parts if isinstance(part, Document)]
                origins.extend([(given, len(parts))] * len(found))
                read_as.update(tree.read_as for tree in found if tree.read_as)
                yield from found

        documents = tokenize_documents(trees())
        partly_read = {problem.name for problem in problems if problem.refused}
        incoming = []
        for document, (given, parts) in zip(documents, origins, strict=True):
            info, name = document.info, given.source.name
            info.source_hash, info.source_documents, info.reader_version = given.hash, parts, READER_VERSION
            place = given.place if is_fallback_key(info.key, given.source.filename) else None
            info.source_place = row_place(given.source) or place
            derive(document)
            incoming.append(Incoming(document, name, given.place, name not in partly_read))
        return _Batch([], incoming, batch.decided, problems, batch.weight, read_as)

    def write(self, db: Connection, batch: _Batch) -> _Batch:
        # Only the command itself knows what its earlier batches stored, which must not be replaced.
        return batch if self.replace else self.store(db, batch)

    @_without_garbage_collection()
    def store(self, db: Connection, batch: _Batch, taken: Container[Identity] = ()) -> _Batch:
        outcomes = store_batch(db, batch.incoming, self.collection, self.replace, taken)
        decided = [
            _Decided(name, document.info.key, document.info.language, outcome, len(document.tokens))
            for (document, name, *_), outcome in zip(batch.incoming, outcomes, strict=True)
        ]
        return _Batch([], [], batch.decided + decided, batch.problems, batch.weight, batch.read_as)


def _batches(
    sources: Iterable[Source | Problem], language: str | None, columns: Columns, known: dict[str, KnownSource]
) -> Iterator[_Batch]:
    batch, size = _Batch(), 0
    for source in sources:
        batch.weight += source.weight
        if isinstance(source, Problem):
            batch.problems.append(source)
            continue
        if columns.named:
            source = with_fields(source, columns=columns)
        given = _Input(source, source_hash(source, language), source_place(source))
        if (stored := known.get(given.hash)) and stored.place in (None, given.place, row_place(source)):
            batch.decided += (_Decided(source.name, *own, Outcome.UNCHANGED) for own in stored.documents)
            continue
        batch.inputs.append(given)
        # Plain text holds several times the words that markup does.
        size += len(source.data) * (1 if b"<" in source.data[:8] else 3) + 4096
        if size >= BATCH_BYTES:
            yield batch
            batch, size = _Batch(), 0
    yield batch


def _add_to_report(report: LoadReport, batch: _Batch, taken: dict[Identity, str]) -> None:
    report.read_as += batch.read_as
    for problem in batch.problems:
        report.note(problem)
    for name, key, language, outcome, tokens in batch.decided:
        own = identity(key, language)
        if outcome is not Outcome.CONFLICT:
            taken.setdefault(own, name)
            getattr(report, outcome.value).append(own if own[0] == key else (key, language))
            report.tokens += 0 if outcome is Outcome.UNCHANGED else tokens
            continue
        cause = (
            f"is also the key of {taken[own]}, which has different content and was kept. "
            "To keep both, load each into a collection of its own, with --collection NAME."
            if own in taken
            else "is stored with different content, which was kept. "
            "Add --replace to replace it, or --collection NAME to keep both."
        )
        report.note(Problem(name, f"{key} ({language}) {cause}"))


def load(
    runner: JobRunner,
    sources: Iterable[Source | Problem],
    size: int,
    collection: str,
    language: str | None,
    columns: Columns,
    replace: bool,
) -> LoadReport:
    """`size` is what the sources' weights add up to."""
    job, report = _LoadJob(collection, language, replace), LoadReport()
    known = {} if replace else known_sources(runner.db, collection)
    taken: dict[Identity, str] = {}  # with the name of the input that gave each
    with progress.bar("Loading", size) as advance, _without_garbage_collection():
        for batch in runner.run(job, _batches(sources, language, columns, known)):
            _add_to_report(report, job.store(runner.db, batch, taken), taken)
            advance(batch.weight)
            gc.collect(0)  # only now, when the batch's rows are gone, is there little to search
    prune(runner.db)
    if report.loaded or report.replaced:
        runner.db.after_bulk_write()
    return report
