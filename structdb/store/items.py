"""Human summaries and the documents that they cover, and the rule for which is the reference."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from structdb.store.catalog import Entry
from structdb.store.engines.connection import Connection, strings

_PREFERRED = ("abstract", "key_points", "lay_summary", "summary")


@dataclass(frozen=True)
class Item:
    """A human summary with the documents that it covers."""

    id: str
    language: str
    kind: str  # of the first document
    key: str  # of the first document
    works: tuple[str, ...]
    words: int  # in the documents' bodies
    reference_words: int
    fold: int = -1  # -1: only ever trained on
    document_ids: tuple[int, ...] = ()
    summary_id: int = 0  # the document that holds the reference
    reference_id: int = 0  # its section
    # Whatever orders, samples or splits items goes by these two, in which no key or id has a part.
    digest: str = ""  # of its documents and its reference
    group: str = ""  # equal for items that share a work or a near copy
    # Where the reference is one headed part of its section:
    topic: str = ""
    sentence_ids: tuple[int, ...] = ()


class HumanSummary(NamedTuple):
    kind: str
    key: str  # of the document that holds it
    works: int  # how many it covers
    document_id: int
    section_id: int


def reference_kind(asked: str | None, held: Collection[str], is_page: bool) -> str:
    """The kind of section that is the reference, in a document that holds these kinds. It may lack it."""
    if is_page:
        return asked or "key_points"
    return "abstract" if not asked or (asked == "summary" and asked not in held) else asked


def choose_reference(
    found: Sequence[HumanSummary], asked: str | None, document_id: int
) -> HumanSummary | None:
    """One of a document's human summaries. Unless a kind is asked for, any is better than none."""
    held = [human.kind for human in found if human.document_id == document_id]
    fitting = (h for h in found if h.kind == reference_kind(asked, held, h.document_id != document_id))
    return next(fitting, found[0] if found and not asked else None)


def human_summaries(db: Connection, entries: Sequence[Entry]) -> dict[int, list[HumanSummary]]:
    """By document: those of its work, in its collection and language. The most fitting comes first."""
    by_work = defaultdict(list)
    for collection, language, work, is_page, *human in db.rows(
        "SELECT d.collection, d.language, l.work_key, d.kind = 'summary', "
        "c.kind, d.key, (SELECT count(*) FROM summary_source WHERE section_id = c.id), d.id, c.id "
        "FROM summary_source l JOIN section c ON c.id = l.section_id JOIN document d ON d.id = c.document_id "
        "JOIN fingerprint f ON f.document_id = d.id "
        "WHERE l.work_key IN (SELECT value FROM wanted) AND c.words > 0 ORDER BY f.text_hash, d.key, c.id",
        wanted=strings([entry.work_key for entry in entries]),
    ):
        by_work[collection, language, work].append((is_page, HumanSummary(*human)))
    return {
        e.id: sorted(
            (
                h
                for is_page, h in by_work[e.collection, e.language, e.work_key]
                if is_page or h.document_id == e.id
            ),
            key=lambda human: (_PREFERRED.index(human.kind), human.works),
        )
        for e in entries
    }
