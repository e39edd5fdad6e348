"""What is worked out from a document's stored text and tree, and kept in tables beside it.

Loading, removal, `upgrade` and `check` all follow DERIVATIONS. To add one, list it here, give it a
version in version.py, and give its tables a model and a migration.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter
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

    For a `paragraph_id` or `sentence_id`, the function gives that row's index in its document.
    """

    name: str
    kinds: Sequence[str]  # of the documents that it reads
    tables: Mapping[str, Mapping[str, pa.DataType]]
    compute: Callable[[Tokenized], DerivedRows]


class StoredIds(NamedTuple):
    """For each of some documents, its id and those of its first paragraph and first sentence."""

    document: np.ndarray
    paragraph: np.ndarray
    sentence: np.ndarray

    @classmethod
    def of(cls, documents: Sequence[Tokenized]) -> StoredIds:
        """For documents that were read from a store."""
        rows = [(d.info.id, first_id(d.paragraphs.id), first_id(d.sentences.id)) for d in documents]
        return cls(*np.array(rows).T)


def first_id(ids: np.ndarray) -> int:
    """0 for the rows of an empty document."""
    return int(ids[0]) if len(ids) else 0


def _fingerprints(document: Tokenized) -> DerivedRows:
    return {"fingerprint": [(text_hash(document), minhash(document).hex())]}


def _law(document: Tokenized) -> DerivedRows:
    from structdb.law.dates import dates
    from structdb.law.definitions import definitions
    from structdb.law.notices import repeal_notice
    from structdb.law.provisions import provisions
    from structdb.law.references import cross_references

    if not len(document.paragraphs):
        return {}
    names = [name or None for name in provisions(document)]
    notice = repeal_notice(document)
    return {
        "provision": [(paragraph, name) for paragraph, name in enumerate(names) if name],
        "cross_reference": [
            (
                r.paragraph,
                r.sentence,
                names[r.paragraph],
                r.text,
                r.relation,
                r.target_work_key,
                r.target_provision,
            )
            for r in cross_references(document)
        ],
        "definition": [
            (r.paragraph, r.sentence, names[r.paragraph], r.term, r.text) for r in definitions(document)
        ],
        "key_date": [
            (r.paragraph, r.sentence, names[r.paragraph], r.kind, r.date, r.is_general)
            for r in dates(document)
        ],
        "repeal_notice": [(json.dumps(notice.repealed_by, ensure_ascii=False), notice.last_version)]
        if notice
        else [],
    }


_INDEX, _TEXT = pa.int32(), pa.string()
_PLACE = {"paragraph_id": _INDEX, "sentence_id": _INDEX, "provision": _TEXT}
DERIVATIONS = (
    Derivation(
        "fingerprints",
        DOCUMENT_KINDS,
        {"fingerprint": {"text_hash": _TEXT, "minhash": _TEXT}},
        _fingerprints,
    ),
    Derivation(
        "law readers",
        ["act"],
        {
            "provision": {"paragraph_id": _INDEX, "name": _TEXT},
            "cross_reference": _PLACE
            | dict.fromkeys(("text", "relation", "target_work_key", "target_provision"), _TEXT),
            "definition": _PLACE | {"term": _TEXT, "text": _TEXT},
            "key_date": _PLACE | {"kind": _TEXT, "date": pa.date32(), "is_general": pa.bool_()},
            "repeal_notice": {"repealed_by": _TEXT, "last_version": _TEXT},
        },
        _law,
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
            rows = list(chain.from_iterable(groups))
            columns = {"document_id": pa.array(np.repeat(ids.document, counts))}
            for index, (name, kind) in enumerate(types.items()):
                columns[name] = pa.array(list(map(itemgetter(index), rows)), kind)
            for name, firsts in (("paragraph_id", ids.paragraph), ("sentence_id", ids.sentence)):
                if name in columns:
                    columns[name] = pa.array(columns[name].to_numpy() + np.repeat(firsts, counts))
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
