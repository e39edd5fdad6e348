"""Makes lines of a page's characters. Asking pdfium about every one is slow, so a few of each line do."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator

import pypdfium2.raw as raw

from structdb.loaders.pdf.pieces import LABEL_GAP, LARGEST_SUPERSCRIPT, by_column, extend
from structdb.loaders.pdf.sheets import BREAK, LOWERED, RAISED, Box, Sheet, TextLine

# pdfium ends a line wherever the baseline moves, so a piece may be no more than a superscript.
_PIECE = re.compile(rf"\S(?:[^\r\n{BREAK}]*\S)?")
_MAY_BE_RAISED = re.compile(r"(?<=\b10)[−–-]?\d|(?<![\d ])[\d*]|(?<=[.,] )\d(?=[\d,–-]{0,20}(?: [A-Z]|$))")
_MAY_BE_LABEL = re.compile(r"(?=[^ ]*\d|[A-Z]{1,3} )[^ ]{1,12} +(?=\S)")
_SPACES = re.compile(r" +(?=\S)")
_LETTER = re.compile(r"[^\W\d]")
_SPACED_OUT = re.compile(r"(?:[^\W\d] ){3,}[^\W\d](?= |$)")  # "S e c t i o n 1"
_MEND = str.maketrans({
    "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st",
    "\uf0b7": "•", "\uf0a7": "•", "\uf02d": "–", "\xa0": " ",  # the first three are Word's bullets
    # Older fonts of the Official Journal give dashes and quotation marks their Windows codes.
    **{chr(code): bytes([code]).decode("cp1252", "replace") for code in range(0x80, 0xA0)},
    # A sign that the font gives no name, such as "≤", must not vanish unseen.
    **dict.fromkeys(map(chr, [*range(9), *range(14, 32)]), "\ufffd"),
})  # fmt: skip
_NEEDS_MENDING = re.compile(f"[{''.join(map(chr, _MEND))}]")
_MOST_WALLS = 400
_SMALLEST_SEEN = 0.7  # of the line's size; typesetters hide their own notes in smaller type

_Piece = tuple[int, int, float]  # start, end and size


def turned(x: float, y: float, turns: int) -> tuple[float, float]:
    """A point as it is seen once text that runs `turns` quarters anticlockwise is upright."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turns]


def _crossing(walls: list[Box], y: float) -> list[float]:
    return [wall.left for wall in walls if wall.top < y < wall.bottom]


class Characters:
    def __init__(self, page: raw.FPDF_TEXTPAGE, number: int) -> None:
        self._page, self._number = page, number
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._matrix, self._box = raw.FS_MATRIX(), raw.FS_RECTF()
        self._name = ctypes.create_string_buffer(128)
        self._text = self._all_text()
        self._pieces = [
            (*piece.span(), *self._setting(piece.start())) for piece in _PIECE.finditer(self._text)
        ]
        lengths: Counter[int | None] = Counter()
        for start, end, _, turns in self._pieces:
            lengths[turns] += end - start
        self.turns = max(range(4), key=lengths.__getitem__)  # at which most of the text stands

    def read(self, sheet: Sheet) -> None:
        """Add the lines to a page that has its rules."""
        sheet.sideways = [
            self._text[start:end] for start, end, _, turns in self._pieces if turns != self.turns
        ]
        pieces = [(start, end, size) for start, end, size, turns in self._pieces if turns == self.turns]
        walls = [rule for rule in sheet.rules if rule.is_upright][:_MOST_WALLS]
        gutter = None if walls else self._gutter(pieces)
        if gutter is not None:
            walls = [Box(gutter - 2, -math.inf, gutter - 2, math.inf)]
        done = 0
        for start, end, size in self._cut_at(walls, pieces, gutter is not None) if walls else pieces:
            line = self._line(start, end, size)
            last = sheet.lines[-1] if sheet.lines else None
            apart = last and any(last.right - 1 < x < line.left + 1 for x in _crossing(walls, line.y))
            if not last or apart or not extend(last, line, " " in self._text[done:start]):
                sheet.lines.append(line)
            done = end
        if gutter is not None:
            sheet.lines = by_column(sheet.lines, gutter)

    def _gutter(self, pieces: list[_Piece]) -> float | None:
        """Where the second column starts, in a file that draws each line across both."""
        long = [piece for piece in pieces if piece[1] - piece[0] > 60]
        sample = long[:: len(long) // 6] if len(long) >= 12 else []
        starts = Counter(
            round(right)
            for start, end, size in sample
            for _, left, right in self._gaps(start + 25, end - 25)
            if right - left > size
        )
        x, count = max(starts.items(), key=lambda pair: pair[1], default=(0, 0))
        return x if count > max(len(sample) // 2, 2) else None

    def _gaps(self, start: int, end: int) -> Iterator[tuple[re.Match[str], float, float]]:
        """The spaces between words, with their left and right edges."""
        for space in _SPACES.finditer(self._text, start, end):
            yield space, self._right(space.start() - 1), self._origin(space.end())[0]

    def _cut_at(self, walls: list[Box], pieces: list[_Piece], only_wide: bool) -> Iterator[_Piece]:
        """pdfium makes one piece of all that shares a baseline, though it be in several cells or columns."""
        for start, end, size in pieces:
            (first, y), last = self._origin(start), self._right(end - 1)
            crossed = [x for x in _crossing(walls, y) if first < x < last]
            for space, left, right in self._gaps(start, end) if crossed else ():
                if any(left - 1 < x < right + 1 for x in crossed) and (right - left > size or not only_wide):
                    yield start, space.start(), size
                    start = space.end()
            yield start, end, size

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
        return turned(self._x.value, self._y.value, self.turns)

    def _right(self, index: int) -> float:
        box = self._box
        raw.FPDFText_GetLooseCharBox(self._page, index, box)
        return (box.right, box.top, -box.left, -box.bottom)[self.turns]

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

    def _with_superscripts(self, start: int, end: int, y: float, size: float) -> str:
        """Figures are tried, and one that is raised leads to the rest of its superscript."""

        def is_raised(index: int) -> bool:
            high = self._origin(index)[1] < y - 0.15 * size
            return high and self._setting(index)[0] < LARGEST_SUPERSCRIPT * size

        text, parts, done = self._text, [], start
        for figure in _MAY_BE_RAISED.finditer(text, start, end):
            first, last = figure.span()
            if first < done or not is_raised(first):
                continue
            while first > done and text[first - 1] != " " and is_raised(first - 1):
                first -= 1
            while (following := last + (text[last : last + 1] == " ")) < end and is_raised(following):
                last = following + 1
            parts += [text[done:first], RAISED, text[first:last].rstrip(), LOWERED]
            done = last
        return "".join(parts) + text[done:end]

    def _label(self, start: int, end: int, size: float) -> str:
        word = _MAY_BE_LABEL.match(self._text, start, end)
        gaps = self._gaps(start, word.end() + 1) if word else ()
        return next(
            (self._text[start : at.start()] for at, left, right in gaps if right - left > LABEL_GAP * size),
            "",
        )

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

        marked = self._with_superscripts(start, end, y, size)
        right = self._right(end - 1)
        if 0 < right - left < 0.3 * size * (end - start) and end - start > 30:  # too many to be seen there
            marked = self._visible(start, end, size) or marked
        if spaced := _SPACED_OUT.match(marked):
            marked = spaced[0].replace(" ", "") + marked[spaced.end() :]
        if _NEEDS_MENDING.search(marked):
            marked = marked.translate(_MEND)
        return TextLine(
            marked, self._number, left, right, y, size, font, first_font, self._label(start, end, size)
        )
