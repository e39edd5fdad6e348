"""What stands around the text: running heads, page numbers, contents and footnotes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from structdb.loaders.pdf.sheets import LOWERED, RAISED, Box, Sheet, TextLine, unmarked
from structdb.text.language import tables

_EDGE_LINES = 6  # at each end of a page, that may be its head or foot
_MOST_RULES = 100
_LETTERS = re.compile(r"[^\W\d]+")
_PAGE_NUMBER = re.compile(r"[-–|]? ?(\d{1,5})(?:(?: ?/ ?| of )\d{1,4})? ?[-–|]?")
_RAISED_LABEL = re.compile(rf"\(? ?{RAISED}[^{LOWERED}]{{1,6}}{LOWERED}")
_QUOTATION_ENDS = re.compile(r"(?<=[.)]) ?[’”“»«\"'][.;,]?$")
_LEADER = re.compile(r"(?:\. ?){5}\d{1,4}$")
_NOTE_LABEL = re.compile(r"\( ?(?:\d{1,3}|\*+\d*) ?\)")


def main_size(lines: Iterable[TextLine]) -> float:
    """The size in which most of the text is set."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def take(sheet: Sheet, lines: Iterable[TextLine]) -> str:
    """Remove these lines from the page, and return their text."""
    gone = dict.fromkeys(lines)
    if gone:
        sheet.lines = [line for line in sheet.lines if line not in gone]
    return unmarked(" ".join(line.text for line in gone))


def take_running_heads(sheets: list[Sheet]) -> str:
    """Lines that recur at one height at the edge of many pages, and numbers there that count the pages."""
    headings = {word.lower() for table in tables("acts").values() for word in table["article"]}
    edges = [_edges(sheet) for sheet in sheets]
    heights: defaultdict[str, list[float]] = defaultdict(list)
    for line in (line for top, bottom in edges for line in {*top, *bottom}):
        heights[_wording(line)].append(line.y)
    counts = {wording: Counter(map(round, found)) for wording, found in heights.items()}
    numbers = ((line, _PAGE_NUMBER.fullmatch(line.text)) for top, bottom in edges for line in {*top, *bottom})
    offsets = {line: int(number[1]) - line.page for line, number in numbers if number}
    counted = Counter(offsets.values())
    needed = min(max(2, len(sheets) // 4), 6)

    def is_running(line: TextLine) -> bool:
        wording, y = _wording(line), round(line.y)
        if wording in ("", "of"):
            return line in offsets and (offsets[line] == 0 or counted[offsets[line]] >= min(2, len(sheets)))
        recurs = sum(counts[wording][near] for near in (y - 1, y, y + 1)) >= needed
        return recurs and wording not in headings and not line.text.endswith((";", ":", ","))

    taken = []
    for sheet, ends in zip(sheets, edges, strict=True):
        for lines in ends:
            running = [line for line in lines if is_running(line)]
            outermost = next((line for line in lines if line not in running), None)
            if outermost and sheet.number > 1:  # the first page has a masthead of its own
                reach = abs(outermost.y - lines[0].y) + 3
                running = [line for line in running if abs(line.y - lines[0].y) < reach]
            taken.append(take(sheet, running))
    return " ".join(taken)


def _edges(sheet: Sheet) -> tuple[list[TextLine], list[TextLine]]:
    """The lines near the top and near the bottom, the outermost first."""
    lines = sorted(sheet.lines, key=lambda line: line.y)
    top, bottom = lines[:_EDGE_LINES], lines[: -_EDGE_LINES - 1 : -1]
    return (
        [line for line in top if line.y < top[0].y + 36],
        [line for line in bottom if line.y > bottom[0].y - 36],
    )


def _wording(line: TextLine) -> str:
    """Without figures, and in any order, as left and right pages mirror each other."""
    return " ".join(sorted(_LETTERS.findall(line.text.lower())))


def take_contents(sheet: Sheet) -> str:
    """The lines with dots up to a page number, and on a page of them, what stands between."""
    entries = [at for at, line in enumerate(sheet.lines) if _LEADER.search(line.text[-16:])]
    if len(entries) > 2 and 2 * len(entries) > entries[-1] - entries[0]:
        start = entries[0]
        while start and sheet.lines[start - 1].text.istitle() and " " not in sheet.lines[start - 1].text:
            start -= 1  # "Contents", "Page"
        entries = list(range(start, entries[-1] + 1))
    return take(sheet, [sheet.lines[at] for at in entries]).replace(" .", "")


def take_footnotes(sheet: Sheet, body_size: float) -> list[str]:
    """The small print under a rule at the foot of a column, and that which starts with a raised number."""
    rules = [rule for rule in sheet.rules if rule.right - rule.left > 25][:_MOST_RULES]
    short = [rule for rule in rules if rule.right - rule.left < 160]
    at_foot = {line for rule in rules for line in _small_print_under(rule, sheet.lines)}
    notes: list[list[TextLine]] = []
    last = None
    for line in sheet.lines:
        raised = _RAISED_LABEL.match(line.text)
        labelled = raised or _NOTE_LABEL.match(line.text) or line.text.isdigit()
        follows = (
            last is not None
            and -line.size < line.y - last.y < (2.4 if labelled else 1.8) * line.size
            and line.size < last.size + 0.3
            and not (_NOTE_LABEL.match(line.text) and line.text[1] != "*" and line.size > 0.96 * body_size)
        )
        # An amending act quotes footnotes in the middle of a page.
        quoted = (raised or line.text.startswith("(*")) and any(_is_just_under(rule, line) for rule in short)
        if not (follows or quoted or line in at_foot or (raised and line.size < 0.96 * body_size)):
            last = None
            continue
        if last and not labelled:
            notes[-1].append(line)
        else:
            notes.append([line])
        last = line if not last or line.size > 0.8 * last.size else last
    _keep_closing_marks(sheet.lines, notes)
    return [take(sheet, note) for note in notes]


def _keep_closing_marks(lines: list[TextLine], notes: list[list[TextLine]]) -> None:
    """A quotation's closing mark follows its footnotes, and goes back to its last words."""
    in_notes = {line for note in notes for line in note}
    starred = {note[-1] for note in notes if "*" in note[0].text[:4]}
    above = None
    for line in lines:
        if line not in in_notes:
            above = line
        elif above and line in starred and (mark := _QUOTATION_ENDS.search(line.text[-5:])):
            above.text += mark[0]


def _is_just_under(rule: Box, line: TextLine) -> bool:
    return abs(rule.left - line.left) < 40 and 0 < line.y - rule.top < 2.2 * line.size


def _small_print_under(rule: Box, lines: list[TextLine]) -> list[TextLine]:
    first = next((line for line in lines if _is_just_under(rule, line)), None)
    if not first or first.text.isupper():  # an annex, under the rule that ends the act
        return []
    column = Box(rule.left, rule.top, max(first.right, rule.right), rule.bottom)
    beside = [line for line in lines if line.overlaps(column)]
    below = [line for line in beside if line.y > rule.top]
    size = main_size(line for line in beside if line.y <= rule.top)
    at_margin = all(line.left > rule.left - 20 for line in below)
    return below if at_margin and all(line.size < 0.96 * size for line in below) else []
