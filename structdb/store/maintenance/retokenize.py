"""Tokenising every document again from its stored text, inside a draft."""

import warnings
from dataclasses import replace

from structdb import progress
from structdb.errors import Note
from structdb.store import catalog
from structdb.store.documents.lexicon import stale_tokens
from structdb.store.documents.reader import read_documents
from structdb.store.documents.removal import delete_documents
from structdb.store.documents.vocabulary import prune
from structdb.store.documents.writer import add_documents
from structdb.store.engines.connection import Connection
from structdb.text.pipeline import rebuild, tokenize_documents
from structdb.version import PIPELINE_VERSION


def is_stale(db: Connection) -> bool:
    older = db.value("SELECT count(*) FROM document WHERE pipeline_version < ?", PIPELINE_VERSION)
    return bool(older) or next(stale_tokens(db), None) is not None


def retokenize(db: Connection) -> int:
    """All documents, since they share a vocabulary. Keys, links and hashes stay. Returns how many."""
    entries = catalog.entries(db, catalog.Filter())
    had_scores = db.value("SELECT count(*) FROM score_set")
    # Old words can still be read by id, but no new sentence will find them.
    for table in ("token", "stem"):
        db.rows(f"UPDATE {table} SET language = 'old ' || language")

    with progress.bar("Tokenising", len(entries)) as advance:
        for collection in sorted({entry.collection for entry in entries}):
            for batch in catalog.entry_batches(entry for entry in entries if entry.collection == collection):
                ids = [entry.id for entry in batch]
                old = read_documents(db, ids)
                new = tokenize_documents(list(map(rebuild, old)))
                for before, after in zip(old, new, strict=True):
                    after.info = replace(before.info, id=0)
                with db.transaction():
                    delete_documents(db, ids)
                    add_documents(db, new, collection, replace=False)
                advance(len(ids))

    prune(db)
    if had_scores:
        warnings.warn("The old tokens' scores were dropped. Run score again.", Note, stacklevel=2)
    if any(entry.tagger for entry in entries):
        warnings.warn("The old tokens' parts of speech were dropped. Run tag again.", Note, stacklevel=2)
    return len(entries)
