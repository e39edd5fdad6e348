"""Verifying, upgrading and copying a whole store."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self

from structdb.api.base import Base
from structdb.arguments import FilePath
from structdb.atomic import check_store_path
from structdb.errors import UsageError

if TYPE_CHECKING:
    from structdb.store.maintenance.check import Damage
    from structdb.store.maintenance.migrate import UpgradeReport


class Maintenance(Base):
    def check(self) -> list[Damage]:
        """Verify every reference, count and score set, and rebuild every sentence. Empty if all is well."""
        from structdb.store.maintenance.check import check

        with self.database.reading() as db:
            return check(db)

    def upgrade(self) -> UpgradeReport:
        """Migrate the schema, and tokenise again what an older text pipeline stored: all of it or nothing."""
        from structdb.store.maintenance.migrate import upgrade

        return upgrade(self.database)

    def copy(self, target: FilePath) -> Self:
        """Copy everything to a new DuckDB file or to a PostgreSQL database without a store, and open that."""
        from structdb.store.maintenance.copy import copy_store

        if not str(target):
            raise UsageError("Name the file or URL to copy to.")
        copy = type(self)(target, self.database.wait)
        if copy.database.path:
            check_store_path(copy.database.path)
        copy_store(self.database, copy.database)
        return copy
