"""Verifying, upgrading and copying a whole store."""

from __future__ import annotations

from typing import TYPE_CHECKING

from structdb.api.base import Base

if TYPE_CHECKING:
    from structdb.store.check import Damage


class Maintenance(Base):
    def check(self) -> list[Damage]:
        """Verify every reference, count and score set, and rebuild every sentence. Empty if all is well."""
        from structdb.store.check import check

        with self.database.reading() as db:
            return check(db)
