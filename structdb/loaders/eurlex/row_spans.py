"""Repeats a cell in each row that it spans, so that a row can be read, and found, by itself."""

from collections.abc import Iterable
from typing import NamedTuple

_MOST_REPEATED = 300  # characters in one row; a longer cell is shown as "…"
_MOST_SPANS = 20


class Cell(NamedTuple):
    text: str
    rows: str | None  # how many it spans, as the markup writes it
    columns: str | None


class RowSpans:
    """For one table."""

    def __init__(self) -> None:
        self._open: dict[int, tuple[str, int, int]] = {}  # by column: text, rows still to come, width

    def texts(self, cells: Iterable[Cell]) -> list[str]:
        """The next row's cells, with those that reach into it from above. None if its own are blank."""
        above, self._open = self._open, {}
        own, texts = list(cells)[::-1], []
        is_blank, column, room = not any(cell.text for cell in own), 0, _MOST_REPEATED
        while own or above:
            if column in above or not own:
                column = column if column in above else min(above)
                text, rows, width = above.pop(column)
                room -= len(text)
                texts.append(text if room >= 0 else "…")
            else:
                cell = own.pop()
                text, rows, width = cell.text, _count(cell.rows), _count(cell.columns)
                texts.append(text)
            if rows > 1 and len(self._open) < _MOST_SPANS:
                self._open[column] = (text, rows - 1, width)
            column += width
        return [] if is_blank else texts


def _count(written: str | None) -> int:
    return max(1, int(written)) if written and len(written) < 6 and written.isdecimal() else 1
