"""What sumy's PlaintextParser reads: a line in capitals is a heading of the paragraph below it."""

from structdb.export.formats.text import Text
from structdb.export.passage import Passage
from structdb.export.registry import Record
from structdb.export.sources import DocumentFormat


class Sumy(DocumentFormat):
    """The body for sumy's plain text parser, with headings in capitals."""

    name, suffix, layout, separator = "sumy", ".txt", "each", None
    takes = Text.takes

    def render(self, passage: Passage, record: Record) -> str:
        lines = []
        for kind, text in passage.paragraphs(passage.without_summaries(), labels=False):
            if kind not in ("title", "heading"):
                lines += [text, ""]
            elif _is_capitals(heading := text.upper()):  # any other would run into the next sentence
                lines.append(heading)
        return "\n".join(lines).rstrip() + "\n" if "" in lines else ""


def _is_capitals(text: str) -> bool:
    return text.isupper() and all(map(str.isupper, filter(str.isalpha, text)))
