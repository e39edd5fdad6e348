"""What every markup is reduced to before the tree is built: lines, each with a role."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from structdb.document import Edition
from structdb.text.normalize import normalize

# Roles. Plain text and legacy pages give only UNKNOWN, and then the wording decides.
UNKNOWN = "unknown"
TEXT = "text"  # the markup says that this is no heading
LABEL = "label"  # belongs to the next line
TITLE = "title"  # of the document, an annex or an attached document
ATTACHMENT = "attachment"  # a title that is never the document's own
DIVISION = "division"
ARTICLE = "article"
NAME = "name"  # of the heading before it
SUBHEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
CAPTION = "caption"  # a heading that opens no section
QUOTED = "quoted"
IN_QUOTE, LABEL_IN_QUOTE = "in quote", "label in quote"  # the markup also shows where the quotation ends
SIGNATURE = "signature"
RULING = "ruling"  # heads a judgment's operative part
MASTHEAD = "masthead"  # another document starts here

Line = tuple[str, str, int]  # role, normalised text, depth in nested lists (0 where unknown)

CELL_BAR = " | "
JOURNAL = "Official Journal of the European Union"


@dataclass(slots=True)
class Page:
    """An act's lines, and what its page says about it."""

    lines: list[Line] = field(default_factory=list)
    rows: list[tuple[int, str]] = field(default_factory=list)  # of tables, each with the count of lines above
    celex: str | None = None
    eli: str = ""
    linked_acts: list[str] = field(default_factory=list)  # from a consolidation's "►B" and "▼B" marks
    language: str | None = None
    title: str = ""
    edition: Edition | None = None
    published_on: date | None = None
    left_out: Counter[str] = field(default_factory=Counter)

    def leave_out(self, reason: str, text: str) -> None:
        if words := len(text.split()):
            self.left_out[reason] += words

    def add_row(self, cells: Iterable[str], lines_above: int | None = None) -> None:
        """A table's rows stay out of `lines`, so that they sway no decision on headings and lists."""
        if text := normalize(CELL_BAR.join(cells)).rstrip(CELL_BAR):
            self.rows.append((len(self.lines) if lines_above is None else lines_above, text))

    def take_text(self) -> str:
        """Empty a page that stands for one cell, and return its lines and rows as one text."""
        rows = [(at - 0.5, text) for at, text in self.rows]
        ordered = sorted([*rows, *enumerate(text for _, text, _ in self.lines)], key=lambda pair: pair[0])
        self.lines, self.rows = [], []
        return " ".join(text for _, text in ordered)

    def leave_out_rows(self) -> None:
        self.leave_out("tables", " ".join(text for _, text in self.rows).replace(CELL_BAR, " "))
        self.rows = []

    def set_issue(self, issue: str | None, published_on: date | None) -> None:
        """Record the Official Journal issue, such as "L 119". The first one named holds."""
        if published_on and not self.edition:
            self.edition = Edition(JOURNAL, None, str(published_on.year), issue, published_on)
            self.published_on = self.published_on or published_on
