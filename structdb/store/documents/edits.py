"""Changes to stored documents. Each drops whatever depended on the old state."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from structdb.document import REFERENCE_KINDS
from structdb.errors import StoreError
from structdb.store.documents.removal import (
    delete_documents,
    drop_query_scores,
    drop_score_sets,
    forget_references,
    references_touching,
)
from structdb.store.documents.vocabulary import prune
from structdb.store.documents.writer import add_links
from structdb.store.engines.connection import Connection, in_ranges, strings


def remove(db: Connection, document_ids: Sequence[int]) -> None:
    with db.transaction():
        delete_documents(db, document_ids)
        prune(db)


def link(db: Connection, summary_id: int, works: list[str]) -> None:
    with db.transaction():
        sections = db.column(
            f"SELECT id FROM section WHERE document_id = ? AND kind IN {REFERENCE_KINDS}", summary_id
        )
        own = f"FROM summary_source WHERE {in_ranges('section_id', sections)}"
        if db.column(f"SELECT work_key {own} ORDER BY section_id, position") != works * len(sections):
            forget_references(db, sections)
            drop_query_scores(db)
            db.rows(f"DELETE {own}")
            add_links(db, dict.fromkeys(sections, works))


def set_tags(db: Connection, document_ids: Sequence[int], tags: np.ndarray, tagger: str) -> None:
    """Give each token of these documents, in the order of their ids, its part of speech."""
    own = in_ranges("id", document_ids)
    with db.transaction():
        spans = db.rows(
            f"UPDATE document SET tagger = ? WHERE {own} RETURNING first_sentence_id, sentences", tagger
        )
        firsts, counts = [span[0] for span in spans], [span[1] for span in spans]
        rows = f"FROM token_sentence WHERE {in_ranges('sentence_id', firsts, counts)}"
        tokens = db.arrow(f"SELECT id, sentence_id, position, token_id, space_after {rows} ORDER BY id")
        if len(tokens) != len(tags):
            raise StoreError(
                "A document was removed or replaced while it was being tagged. Run the command again."
            )
        # Rewriting the rows keeps them together, and is quicker than updating each.
        db.rows(f"DELETE {rows}")
        db.append("token_sentence", tokens.append_column(pa.field("pos", pa.string()), strings(tags)))

        drop_query_scores(db)
        references = in_ranges("reference_id", references_touching(db, document_ids))
        drop_score_sets(
            db,
            "metric_id IN (SELECT id FROM metric WHERE view LIKE '%,pos=%') "
            f"AND ({in_ranges('document_id', document_ids)} OR {references})",
        )
        db.rows(
            "UPDATE run SET status = 'outdated' WHERE signature LIKE '%,pos=%' "
            f"AND id IN (SELECT run_id FROM run_item WHERE {references})"
        )
