"""Storing documents: each batch is one transaction, and one append to each table."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum

import numpy as np
import pyarrow as pa

from structdb import ragged
from structdb.document import REFERENCE_KINDS, Edition
from structdb.store.documents.derived import StoredIds, add_derived, first_id
from structdb.store.documents.removal import delete_documents, drop_scores_of_items_with
from structdb.store.documents.vocabulary import intern
from structdb.store.engines.connection import Connection, integers, nullable, strings
from structdb.store.versions import record_versions
from structdb.text.columns import Tokenized, concatenate
from structdb.text.tokens import Vocabulary
from structdb.version import PIPELINE_VERSION


class Outcome(Enum):
    LOADED = "loaded"
    REPLACED = "replaced"
    UNCHANGED = "unchanged"
    CONFLICT = "conflict"


def add_documents(
    db: Connection, documents: Sequence[Tokenized], collection: str, replace: bool
) -> list[Outcome]:
    """Store documents as if one after another. After the last batch, call `vocabulary.prune`."""
    with db.transaction():
        stored = {
            (key, language): (id_, (content_hash, version))
            for id_, key, language, content_hash, version in db.rows(
                "SELECT id, key, language, content_hash, pipeline_version FROM document "
                "WHERE collection = ? AND key IN (SELECT value FROM wanted)",
                collection,
                wanted=strings([document.info.key for document in documents]),
            )
        }
        content = {identity: row[1] for identity, row in stored.items()}
        new: dict[tuple[str, str], Tokenized] = {}
        outcomes = []
        for document in documents:
            identity, own = (
                (document.info.key, document.info.language),
                (document.info.content_hash, PIPELINE_VERSION),
            )
            if content.get(identity) == own:
                outcomes.append(Outcome.UNCHANGED)
            elif identity in content and not replace:
                outcomes.append(Outcome.CONFLICT)
            else:
                outcomes.append(Outcome.REPLACED if identity in content else Outcome.LOADED)
                content[identity], new[identity] = own, document

        delete_documents(db, [stored[identity][0] for identity in new if identity in stored])
        groups: dict[Vocabulary, list[Tokenized]] = defaultdict(list)
        for document in new.values():
            groups[document.vocabulary].append(document)
        for vocabulary, group in groups.items():
            drop_scores_of_items_with(db, collection, vocabulary.language, [d.info.work_key for d in group])
            _append(db, group, collection)
        record_versions(db)
    return outcomes


def _append(db: Connection, documents: list[Tokenized], collection: str) -> None:
    joined = concatenate(documents)
    sections, paragraphs, sentences = joined.sections, joined.paragraphs, joined.sentences
    document_id, section_id, paragraph_id, sentence_id = (
        db.allocate(table, count) + np.arange(count, dtype=np.int32)
        for table, count in (
            ("document", len(documents)),
            ("section", len(sections)),
            ("paragraph", len(paragraphs)),
            ("sentence", len(sentences)),
        )
    )

    def placed(ids: np.ndarray, counts: list[int]) -> dict[str, np.ndarray]:
        position = ragged.positions(ragged.offsets(counts))
        return {"id": ids, "document_id": np.repeat(document_id, counts), "position": position}

    words = np.concatenate([document.sentence_words for document in documents])
    is_body = np.concatenate([document.is_body for document in documents])
    sentence_counts = [len(d.sentences) for d in documents]
    sentence_starts = ragged.offsets(sentence_counts)
    first_sentences = sentence_starts[:-1] + first_id(sentence_id)
    infos = [d.info for d in documents]
    db.insert(
        "document",
        {
            "id": document_id,
            "edition_id": integers(_edition_ids(db, [info.edition for info in infos])),
            "collection": [collection] * len(infos),
            **{
                name: [getattr(info, name) for info in infos]
                for name in ("key", "language", "work_key", "kind", "title", "content_hash")
            },
            "published_on": pa.array([info.published_on for info in infos], pa.date32()),
            "pipeline_version": [PIPELINE_VERSION] * len(infos),
            "source_hash": [info.source_hash for info in infos],
            "source_documents": [info.source_documents for info in infos],
            "first_sentence_id": first_sentences,
            "sentences": sentence_counts,
            "tokens": [len(d.tokens) for d in documents],
            "body_words": np.diff(ragged.offsets(words * is_body)[sentence_starts]),
            "left_out": [json.dumps(info.left_out) for info in infos],
        },
    )
    db.insert(
        "origin",
        {
            "document_id": document_id,
            "reader_version": [info.reader_version for info in infos],
            "source_place": strings([info.source_place for info in infos]),
        },
    )
    section_rows = placed(section_id, [len(d.sections) for d in documents])
    db.insert(
        "section",
        {
            **section_rows,
            "parent_id": nullable(section_id[sections.parent], sections.parent < 0),
            **{name: strings(getattr(sections, name)) for name in ("kind", "label", "title", "path")},
            "is_body": sections.is_body,
            "words": np.concatenate([document.section_words for document in documents]),
        },
    )
    paragraph_counts = [len(d.paragraphs) for d in documents]
    db.insert(
        "paragraph",
        {
            **placed(paragraph_id, paragraph_counts),
            "section_id": section_id[paragraphs.section],
            "kind": strings(paragraphs.kind),
            "label": strings(paragraphs.label),
            "lead_in_id": nullable(paragraph_id[paragraphs.lead_in], paragraphs.lead_in < 0),
        },
    )
    sentence_rows = placed(sentence_id, sentence_counts)
    db.insert(
        "sentence",
        {
            **sentence_rows,
            "paragraph_id": paragraph_id[sentences.paragraph],
            "text": strings(sentences.text),
            "tokens": sentences.tokens,
            "words": words,
            "is_body": is_body,
        },
    )
    db.insert(
        "token_sentence",
        {
            "sentence_id": np.repeat(sentence_id, sentences.tokens),
            "position": ragged.positions(joined.token_starts).astype(np.int32),
            "token_id": intern(db, joined.vocabulary, joined.tokens)[joined.tokens],
            "space_after": joined.space_after,
        },
    )

    keywords = np.flatnonzero((paragraphs.kind == "keyword")[sentences.paragraph])
    owner = sentence_rows["document_id"][keywords]
    db.insert(
        "keyword",
        {
            "document_id": owner,
            "position": ragged.positions(ragged.run_starts(owner)),
            "sentence_id": sentence_id[keywords],
        },
    )
    links = {}
    for row in np.flatnonzero(np.isin(sections.kind, REFERENCE_KINDS)):
        info = infos[section_rows["document_id"][row] - document_id[0]]
        links[int(section_id[row])] = [info.work_key] if info.has_body else info.covers
    add_links(db, links)
    first_paragraphs = ragged.offsets(paragraph_counts)[:-1] + first_id(paragraph_id)
    add_derived(db, documents, StoredIds(document_id, first_paragraphs, first_sentences))


def add_links(db: Connection, works_by_section: dict[int, list[str]]) -> None:
    rows = [(section, *link) for section, works in works_by_section.items() for link in enumerate(works)]
    db.insert("summary_source", by_column(("section_id", "position", "work_key"), rows))


def by_column(names: Sequence[str], rows: Sequence[Sequence[object]]) -> dict[str, list[object]]:
    return {name: [row[i] for row in rows] for i, name in enumerate(names)}


def _edition_ids(db: Connection, editions: list[Edition | None]) -> list[int | None]:
    """A journal is known by its ISSN if it has one, since its name is spelled in several ways."""
    if not any(editions):
        return [None] * len(editions)
    journals = {issn or name: id_ for id_, name, issn in db.rows("SELECT id, name, issn FROM journal")}
    new = {key: (e.journal, e.issn) for e in editions if e and (key := e.issn or e.journal) not in journals}
    journals.update(
        zip(new, db.insert("journal", by_column(("name", "issn"), list(new.values()))).tolist(), strict=True)
    )

    columns = ("journal_id", "volume", "issue", "published_on")
    known = {row[1:]: row[0] for row in db.rows(f"SELECT id, {', '.join(columns)} FROM edition")}
    wanted = [e and (journals[e.issn or e.journal], e.volume, e.issue, e.published_on) for e in editions]
    unseen = list(dict.fromkeys(row for row in wanted if row and row not in known))
    known.update(zip(unseen, db.insert("edition", by_column(columns, unseen)).tolist(), strict=True))
    return [known[row] if row else None for row in wanted]
