"""Plain text."""

from structdb.export.passage import Passage
from structdb.export.registry import TERM_OPTIONS, Record
from structdb.export.sources import DocumentFormat


class Text(DocumentFormat):
    """The whole document, with a blank line between paragraphs."""

    name, suffix, layout, separator = "text", ".txt", "each", b"\n\n"
    takes = ("view", "sections", *TERM_OPTIONS, "split")

    def render(self, passage: Passage, record: Record) -> str:
        return "\n".join(f"{text}\n" for _, text in passage.paragraphs(passage.shown))
