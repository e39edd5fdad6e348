"""What a format is, and the formats by name."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple

from structdb.discovery import import_modules
from structdb.metrics.view import one_of
from structdb.store.connection import Connection

FILTERS = ("collection", "language", "kind")
TERM_OPTIONS = ("terms", "stemmer", "stopwords", "pos")
VIEW_OPTIONS = ("view", "unit", "sections", *TERM_OPTIONS)
_FORMATS: dict[str, type[Format]] = {}


class Record(NamedTuple):
    """A document or an item of an export."""

    id: str
    key: str
    language: str
    works: tuple[str, ...]


# A record with what its format made of it; nothing if the view leaves it no text.
Piece = tuple[Record, bytes]


@dataclass
class Format:
    """One export. Records are rendered as they are read, and later written in the order of their ids.

    The first line of a format's docstring describes it in the command's help.
    """

    keys: Sequence[str]
    options: dict[str, Any]
    skipped: dict[str, list[str]] = field(default_factory=dict)

    name: ClassVar[str]
    suffix: ClassVar[str]
    takes: ClassVar[tuple[str, ...]]  # its options, beside the filters
    counts: ClassVar[str] = "document"
    # One file; a file for each record; or a folder with a shape of its own.
    layout: ClassVar[Literal["file", "each", "folder"]] = "file"
    # Between two records in one file; None if a file cannot hold two.
    separator: ClassVar[bytes | None] = b""

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            _FORMATS[cls.name] = cls

    @classmethod
    def describe(cls) -> str:
        return (inspect.getdoc(cls) or "").partition("\n")[0]

    def read(self, db: Connection) -> Iterator[Piece]:
        """In whatever order is quickest."""
        raise NotImplementedError

    def write_file(self, pieces: Iterable[Piece], path: Path) -> None:
        with path.open("wb") as file:
            for number, (_, data) in enumerate(pieces):
                file.write((self.separator or b"") + data if number else data)

    def write_part(self, pieces: Iterable[Piece], folder: Path, part: str | None) -> None:
        """Put one part of a split, or everything, into a folder."""
        self.write_file(pieces, folder / f"{part or 'all'}{self.suffix}")


def all_formats() -> dict[str, type[Format]]:
    import_modules("structdb.export")
    return dict(sorted(_FORMATS.items()))


def get_format(name: str) -> type[Format]:
    formats = all_formats()
    return formats[one_of("export format", name.replace("_", "-"), formats)]
