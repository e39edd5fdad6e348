"""Small questions that a reader's pages ask of the store."""

from __future__ import annotations

from typing import NamedTuple

from structdb.store.catalog import Entry
from structdb.store.engines.connection import Connection

_PREFERRED = ("abstract", "key_points", "lay_summary", "summary")


class HumanSummary(NamedTuple):
    kind: str
    key: str  # of the document that holds it
    works: int  # how many it covers
    document_id: int
    section_id: int


def human_summaries(db: Connection, entry: Entry) -> list[HumanSummary]:
    """Those of a document's work, in its collection and language; the most fitting comes first."""
    rows = db.rows(
        "SELECT c.kind, d.key, count(*), d.id, c.id FROM summary_source l "
        "JOIN section c ON c.id = l.section_id JOIN document d ON d.id = c.document_id "
        "WHERE l.section_id IN (SELECT section_id FROM summary_source WHERE work_key = ?) AND c.words > 0 "
        "AND d.collection = ? AND d.language = ? AND (d.kind = 'summary' OR d.id = ?) "
        "GROUP BY c.kind, d.key, d.id, c.id",
        entry.work_key,
        entry.collection,
        entry.language,
        entry.id,
    )
    return sorted(
        map(HumanSummary._make, rows), key=lambda s: (_PREFERRED.index(s.kind), s.works, s.key, s.section_id)
    )


def item_document(db: Connection, run: int, item: str) -> tuple[str, str, str, str] | None:
    """The key, collection, language and title of an item's first document, if that is still stored."""
    rows = db.rows(
        "SELECT d.key, d.collection, d.language, d.title FROM run_item i "
        "JOIN document d ON d.id = i.document_id WHERE i.run_id = ? AND i.item = ?",
        run,
        item,
    )
    return rows[0] if rows else None


def item_scores(db: Connection, run: int, item: str) -> dict[str, dict[str, float]]:
    """F1 by method and measure."""
    found: dict[str, dict[str, float]] = {}
    for method, measure, f1 in db.rows(
        "SELECT method, measure, f1 FROM run_score WHERE run_id = ? AND item = ? ORDER BY measure", run, item
    ):
        found.setdefault(method, {})[measure] = f1
    return found
