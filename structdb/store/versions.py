"""Which code made what a store holds."""

from typing import NamedTuple

from structdb.store.engines.connection import Connection
from structdb.version import DERIVATION_VERSIONS, PIPELINE_VERSION


class Mismatch(NamedTuple):
    name: str
    found: int
    wanted: int


def mismatches(db: Connection) -> list[Mismatch]:
    """Where other code than the installed made the tokens or derived rows. What is too new comes first."""
    oldest, newest = db.rows("SELECT min(pipeline_version), max(pipeline_version) FROM document")[0]
    if oldest is None:
        return []
    stored = dict(db.rows("SELECT name, version FROM derivation"))
    parts = [Mismatch("text pipeline", newest if newest > PIPELINE_VERSION else oldest, PIPELINE_VERSION)]
    parts += [
        Mismatch(name, stored.get(name, 0), DERIVATION_VERSIONS.get(name, 0))
        for name in DERIVATION_VERSIONS | stored
    ]
    return sorted((p for p in parts if p.found != p.wanted), key=lambda part: part.found < part.wanted)


def record_versions(db: Connection) -> None:
    """Note that the installed code made the derived rows, as it did in an empty or upgraded store."""
    if dict(db.rows("SELECT name, version FROM derivation")) != DERIVATION_VERSIONS:
        db.rows("DELETE FROM derivation")
        names, versions = zip(*DERIVATION_VERSIONS.items(), strict=True)
        db.insert("derivation", {"name": list(names), "version": list(versions)})
