"""Summaries as plain text: one block a line, with the headings in capitals."""

from __future__ import annotations

import re
from collections import Counter
from itertools import islice

from structdb.document import Document, Paragraph
from structdb.errors import NoContent
from structdb.loaders.eurlex.celex import find_celex, work_key
from structdb.loaders.summaries.build import build_document, key_in_filename, stated_id
from structdb.loaders.summaries.glue import repair_glued_items
from structdb.loaders.summaries.parts import (
    LONGEST_HEADING,
    SummaryParagraph,
    assign_roles,
    is_capitals,
    is_question,
    mark_headings,
)
from structdb.loaders.summaries.words import recognise
from structdb.text.normalize import normalize

_HEAD = 8  # lines before the first heading; more than that, and the portal's menus were copied too
_LOOK_AT = 100_000  # characters; the longest summaries have a third of that
_MISSING = re.compile(
    r"requested document does not exist|No legislative summar|The request could not be processed",
    re.IGNORECASE,
)
_LAST_UPDATE = re.compile(r"(?:[^\W\d]+[ :]+){1,4}\d\d?[./-] ?\d\d?[./-] ?\d{4}\.?(?=$| ?\(\*?\d?\))")
_FOOTNOTE = re.compile(r"\(\*?\d?\)")
_LABEL = re.compile(r"(?:[-–—•·▪◦*]|\(?[a-z]\)|\(?\d\d?[.)]|\([ivx]+\))(?: |$)")


def looks_like_summary(text: str) -> bool:
    """True for a summary page; false for an act, or a report that merely has Key points."""
    lines = _lines(text[:_LOOK_AT])
    headings = [(i, line) for i, line in enumerate(lines) if is_capitals(line)]
    roles = {recognise(line)[0] for _, line in headings}
    if "summary_of" in roles and roles & {"key_points", "main"}:
        return True
    if "summary_of" in _roles(lines[:_HEAD]) and "key_points" in _roles(lines):
        return True
    opening = [line for i, line in headings if i < _HEAD]
    dated = any(_LAST_UPDATE.match(line) for line in lines[-3:])
    if dated and opening and lines[0] == lines[1]:  # the page's <title>, then its first heading
        return True
    if any(recognise(line)[0] or is_question(line) for line in opening) and (
        ("main" in roles and roles & {"summary", "key_points"})
        or {"key_points", "applies"} <= roles
        or (dated and len(roles - {None}) > 1 and roles & {"references", "related", "applies"})
    ):
        return True
    # In any language: "SUMMARY OF:", then a question, then further headings.
    return (
        bool(opening)
        and opening[0].endswith(":")
        and len(headings) > 3
        and any(is_question(line) for _, line in headings[1:3])
        and (dated or sum(is_question(line) for _, line in headings) > 1)
    )


def read_summary_text(
    text: str, *, filename: str, celex: str | None = None, language: str | None = None
) -> Document:
    """Read a summary. With `celex`, it covers that act alone; else the one in its file name, if any."""
    blocks = [SummaryParagraph(Paragraph(line)) for line in _lines(text)]
    mark_headings(blocks)
    assign_roles(blocks)
    if not any(block.role for block in blocks) and (missing := _MISSING.search(text)):
        raise NoContent(f'this is an EUR-Lex error page ("{missing[0]}"), not a summary; download it again')

    left_out: Counter[str] = Counter()
    menus = _cut_menus(blocks)
    ending = _cut_ending(blocks, in_portal=bool(menus))
    left_out["portal"] = _words(menus)
    left_out["page headers"] = _words(ending[:1])
    left_out["portal" if menus else "footnotes"] += _words(ending[1:])
    title = _cut_title(blocks, left_out)
    blocks = _shape(_without_table(blocks, left_out))

    act = celex or find_celex(filename)
    document = build_document(
        blocks,
        title=title,
        key=celex or stated_id(menus) or key_in_filename(filename),
        filename=filename,
        covers=[work_key(act)] if act else [],
        language=language,
        last_update=ending[0] if ending else "",
        left_out=left_out,
    )
    for block in blocks:
        block.paragraph.text = repair_glued_items(block.text, document.language)
    return document


def _lines(text: str) -> list[str]:
    return [line for line in map(normalize, text.splitlines()) if line]


def _roles(lines: list[str]) -> set[str | None]:
    return {recognise(line)[0] for line in lines if len(line) <= LONGEST_HEADING}


def _words(lines: list[str]) -> int:
    return sum(line.count(" ") + 1 for line in lines)


def _cut_menus(blocks: list[SummaryParagraph]) -> list[str]:
    """Remove what stands above the title in text copied from the portal."""
    first = next((i for i, block in enumerate(blocks) if block.role), 0)
    if first <= _HEAD or not any("EUR-Lex" in block.text for block in blocks[:first]):
        return []
    title = first - 1 - (blocks[first - 1].text.endswith(".") and blocks[first].role != "summary_of")
    menus = [block.text for block in blocks[:title]]
    del blocks[:title]
    return menus


def _cut_ending(blocks: list[SummaryParagraph], in_portal: bool) -> list[str]:
    """Remove the date of the last update and the footnotes or menus below it."""
    for index in range(len(blocks) - 1, 0, -1):
        if blocks[index].role:
            break
        if match := _LAST_UPDATE.match(blocks[index].text):
            below = [blocks[index].text[match.end() :].strip(), *(b.text for b in blocks[index + 1 :])]
            below = [line for line in below if line]
            if in_portal or not below or _FOOTNOTE.match(below[0]):
                del blocks[index:]
                return [match[0], *below]
            break
    return []


def _cut_title(blocks: list[SummaryParagraph], left_out: Counter[str]) -> str:
    """Remove the title, which stands twice where the page's <title> was copied too."""
    if len(blocks) < 2 or blocks[0].role:
        return ""
    title = blocks[0].text
    if blocks[1].text == title:
        left_out["page headers"] += _words([blocks.pop(0).text])
    elif title.endswith(".") or len(title) > 300:
        return ""
    return blocks.pop(0).text


def _without_table(blocks: list[SummaryParagraph], left_out: Counter[str]) -> list[SummaryParagraph]:
    """REFERENCES is a table of dates, a cell to a line; only the notes below it are sentences."""
    kept = []
    role = None
    for block in blocks:
        role = block.role or role
        if (
            role == "references"
            and not block.role
            and not (block.text.endswith(".") and len(block.text) > 60)
        ):
            left_out["tables"] += _words([block.text])
        else:
            kept.append(block)
    return kept


def _shape(blocks: list[SummaryParagraph]) -> list[SummaryParagraph]:
    """Recover list items and sub-headings, of which text keeps only the punctuation."""
    shaped: list[SummaryParagraph] = []
    lead_in: Paragraph | None = None
    for block, following in zip(blocks, [*islice(blocks, 1, None), None], strict=False):
        paragraph, previous = block.paragraph, shaped[-1] if shaped else None
        if block.opens_part or paragraph.kind == "heading":
            lead_in = None
            shaped.append(block)
            continue
        next_line = following.text if following and not following.opens_part else ""
        if label := _LABEL.match(paragraph.text):
            if label.end() < len(paragraph.text):
                paragraph.label, paragraph.text = label[0].strip(), paragraph.text[label.end() :]
            elif following and next_line:
                following.paragraph.label = paragraph.text
                continue
        text = paragraph.text
        list_is_open = lead_in is not None and previous is not None and not previous.text.endswith(".")
        if paragraph.label or list_is_open or (lead_in and text[0].islower()):
            paragraph.kind, paragraph.lead_in = "item", lead_in
        else:
            lead_in = None
            if _is_sub_heading(text, previous, next_line):
                paragraph.kind = "heading"
        if text.endswith(":") and lead_in is None:
            lead_in = paragraph
        shaped.append(block)
    return shaped


def _is_sub_heading(line: str, previous: SummaryParagraph | None, next_line: str) -> bool:
    return (
        previous is not None
        and line.count(" ") < 10
        and line[0].isupper()
        and (line[-1].isalnum() or line[-1] in "?*")
        and (previous.opens_part or previous.text.endswith("."))
        and next_line[:1].isupper()
        and (next_line[-1] in ".:" or len(next_line) > 100)
    )
