"""What a loader is given, and what is reported when there is nothing to give."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from structdb.document import Document
from structdb.errors import BadInput
from structdb.loaders.columns import Columns
from structdb.textfile import decode


@dataclass(frozen=True, slots=True)
class Source:
    """One file, archive member, JSON record or row of a table."""

    name: str  # for messages: "acts.zip/gdpr.html", "train.jsonl:12"
    filename: str  # the last part of the path without ".gz", which may hold a key: "32016R0679.en.html"
    data: bytes
    weight: int = 0  # bytes on disk that it stands for; a walk's weights add up to `total_size`
    record: bool = False  # one record of a JSON file or one row of a table, so never anything but JSON
    table: str = ""  # the file that holds this record among others
    row: int = 0  # its number there, from 0
    row_key: str = ""  # the key of a table's row that states none
    columns: Columns = field(default_factory=Columns)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.filename).suffix.lower()

    def text(self) -> str:
        try:
            text = decode(self.data)
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise BadInput(
                f"not UTF-8 text (byte 0x{error.object[error.start]:02X} on line {line}). Save it as UTF-8."
            ) from None
        if "\0" in text:
            raise BadInput("not UTF-8 text (it holds zero bytes). If it is text, save it as UTF-8.")
        return text


@dataclass(frozen=True, slots=True)
class Problem:
    """Input that was refused, or something in a folder or archive that is evidently not input."""

    name: str
    reason: str
    refused: bool = True
    weight: int = 0


Parts = Sequence[Document | BadInput | Problem]  # what a loader makes of a source
