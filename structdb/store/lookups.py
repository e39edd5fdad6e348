"""Small questions that a reader's pages ask of the store."""

from __future__ import annotations

from structdb.store.engines.connection import Connection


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
