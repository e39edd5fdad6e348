"""Builds sections from a flat run of headings, paragraphs and list items."""

from structdb.document import MAX_DEPTH, Paragraph, Section
from structdb.errors import BadInput


class SectionTree:
    def __init__(self) -> None:
        self.sections: list[Section] = []
        self.items: list[Paragraph | None] = []  # the first paragraph of each open list item
        self._open: list[tuple[int, Section]] = []  # with their heading levels
        self._intro: Paragraph | None = None  # what a list would be introduced by

    def open(self, level: int, section: Section) -> None:
        self.close(level)
        if len(self._open) >= MAX_DEPTH:
            raise BadInput(f"its sections are nested more than {MAX_DEPTH} deep.")
        (self._open[-1][1].children if self._open else self.sections).append(section)
        self._open.append((level, section))

    def close(self, level: int) -> None:
        self._intro = None
        while self._open and self._open[-1][0] >= level:
            self._open.pop()

    def lead_in(self) -> Paragraph | None:
        """The item around the innermost one, or a paragraph before the list that ends in a colon."""
        return self.items[-2] if len(self.items) > 1 else self._intro

    def add(self, paragraph: Paragraph) -> None:
        if not self._open:
            self.open(MAX_DEPTH + 2, Section())  # any heading ends it
        self._open[-1][1].children.append(paragraph)
        if not self.items:
            self._intro = paragraph if paragraph.text.endswith(":") else None
