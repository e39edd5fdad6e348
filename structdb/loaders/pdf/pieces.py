"""Joins the pieces of a line, and puts the lines of two columns in order."""

from itertools import groupby

from structdb.loaders.pdf.sheets import LOWERED, RAISED, TextLine

LABEL_GAP = 0.9  # of the line's size
LARGEST_SUPERSCRIPT = 0.9  # of the line's size


def extend(line: TextLine, piece: TextLine, spaced: bool) -> bool:
    """Add a piece to the line, if it stands beside it."""
    size, gap = max(line.size, piece.size), piece.left - line.right
    reach = 5 if len(line.text) < 12 else 1.5  # a label stands well before its text
    if abs(piece.y - line.y) > 0.6 * size or not -size < gap < reach * size:
        return False
    space = " " if spaced or gap > 0.2 * size else ""
    if gap > LABEL_GAP * size and " " not in line.text:
        line.label = line.text
    if _is_raised(piece, line):
        piece.text = f"{RAISED}{piece.text}{LOWERED}"
    elif _is_raised(line, piece):
        line.text = f"{RAISED}{line.text}{LOWERED}"
        line.y, line.size, line.font = piece.y, piece.size, piece.font
    elif len(piece.text) > len(line.text):
        line.y, line.size, line.font = piece.y, piece.size, piece.font
    line.text += space + piece.text
    line.right = piece.right
    return True


def _is_raised(piece: TextLine, line: TextLine) -> bool:
    small = piece.size < LARGEST_SUPERSCRIPT * line.size and len(piece.text) < 30
    return small and piece.y < line.y - 0.15 * line.size and RAISED not in piece.text


def by_column(lines: list[TextLine], gutter: float) -> list[TextLine]:
    """Between the lines that span both columns, the left one's come first."""
    bands = groupby(lines, lambda line: line.left < gutter - 2 and line.right > gutter)
    return [line for _, band in bands for line in sorted(band, key=lambda line: line.left >= gutter - 2)]
