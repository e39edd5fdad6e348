"""Checking anyone's summary against its source."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from structdb.api.base import Base
from structdb.api.options import CopyOptions, parse_corpus
from structdb.arguments import FilePath

if TYPE_CHECKING:
    from structdb.verification.report import Verification


class Verifying(Base):
    def verify(self, summary: FilePath, source: FilePath, **options: Unpack[CopyOptions]) -> Verification:
        """For each sentence of a summary, its support in the source, and the figures that this lacks.

        Each of the two is a file, a stored key or the text itself. It compares words, not meaning.
        """
        from structdb.reading.targets import TargetReader
        from structdb.reading.verifying import verify

        return verify(TargetReader(self.database, parse_corpus(options)), str(summary), str(source))
