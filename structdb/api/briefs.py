"""Briefs of files and stored documents."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Unpack

from structdb.api.base import Base
from structdb.api.options import CopyOptions, parse_corpus
from structdb.arguments import Paths, listed
from structdb.errors import StructdbError

if TYPE_CHECKING:
    from structdb.briefs.brief import BriefList


class Briefs(Base):
    def brief(
        self,
        targets: Paths,
        *,
        on_error: Callable[[StructdbError], None] | None = None,
        **options: Unpack[CopyOptions],
    ) -> BriefList:
        """A page or two on each stored key or file, quoted under fixed headings. Files need no store.

        The options are collection and language. A target that fails raises, unless `on_error` is given.
        """
        from structdb.briefs.brief import BriefList
        from structdb.briefs.compose import make_brief
        from structdb.reading.targets import TargetReader
        from structdb.reading.twins import with_english

        reader = TargetReader(self.database, parse_corpus(options), on_error=on_error)
        found = with_english(reader, reader.texts(listed(targets)))
        return BriefList(make_brief(target.view, alignment) for target, alignment in found)
