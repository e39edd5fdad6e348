"""Reading one document or provision, and comparing versions of an act."""

from __future__ import annotations

import os
from itertools import islice
from typing import TYPE_CHECKING, overload

from structdb.api.base import Base
from structdb.api.options import parse_corpus
from structdb.arguments import FilePath, Names
from structdb.errors import UsageError

if TYPE_CHECKING:
    from structdb.reading.differences import Differences
    from structdb.reading.outline import Outline
    from structdb.reading.provision import Provision
    from structdb.text.columns import Tokenized


class Law(Base):
    @overload
    def show(
        self,
        key: FilePath,
        place: None = None,
        *,
        collection: Names | None = None,
        language: Names | None = None,
    ) -> Outline: ...

    @overload
    def show(
        self, key: FilePath, place: str, *, collection: Names | None = None, language: Names | None = None
    ) -> Provision: ...

    def show(
        self,
        key: FilePath,
        place: str | None = None,
        *,
        collection: Names | None = None,
        language: Names | None = None,
    ) -> Outline | Provision:
        """A stored document's or a file's facts, dates and outline; with a place, that provision of the act.

        A provision comes with the defined terms that it uses, what it cites, and what cites it.
        """
        from structdb.reading.outline import Outline
        from structdb.reading.provision import read_provision

        (document,) = self._documents([key], collection, language)
        return Outline.of(document) if place is None else read_provision(self.database, document, place)

    def diff(
        self, old: FilePath, new: FilePath, *, collection: Names | None = None, language: Names | None = None
    ) -> Differences:
        """The provisions that differ between two versions of an act, each a stored key or a file."""
        from structdb.reading.differences import compare

        return compare(*self._documents([old, new], collection, language))

    def _documents(
        self, targets: list[FilePath], collection: Names | None, language: Names | None
    ) -> list[Tokenized]:
        """One for each key or file."""
        from structdb.reading.targets import TargetReader

        names = [os.fspath(target) for target in targets]
        if folder := next(filter(os.path.isdir, names), None):
            raise UsageError(f"{folder} is a folder. Give one file, or a stored key.")
        reader = TargetReader(self.database, parse_corpus({"collection": collection, "language": language}))
        found = [target.view.document for target in islice(reader.read(names), len(names) + 1)]
        if len(found) != len(names):
            files = " or ".join(filter(os.path.exists, names))
            raise UsageError(f"{files} does not hold exactly one document. Load it, then give a key.")
        return found
