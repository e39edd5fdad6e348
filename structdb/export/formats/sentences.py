"""One sentence a line."""

from structdb.export.passage import Passage
from structdb.export.registry import Record
from structdb.export.sources import DocumentFormat


class Sentences(DocumentFormat):
    """The body, one sentence a line."""

    name, suffix, layout, separator = "sentences", ".txt", "each", b"\n"

    def render(self, passage: Passage, record: Record) -> str:
        return "".join(f"{unit}\n" for unit in passage.units(passage.body))
