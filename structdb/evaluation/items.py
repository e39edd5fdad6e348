"""Pairing human summaries with their documents, and the papers' cleaning."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from structdb.metrics.plan import Subject
from structdb.store import catalog
from structdb.store.catalog import DEFAULT_COLLECTION, Entry, Filter
from structdb.store.engines.connection import Connection
from structdb.store.items import Item, reference_kind
from structdb.store.topics import TOPICS, headed_parts, part_id

MIN_PART_WORDS = 10
_NAMES = {
    "abstract": "abstract",
    "lay_summary": "lay summary",
    "key_points": "Key points",
    "summary": "summary",
}


@dataclass
class Items:
    """Items sorted by digest, the ids of those left out by reason, and every stored document."""

    kept: list[Item]
    entries: dict[int, Entry]
    skipped: dict[str, list[str]] = field(default_factory=dict)

    def leave_out(self, reason: str, unwanted: Callable[[Item], bool]) -> None:
        if gone := [item.id for item in self.kept if unwanted(item)]:
            self.skipped[reason] = sorted(gone)
            self.kept = [item for item in self.kept if not unwanted(item)]


def item_id(holder: Entry) -> str:
    """Names the document that holds the summary: "summary:32016R0679@en", "mine/10.1371/x@en"."""
    prefix = "" if holder.collection == DEFAULT_COLLECTION else f"{holder.collection}/"
    return f"{prefix}{holder.key}@{holder.language}"


def subject_of(item: Item) -> Subject:
    return Subject(item.document_ids, item.summary_id, item.reference_id)


def find_items(
    db: Connection, where: Filter, reference: str | None = None, among: set[int] | None = None
) -> Items:
    """The reference is an article's abstract and a summary page's Key points, unless another kind is named.

    With `among`, only items that involve one of those documents.
    """
    if reference == TOPICS:
        return _split_by_topic(db, find_items(db, where, None, among))
    everything = catalog.entries(db, Filter())
    versions: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    notices = catalog.repeal_notices(db)
    for entry in everything:
        if entry.has_body and entry.id not in notices:
            versions[entry.collection, entry.work_key].append(entry)
    sections: dict[int, dict[str, tuple[int, int, list[str]]]] = defaultdict(dict)
    for section, document, kind, words, works in catalog.summary_sections(db):
        if words:
            sections[document].setdefault(kind, (section, words, works))

    items = Items([], {entry.id: entry for entry in everything})
    for holder in sorted(catalog.entries(db, replace(where, kind=())), key=item_id):
        own, is_page = sections[holder.id], not holder.has_body
        if holder.kind in ("act", "judgment") and not own:
            continue
        wanted = reference_kind(reference, own, is_page)
        section, words, works = own.get(wanted) or next(iter(own.values()), (0, 0, []))
        found = [_version(versions[holder.collection, work], holder.language) for work in works]
        documents = [entry for entry in found if entry] if is_page else [holder]
        kind = documents[0].kind if documents else "act"
        if (where.kind and kind not in where.kind) or (
            among is not None and among.isdisjoint(e.id for e in (holder, *documents))
        ):
            continue
        body = sum(entry.body_words for entry in documents)
        if wanted not in own:
            reason = f"no {_NAMES[wanted]}"
        elif is_page and not works:
            reason = "not linked to an act"
        elif len(documents) < len(works):
            reason = (
                "wrong language"
                if all(versions[holder.collection, work] for work in works)
                else "act missing"
            )
        elif words > body:
            reason = "summary longer than the text" if body else "no body"
        else:
            content = "".join([*(entry.text_hash for entry in (*documents, holder)), wanted])
            items.kept.append(
                Item(
                    *(item_id(holder), holder.language, kind, documents[0].key, tuple(works), body, words),
                    document_ids=tuple(entry.id for entry in documents),
                    summary_id=holder.id,
                    reference_id=section,
                    digest=hashlib.sha256(content.encode()).hexdigest()[:32],
                )
            )
            continue
        items.skipped.setdefault(reason, []).append(item_id(holder))
    items.kept.sort(key=lambda item: item.digest)
    return items


def _split_by_topic(db: Connection, items: Items) -> Items:
    """An item for each headed part of a reference. The parts of one share its works, and so its fold."""
    parts = headed_parts(db, [item.reference_id for item in items.kept])
    split = {
        item: [
            replace(
                item,
                id=part_id(item.id, number),
                reference_words=sum(part.words),
                digest=hashlib.sha256(f"{item.digest}{number}".encode()).hexdigest()[:32],
                topic=part.heading,
                sentence_ids=tuple(part.sentence_ids),
            )
            for number, part in enumerate(parts[item.reference_id], 1)
            if sum(part.words) >= MIN_PART_WORDS
        ]
        for item in items.kept
    }
    items.leave_out("no headed parts", lambda item: not split[item])
    items.kept = sorted((part for own in split.values() for part in own), key=lambda item: item.digest)
    return items


def _version(versions: list[Entry], language: str) -> Entry | None:
    """The original, else the latest consolidation, whose key ends in its date."""
    own = (entry for entry in versions if entry.language == language)
    return max(own, key=lambda entry: (entry.key == entry.work_key, entry.key), default=None)
