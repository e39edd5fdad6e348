"""The two things that formats are made of: documents, and items."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from structdb import progress
from structdb.errors import NotFound
from structdb.evaluation.items import Items, find_items, item_id, subject_of
from structdb.export.passage import Passage
from structdb.export.registry import TERM_OPTIONS, VIEW_OPTIONS, Format, Piece, Record
from structdb.metrics import scoring
from structdb.metrics.document_view import DocumentView, Reference
from structdb.metrics.plan import Plan
from structdb.store import catalog
from structdb.store.catalog import Entry, Filter
from structdb.store.documents.reader import read_documents
from structdb.store.engines.connection import Connection
from structdb.store.items import Item


def json_line(**fields: object) -> str:
    return json.dumps(fields, ensure_ascii=False) + "\n"


def document_record(entry: Entry, covers: Sequence[str] = ()) -> Record:
    return Record(item_id(entry), entry.key, entry.language, (*covers, entry.work_key), (entry.id,))


def item_record(item: Item) -> Record:
    return Record(item.id, item.key, item.language, item.works, item.document_ids)


def named_ids(db: Connection, keys: Sequence[str], where: Filter) -> set[int] | None:
    return {entry.id for entry in catalog.find(db, keys, where)} if keys else None


class TextFormat(Format):
    """Text stays as written, unless an option asks for terms; it then changes only as asked."""

    @cached_property
    def as_terms(self) -> bool:
        return not self.given.isdisjoint(("view", *TERM_OPTIONS))

    @classmethod
    def defaults(cls, given: Collection[str]) -> dict[str, str]:
        if "view" in given:
            return {}
        return {"terms": "stem" if "stemmer" in given else "word", "stopwords": "keep"}


class DocumentFormat(TextFormat):
    takes: ClassVar[tuple[str, ...]] = (*VIEW_OPTIONS, "split")
    shows_tags: ClassVar[bool] = False

    def render(self, passage: Passage, record: Record) -> str:
        raise NotImplementedError

    def read(self, db: Connection) -> Iterator[Piece]:
        chosen = catalog.choose(db, self.keys, self.config.where)
        if not chosen:
            raise NotFound("No stored document matches. Nothing was written. See: structdb list")
        with progress.bar("Exporting", len(chosen)) as advance:
            for batch in catalog.entry_batches(chosen):
                tags = any(entry.tagger for entry in batch) and (
                    self.shows_tags or bool(self.config.view.pos)
                )
                documents = read_documents(db, [entry.id for entry in batch], tags)
                for entry, document in zip(batch, documents, strict=True):
                    record = document_record(entry, document.info.covers)
                    view = DocumentView(document, self.config.view)
                    empty = self.config.view.sections and not len(view)
                    yield record, b"" if empty else self.render(Passage(view, self.as_terms), record).encode()
                    advance(1)


@dataclass
class Pair:
    """An item's text with its human summary."""

    item: Item
    name: str  # the key, or the item's id where two items share a key
    source: Passage
    holder: Passage  # the document that holds the summary
    section: int  # the summary's, in that document
    reference: Reference

    @property
    def summary_rows(self) -> np.ndarray:
        return self.holder.document.prose_under(self.section)

    @cached_property
    def text(self) -> list[str]:
        return self.source.units(self.source.body)

    @cached_property
    def summary(self) -> list[str]:
        return self.holder.units(self.summary_rows)


class ItemFormat(TextFormat):
    takes: ClassVar[tuple[str, ...]] = (*VIEW_OPTIONS, "reference", "split")
    counts = "item"
    default_reference: ClassVar[str | None] = None

    def render(self, pair: Pair) -> str:
        raise NotImplementedError

    def read(self, db: Connection) -> Iterator[Piece]:
        reference_kind = self.config.reference or self.default_reference
        items = find_items(db, self.config.where, reference_kind, named_ids(db, self.keys, self.config.where))
        self.skipped |= items.skipped
        if unpaired := self._never_summarised(db, items):
            self.skipped["no summary"] = [*self.skipped.get("no summary", ()), *unpaired]
        uses = Counter(item.key for item in items.kept)
        by_subject = {subject_of(item): item for item in items.kept}
        for subject, (view, reference, holder) in scoring.read_subjects(
            db, Plan(self.config.view), list(by_subject), items.entries, "Exporting"
        ):
            assert reference is not None and holder is not None
            item = by_subject[subject]
            source = Passage(view, self.as_terms)
            pair = Pair(
                item,
                item.key if uses[item.key] == 1 else item.id,
                source,
                source
                if holder is view.document
                else Passage(DocumentView(holder, self.config.view), self.as_terms),
                subject.reference_id - holder.sections.id[0],
                reference,
            )
            yield item_record(item), self.render(pair).encode() if pair.text and pair.summary else b""

    def _never_summarised(self, db: Connection, items: Items) -> list[str]:
        """The acts that no summary covers, which are not even a skipped item."""
        covered = {
            (items.entries[holder].collection, items.entries[holder].language, work)
            for _, holder, _, _, works in catalog.summary_sections(db)
            for work in works
        }
        return sorted(
            item_id(entry)
            for entry in catalog.choose(db, self.keys, self.config.where)
            if entry.kind in ("act", "judgment")
            and (entry.collection, entry.language, entry.work_key) not in covered
        )
