"""Which documents are one work, by their keys and by their texts, and splits that never part a work."""

from __future__ import annotations

import hashlib
import heapq
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Protocol

import numpy as np

from structdb.loaders.keys import global_key
from structdb.store import catalog
from structdb.store.catalog import Filter
from structdb.store.engines.connection import Connection
from structdb.summarizers.model import Model
from structdb.text.minhash import BINS, MINHASH_BYTES

# Near copies share this much of the shorter text's runs of five words, and of both texts' runs together.
_SHARE_OF_SHORTER = 2 / 3
_SHARE_OF_BOTH = 1 / 5
_NEIGHBOURS = 16
_PAIRS_AT_ONCE = 20_000


class Member(Protocol):
    """An item, or a document of an export."""

    @property
    def works(self) -> tuple[str, ...]: ...

    @property
    def document_ids(self) -> tuple[int, ...]: ...


def find_groups(db: Connection, members: Sequence[Member]) -> list[str]:
    """Each member's group: those joined to it by a work key or a near copy, directly or through others.

    A group is named by the least hash of its texts, so that no key or id decides where it falls.
    """
    entries = {entry.id: entry for entry in catalog.entries(db, Filter())}
    held = sorted((entries[id_].text_hash, id_, n) for n, m in enumerate(members) for id_ in m.document_ids)
    minhashes = catalog.signatures(db, [id_ for _, id_, _ in held])
    leaders = near_copies(b"".join(minhashes[id_] for _, id_, _ in held))
    first_with: dict[Hashable, int] = {}
    links = []
    for row, (text_hash, id_, n) in enumerate(held):
        keys = (global_key(work) or (entries[id_].collection, work) for work in members[n].works)
        links += [(row, first_with.setdefault(shared, row)) for shared in (n, text_hash, *keys)]
    _join(leaders, *np.array(links, int).reshape(-1, 2).T)
    return [held[leaders[first_with[n]]][0] for n in range(len(members))]


def remember_training(db: Connection, model: Model, members: Sequence[Member]) -> None:
    """Put into a model what `trained_on` needs. A record's own id would mean nothing in another store."""
    model.meta["works"] = sorted({work for member in members for work in member.works if global_key(work)})
    minhashes = catalog.signatures(db, [id_ for member in members for id_ in member.document_ids])
    model.minhashes = b"".join(sorted(set(minhashes.values())))


def trained_on(db: Connection, models: Sequence[Model], members: Sequence[Member]) -> list[bool]:
    """For each member: did one of the models learn from one of its works, or from a near copy?"""
    keys = {global_key(work) or work for model in models for work in model.meta.get("works", ())}
    minhashes = catalog.signatures(db, [id_ for member in members for id_ in member.document_ids])
    learned = b"".join(model.minhashes for model in models)
    count = len(learned) // MINHASH_BYTES
    leaders = near_copies(learned + b"".join(minhashes.values()))
    seen = dict(zip(minhashes, (leaders[count:] < count).tolist(), strict=True))
    return [
        any(seen[id_] for id_ in member.document_ids)
        or any((global_key(work) or work) in keys for work in member.works)
        for member in members
    ]


def near_copies(minhashes: bytes) -> np.ndarray:
    """For each of these MinHashes, the first one that a chain of near copies joins it to.

    Only those that agree on a band of two bins are compared (Leskovec et al., Mining of Massive
    Datasets, 3.4). Boilerplate can make thousands agree, so each meets a fixed number of them.
    """
    rows = np.frombuffer(minhashes, f"V{MINHASH_BYTES}")
    distinct, first, inverse = np.unique(rows, return_index=True, return_inverse=True)
    table = distinct.view("<u2").reshape(-1, BINS)
    has_body = np.count_nonzero(table, axis=1) > 0
    leaders = np.where(has_body[inverse], first[inverse], np.arange(len(rows)))
    for start in range(0, BINS - 2, 2):
        # Two more bins order those that agree, which brings the most alike together.
        key = table[:, start : start + 4].copy().view("<u8").ravel()
        order = np.argsort(key, kind="stable")
        band = key[order] >> np.uint64(32)
        for distance in range(1, _NEIGHBOURS + 1):
            at = np.flatnonzero((band[distance:] == band[:-distance]) & (band[distance:] > 0))
            if not len(at):
                break
            pairs = np.column_stack((order[at], order[at + distance]))
            pairs = pairs[leaders[first[pairs[:, 0]]] != leaders[first[pairs[:, 1]]]]
            for part in np.array_split(pairs, len(pairs) // _PAIRS_AT_ONCE + 1):
                alike = _are_near(table[part[:, 0]], table[part[:, 1]])
                _join(leaders, *first[part[alike]].T)
    return leaders


def _are_near(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Row by row. Each bin that is not empty in both draws one run: shared, only in a, or only in b."""
    both, only_a, only_b = (bins.sum(axis=1, dtype=np.int16) for bins in ((a | b) > 0, a > b, a < b))
    shared = both - only_a - only_b
    shorter = shared + np.minimum(only_a, only_b)
    return (shared >= _SHARE_OF_SHORTER * shorter) & (shared >= _SHARE_OF_BOTH * both)


def _join(leaders: np.ndarray, a: np.ndarray, b: np.ndarray) -> None:
    """Merge the sets of each pair. `leaders` holds the least member of each one's set."""
    while (leaders[a] != leaders[b]).any():
        np.minimum.at(leaders, np.maximum(leaders[a], leaders[b]), np.minimum(leaders[a], leaders[b]))
        while (leaders != leaders[leaders]).any():
            leaders[:] = leaders[leaders]


def shuffled(seed: int, name: str) -> bytes:
    """A sort key that gives the same random order everywhere."""
    return hashlib.sha256(f"{seed}:{name}".encode()).digest()


def deal(groups: Iterable[str], shares: Sequence[float], seed: int) -> dict[str, int]:
    """Each group's part, given each member's group: the part that has the least of its share so far."""
    sizes = Counter(groups)
    parts = [(0.0, part, 0) for part in range(len(shares))]
    dealt = {}
    for group in sorted(sizes, key=lambda group: shuffled(seed, group)):
        _, dealt[group], size = parts[0]
        size += sizes[group]
        heapq.heapreplace(parts, (round(size / shares[dealt[group]], 6), dealt[group], size))
    return dealt
