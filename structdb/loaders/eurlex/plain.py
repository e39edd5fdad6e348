"""Acts as plain text, and the text of legacy pages, which has no more markup than that."""

import re

from structdb.document import Document
from structdb.loaders.eurlex.act import choose_language, make_document
from structdb.loaders.eurlex.flattened import unflatten
from structdb.loaders.eurlex.footnotes import drop_calls, drop_notes, drop_typeset_notes
from structdb.loaders.eurlex.header import banner_length, has_header, read_header
from structdb.loaders.eurlex.lines import UNKNOWN, Page
from structdb.loaders.eurlex.lists import LABEL
from structdb.loaders.eurlex.markers import drop_markers
from structdb.loaders.eurlex.pasted import WIDEST_JOURNAL_LINE, drop_page_notes, drop_running_heads
from structdb.loaders.eurlex.words import words_for
from structdb.loaders.eurlex.wrapped import join_cited_headings, unwrap, wrapped_at
from structdb.text.language import tables
from structdb.text.normalize import normalize

_PLACEHOLDER = re.compile(r">(?:PIC FILE=[^>\n]{0,80}|[A-ZÀ-Ý][A-ZÀ-Ý' ]{3,40})>")  # ">TABLE>"
_IMAGE = "+++++ TIFF +++++"
_SPACED_NUMBER = re.compile(r"\( (\d{1,3}|[a-z]) ?\)")
_HEADER_REACH = 2000  # lines; a consolidated text lists all its amending acts first


def read_act_text(
    text: str, *, filename: str, key: str | None = None, language: str | None = None
) -> Document:
    """An act from its plain text. `key` is its CELEX number, where the caller knows it."""
    page = Page()
    read_text(page, text, language)
    return make_document(page, filename, language, key)


def looks_like_act(text: str) -> bool:
    """Whether plain text has EUR-Lex's header, or an act's preamble and an article."""
    sample = text[:300_000]
    if has_header(_lines(sample[:3000])):
        return True
    folded = sample.replace("\xa0", " ").lower()
    for language, table in tables("acts").items():
        if table["article"][0].lower() not in folded:
            continue
        words = words_for(language)
        lines = _lines(unflatten(sample, words))
        headings = [found for line in lines if len(line) < 200 and (found := words.heading(line))]
        articles = sum(heading.kind == "article" and not heading.name for heading in headings)
        cites = any(words.citation.match(line) or words.whereas.match(line) for line in lines[:30])
        if articles >= 2 or (cites and any(heading.kind == "article" for heading in headings)):
            return True
    return False


def read_text(page: Page, text: str, language: str | None) -> None:
    """Fill a page from text, leaving out its header and footnotes."""
    page.leave_out_rows()  # a legacy page is read anew from its text, in which they have no place
    width = wrapped_at(text, WIDEST_JOURNAL_LINE, wider_share=0.15)  # a viewer copies a table as one line
    paged = drop_running_heads(text.replace("\xad\n", ""), page) if width else None
    if paged:
        page.language = choose_language(page, paged, language)
        text, notes = drop_page_notes(paged, words_for(page.language), page)
    else:
        width = width and wrapped_at(text)
        text, notes = (text.replace("\xad\n", ""), 0) if width else drop_typeset_notes(text, page)
    raw = [line for line in text.replace("\xa0", " ").splitlines() if line and not line.isspace()]
    reach = _HEADER_REACH if "▼" in text else 20
    head = [(at, line) for at, each in enumerate(raw[:reach]) if (line := normalize(each[:4000]))]
    if count := read_header(page, [line for _, line in head]):
        del raw[: head[count - 1][0] + 1]
    text = drop_markers("\n".join(raw), page)
    if ">" in text:
        page.leave_out("tables", " ".join(_PLACEHOLDER.findall(text)))
        text = _PLACEHOLDER.sub("\n", text)
    if images := text.count(_IMAGE):
        page.left_out["figures"] += images
        text = text.replace(_IMAGE, "\n")
    page.language = choose_language(page, text, language)
    words = words_for(page.language)
    lines = _lines(unflatten(_SPACED_NUMBER.sub(r"(\1)", text), words))
    if count := banner_length(lines):
        page.leave_out("page header", " ".join(lines[:count]))
        del lines[:count]
    lines = unwrap(lines, width, words, bool(paged)) if width else join_cited_headings(lines, words)
    if "|" in text and " |" in text:  # one character is found many times sooner
        lines = _without_tables(lines, page)
    if not notes:
        lines, notes = drop_notes(lines, words, page)
    if notes:
        lines = drop_calls("\n".join(lines), notes, words, page).split("\n")
    page.lines = [(UNKNOWN, line, 0) for line in lines if line]


def _lines(text: str) -> list[str]:
    return list(filter(None, map(normalize, text.splitlines())))


def _without_tables(lines: list[str], page: Page) -> list[str]:
    """Later legacy pages end each cell with a bar. A row of a label and a text is a list item."""
    kept: list[str] = []
    for line in lines:
        cells = [cell.strip() for cell in line.split("|") if cell.strip()] if line[-1] == "|" else [line]
        if len(cells) == 1 or (len(cells) == 2 and LABEL.fullmatch(cells[0])):
            kept.append(" ".join(cells))
        else:
            page.add_row(cells, len(kept))
    return kept
