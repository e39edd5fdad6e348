"""From lines to paragraphs, in reading order, by their spacing, indents and fonts."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

from structdb.loaders.eurlex.lists import LABEL
from structdb.loaders.pdf.sheets import BREAK, RAISED, SUPERSCRIPT, Box, Sheet, TextLine, unmarked
from structdb.loaders.wrapping import is_closed
from structdb.text.normalize import normalize

_MOST_RUNS = 60  # on a page that is put in order; with more, it is a table or a chart
_LIST_GOES_ON = re.compile(r"[,;](?: \w{1,4})?$")  # "; and"


@dataclass(slots=True, eq=False)
class Block:
    """A paragraph, or as much of it as one column holds."""

    lines: list[TextLine]
    margin: float  # where its last line could have ended

    @property
    def size(self) -> float:
        return max(self.lines[:4], key=lambda line: len(line.text)).size

    @property
    def opening(self) -> str:
        """Enough of its text to know a heading or a caption by."""
        return normalize(unmarked(" ".join(line.text for line in self.lines[:4])))

    @property
    def length(self) -> int:
        return sum(len(line.text) for line in self.lines)

    def has_size(self, size: float) -> bool:
        return abs(self.size - size) < 0.045 * size

    def take_in(self, following: "Block") -> None:
        self.lines += following.lines
        self.margin = following.margin

    @property
    def font(self) -> str:
        """The font of all its lines, if they have but one."""
        fonts = {line.font for line in self.lines}
        return fonts.pop() if len(fonts) == 1 else ""

    @property
    def is_full(self) -> bool:
        last = self.lines[-1]
        return self.margin - last.right < 0.5 * last.size

    def has_room_for(self, following: TextLine) -> bool:
        return _has_room(self.lines[-1], following, self.margin)


def ends_sentence(line: TextLine) -> bool:
    return is_closed(SUPERSCRIPT.sub("", line.text).rstrip())


def starts_small(line: TextLine) -> bool:
    return line.text[0].islower() and not LABEL.match(line.text)


def are_centred(one: TextLine, other: TextLine) -> bool:
    return abs(one.left + one.right - other.left - other.right) < one.size < 2 * abs(one.left - other.left)


def read_blocks(sheets: list[Sheet]) -> list[Block]:
    leadings = _leadings(sheets)
    blocks = []
    for sheet in sheets:
        edges = Counter(round(line.right) for line in sheet.lines if len(line.text) > 25)
        margins = sorted(x for x in edges if edges[x - 1] + edges[x] + edges[x + 1] >= 4)
        for run in _in_reading_order(_runs(sheet.lines)):
            for group in _closely_set(run, leadings):
                right = max(line.right for line in group)
                if sum(right - line.right < 2 for line in group) < 2:
                    right = next((x for x in margins if x > right - 2), right)
                blocks += _paragraphs(group, right)
    return blocks


def _leadings(sheets: list[Sheet]) -> dict[int, float]:
    """For each size, the usual step from one line of a paragraph to the next."""
    steps: defaultdict[int, list[float]] = defaultdict(list)
    for sheet in sheets:
        for above, line in pairwise(sheet.lines):
            if _is_mid_sentence(above, line):
                steps[round(line.size)].append(line.y - above.y)
    return {size: sorted(found)[len(found) // 2] for size, found in steps.items() if len(found) > 2}


def _is_mid_sentence(above: TextLine, line: TextLine) -> bool:
    in_words = above.text[-1].islower() and line.text[:2].isalpha() and line.text[0].islower()
    return in_words and len(above.text) > 30 and line.size < line.y - above.y < 2.6 * line.size


def _runs(lines: list[TextLine]) -> list[list[TextLine]]:
    """Lines that follow each other in the file, and closely down a column."""
    runs: list[list[TextLine]] = []
    for line in lines:
        if runs and 0 < line.y - (last := runs[-1][-1]).y < 3 * line.size and _in_column(last, line):
            runs[-1].append(line)
        else:
            runs.append([line])
    return runs


def _in_column(above: TextLine, line: TextLine) -> bool:
    return above.left - 3 * line.size < line.right and line.left < above.right + 3 * line.size


def _in_reading_order(runs: list[list[TextLine]]) -> list[list[TextLine]]:
    """The file's order, except that a run waits for those above it."""
    if len(runs) > _MOST_RUNS:
        return runs
    boxes = [
        Box(min(line.left for line in run), run[0].y, max(line.right for line in run), run[-1].y)
        for run in runs
    ]
    waiting = {
        at: {index for index, other in enumerate(boxes) if _precedes(other, box, index < at)}
        for at, box in enumerate(boxes)
    }
    ordered = []
    while waiting:
        at = next((at for at, before in waiting.items() if before.isdisjoint(waiting)), min(waiting))
        del waiting[at]
        ordered.append(runs[at])
    return ordered


def _precedes(one: Box, other: Box, is_earlier: bool) -> bool:
    if one.left < other.right and other.left < one.right:
        return one.bottom < other.top - 4
    return is_earlier and one.right <= other.left and one.top <= other.bottom and other.top <= one.bottom


def _closely_set(run: list[TextLine], leadings: dict[int, float]) -> list[list[TextLine]]:
    own = Counter(round(line.y - above.y) for above, line in pairwise(run) if _is_mid_sentence(above, line))
    groups = [run[:1]]
    for above, line in pairwise(run):
        leading = max(leadings.get(round(line.size), 1.25 * line.size), 1.1 * line.size)
        same_size = abs(line.size - above.size) < 0.06 * line.size or above.text[-1] == BREAK
        step = line.y - above.y
        if same_size and (step < 1.2 * leading or own[round(step)] > 2):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _paragraphs(group: list[TextLine], margin: float) -> list[Block]:
    blocks = [Block(group[:1], margin)]
    for line in group[1:]:
        if _opens_paragraph(blocks[-1], line):
            blocks.append(Block([line], margin))
        else:
            blocks[-1].lines.append(line)
    return blocks


def _opens_paragraph(block: Block, line: TextLine) -> bool:
    first, above = block.lines[0], block.lines[-1]
    if above.text[-1] == BREAK:
        return False
    closed = ends_sentence(above)
    if not closed and starts_small(line):
        return False
    if line.font and above.font not in ("", line.font) and not block.is_full and block.font:
        return True
    if are_centred(above, line) and abs(first.left - line.left) > 1:
        return False
    if block.has_room_for(line):
        return True
    if LABEL.match(line.text) and (closed or _LIST_GOES_ON.search(above.text)):
        return line.left < above.left - 2 or (bool(LABEL.match(first.text)) and line.left < first.left + 2)
    return closed and above is not first and line.left > above.left + 0.5 * line.size


def _has_room(line: TextLine, following: TextLine, margin: float) -> bool:
    """Whether the next line's first words would have fitted. Two may be tied, as in "Article 5"."""
    word, _, rest = following.text.partition(" ")
    length = len(word) + (
        len(rest.partition(" ")[0]) + 1 if len(word) < 3 or rest.lstrip("(" + RAISED)[:1].isdigit() else 0
    )
    return margin - line.right > (0.55 * length + 1) * following.size


def joined(blocks: Iterable[Block], continues: Callable[[Block, Block], bool]) -> list[Block]:
    paragraphs: list[Block] = []
    for block in blocks:
        if paragraphs and continues(paragraphs[-1], block):
            paragraphs[-1].take_in(block)
        else:
            paragraphs.append(block)
    return paragraphs


def runs_on(block: Block, following: Block) -> bool:
    """Whether a paragraph goes on in the next block, as it may in another column or past a figure."""
    last, line = block.lines[-1], following.lines[0]
    if last.text[-1] == BREAK:
        return True
    if abs(block.size - following.size) > 0.06 * block.size:
        return False
    moved = line.page != last.page or not 0 < line.y - last.y < 5 * line.size
    closed = ends_sentence(last)
    if block.has_room_for(line) or len(last.text) < 20:
        return moved and not closed and starts_small(line) and len(last.text) > 30
    if LABEL.match(line.text):
        hangs = len(following.lines) > 1 and abs(following.lines[1].left - line.left) > 2
        cut = last.text[-1].isalnum() and not _LIST_GOES_ON.search(last.text)
        return moved and cut and block.is_full and not hangs
    if not moved:
        return not closed and starts_small(line) and last.text[-1] != "," and line.y - last.y < 2 * line.size
    indented = len(following.lines) > 1 and line.left > following.lines[1].left + 2
    return not closed or starts_small(line) or (block.is_full and not indented and last.text[-1] != ":")
