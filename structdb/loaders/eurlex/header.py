"""What stands above an act's text: the Official Journal's masthead, or EUR-Lex's own lines."""

import re
from itertools import pairwise

from structdb.loaders.dates import is_date, read_date
from structdb.loaders.eurlex.celex import find_celex
from structdb.loaders.eurlex.lines import Page
from structdb.text.language import tables

_ISSUE = re.compile(
    r"\b(?P<series>[LCP]I?) ?0*(?P<number>\d{1,4})\b(?!/\d)(?P<part> ?[AEIM]\b)?"
    r"|^(?P<old>[LCP]I?) ?(?P<old_number>\d{1,3} ?[AEIM]?)/\d+$|^(?P<act>(?:C/)?\d{4}/\d+)$"
    r"|(?<![\d/.-])\b0*(?P<bare>\d{1,3}) ?(?:,|[a-z]{2,3}) \d\d?[./]\d"
)
_LEGACY = re.compile(r"EUR-Lex - (\S*?) ?- ([A-Z]{2})")
REFERENCE = re.compile(r"0?(\d{4}[A-Z]\S{3,14}) [—-] ([A-Z]{2}) [—-] (\d\d\.\d\d\.\d{4})(?: [—-] [\d.]+)?")
# "L 119/1", or since October 2023 the act's own number.
ISSUE_PAGE = re.compile(r"\b[LC]I? ?\d{1,3}(?: ?[AEIM])?/\d+\b|(?<!\S)(?:C/)?20\d\d/\d{1,5}(?!\S)")
SERIES_DAY = re.compile(r"\b[LC],? (?:\w{2,4} )?\d\d?\.\d\d?\.\d{4}")  # "OJ L, 12.7.2024"
_LONE_LANGUAGE = re.compile(r"(?<!\S)[A-Z]{2}(?!\S)")
_LANGUAGE = re.compile(r"[A-Z]{2}(?: [A-Z]{2})*")


def read_issue(text: str) -> str | None:
    """The issue: "L 119" from "L 119/1"; since October 2023 an issue is one act, such as "2024/1689"."""
    match = _ISSUE.search(text)
    if not match:
        return None
    if match["series"]:
        return f"{match['series']} {match['number']}{match['part'] or ''}"
    return match["act"] or match["bare"] or f"{match['old']} {match['old_number']}"


def set_language(page: Page, code: str) -> None:
    if not page.language and code[:2].lower() in tables("acts"):
        page.language = code[:2].lower()


def read_masthead(page: Page, cells: list[str]) -> None:
    """Read "4.5.2016", "EN", "Official Journal ...", "L 119/1", in any order."""
    for cell in cells:
        if _LANGUAGE.fullmatch(cell):
            set_language(page, cell)
    issue = next(filter(None, map(read_issue, cells)), None)
    page.set_issue(issue, next(filter(None, map(read_date, cells)), None))
    page.leave_out("page header", " ".join(cells))


def read_masthead_line(page: Page, text: str) -> None:
    """As `read_masthead`, where a PDF has run the cells together."""
    if issue := ISSUE_PAGE.search(text):
        rest = text.replace(issue[0], "")
        read_masthead(page, [issue[0], *_LONE_LANGUAGE.findall(rest), _LONE_LANGUAGE.sub("", rest)])


def read_header(page: Page, lines: list[str]) -> int:
    """Read whichever header these lines start with, and return how many lines it takes."""
    for reader in (_legacy_header, _consolidated_header):
        if count := reader(page, lines):
            page.leave_out("page header", " ".join(lines[1 if page.title else 0 : count]))
            return count
    count = _masthead_length(lines)
    read_masthead(page, lines[:count])
    return count


def banner_length(lines: list[str]) -> int:
    """How many lines open a part of the Official Journal: "II", "(Non-legislative acts)", "REGULATIONS"."""
    if len(lines) < 4 or lines[0] not in ("I", "II", "III", "IV", "V") or lines[1][0] + lines[1][-1] != "()":
        return 0
    count = 2
    for line, following in pairwise(lines[2:5]):
        if not (line.isupper() and line.replace(" ", "").isalpha() and following.partition(" ")[0].isupper()):
            break
        count += 1
    return count


def has_header(lines: list[str]) -> bool:
    return read_header(Page(), lines) > 0


def _masthead_length(lines: list[str]) -> int:
    short = [line if len(line) < 70 else "" for line in lines[:7]]
    day = next((at for at, line in enumerate(short) if is_date(line.rstrip("."))), None)
    language = next((at for at, line in enumerate(short) if _LANGUAGE.fullmatch(line)), None)
    if day is None or language is None:
        return 0
    end = max(day, language) + 1
    issue = next((at for at in range(end, len(short)) if len(short[at]) < 16 and read_issue(short[at])), None)
    return issue + 1 if issue is not None and issue < end + 2 else end


def _legacy_header(page: Page, lines: list[str]) -> int:
    """The page's title, a banner, the CELEX number, the act's title and where it was published."""
    match = _LEGACY.fullmatch(lines[0]) if lines else None
    if not match:
        return 0
    page.celex = page.celex or find_celex(match[1])
    set_language(page, match[2])
    at = lines.index("|", 0, 4) + 1 if "|" in lines[:4] else 1
    if lines[at : at + 1] == [match[1]]:
        at += 1
    if at + 1 < len(lines) and len(lines[at]) < 3000:
        title = at
        while at + 1 < len(lines) and _is_publication(line := lines[at + 1]):
            page.set_issue(read_issue(line), read_date(line))
            at += 1
        if at > title:
            page.title = lines[title]
            at += 1
    return at


def _is_publication(line: str) -> bool:
    return re.match(r"[^\d]{8,60}(?:\d.{0,40})?(?:\d\d/\d\d/\d{4}|\b[PSps]\. ?\d{4})", line) is not None


def read_reference(page: Page, lines: list[str]) -> bool:
    """Read a consolidated text's "02016R0679 — EN — 04.05.2016", and where the act was published."""
    match = next(filter(None, map(REFERENCE.fullmatch, lines[:3])), None)
    if not match:
        return False
    page.published_on = read_date(match[3])
    if page.published_on:
        page.celex = find_celex(f"0{match[1]}-{page.published_on:%Y%m%d}")
    set_language(page, match[2])
    for line in lines[:30]:
        if line.startswith("(") and read_issue(line):
            page.set_issue(read_issue(line), read_date(line))
    return True


def _consolidated_header(page: Page, lines: list[str]) -> int:
    """The reference, a disclaimer and the amending acts, down to the first "▼" marker."""
    if not read_reference(page, lines):
        return 0
    first = next((at for at, line in enumerate(lines) if line.startswith("▼")), None)
    # Without a marker under the list of amending acts, the first one may stand deep in the text.
    if first is None or any(len(line) > 900 or line.startswith("1. ") for line in lines[:first]):
        return 1 + next(at for at, line in enumerate(lines) if REFERENCE.fullmatch(line))
    return first
