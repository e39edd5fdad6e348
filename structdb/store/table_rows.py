"""Which row of which loaded table each document was."""

from collections import defaultdict

from structdb.store.engines.connection import Connection


def loaded_tables(db: Connection) -> list[dict[int, int]]:
    """For each table in each collection, in the order of loading: its documents' ids, each with its row."""
    tables: dict[tuple[str, str], dict[int, int]] = defaultdict(dict)
    for id_, collection, place in db.rows(
        "SELECT d.id, d.collection, o.source_place FROM document d JOIN origin o ON o.document_id = d.id "
        "WHERE strpos(o.source_place, ':') > 0 ORDER BY d.id"
    ):
        table, row = place.split(":")
        tables[collection, table][id_] = int(row)
    return list(tables.values())
