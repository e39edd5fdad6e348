"""Text copied from a PDF of the Official Journal, in which each page's head and footnotes cut the text."""

import re
from collections import Counter

from structdb.loaders.eurlex.header import (
    ISSUE_PAGE,
    REFERENCE,
    SERIES_DAY,
    has_header,
    read_masthead_line,
    read_reference,
)
from structdb.loaders.eurlex.lines import Page
from structdb.loaders.eurlex.words import Words
from structdb.loaders.hyphens import Hyphens

_DAY = re.compile(r"(?<!\S)(?:\d\d?\. ?\d\d?\. ?\d{4}|\d{4}\.\d\d?\.\d\d?)\.?(?!\S)")
_FOOT = re.compile(r"(?:\d+/\d+ )?ELI: http\S+(?: \d+/\d+)?")
_BESIDE = re.compile(r"[A-Z]{2}|\d{1,4}/\d{1,4}")  # the language, or "3/144"
_SPLIT_CALL = re.compile(r"\(\s*(\d{1,3}|\*\d*)\s*\)")
_NOTE = re.compile(r"\((\d{1,3})\) ")
_CALL = re.compile(r" \((\d{1,3})\)")
_CITATION_ENDS = re.compile(r"(?:\d|/oj)\)?\.$")
_HEAD = "\f"  # stands where a page's head was
WIDEST_JOURNAL_LINE = 170
_LONGEST_HEAD, _LONGEST_NOTE = 90, 7  # characters; lines


def drop_running_heads(text: str, page: Page) -> str | None:
    """The text with a form feed for each page's head, which is read. None if it has none."""
    lines = [" ".join(line.split()) for line in _SPLIT_CALL.sub(r"(\1)", text).splitlines()]
    lines = list(filter(None, lines))
    spans = _heads(lines)
    # One masthead with a line for each cell is what a web page gives too, and `read_header` knows it.
    if not spans or (len(spans) == 1 and has_header(lines[:20])):
        return None
    first = " ".join(lines[spans[0]])
    if reference := REFERENCE.search(first):
        read_reference(page, [reference[0], *lines[:30]])
        # The cover lists the act and its amendments, and the next page starts with the title again.
        cover = next(
            (at for at, line in enumerate(lines[: spans[0].start + 20]) if line.startswith("►B")), None
        )
        if cover is not None and (end := next((span.start for span in spans if span.start > cover), 0)):
            spans.insert(0, slice(0, end))
    else:
        read_masthead_line(page, first)
    for span in spans:
        page.leave_out("page header", " ".join(lines[span]))
        lines[span] = [_HEAD] * (span.stop - span.start)
    for at, line in enumerate(lines):
        if _FOOT.fullmatch(line):
            page.eli, lines[at] = page.eli or line, _HEAD
    for at, line in enumerate(lines):
        if _BESIDE.fullmatch(line) and _HEAD in lines[max(at - 1, 0) : at + 2]:
            lines[at] = _HEAD
    return "\n".join(lines)


def _heads(lines: list[str]) -> list[slice]:
    """A head has the issue's date and a page's number, on one line or on a few short ones."""
    days = {
        at: found[0]
        for at, line in enumerate(lines)
        if len(line) < _LONGEST_HEAD and (found := _DAY.search(line))
    }
    spans = []
    for at, day in days.items():
        alone = lines[at] == day
        near = sorted(range(max(at - 3, 0), min(at + 4, len(lines))), key=lambda other: abs(other - at))
        numbered = (other for other in near if ISSUE_PAGE.fullmatch(lines[other])) if alone else ()
        numbers = ISSUE_PAGE.search(lines[at]) or SERIES_DAY.search(lines[at])
        on_line = REFERENCE.match(lines[at]) or (
            numbers and lines[at][-1] not in ".,;)" and "(" not in lines[at]
        )
        other = at if on_line else next(iter(numbered), None)
        if other is not None:
            spans.append((day, slice(_masthead_start(lines, min(at, other)), max(at, other) + 1)))
    counts = Counter(day for day, _ in spans)
    own = max(counts, key=counts.__getitem__, default=None)
    return [span for day, span in spans if day == own]


def _masthead_start(lines: list[str], at: int) -> int:
    """Since 2023, the first page has the journal's name, the language and the series above the number."""
    above = lines[max(at - 4, 0) : at]
    is_masthead = lines[at][:4].isdigit() and all(len(line) < 35 and line[-1] not in ".;:" for line in above)
    return at - len(above) if is_masthead and any(map(_BESIDE.match, above)) else at


def drop_page_notes(text: str, words: Words, page: Page) -> tuple[str, int]:
    """The text without page marks, and without the notes that were called and cite the Official Journal."""
    journal = re.compile(rf"(?:^|[ (])(?:{'|'.join(map(re.escape, words.listed('journal')))})[ ,]")
    lines = text.split("\n")
    kept: list[str] = []
    called: set[str] = set()
    at = count = last = 0  # `last` is the number of the note right above

    def cites(start: int, number: int) -> bool:
        return journal.search(" ".join(lines[start : _note_end(lines, start, number)])) is not None

    while at < len(lines):
        label = _NOTE.match(lines[at])
        number = int(label[1]) if label and label[1] in called else 0
        end = _note_end(lines, at, number) if number else at
        # A note that cites nothing is known by its neighbour.
        if end > at and (cites(at, number) or 0 < last == number - 1 or cites(end, number + 1)):
            page.leave_out("footnotes", " ".join(lines[at:end]))
            called.discard(str(number))
            at, count, last = end, count + 1, number
            continue
        if lines[at] != _HEAD:
            cut_off = kept and kept[-1][-1].isalnum()
            called.update(_CALL.findall(f" {lines[at]}" if cut_off else lines[at]))
            kept.append(lines[at])
        at, last = at + 1, 0
    return "\n".join(_unbroken(kept)), count


def _note_end(lines: list[str], start: int, number: int) -> int:
    """The line after this note; `start` if the lines there are not that note."""
    if start == len(lines) or not lines[start].startswith(f"({number}) "):
        return start
    for at in range(start, min(start + _LONGEST_NOTE, len(lines))):
        following = lines[at + 1] if at + 1 < len(lines) else _HEAD
        is_last = following == _HEAD or _NOTE.match(following)
        if lines[at][-1] == "." and (is_last or _CITATION_ENDS.search(lines[at][-6:])):
            return at + 1
        if is_last:
            break
    return start


def _unbroken(lines: list[str]) -> list[str]:
    """Two lines become one where a word is broken between them."""
    hyphens, whole = Hyphens(lines, "-"), lines[:1]
    for line in lines[1:]:
        if whole[-1][-1] == "-" and whole[-1][-2:-1].isalnum() and len(whole[-1]) < 1000:
            whole[-1] = hyphens.join([whole[-1], line])
        else:
            whole.append(line)
    return whole
