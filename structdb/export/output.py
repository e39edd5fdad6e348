"""Running an export: read in the store's order, spool to disk, and write in the order of the ids."""

from __future__ import annotations

import os
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from structdb.arguments import FilePath
from structdb.atomic import atomic_path, check_output
from structdb.errors import Note, StructdbError, UsageError
from structdb.evaluation.works import find_groups
from structdb.export.names import file_names
from structdb.export.registry import Format, Piece, Record, all_formats
from structdb.export.splits import split_records
from structdb.store.database import Database


@dataclass(frozen=True)
class ExportReport:
    format: str
    path: Path
    counts: str  # "document" or "item"
    written: int
    parts: dict[str, int]  # empty without a split
    skipped: dict[str, list[str]]  # ids, by reason

    def __str__(self) -> str:
        parts = ", ".join(f"{part}: {count:,}" for part, count in self.parts.items())
        skipped = sum(map(len, self.skipped.values()))
        return (
            f"Wrote {self.written:,} {self.counts}{'s' * (self.written != 1)} to {self.path} as {self.format}"
            + (f" ({parts})" if parts else "")
            + (f"; {skipped:,} skipped." if skipped else ".")
        )


class _Spool:
    """Rendered records on disk, so that sorting them costs no memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.spans: dict[Record, tuple[int, int]] = {}

    def add(self, record: Record, data: bytes) -> None:
        self.spans[record] = self.file.tell(), self.file.write(data)

    def pieces(self, records: Sequence[Record]) -> Iterator[Piece]:
        for record in records:
            start, size = self.spans[record]
            self.file.seek(start)
            yield record, self.file.read(size)


def export(
    database: Database,
    format: Format,
    shares: dict[str, float],
    out: FilePath,
    overwrite: bool,
    inputs: Sequence[FilePath],
) -> ExportReport:
    is_file = _is_file(format, str(out), bool(shares))
    target = Path(out).expanduser()
    check_output(target, True, inputs)
    if not is_file and target.is_file():
        raise StructdbError(f"{out} is a file, but this export is a folder. Name another path.")
    with atomic_path(target, overwrite, inputs) as path, tempfile.TemporaryFile(dir=path.parent) as file:
        spool = _Spool(file)
        with database.reading() as db:
            for record, data in format.read(db):
                if data:
                    spool.add(record, data)
                else:
                    format.skipped.setdefault("no text under this view", []).append(record.id)
            records = sorted(spool.spans)
            groups = dict(zip(records, find_groups(db, records), strict=True)) if shares else {}
        skipped = {reason: sorted(ids) for reason, ids in sorted(format.skipped.items())}
        if not records:
            raise _nothing(format, skipped)
        parts = split_records(groups, shares, format.config.seed) if shares else {}
        if not is_file:
            _write_folder(format, spool, [*parts.items()] or [(None, records)], path)
            if parts or format.layout == "folder":
                _refuse_leftovers(format, path, target)
        elif format.separator is None and len(records) > 1:
            raise UsageError(f"{format.name} has a file for each {format.counts}. Name a folder, or one key.")
        else:
            format.write_file(spool.pieces(records), path)
    if empty := [part for part, members in parts.items() if not members]:
        warnings.warn(f"There are too few works for a {' or '.join(empty)} part.", Note, stacklevel=3)
    sizes = {part: len(members) for part, members in parts.items()}
    return ExportReport(format.name, target, format.counts, len(records), sizes, skipped)


def _is_file(format: Format, out: str, is_split: bool) -> bool:
    if out in ("", "-"):
        raise UsageError("--out takes the path of a file or folder.")
    if out.endswith(("/", os.sep)) or Path(out).expanduser().is_dir():
        return False
    has_suffix = out.lower().endswith(format.suffix)
    suffix = Path(out).suffix.lower()
    # Cohan's own JSON Lines end in .txt, and others' often in .json.
    customary = (".txt", ".json") if format.layout == "file" and format.suffix != ".parquet" else ()
    if suffix not in (format.suffix, *customary) and any(suffix == f.suffix for f in all_formats().values()):
        raise UsageError(f"{format.name} writes {format.suffix} files, so --out cannot end in {suffix}.")
    if not is_split and format.layout != "folder":
        return has_suffix or format.layout == "file"
    if has_suffix or suffix in customary:
        raise UsageError(f"This export is a folder of several files, so --out cannot end in {suffix}.")
    return False


def _nothing(format: Format, skipped: dict[str, list[str]]) -> StructdbError:
    why = ", ".join(f"{reason}: {len(ids):,}" for reason, ids in skipped.items())
    needs = f"{format.name} needs documents paired with a human summary. " * (format.counts == "item")
    return StructdbError(
        f"There is nothing to export. {needs}" + (f"Skipped ({why})." if why else "See: structdb list")
    )


def _write_folder(
    format: Format, spool: _Spool, parts: Sequence[tuple[str | None, list[Record]]], folder: Path
) -> None:
    folder.mkdir()
    names = file_names({record.id: f"{record.key}.{record.language}" for record in spool.spans})
    for part, records in parts:
        if format.layout == "each":
            (folder / (part or "")).mkdir(exist_ok=True)
            for record, data in spool.pieces(records):
                (folder / (part or "") / (names[record.id] + format.suffix)).write_bytes(data)
        elif records:
            format.write_part(spool.pieces(records), folder, part)


def _refuse_leftovers(format: Format, new: Path, old: Path) -> None:
    """Overwriting keeps other files, and an earlier split's would put test documents into training."""
    for path in sorted(old.rglob(f"*{format.suffix}")):
        if not (new / path.relative_to(old)).exists():
            raise StructdbError(
                f"{old} holds {path.relative_to(old)}, which would be taken for part of this export. "
                "Nothing was written. Remove the folder, or name another."
            )
