"""What other stored acts say of an act."""

from __future__ import annotations

from typing import NamedTuple

from structdb.store.engines.connection import Connection
from structdb.text.columns import DocumentInfo


class Citation(NamedTuple):
    key: str  # of the citing act
    provision: str  # where the reference stands
    text: str
    relation: str
    target_provision: str | None


def citations_of(db: Connection, act: DocumentInfo) -> list[Citation]:
    """What the other works of an act's collection and language say of its provisions, and its repeal."""
    rows = db.rows(
        "SELECT d.key, r.provision, r.text, r.relation, r.target_provision, r.sentence_id "
        "FROM cross_reference r JOIN document d ON d.id = r.document_id "
        "WHERE r.target_work_key = ? AND (r.target_provision IS NOT NULL OR r.relation = 'repeals') "
        "AND d.work_key <> r.target_work_key AND d.collection = ? AND d.language = ?",
        act.work_key,
        act.collection,
        act.language,
    )
    return [Citation(*row[:-1]) for row in sorted(rows, key=lambda row: (row[0], row[-1], repr(row)))]
