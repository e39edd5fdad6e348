"""Rebuilding documents for other systems."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from structdb.api.base import Base, listed

if TYPE_CHECKING:
    from structdb.export.output import ExportReport


def formats() -> dict[str, str]:
    """Each export format's description, by name."""
    from structdb.export.registry import all_formats

    return {name: format.describe() for name, format in all_formats().items()}


class Exports(Base):
    def export(
        self,
        format: str,
        out: str | Path,
        keys: str | Sequence[str] = (),
        *,
        overwrite: bool = False,
        **options: Any,
    ) -> ExportReport:
        """Write some documents, or all, in another system's format. The store is only read.

        The options are the command's: the filters, the view's, reference, split and seed; metrics for csv
        and parquet; run, or methods and a budget, for rouge. One that the format cannot use is refused.
        """
        from structdb.export.output import export

        return export(self.database, format, out, listed(keys), overwrite, options)
