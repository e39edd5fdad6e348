"""What an incoming document is to those already stored: new, the same, a new version or a clash."""

from __future__ import annotations

import hashlib
import os
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace as with_fields
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from structdb.document import has_body
from structdb.loaders import READER_VERSION, Source
from structdb.loaders.keys import global_key
from structdb.store.documents.removal import delete_documents
from structdb.store.documents.writer import Outcome, add_documents
from structdb.store.engines.connection import Connection, in_ranges, strings
from structdb.text.columns import DocumentInfo, Tokenized
from structdb.text.pipeline import rebuild, tokenize_documents
from structdb.version import PIPELINE_VERSION

Identity = tuple[str, str]  # key and language
_SALT = ("0.1.0", 1)  # never changes, so that every version knows the files that an earlier one loaded


class Incoming(NamedTuple):
    document: Tokenized
    name: str  # of its source, for messages
    place: str | None
    is_whole: bool  # no other part of its source was unreadable


class KnownSource(NamedTuple):
    """A file or record whose documents are all stored, as today's loaders read them."""

    place: str | None
    documents: list[Identity]


class _Stored(NamedTuple):
    id: int
    key: str
    language: str
    kind: str
    content_hash: str
    published_on: date | None
    source_hash: str
    source_documents: int
    source_place: str | None
    reader_version: int
    pipeline_version: int


_SELECT = f"SELECT d.{', '.join(_Stored._fields)} FROM document d JOIN origin o ON o.document_id = d.id"


def source_hash(source: Source, language: str | None) -> str:
    digest = hashlib.sha1(repr((*_SALT, source.filename, language)).encode(), usedforsecurity=False)
    if source.record and (source.row_key or source.columns.named):
        digest.update(repr((source.row_key, source.columns.named)).encode())
    digest.update(source.data)
    return digest.hexdigest()


def source_place(source: Source) -> str | None:
    """Stands for a file's full path, which a store that is passed on should not give away."""
    return None if source.record else _path_hash(source.name)


def row_place(source: Source) -> str | None:
    """Stands for a record's table and its row there, so that other files can be matched by row."""
    return f"{_path_hash(source.table)}:{source.row}" if source.table else None


@lru_cache(maxsize=1)
def _path_hash(path: str) -> str:
    return hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:32]


def identity(key: str, language: str) -> Identity:
    return global_key(key) or key, language


def known_sources(db: Connection, collection: str) -> dict[str, KnownSource]:
    groups: dict[str, list[_Stored]] = defaultdict(list)
    current = f"reader_version = {READER_VERSION} AND pipeline_version = {PIPELINE_VERSION}"
    for row in map(_Stored._make, db.rows(f"{_SELECT} WHERE collection = ? AND {current}", collection)):
        groups[row.source_hash].append(row)
    return {
        digest: KnownSource(rows[0].source_place, [(row.key, row.language) for row in rows])
        for digest, rows in groups.items()
        if len(rows) == rows[0].source_documents
    }


def store_batch(
    db: Connection, batch: Sequence[Incoming], collection: str, replace: bool, taken: Container[Identity] = ()
) -> list[Outcome]:
    """Store documents in one transaction. `taken` are those of this command's earlier batches, which stay."""
    if not batch:
        return []
    with db.transaction():
        plan = _Plan(_related_rows(db, batch, collection), batch, replace, taken)
        outcomes = list(map(plan.decide, batch))
        delete_documents(db, sorted(plan.obsolete))
        if plan.new:
            add_documents(db, plan.new, collection, replace=False)
        if plan.confirmed:
            confirmed = in_ranges("document_id", plan.confirmed)
            db.rows(f"UPDATE origin SET reader_version = ? WHERE {confirmed}", READER_VERSION)
        if plan.moved:
            db.rows(
                "UPDATE origin SET source_place = split_part(value, ' ', 2) FROM wanted "
                "WHERE document_id = CAST(split_part(value, ' ', 1) AS INTEGER)",
                wanted=strings([f"{id_} {place}" for id_, place in plan.moved.items()]),
            )
    return outcomes


def _related_rows(db: Connection, batch: Sequence[Incoming], collection: str) -> list[_Stored]:
    """The stored documents with one of the batch's keys, in any letter case, sources or places."""
    infos = [incoming.document.info for incoming in batch]
    wanted = {
        "key": [info.key for info in infos],
        "lower(key)": [info.key.lower() for info in infos if global_key(info.key)],
        "source_hash": [info.source_hash for info in infos],
        "source_place": [incoming.place for incoming in batch if incoming.place],
    }
    rows: set[_Stored] = set()
    for column, values in wanted.items():
        query = f"{_SELECT} WHERE collection = ? AND {column} IN (SELECT value FROM wanted)"
        if values:
            rows.update(map(_Stored._make, db.rows(query, collection, wanted=strings(values))))
    return sorted(rows)


class _Plan:
    """The changes that a batch makes, worked out for one document after another."""

    def __init__(
        self, stored: list[_Stored], batch: Sequence[Incoming], replace: bool, taken: Container[Identity]
    ) -> None:
        self.new: list[Tokenized] = []
        self.obsolete: set[int] = set()
        self.kept: set[int] = set()  # another file may leave one of these behind, and it still stays
        self.confirmed: list[int] = []  # read by older loaders, to the same result
        self.moved: dict[int, str] = {}
        self._replace, self._taken = replace, taken
        self._settled: dict[Identity, _Stored | DocumentInfo] = {}
        self._by_identity: dict[Identity, list[_Stored]] = defaultdict(list)
        # Documents that a source gave once, and that it no longer gives under that key.
        self._left_behind: dict[str | None, list[_Stored]] = defaultdict(list)
        given = {(d.info.source_hash, identity(d.info.key, d.info.language)) for d, *_ in batch}
        for row in stored:
            own = identity(row.key, row.language)
            self._by_identity[own].append(row)
            if own not in taken and (row.source_hash, own) not in given:
                self._left_behind[row.source_hash].append(row)
                if replace and row.source_place:
                    self._left_behind[row.source_place].append(row)

    def decide(self, incoming: Incoming) -> Outcome:
        document, info = incoming.document, incoming.document.info
        own = identity(info.key, info.language)
        row = max(
            self._by_identity[own],
            key=lambda row: (row.source_hash == info.source_hash, row.key == info.key),
            default=None,
        )
        same_bytes = row is not None and row.source_hash == info.source_hash
        if row and row.id not in self.obsolete and self._is_unchanged(document, row, same_bytes):
            outcome = self._keep(row, info, same_bytes)
        elif earlier := self._settled.get(own):
            return Outcome.UNCHANGED if _same_content(document, earlier) else Outcome.CONFLICT
        elif row and own in self._taken:
            return Outcome.UNCHANGED if _same_content(document, row) else Outcome.CONFLICT
        elif row and not (self._replace or same_bytes or row.id in self.obsolete):
            return Outcome.CONFLICT
        else:
            outcome = Outcome.REPLACED if row and row.id not in self.obsolete else Outcome.LOADED
            self.obsolete.update([row.id] if row else [])
            self.new.append(document)
        self._settled.setdefault(own, row if row and outcome is Outcome.UNCHANGED else info)
        if incoming.is_whole:
            for old in self._left_behind.pop(info.source_hash, []) + self._left_behind.pop(
                incoming.place, []
            ):
                if old.id not in self.kept:
                    self.obsolete.add(old.id)
                    outcome = Outcome.REPLACED
        return outcome

    def _is_unchanged(self, document: Tokenized, row: _Stored, same_bytes: bool) -> bool:
        if same_bytes and not has_body(row.kind) and not self._replace:
            return True  # storing it again would undo the user's `link`
        redated = (same_bytes or self._replace) and row.published_on != document.info.published_on
        return not redated and row.pipeline_version == PIPELINE_VERSION and _same_content(document, row)

    def _keep(self, row: _Stored, info: DocumentInfo, same_bytes: bool) -> Outcome:
        self.kept.add(row.id)
        if same_bytes and row.reader_version != READER_VERSION:
            self.confirmed.append(row.id)
        if info.source_place and info.source_place != row.source_place:
            self.moved[row.id] = info.source_place
        return Outcome.UNCHANGED


def _same_content(document: Tokenized, other: _Stored | DocumentInfo) -> bool:
    """Whatever the spelling of their DOI, which the hash covers."""
    if other.key != document.info.key and other.content_hash != document.info.content_hash:
        (document,) = tokenize_documents([with_fields(rebuild(document), work_key=other.key)])
    return document.info.content_hash == other.content_hash
