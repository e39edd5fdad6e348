"""Rebuilding documents for other systems."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from structdb.api.base import Base
from structdb.api.options import (
    ExportOptions,
    FilterOptions,
    Given,
    given,
    input_files,
    parse_experiment,
    refuse,
)
from structdb.arguments import FilePath, Paths, narrowed_to
from structdb.errors import UsageError

if TYPE_CHECKING:
    from structdb.export.output import ExportReport
    from structdb.export.registry import Format


def formats() -> dict[str, str]:
    """Each export format's description, by name."""
    from structdb.export.registry import all_formats

    return {name: format.describe() for name, format in all_formats().items()}


class Exports(Base):
    def export(
        self,
        format: str,
        out: FilePath,
        keys: Paths | None = None,
        *,
        overwrite: bool = False,
        **options: Unpack[ExportOptions],
    ) -> ExportReport:
        """Write some documents, or all, in another system's format. The store is only read.

        `metrics` is for csv and parquet; `run`, or `methods` and a budget, for rouge. An option that the
        format cannot use is refused.
        """
        from structdb.export.output import export
        from structdb.export.registry import get_format
        from structdb.export.splits import parse_shares

        kind, chosen = get_format(format), given(options)
        _refuse_unused(kind, chosen)
        config = parse_experiment(kind.defaults(chosen.keys()) | chosen, "lead")
        config.refuse_topics("an export")
        writer = kind(
            narrowed_to(keys, "keys"), config, frozenset(chosen), options.get("metrics"), options.get("run")
        )
        shares = parse_shares(chosen["split"]) if "split" in chosen else {}
        return export(self.database, writer, shares, out, overwrite, input_files(options))


def _refuse_unused(format: type[Format], options: Given) -> None:
    from structdb.export.registry import all_formats

    for option in options:
        if option in (*FilterOptions.__annotations__, *format.takes):
            continue
        if option != "seed":
            others = ", ".join(name for name, other in all_formats().items() if option in other.takes)
            refuse([option], f"{format.name}. It applies to: {others}")
        if "split" not in options:
            raise UsageError("--seed goes with --split.")
