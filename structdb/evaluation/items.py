"""Pairing human summaries with their documents, the papers' cleaning, and folds."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeVar

from structdb.metrics.plan import Subject
from structdb.store import catalog
from structdb.store.catalog import DEFAULT_COLLECTION, Entry, Filter
from structdb.store.engines.connection import Connection
from structdb.summarizers.training import Item

_NAMES = {
    "abstract": "abstract",
    "lay_summary": "lay summary",
    "key_points": "Key points",
    "summary": "summary",
}


@dataclass
class Items:
    """Items sorted by id, the ids of those left out by reason, and every stored document."""

    kept: list[Item]
    entries: dict[int, Entry]
    skipped: dict[str, list[str]] = field(default_factory=dict)

    def leave_out(self, reason: str, unwanted: Callable[[Item], bool]) -> None:
        if gone := [item.id for item in self.kept if unwanted(item)]:
            self.skipped.setdefault(reason, []).extend(gone)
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
    everything = catalog.entries(db, Filter())
    versions: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in everything:
        if entry.kind != "summary":
            versions[entry.collection, entry.work_key].append(entry)
    sections: dict[int, dict[str, tuple[int, int, list[str]]]] = defaultdict(dict)
    for section, document, kind, words, works in catalog.summary_sections(db):
        if words:
            sections[document].setdefault(kind, (section, words, works))

    items = Items([], {entry.id: entry for entry in everything})
    for holder in sorted(catalog.entries(db, replace(where, kind=())), key=item_id):
        own, is_page = sections[holder.id], holder.kind == "summary"
        if holder.kind in ("act", "judgment") and not own:
            continue
        wanted = reference or ("key_points" if is_page else "abstract")
        if wanted == "summary" and not is_page and wanted not in own:
            wanted = "abstract"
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
            ids = tuple(entry.id for entry in documents)
            items.kept.append(
                Item(
                    item_id(holder),
                    holder.language,
                    kind,
                    documents[0].key,
                    tuple(works),
                    body,
                    words,
                    -1,
                    ids,
                    holder.id,
                    section,
                )
            )
            continue
        items.skipped.setdefault(reason, []).append(item_id(holder))
    return items


def _version(versions: list[Entry], language: str) -> Entry | None:
    """The original, else the latest consolidation, whose key ends in its date."""
    own = (entry for entry in versions if entry.language == language)
    return max(own, key=lambda entry: (entry.key == entry.work_key, entry.key), default=None)


def shuffled(seed: int, name: str) -> bytes:
    """A sort key that gives the same random order everywhere."""
    return hashlib.sha256(f"{seed}:{name}".encode()).digest()


class _HasWorks(Protocol):
    @property
    def works(self) -> tuple[str, ...]: ...


Grouped = TypeVar("Grouped", bound=_HasWorks)


def work_groups(items: Sequence[Grouped], seed: int) -> list[list[Grouped]]:
    """Items joined by any shared work, in a seeded order. No split may part such a group."""
    leader: dict[str, str] = {}

    def find(work: str) -> str:
        while leader.setdefault(work, work) != work:
            leader[work] = leader[leader[work]]
            work = leader[work]
        return work

    for item in items:
        for work in item.works[1:]:
            first, second = sorted((find(item.works[0]), find(work)))
            leader[second] = first
    groups: dict[str, list[Grouped]] = defaultdict(list)
    for item in items:
        groups[find(item.works[0])].append(item)
    return [groups[work] for work in sorted(groups, key=lambda work: shuffled(seed, work))]


def with_folds(items: Sequence[Item], folds: int, seed: int) -> list[Item]:
    """Each group goes to the fold that is smallest so far. There may be fewer folds than asked for."""
    groups = work_groups(items, seed)
    sizes = [0] * min(folds, len(groups))
    placed = []
    for group in groups:
        fold = sizes.index(min(sizes))
        sizes[fold] += len(group)
        placed += [replace(item, fold=fold) for item in group]
    return sorted(placed, key=lambda item: item.id)
