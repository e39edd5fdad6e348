"""What an act's PDF says about itself: the masthead, or the cover of a consolidation or a proposal."""

import re
from itertools import groupby, islice

from structdb.loaders.dates import read_date
from structdb.loaders.eurlex.header import (
    ISSUE_PAGE,
    REFERENCE,
    SERIES_DAY,
    read_masthead_line,
    read_reference,
    set_language,
)
from structdb.loaders.eurlex.lines import Page
from structdb.loaders.pdf.margins import take
from structdb.loaders.pdf.sheets import Sheet, TextLine, unmarked

FILE_NUMBER = re.compile(r"\d{4}/\d{3,4} ?\([A-Z]{3}\)")  # of a legislative procedure
_LANGUAGE = re.compile("[A-Z]{2}")
_COMMISSION = re.compile(r"(?:COM|KOM)\((\d{4})\) ?(\d{1,4}) \w")
_MASTHEAD_HEIGHT = 70
_FULLEST_COVER = 20  # lines under the numbers


def _top_rows(sheet: Sheet) -> list[list[TextLine]]:
    rows: list[list[TextLine]] = []
    for line in sorted(sheet.lines, key=lambda line: line.y)[:12]:
        if rows and line.y - rows[-1][0].y < 6:
            rows[-1].append(line)
        elif not rows or line.y - rows[0][0].y < _MASTHEAD_HEIGHT:
            rows.append([line])
    return rows


def _text(lines: list[TextLine]) -> str:
    return " ".join(unmarked(" ".join(line.text for line in lines)).split())


def masthead(sheet: Sheet) -> list[TextLine]:
    """The lines down to the one with the Official Journal's date and issue, or a consolidation's number."""
    lines: list[TextLine] = []
    for row in _top_rows(sheet)[: 5 if sheet.number == 1 else 1]:
        lines += row
        text = _text(row)
        numbered = ISSUE_PAGE.search(text) or (sheet.number > 1 and SERIES_DAY.search(text))
        if REFERENCE.match(text) or (numbered and len(text) < 90 and read_date(ISSUE_PAGE.sub("", text))):
            return lines
    return []


def commission_number(sheet: Sheet) -> re.Match[str] | None:
    return next(filter(None, (_COMMISSION.match(line.text) for line in sheet.lines[:15])), None)


def take_mastheads(page: Page, sheets: list[Sheet]) -> None:
    for sheet in sheets:
        lines = masthead(sheet)
        text = " ".join(take(sheet, lines).split())
        links = [line for line in sheet.lines if line.text.startswith("ELI: http")]
        page.eli = page.eli or _text(links)
        page.leave_out("page header", take(sheet, links))
        if lines and not page.edition and not page.celex:
            _read_masthead(page, text, sheets)
        else:
            page.leave_out("page header", text)


def _read_masthead(page: Page, text: str, sheets: list[Sheet]) -> None:
    if reference := REFERENCE.search(text):
        published = [line.text for line in sheets[0].lines if line.text.startswith("(")]
        read_reference(page, [reference[0], *published])
        _take_amending_acts(page, sheets)
    else:
        read_masthead_line(page, text)


def _take_amending_acts(page: Page, sheets: list[Sheet]) -> None:
    """A consolidation opens with a disclaimer, the title and its sources, and starts afresh at "▼B"."""
    for at, sheet in enumerate(sheets):
        if marks := [line.y for line in sheet.lines if line.text.startswith("▼")]:
            for cover in sheets[:at]:
                page.leave_out("page header", take(cover, cover.lines))
            page.leave_out("page header", take(sheet, [o for o in sheet.lines if o.y < min(marks) - 12]))
            return
        if at and not any("►" in line.text for line in sheet.lines):
            return


def take_proposal_cover(page: Page, cover: Sheet) -> bool:
    """Read the number, the date and the title of a Commission document, if this page is its cover."""
    number = commission_number(cover)
    if not number:
        return False
    lines = sorted(cover.lines, key=lambda line: line.y)
    numbers = (
        at for at, o in enumerate(lines[:15]) if _COMMISSION.match(o.text) or FILE_NUMBER.match(o.text)
    )
    last = max(numbers, default=0)
    head, rest = lines[: last + 1], lines[last + 1 :]
    codes = [line for line in lines if all(map(_LANGUAGE.fullmatch, line.text.split()))]
    if codes:
        set_language(page, codes[0].text)
    page.published_on = read_date(_text(head))
    title = [line for line in rest if line not in codes and "{" not in line.text]
    is_whole_page = len(rest) < _FULLEST_COVER
    if not is_whole_page:  # "Proposal for a", the kind of act in capitals, its subject, and then the text
        parts = (list(part) for _, part in groupby(title, lambda line: line.text.isupper()))
        title = [line for part in islice(parts, 3) for line in part][:_FULLEST_COVER]
    page.title = _text(title)
    # The annexes are a file of their own under the same number, with a heading above the title.
    if FILE_NUMBER.match(head[-1].text) and not page.title.partition(" ")[0].isupper():
        page.celex = f"5{number[1]}PC{int(number[2]):04d}"
    take(cover, title)
    page.leave_out("page header", take(cover, cover.lines if is_whole_page else head))
    return True
