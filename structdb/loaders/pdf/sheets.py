"""What a PDF's page is reduced to. Lengths are in points, and `y` grows down the page."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

BREAK = "\ufffe"  # pdfium's mark for a hyphen at the end of a line
RAISED, LOWERED = "\ufdd0", "\ufdd1"  # these two non-characters stand around a superscript
SUPERSCRIPT = re.compile(f"{RAISED}([^{RAISED}{LOWERED}]*){LOWERED}")
_BOLD = re.compile(r"(?i:bold|black|heavy|demi|medi)|[-.+](?:B|BI|Bd|BdIt|Sb)$|CMBX")


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def is_upright(self) -> bool:
        return self.right - self.left < self.bottom - self.top


@dataclass(slots=True, eq=False)
class TextLine:
    text: str
    page: int  # from 1
    left: float
    right: float
    y: float  # of the baseline
    size: float
    font: str  # empty if the line has several
    first_font: str
    label: str = ""  # its first word, if a wide space sets that apart

    def overlaps(self, other: "TextLine | Box") -> bool:
        return self.left < other.right and other.left < self.right


@dataclass(slots=True)
class Sheet:
    number: int
    lines: list[TextLine] = field(default_factory=list)  # in the file's order
    rules: list[Box] = field(default_factory=list)  # straight lines, as of a table
    sideways: list[str] = field(default_factory=list)  # text that runs across the rest
    has_drawing: bool = False  # anything but text
    has_picture: bool = False  # that is much larger than a logo


def unmarked(text: str) -> str:
    return text.replace(RAISED, "").replace(LOWERED, "").replace(BREAK, "-")


def is_bold(font: str) -> bool:
    return _BOLD.search(font) is not None
