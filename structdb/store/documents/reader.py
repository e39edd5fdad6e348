"""Reading documents back as columns, a batch at a time."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from structdb import ragged
from structdb.document import Edition
from structdb.errors import StoreError
from structdb.store.documents.vocabulary import read_vocabulary
from structdb.store.engines.connection import Connection, in_ranges
from structdb.text.columns import DocumentInfo, Paragraphs, Sections, Sentences, Tokenized
from structdb.text.tokens import Vocabulary

# Those that DocumentInfo holds under the same names.
_INFO_COLUMNS = (
    *("d.id", "d.collection", "d.key", "d.language", "d.kind", "d.title", "d.work_key", "d.published_on"),
    *("d.content_hash", "d.source_hash", "d.source_documents", "o.reader_version", "o.source_place"),
)


def read_documents(db: Connection, ids: Sequence[int], tags: bool = False) -> list[Tokenized]:
    """Documents of one language, in the order asked for, with one vocabulary."""
    with db.transaction(write=False):
        infos, spans, tagged = _read_infos(db, ids)
        if len(infos) != len(set(ids)):
            raise StoreError(
                "A document was removed or replaced while it was being read. Run the command again."
            )
        own = in_ranges("document_id", ids)
        firsts, counts = spans.T
        sections = _read_sections(db, own)
        paragraphs = _ordered(
            db,
            "SELECT id, document_id, section_id AS section, kind, label, "
            f"coalesce(lead_in_id - id + position, -1) AS lead_in FROM paragraph WHERE {own}",
        )
        sentences = _ordered(
            db,
            "SELECT id, document_id, paragraph_id AS paragraph, text, tokens "
            f"FROM sentence WHERE {in_ranges('id', firsts, counts)}",
        )
        tokens = _ordered(
            db,
            f"SELECT id, token_id, space_after{', pos' if tags else ''} "
            f"FROM token_sentence WHERE {in_ranges('sentence_id', firsts, counts)}",
        )
        vocabulary, local = read_vocabulary(db, infos[0].language, tokens["token_id"])

    bounds = [*(info.id for info in infos), infos[-1].id + 1]
    section_at, paragraph_at, sentence_at = (
        np.searchsorted(table.pop("document_id"), bounds) for table in (sections, paragraphs, sentences)
    )
    token_at = ragged.offsets(sentences["tokens"])[sentence_at]
    if token_at[-1] != len(local):
        raise StoreError("The store is damaged: sentences and tokens do not match. Run: structdb check")
    paragraphs["section"] = _index(sections["id"], section_at, paragraphs["section"], paragraph_at)
    sentences["paragraph"] = _index(paragraphs["id"], paragraph_at, sentences["paragraph"], sentence_at)

    documents = {}
    for i, info in enumerate(infos):
        span = slice(*token_at[i : i + 2])
        documents[info.id] = Tokenized(
            info,
            vocabulary,
            Sections(**sections)[slice(*section_at[i : i + 2])],
            Paragraphs(**paragraphs)[slice(*paragraph_at[i : i + 2])],
            Sentences(**sentences)[slice(*sentence_at[i : i + 2])],
            local[span],
            tokens["space_after"][span],
            tokens["pos"][span] if tags and tagged[i] else None,
        )
    return [documents[id_] for id_ in ids]


def read_outlines(db: Connection, documents: np.ndarray, section_ids: np.ndarray) -> list[Tokenized]:
    """Documents of one language with all their sections, the paragraphs of those named, and no text."""
    if not len(documents):
        return []
    ids = np.unique(documents).tolist()
    infos, _, _ = _read_infos(db, ids)
    sections = _read_sections(db, in_ranges("document_id", ids))
    paragraphs = _ordered(
        db,
        "SELECT id, document_id, section_id AS section, kind, label, coalesce(lead_in_id, 0) AS lead_in "
        f"FROM paragraph WHERE {in_ranges('document_id', ids)} "
        f"AND section_id IN ({', '.join(map(str, np.unique(section_ids).tolist()))})",
    )
    bounds = [*ids, ids[-1] + 1]
    section_at, paragraph_at = (np.searchsorted(t.pop("document_id"), bounds) for t in (sections, paragraphs))
    paragraphs["section"] = _index(sections["id"], section_at, paragraphs["section"], paragraph_at)
    lead_in = _index(paragraphs["id"], paragraph_at, paragraphs["lead_in"], paragraph_at)
    paragraphs["lead_in"] = np.where(np.isin(paragraphs["lead_in"], paragraphs["id"]), lead_in, -1)
    none = np.zeros(0, int)
    vocabulary = Vocabulary(infos[0].language, [], [], none, none, [], none, ragged.offsets(none))
    return [
        Tokenized(
            info,
            vocabulary,
            Sections(**sections)[slice(*section_at[i : i + 2])],
            Paragraphs(**paragraphs)[slice(*paragraph_at[i : i + 2])],
            Sentences(none, none, none, none),
            none,
            none,
        )
        for i, info in enumerate(infos)
    ]


def _read_sections(db: Connection, own: str) -> dict[str, np.ndarray]:
    # A document's rows have consecutive ids, so an id minus a position gives an index.
    return _ordered(
        db,
        "SELECT id, document_id, coalesce(parent_id - id + position, -1) AS parent, kind, label, title, "
        f"path, is_body FROM section WHERE {own}",
    )


def _ordered(db: Connection, sql: str) -> dict[str, np.ndarray]:
    """Rows in the order of `id`. They nearly always come so, and checking is cheaper than ORDER BY."""
    columns = db.arrays(sql)
    if (np.diff(columns["id"]) < 0).any():
        order = np.argsort(columns["id"], kind="stable")
        columns = {name: values[order] for name, values in columns.items()}
    return columns


def _index(target_ids: np.ndarray, target_at: np.ndarray, ids: np.ndarray, at: np.ndarray) -> np.ndarray:
    """Turn ids of rows into their indexes within each document."""
    return np.searchsorted(target_ids, ids) - np.repeat(target_at[:-1], np.diff(at))


def _read_infos(db: Connection, ids: Sequence[int]) -> tuple[list[DocumentInfo], np.ndarray, list[bool]]:
    covers = defaultdict(list)
    for document_id, work_key in db.rows(
        "SELECT c.document_id, l.work_key FROM summary_source l JOIN section c ON c.id = l.section_id "
        f"WHERE c.kind = 'summary' AND {in_ranges('c.document_id', ids)} ORDER BY l.section_id, l.position"
    ):
        covers[document_id].append(work_key)
    rows = db.rows(
        f"""SELECT d.first_sentence_id, d.sentences, d.tagger IS NOT NULL, d.left_out,
                   j.name, j.issn, e.volume, e.issue, e.published_on, {", ".join(_INFO_COLUMNS)}
            FROM document d JOIN origin o ON o.document_id = d.id
            LEFT JOIN edition e ON e.id = d.edition_id LEFT JOIN journal j ON j.id = e.journal_id
            WHERE {in_ranges("d.id", ids)} ORDER BY d.id"""
    )
    fields = [column.partition(".")[2] for column in _INFO_COLUMNS]
    infos = []
    for row in rows:
        left_out, edition, plain = row[3], row[4:9], row[9:]
        info = DocumentInfo(**dict(zip(fields, plain, strict=True)), left_out=json.loads(left_out))
        info.edition = Edition(*edition) if edition[0] is not None else None
        info.covers = [] if info.has_body else covers[info.id]
        infos.append(info)
    return infos, np.array([row[:2] for row in rows]), [row[2] for row in rows]
