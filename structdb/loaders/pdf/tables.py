"""Tables, known by their rules."""

from bisect import bisect
from collections import Counter, defaultdict
from itertools import pairwise

from structdb.loaders.pdf.margins import take
from structdb.loaders.pdf.outline import CAPTION
from structdb.loaders.pdf.sheets import Box, Sheet, TextLine, unmarked

Row = list[list[TextLine]]  # each cell's lines


def take_grids(sheet: Sheet) -> list[Row]:
    """The rows of each grid: an upright rule with text on both sides, which level rules meet."""
    # On a page that is turned, the rules of the running head stand upright beside the text.
    start = min((line.left for line in sheet.lines), default=0) - 15
    end = max((line.right for line in sheet.lines), default=0)
    rules = [rule for rule in sheet.rules if rule.right > start and rule.left < end]
    level = [rule for rule in rules if not rule.is_upright]
    upright = [rule for rule in rules if rule.is_upright]
    found: list[Row] = []
    for band in _bands(upright):
        top, bottom = band[0].top - 4, max(rule.bottom for rule in band) + 4
        across = [rule for rule in level if top <= rule.top <= bottom]
        borders = sorted({round(rule.top / 3) * 3 for rule in across})
        if len(borders) < 2 or (len(borders) == 2 and borders[1] - borders[0] > 60):  # no header row
            continue
        grid = Box(min(rule.left for rule in across), top, max(rule.right for rule in across), bottom)
        lines = [line for line in sheet.lines if top < line.y < bottom and line.overlaps(grid)]
        left = min((line.left for line in lines), default=0)
        right = max((line.right for line in lines), default=0)
        if any(left < rule.left < right for rule in band):
            take(sheet, lines)
            found += _rows(
                lines, borders, sorted({round(rule.left / 3) * 3 for rule in band if left < rule.left})
            )
    return found


def _rows(lines: list[TextLine], borders: list[int], walls: list[int]) -> list[Row]:
    cells: defaultdict[int, Row] = defaultdict(lambda: [[] for _ in range(len(walls) + 1)])
    for line in lines:
        cells[bisect(borders, line.y - line.size / 3)][bisect(walls, line.left + 3)].append(line)
    return [part for at in sorted(cells) for part in _unruled_rows(cells[at])]


def _unruled_rows(row: Row) -> list[Row]:
    """Rows that no rule parts: after a gap, a new one starts where two cells do."""
    starts: Counter[int] = Counter()
    for cell in row:
        starts.update(round(line.y) for above, line in pairwise(cell) if line.y - above.y > 1.4 * line.size)
    cuts = sorted(y - 2 for y, count in starts.items() if count > 1)
    rows: list[Row] = [[[] for _ in row] for _ in range(len(cuts) + 1)]
    for column, cell in enumerate(row):
        for line in cell:
            rows[bisect(cuts, line.y)][column].append(line)
    return rows


def _bands(upright: list[Box]) -> list[list[Box]]:
    """Upright rules, grouped where they follow or stand beside each other."""
    bands: list[list[Box]] = []
    bottom = 0.0
    for rule in sorted(upright, key=lambda rule: rule.top):
        if not bands or rule.top > bottom + 4:
            bands.append([])
            bottom = rule.bottom
        bands[-1].append(rule)
        bottom = max(bottom, rule.bottom)
    return bands


def take_captioned_tables(sheet: Sheet) -> str:
    """Journals use level rules alone. Their tables lie under a caption, between rules of one length."""
    taken = []
    rules = _whole_rules(sheet.rules)
    for caption in [line for line in sheet.lines if _is_caption(line)]:
        below = [rule for rule in rules if rule.top > caption.y and caption.overlaps(rule)]
        if not below or below[0].top - caption.y > 7 * caption.size:
            continue
        alike = [
            rule for rule in below if abs(rule.left - below[0].left) + abs(rule.right - below[0].right) < 8
        ]
        for upper, lower in pairwise(alike):
            lines = [line for line in sheet.lines if upper.top < line.y < lower.top and line.overlaps(upper)]
            if any(map(_is_caption, lines)) or sum(map(_is_prose, lines, lines[1:])) > max(2, len(lines) / 3):
                break
            taken.append(take(sheet, lines))
    return " ".join(taken)


def _whole_rules(rules: list[Box]) -> list[Box]:
    """The level ones from the top down, each joined where it is drawn cell by cell."""
    whole: list[Box] = []
    for rule in sorted(rules, key=lambda rule: (round(rule.top), rule.left)):
        if rule.is_upright:
            continue
        if whole and abs(rule.top - whole[-1].top) < 1 and rule.left < whole[-1].right + 3:
            whole[-1] = whole[-1]._replace(right=max(rule.right, whole[-1].right))
        else:
            whole.append(rule)
    return whole


def _is_caption(line: TextLine) -> bool:
    caption = CAPTION.match(unmarked(line.text))
    return caption is not None and caption.lastgroup == "tables"


def _is_prose(line: TextLine, following: TextLine) -> bool:
    return len(line.text) > 45 and following.text[0].islower()
