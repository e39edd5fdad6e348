"""Creating and upgrading a store. Only Alembic makes or changes a schema."""

from __future__ import annotations

import threading
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config

import structdb
from structdb.errors import StoreError
from structdb.store.database import Database
from structdb.store.maintenance.staging import draft

_PACKAGE = Path(structdb.__file__).parent
# A wheel has the revisions inside the package; a checkout has them beside it.
MIGRATIONS = next(
    p for p in (_PACKAGE / "migrations", _PACKAGE.parent / "migrations") if (p / "env.py").exists()
)
_ALEMBIC = threading.Lock()  # it keeps the running migration in module globals


@dataclass(frozen=True)
class UpgradeReport:
    schema_before: str | None
    schema: str | None
    retokenized: int = 0
    rederived: int = 0  # documents whose derived tables were filled from their stored text

    def __str__(self) -> str:
        moved = self.schema_before != self.schema
        schema = (
            f"Schema {self.schema_before} upgraded to {self.schema}"
            if moved
            else f"Schema {self.schema} is current"
        )
        if self.retokenized:
            return f"{schema}; {self.retokenized:,} documents tokenised again."
        return schema + (
            f"; tables filled from the text of {self.rederived:,} documents." if self.rederived else "."
        )


def to_head(connection: sa.Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with _ALEMBIC:
        command.upgrade(config, "head")


def create_store(database: Database) -> None:
    try:
        with draft(database, to_head, new=True):
            pass
    except StoreError:
        if database.revision() is None:  # else another process was quicker
            raise


def upgrade(database: Database) -> UpgradeReport:
    from structdb.store.maintenance.rederive import rederive
    from structdb.store.maintenance.retokenize import is_stale, retokenize

    with closing(database.connect()) as db:
        before = database.revision_of(db)
        if not database.outdated(db) and not is_stale(db):
            return UpgradeReport(before, before)
    with draft(database, to_head, new=False) as db:
        database.outdated(db)  # refuses a newer pipeline, which an older schema hid
        retokenized = retokenize(db) if is_stale(db) else 0
        return UpgradeReport(before, database.revision_of(db), retokenized, rederive(db))
