"""Makes lines of a page's characters. Asking pdfium about every one is slow, so a few of each line do."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator

import pypdfium2.raw as raw

from structdb.loaders.pdf.pieces import LARGEST_SUPERSCRIPT, by_column, extend
from structdb.loaders.pdf.sheets import BREAK, LOWERED, RAISED, Sheet, TextLine

# pdfium ends a line wherever the baseline moves, so a piece may be no more than a superscript.
_PIECE = re.compile(rf"\S(?:[^\r\n{BREAK}]*\S)?")
_MAY_BE_RAISED = re.compile(
    r"(?<=\b10)[−–-]?\d+|(?<![\d ])[\d*][\d,–*-]*(?<![,–-])|^\d{1,3}|(?<=[.,] )\d[\d,–-]*(?= [A-Z]|$)"
)
_SPACES = re.compile(r" +(?=\S)")
_LETTER = re.compile(r"[^\W\d]")
_SPACED_OUT = re.compile(r"(?:[^\W\d] ){3,}[^\W\d](?= |$)")  # "S e c t i o n 1"
_MEND = str.maketrans({
    "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st",
    "\uf0b7": "•", "\uf0a7": "•", "\uf02d": "–", "\xa0": " ",  # the first three are Word's bullets
    # A sign that the font gives no name, such as "≤", must not vanish unseen.
    **dict.fromkeys(map(chr, [*range(9), *range(14, 32)]), "\ufffd"),
})  # fmt: skip
_NEEDS_MENDING = re.compile(f"[{''.join(map(chr, _MEND))}]")
_SMALLEST_SEEN = 0.7  # of the line's size; typesetters hide their own notes in smaller type

_Piece = tuple[int, int, float]  # start, end and size


def turned(x: float, y: float, turns: int) -> tuple[float, float]:
    """A point as it is seen once text that runs `turns` quarters anticlockwise is upright."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turns]


class Characters:
    def __init__(self, page: raw.FPDF_TEXTPAGE, number: int) -> None:
        self._page, self._number = page, number
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._matrix, self._box = raw.FS_MATRIX(), raw.FS_RECTF()
        self._name = ctypes.create_string_buffer(128)
        self._text = self._all_text()
        self._turns = 0

    def read(self) -> tuple[Sheet, int]:
        """The page, and the quarter turns at which most of its text stands."""
        pieces = [(*piece.span(), *self._setting(piece.start())) for piece in _PIECE.finditer(self._text)]
        lengths: Counter[int | None] = Counter()
        for start, end, _, turns in pieces:
            lengths[turns] += end - start
        self._turns = max(range(4), key=lengths.__getitem__)
        sheet, done = Sheet(self._number), 0
        sheet.sideways = [self._text[start:end] for start, end, _, turns in pieces if turns != self._turns]
        upright = [(start, end, size) for start, end, size, turns in pieces if turns == self._turns]
        gutter = self._gutter(upright)
        for start, end, size in upright if gutter is None else self._cut_at(gutter, upright):
            line = self._line(start, end, size)
            at_gutter = gutter is not None and abs(line.left - gutter) < 2
            if at_gutter or not (
                sheet.lines and extend(sheet.lines[-1], line, " " in self._text[done:start])
            ):
                sheet.lines.append(line)
            done = end
        if gutter is not None:
            sheet.lines = by_column(sheet.lines, gutter)
        return sheet, self._turns

    def _gutter(self, pieces: list[_Piece]) -> float | None:
        """Where the second column starts, in a file that draws each line across both."""
        long = [piece for piece in pieces if piece[1] - piece[0] > 60]
        sample = long[:: len(long) // 6] if len(long) >= 12 else []
        starts = Counter(round(x) for piece in sample for _, x in self._wide_gaps(*piece, margin=25))
        x, count = max(starts.items(), key=lambda pair: pair[1], default=(0, 0))
        return x if count > max(len(sample) // 2, 2) else None

    def _wide_gaps(self, start: int, end: int, size: float, margin: int) -> Iterator[tuple[int, float]]:
        """The index and the left edge of each word that follows one."""
        for space in _SPACES.finditer(self._text, start + margin, end - margin):
            x = self._origin(space.end())[0]
            if x - self._right(space.start() - 1) > size:
                yield space.end(), x

    def _cut_at(self, gutter: float, pieces: list[_Piece]) -> Iterator[_Piece]:
        for start, end, size in pieces:
            cut = next(
                (at for at, x in self._wide_gaps(start, end, size, 0) if -2 < x - gutter < 3 * size), None
            )
            if cut:
                yield start, start + len(self._text[start:cut].rstrip()), size
            yield cut or start, end, size

    def _all_text(self) -> str:
        """One character for each of pdfium's, so that a position in it is pdfium's index."""
        count = max(raw.FPDFText_CountChars(self._page), 0)
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        written = raw.FPDFText_GetText(self._page, 0, count, buffer) - 1
        text = bytes(buffer)[: 2 * max(written, 0)].decode("utf-16-le", "replace")
        if not written == len(text) == count:
            codes = (raw.FPDFText_GetUnicode(self._page, index) for index in range(count))
            text = "".join(chr(code) if code < 0xD800 or 0xDFFF < code < 0x110000 else "\0" for code in codes)
        return text.replace("\2", BREAK).replace(RAISED, "\0").replace(LOWERED, "\0")

    def _setting(self, index: int) -> tuple[float, int | None]:
        """A character's size, and its quarter turns; None if it is aslant, as a watermark is."""
        matrix = self._matrix
        raw.FPDFText_GetMatrix(self._page, index, matrix)
        size = abs(raw.FPDFText_GetFontSize(self._page, index)) * math.hypot(matrix.a, matrix.b)
        if not math.isfinite(size):
            return 0, None
        quarters = math.atan2(matrix.b, matrix.a) * 2 / math.pi
        return size, round(quarters) % 4 if abs(quarters - round(quarters)) < 0.1 else None

    def _origin(self, index: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        return turned(self._x.value, self._y.value, self._turns)

    def _right(self, index: int) -> float:
        box = self._box
        raw.FPDFText_GetLooseCharBox(self._page, index, box)
        return (box.right, box.top, -box.left, -box.bottom)[self._turns]

    def _font(self, index: int) -> str:
        self._name[0] = b"\0"
        raw.FPDFText_GetFontInfo(self._page, index, self._name, len(self._name), None)
        return self._name.value.decode("latin-1").rpartition("+")[2]

    def _visible(self, start: int, end: int, size: float) -> str:
        """A piece without the text that is hidden in it; empty if none is."""
        kept, hidden = [], False
        for index in range(start, end):
            if self._text[index] != " ":
                hidden = self._setting(index)[0] < _SMALLEST_SEEN * size
            if not hidden:
                kept.append(self._text[index])
        return "".join(kept).strip() if len(kept) < end - start else ""

    def _line(self, start: int, end: int, first_size: float) -> TextLine:
        text = self._text
        letter = _LETTER.search(text, (start + end) // 2, end) or _LETTER.search(text, start, end)
        middle, last = letter.start() if letter else end - 1, end - 1
        while last > middle and not text[last].isalpha():
            last -= 1
        left, y = self._origin(start)
        size, first_font = self._setting(middle)[0], self._font(start)
        if size != first_size:  # most of the line decides, not an initial or an index
            size, sample = max((size, middle), min((first_size, start), (self._setting(last)[0], last)))
            y = self._origin(sample)[1]
        font = self._font(middle)
        if font != self._font(last) or (font != first_font and text[start].isalpha()):
            font = ""

        def mark(match: re.Match[str]) -> str:
            index = start + match.start()
            raised = self._origin(index)[1] < y - 0.15 * size
            raised = raised and self._setting(index)[0] < LARGEST_SUPERSCRIPT * size
            return f"{RAISED}{match[0]}{LOWERED}" if raised else match[0]

        marked = _MAY_BE_RAISED.sub(mark, text[start:end])
        right = self._right(end - 1)
        if 0 < right - left < 0.3 * size * (end - start) and end - start > 30:  # too many to be seen there
            marked = self._visible(start, end, size) or marked
        if spaced := _SPACED_OUT.match(marked):
            marked = spaced[0].replace(" ", "") + marked[spaced.end() :]
        if _NEEDS_MENDING.search(marked):
            marked = marked.translate(_MEND)
        return TextLine(marked, self._number, left, right, y, size, font, first_font)
