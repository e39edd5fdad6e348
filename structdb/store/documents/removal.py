"""Deleting documents, and whatever depended on a state that has changed. Callers hold a transaction."""

from collections.abc import Sequence

from structdb.store.documents.derived import DERIVED_TABLES
from structdb.store.documents.vocabulary import mark_for_pruning
from structdb.store.engines.connection import Connection, in_ranges, integers, strings

_RANGES_AT_ONCE = 2000


def drop_score_sets(db: Connection, condition: str, *params: object) -> None:
    sets = sorted(db.rows(f"DELETE FROM score_set WHERE {condition} RETURNING first_id, units", *params))
    for start in range(0, len(sets), _RANGES_AT_ONCE):
        firsts, counts = zip(*sets[start : start + _RANGES_AT_ONCE], strict=True)
        db.rows(f"DELETE FROM metric_scoring WHERE {in_ranges('id', firsts, counts)}")


def drop_query_scores(db: Connection, reading: str | None = None) -> None:
    """A stored query may look at any document. Its values go, and it is run again when next used.

    With `reading`, only the queries that name that metric.
    """
    for id_, sql in db.rows("SELECT id, sql FROM metric WHERE sql IS NOT NULL"):
        if reading is None or f"'{reading}'" in sql:
            drop_score_sets(db, "metric_id = ?", id_)


def _summaries_of(db: Connection, collection: str, language: str, works: Sequence[str]) -> list[int]:
    return db.column(
        "SELECT DISTINCT c.id FROM summary_source l JOIN section c ON c.id = l.section_id "
        "JOIN document d ON d.id = c.document_id "
        "WHERE d.collection = ? AND d.language = ? AND l.work_key IN (SELECT value FROM wanted)",
        collection,
        language,
        wanted=strings(works),
    )


def drop_scores_of_items_with(db: Connection, collection: str, language: str, works: Sequence[str]) -> None:
    """A work's new version may take another's place in an item. A past run stays true to what it scored."""
    drop_query_scores(db)
    if references := _summaries_of(db, collection, language, works):
        drop_score_sets(db, f"run_id IS NULL AND {in_ranges('reference_id', references)}")


def references_touching(db: Connection, document_ids: Sequence[int]) -> list[int]:
    """The summaries that these documents hold, or that cover their works."""
    return db.column(
        "SELECT DISTINCT c.id FROM summary_source l JOIN section c ON c.id = l.section_id "
        "JOIN document s ON s.id = c.document_id "
        "JOIN document d ON d.work_key = l.work_key AND d.collection = s.collection AND d.language = "
        "s.language "
        "WHERE d.id IN (SELECT value FROM wanted) "
        "UNION SELECT id FROM section WHERE document_id IN (SELECT value FROM wanted) "
        "AND id IN (SELECT section_id FROM summary_source)",
        wanted=integers(document_ids),
    )


def forget_references(db: Connection, references: Sequence[int]) -> None:
    """Drop the scores that depend on these summaries, and mark the runs that used them as outdated.

    Such a run keeps its signature and scores, and loses the changed items' links to the text.
    """
    used = in_ranges("reference_id", references)
    drop_score_sets(db, used)
    db.rows(f"UPDATE run SET status = 'outdated' WHERE id IN (SELECT run_id FROM run_item WHERE {used})")
    db.rows(
        "DELETE FROM run_sentence WHERE EXISTS (SELECT 1 FROM run_item i "
        f"WHERE i.run_id = run_sentence.run_id AND i.item = run_sentence.item AND {used})"
    )
    db.rows(f"UPDATE run_item SET document_id = NULL, reference_id = NULL WHERE {used}")


def delete_documents(db: Connection, ids: Sequence[int]) -> None:
    """Their words stay until `vocabulary.prune`."""
    if not ids:
        return
    forget_references(db, references_touching(db, ids))
    own = in_ranges("document_id", ids)
    drop_score_sets(db, own)
    drop_query_scores(db)
    spans = db.rows(
        f"DELETE FROM document WHERE {in_ranges('id', ids)} RETURNING first_sentence_id, sentences"
    )
    firsts, counts = zip(*spans, strict=True)
    db.rows(f"DELETE FROM token_sentence WHERE {in_ranges('sentence_id', firsts, counts)}")
    db.rows(f"DELETE FROM summary_source WHERE section_id IN (SELECT id FROM section WHERE {own})")
    for table in (*DERIVED_TABLES, "answer", "origin", "keyword", "sentence", "paragraph", "section"):
        db.rows(f"DELETE FROM {table} WHERE {own}")
    db.rows("DELETE FROM edition WHERE NOT EXISTS (SELECT 1 FROM document WHERE edition_id = edition.id)")
    db.rows("DELETE FROM journal WHERE NOT EXISTS (SELECT 1 FROM edition WHERE journal_id = journal.id)")
    mark_for_pruning(db)
