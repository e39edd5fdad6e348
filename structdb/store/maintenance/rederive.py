"""Filling derived tables again from stored text, inside a draft. Tokens, scores and runs stay."""

from structdb import progress
from structdb.store import catalog
from structdb.store.documents.derived import DERIVATIONS, StoredIds, add_derived
from structdb.store.documents.reader import read_documents
from structdb.store.engines.connection import Connection
from structdb.store.versions import mismatches, record_versions


def rederive(db: Connection) -> int:
    """Fill the tables that older code made, or none did. Returns how many documents were read."""
    names = {mismatch.name for mismatch in mismatches(db)}
    stale = [derivation for derivation in DERIVATIONS if derivation.name in names]
    if not stale:
        return 0
    entries = catalog.entries(db, catalog.Filter(kind=[kind for d in stale for kind in d.kinds]))
    for derivation in stale:
        for table in derivation.tables:
            db.rows(f"DELETE FROM {table}")
    with progress.bar("Reading stored text", len(entries)) as advance:
        for batch in catalog.entry_batches(entries):
            documents = read_documents(db, [entry.id for entry in batch])
            with db.transaction():
                add_derived(db, documents, StoredIds.of(documents), stale)
            advance(len(batch))
    record_versions(db)
    return len(entries)
