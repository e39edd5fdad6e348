"""Copying a store, ids and all, to a new one on either engine."""

import warnings

from structdb import progress
from structdb.errors import Note
from structdb.models import metadata
from structdb.store.database import Database
from structdb.store.engines.connection import Connection
from structdb.store.maintenance.migrate import to_head
from structdb.store.maintenance.staging import draft, occupied
from structdb.store.search.windows import windows


def copy_store(source: Database, target: Database) -> None:
    """One snapshot, a window of rows at a time."""
    if target.is_temporary and target.path:
        target.path.unlink()  # the empty store that it starts with
    if target.revision():
        raise occupied(target)
    with source.reading() as old, draft(target, to_head, new=True) as new:
        pieces = [("id_counter", "SELECT * FROM id_counter")] + [
            (table, f"SELECT * FROM {table} WHERE {where} ORDER BY id")
            for table in metadata.tables
            if table != "id_counter"
            for where in windows(old, table)
        ]
        with progress.bar("Copying", len(pieces)) as advance:
            for table, sql in pieces:
                new.append(table, old.arrow(sql))
                advance(1)
        if own := sorted(_tables(old) - _tables(new)):
            warnings.warn(f"Not part of a store, so not copied: {', '.join(own)}.", Note, stacklevel=2)


def _tables(db: Connection) -> set[str]:
    return set(
        db.column("SELECT table_name FROM information_schema.tables WHERE table_schema = current_schema()")
    )
