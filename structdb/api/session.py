"""Reading a store through SQLAlchemy."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from structdb.api.base import Base

if TYPE_CHECKING:
    from structdb.store.session import ReadOnlySession


class Sessions(Base):
    def session(self) -> AbstractContextManager[ReadOnlySession]:
        """A read-only SQLAlchemy session for the classes in `structdb.models`. Use it in a `with` block."""
        from structdb.store.session import open_session

        return open_session(self.database)
