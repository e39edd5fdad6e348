"""What is worked out from a document's stored text and tree, and kept in tables beside it.

Loading, removal, `upgrade` and `check` all follow DERIVATIONS. To add one, list it here, give it a
version in version.py, and give its tables a model and a migration.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from structdb.document import DOCUMENT_KINDS
from structdb.store.engines.connection import Connection
from structdb.text.columns import DerivedRows, Tokenized
from structdb.text.minhash import minhash, text_hash


@dataclass(frozen=True)
class Derivation:
    """Tables that one function fills. Each also has `id` and `document_id`.

    For a `paragraph_id`, the function gives the paragraph's index in its document.
    """

    name: str
    kinds: Sequence[str]  # of the documents that it reads
    tables: Mapping[str, Mapping[str, pa.DataType]]
    compute: Callable[[Tokenized], DerivedRows]


class StoredIds(NamedTuple):
    """For each of some documents, its id and that of its first paragraph."""

    document: np.ndarray
    paragraph: np.ndarray

    @classmethod
    def of(cls, documents: Sequence[Tokenized]) -> StoredIds:
        """For documents that were read from a store."""
        return cls(*np.array([(d.info.id, d.paragraphs.id[0]) for d in documents]).T)


def _fingerprints(document: Tokenized) -> DerivedRows:
    return {"fingerprint": [(text_hash(document), minhash(document).hex())]}


DERIVATIONS = (
    Derivation(
        "fingerprints",
        DOCUMENT_KINDS,
        {"fingerprint": {"text_hash": pa.string(), "minhash": pa.string()}},
        _fingerprints,
    ),
)
DERIVED_TABLES = [table for derivation in DERIVATIONS for table in derivation.tables]


def derive(document: Tokenized, derivations: Iterable[Derivation] = DERIVATIONS) -> None:
    """Compute the rows that `document.derived` lacks. A load does so in its workers, ahead of writing."""
    for derivation in derivations:
        if document.info.kind in derivation.kinds and document.derived.keys().isdisjoint(derivation.tables):
            document.derived |= derivation.compute(document)


def derived_tables(
    documents: Sequence[Tokenized], ids: StoredIds, derivations: Sequence[Derivation] = DERIVATIONS
) -> dict[str, pa.Table]:
    """The documents' rows as the store holds them, without their own ids."""
    for document in documents:
        derive(document, derivations)
    tables = {}
    for derivation in derivations:
        for table, types in derivation.tables.items():
            groups = [document.derived.get(table, ()) for document in documents]
            counts = list(map(len, groups))
            rows = [row for group in groups for row in group]
            columns = {"document_id": pa.array(np.repeat(ids.document, counts))}
            for index, (name, kind) in enumerate(types.items()):
                columns[name] = pa.array([row[index] for row in rows], kind)
            if "paragraph_id" in columns:
                columns["paragraph_id"] = pa.array(
                    columns["paragraph_id"].to_numpy() + np.repeat(ids.paragraph, counts)
                )
            tables[table] = pa.table(columns)
    return tables


def add_derived(
    db: Connection,
    documents: Sequence[Tokenized],
    ids: StoredIds,
    derivations: Sequence[Derivation] = DERIVATIONS,
) -> None:
    for table, rows in derived_tables(documents, ids, derivations).items():
        db.insert(table, {name: rows[name] for name in rows.column_names})
