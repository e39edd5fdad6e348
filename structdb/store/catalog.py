"""Which documents a store holds."""

from __future__ import annotations

import textwrap
import warnings
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from structdb.arguments import Names, names, one_of
from structdb.document import DOCUMENT_KINDS, REFERENCE_KINDS, has_body
from structdb.errors import Note, NotFound, UsageError
from structdb.store.engines.connection import Connection, in_ranges, strings
from structdb.text.language import get_language

if TYPE_CHECKING:
    import pyarrow as pa

BATCH_TOKENS = 1_000_000
DEFAULT_COLLECTION = "default"
Thing = TypeVar("Thing")


class Entry(NamedTuple):
    id: int
    collection: str
    key: str
    language: str
    kind: str
    work_key: str
    content_hash: str
    tagger: str | None
    tokens: int
    body_words: int
    text_hash: str = ""  # equal for copies of a document, whatever their keys

    @property
    def has_body(self) -> bool:
        return has_body(self.kind)


_ENTRIES = (
    f"SELECT {', '.join(Entry._fields)} FROM document "
    "LEFT JOIN (SELECT document_id, text_hash FROM fingerprint) f ON f.document_id = id"
)


@dataclass(frozen=True, init=False)
class Filter:
    """Which documents to work on. An empty setting lets all pass."""

    collection: tuple[str, ...]
    language: tuple[str, ...]
    kind: tuple[str, ...]

    def __init__(
        self, collection: Names | None = None, language: Names | None = None, kind: Names | None = None
    ) -> None:
        # A misspelt kind or language would match nothing, in silence.
        self.__dict__.update(
            collection=tuple(names(collection)),
            language=tuple(get_language(code).code for code in names(language)),
            kind=tuple(one_of("kind", name, DOCUMENT_KINDS) for name in names(kind)),
        )

    @property
    def only_language(self) -> str | None:
        """The language to read files in, where exactly one is named."""
        return self.language[0] if len(self.language) == 1 else None

    def sql(self, table: str = "document") -> tuple[str, list[str]]:
        given = {column: values for column, values in vars(self).items() if values}
        conditions = [f"{table}.{column} IN ({', '.join('?' * len(v))})" for column, v in given.items()]
        return " AND ".join(["TRUE", *conditions]), [storable(v) for values in given.values() for v in values]


def entries(db: Connection, where: Filter) -> list[Entry]:
    """In the order of storage, which is the quickest to read."""
    condition, params = where.sql()
    rows = db.rows(f"{_ENTRIES} WHERE {condition} ORDER BY id", *params)
    return [Entry(*row) for row in rows]


def listing(db: Connection, where: Filter) -> pa.Table:
    """A row for each document, as `list` shows it."""
    condition, params = where.sql()
    rows = db.arrow(
        "SELECT key, language, kind, collection, published_on, sentences, body_words, title "
        f"FROM document WHERE {condition}",
        *params,
    )
    return _sorted(rows, "collection", "key", "language")


def totals(db: Connection, where: Filter) -> pa.Table:
    """Counts for each collection, language and kind."""
    condition, params = where.sql()
    sums = ", ".join(
        f"CAST(sum({name}) AS BIGINT) AS {name}" for name in ("sentences", "tokens", "body_words")
    )
    rows = db.arrow(
        f"SELECT collection, language, kind, count(*) AS documents, {sums} FROM document "
        f"WHERE {condition} GROUP BY 1, 2, 3",
        *params,
    )
    return _sorted(rows, "collection", "language", "kind")


def _sorted(rows: pa.Table, *columns: str) -> pa.Table:
    """Not by ORDER BY, as a server's order of text depends on its locale."""
    return rows.sort_by([(name, "ascending") for name in columns])


def find(db: Connection, keys: Sequence[str], where: Filter) -> list[Entry]:
    """The one document that each key, or each name of an act, stands for.

    Letter case matters only where it tells two keys apart.
    """
    condition, params = where.sql()
    sql = f"{_ENTRIES} WHERE {condition}"
    by_key: dict[str, list[Entry]] = {key: [] for key in keys}
    for row in db.rows(
        f"{sql} AND key IN (SELECT value FROM wanted)", *params, wanted=strings(list(map(storable, keys)))
    ):
        by_key.setdefault(row[2], []).append(Entry(*row))
    if missing := [key for key in keys if not by_key[key]]:
        everything = entries(db, where)
        for key in missing:
            by_key[key] = [entry for entry in everything if entry.key.lower() == key.lower()]
            by_key[key] = by_key[key] or _copies_named(db, key, everything)
            if not by_key[key]:
                versions = sorted(
                    {entry.key for entry in everything if entry.work_key.lower() == key.lower()}
                )
                advice = f"Its versions are: {', '.join(versions)}." if versions else "See: structdb list"
                raise NotFound(f"No stored document has the key or name {key!r}{_narrowed(where)}. {advice}")
    for found in by_key.values():
        if len(found) > 1:
            copies = "; ".join(f"--collection {e.collection} --language {e.language}" for e in sorted(found))
            raise UsageError(f"{len(found)} documents have the key {found[0].key}. Choose one with: {copies}")
    return [by_key[key][0] for key in keys]


def _copies_named(db: Connection, name: str, among: list[Entry]) -> list[Entry]:
    """The copies of the act that a name stands for: as published, or else its one consolidation."""
    if not (work := work_named(db, name, {entry.work_key for entry in among})):
        return []
    notices = repeal_notices(db)
    versions = [entry for entry in among if entry.work_key == work and entry.kind == "act"]
    keys = sorted({entry.key for entry in versions if entry.id not in notices})
    later = [key for key in keys if key != work]
    if not keys:
        raise NotFound(f"Of {name}, only a notice of repeal is stored. See: structdb show {versions[0].key}")
    if work not in keys and len(keys) > 1:
        raise UsageError(f"{len(keys)} versions of {name} are stored. Choose one: {', '.join(keys)}.")
    if work in keys and later:
        _note(
            f"{name} stands for the act as published, {work}. Later versions are stored: {', '.join(later)}."
        )
    if repealed := next((entry.key for entry in versions if entry.id in notices), None):
        _note(f"{work} was repealed. See: structdb show {repealed}")
    return [entry for entry in versions if entry.key == (work if work in keys else keys[0])]


def _note(message: str) -> None:
    warnings.warn(message, Note, stacklevel=2)


def work_named(db: Connection, name: str, among: Container[str]) -> str | None:
    """Which of these stored works a number, citation or short title names. A title in any language counts."""
    from structdb.law.names import Titled, works_named

    acts = [
        Titled(*row) for row in db.rows("SELECT work_key, language, title FROM document WHERE kind = 'act'")
    ]
    works = [work for work in works_named(name, acts) if work in among]
    if len(works) > 1:
        titles = {
            act.work_key: act.title for act in sorted(acts, key=lambda act: (act.language == "en", act))
        }
        choices = "".join(
            f"\n  {work}: {textwrap.shorten(titles[work], 150, placeholder='…')}" for work in works
        )
        raise UsageError(f"{name} names {len(works)} acts. Give the key of one:{choices}")
    return works[0] if works else None


def repeal_notices(db: Connection) -> set[int]:
    """The documents that only say that an act was repealed, and must not stand in for it."""
    return set(db.column("SELECT document_id FROM repeal_notice"))


def storable(text: str) -> str:
    """A user's string as both engines accept it."""
    return text.replace("\0", "\ufffd").encode(errors="replace").decode()


def _narrowed(where: Filter) -> str:
    return "".join(f", {name} {' or '.join(value)}" for name, value in vars(where).items() if value)


def choose(db: Connection, keys: Sequence[str], where: Filter) -> list[Entry]:
    """The documents named, or else all that pass the filter."""
    return list(dict.fromkeys(find(db, keys, where))) if keys else entries(db, where)


def batches(
    things: Iterable[Thing],
    size: Callable[[Thing], int],
    limit: int,
    group: Callable[[Thing], object] | None = None,
) -> Iterator[list[Thing]]:
    """Consecutive things of one group, up to about `limit` in size."""
    batch: list[Thing] = []
    total = 0
    for thing in things:
        if batch and (total + size(thing) > limit or (group and group(thing) != group(batch[0]))):
            yield batch
            batch, total = [], 0
        batch.append(thing)
        total += size(thing)
    if batch:
        yield batch


def entry_batches(chosen: Iterable[Entry], tokens: int = BATCH_TOKENS) -> Iterator[list[Entry]]:
    """Batches for `read_documents`: one language each, in the order of storage."""
    ordered = sorted(chosen, key=lambda entry: (entry.language, entry.id))
    return batches(ordered, lambda entry: entry.tokens + 200, tokens, lambda entry: entry.language)


def signatures(db: Connection, document_ids: Iterable[int]) -> dict[int, bytes]:
    """The MinHash of each of these documents."""
    rows = db.rows(
        f"SELECT document_id, minhash FROM fingerprint WHERE {in_ranges('document_id', document_ids)}"
    )
    return {document_id: bytes.fromhex(digits) for document_id, digits in rows}


def summary_sections(db: Connection) -> list[tuple[int, int, str, int, list[str]]]:
    """Every human summary: its section's id, document, kind and words, and the works that it covers."""
    sections: dict[int, tuple[int, int, str, int, list[str]]] = {}
    for id_, document_id, kind, words, work_key in db.rows(
        "SELECT c.id, c.document_id, c.kind, c.words, l.work_key FROM section c "
        f"LEFT JOIN summary_source l ON l.section_id = c.id WHERE c.kind IN {REFERENCE_KINDS} "
        "ORDER BY c.id, l.position"
    ):
        works = sections.setdefault(id_, (id_, document_id, kind, words, []))[4]
        if work_key is not None:
            works.append(work_key)
    return list(sections.values())
