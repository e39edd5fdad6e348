"""What a format is, and the formats by name."""

from __future__ import annotations

import inspect
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple

from structdb.arguments import Names, one_of
from structdb.discovery import import_modules
from structdb.evaluation.config import ExperimentConfig
from structdb.store.engines.connection import Connection

TERM_OPTIONS = ("terms", "stemmer", "stopwords", "pos")
VIEW_OPTIONS = ("view", "unit", "sections", *TERM_OPTIONS)
_FORMATS: dict[str, type[Format]] = {}


class Record(NamedTuple):
    """A document or an item of an export."""

    id: str
    key: str
    language: str
    works: tuple[str, ...]
    document_ids: tuple[int, ...] = ()


# A record with what its format made of it; nothing if the view leaves it no text.
Piece = tuple[Record, bytes]


@dataclass
class Format:
    """One export. Records are rendered as they are read, and later written in the order of their ids.

    The first line of a format's docstring describes it in the command's help.
    """

    keys: Sequence[str]
    config: ExperimentConfig
    given: frozenset[str]  # the names of the options that the user set
    metrics: Names | None = None
    run: int | None = None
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

    @classmethod
    def defaults(cls, given: Collection[str]) -> dict[str, str]:
        """Options that have another default in this format."""
        return {}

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
    import_modules("structdb.export.formats")
    return dict(sorted(_FORMATS.items()))


def get_format(name: str) -> type[Format]:
    formats = all_formats()
    return formats[one_of("export format", name.replace("_", "-"), formats)]
