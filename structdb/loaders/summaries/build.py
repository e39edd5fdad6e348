"""A summary's blocks become its document, whatever markup they came from."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from urllib.parse import unquote

from structdb.document import Document, Paragraph, Section
from structdb.errors import BadInput
from structdb.loaders.eurlex.celex import find_celex
from structdb.loaders.keys import fallback_key
from structdb.loaders.summaries.parts import SummaryParagraph
from structdb.loaders.summaries.words import recognise
from structdb.text.language import detect_language, require_language

_ID = r"[a-z]{1,2}\d{4,5}[a-z]?|\d{2,10}_\d{1,3}|\d{7}"  # l24173, 230401_1, 4301897
_NAMED_ID = re.compile(
    rf"(?:legissum|uriserv)[:_ /-]([a-z]{{0,3}}\d[a-z\d]*(?:_\d+)?)|EUR-Lex - ({_ID}) - ", re.IGNORECASE
)
_FILE_ID = re.compile(rf"({_ID})(?:[_-][a-z]{{2}})?(?:\.|$)", re.IGNORECASE)
_DATE = re.compile(r"(\d\d?)[./-] ?(\d\d?)[./-] ?(\d{4})")
_ENOUGH_TO_DETECT = 300  # characters


def _sections(blocks: list[SummaryParagraph]) -> Section:
    top = current = Section("summary")
    key_points: Section | None = None
    titles = {block.paragraph for block in blocks if block.opens_part}
    for block in blocks:
        if block.paragraph.lead_in in titles:
            block.paragraph.lead_in = None
        if not block.opens_part:
            current.children.append(block.paragraph)
        elif block.role == "key_points" and current is key_points:
            current.children.append(Paragraph(block.text, "heading"))
        else:
            current = Section(title=block.text)
            top.children.append(current)
            if block.role == "key_points" and key_points is None:
                key_points = current
    if key_points and key_points.children:
        key_points.kind = "key_points"
    if not _prose(top):
        raise BadInput("the summary has no text below its headings; save the whole page again")
    return top


def build_document(
    blocks: list[SummaryParagraph],
    *,
    title: str,
    key: str | None,
    filename: str,
    covers: list[str],
    language: str | None,
    last_update: str,
    left_out: Counter[str],
) -> Document:
    """`key` is a LEGISSUM id or CELEX number; `language` is used only if the content shows none."""
    top = _sections(blocks)
    return Document(
        key=f"summary:{key}" if key else fallback_key(filename, " ".join(block.text for block in blocks)),
        language=_language(top, blocks, language),
        kind="summary",
        title=title,
        sections=[top],
        covers=covers,
        published_on=_date(last_update),
        left_out=+left_out,
    )


def stated_id(texts: Iterable[str]) -> str | None:
    """The first id written as in "LEGISSUM:l24173" or "EUR-Lex - l24173 - EN"."""
    matches = (_NAMED_ID.search(unquote(text)) for text in texts)
    return next(((match[1] or match[2]).lower() for match in matches if match), None)


def key_in_filename(filename: str) -> str | None:
    bare = _FILE_ID.match(filename)
    return find_celex(filename) or stated_id([filename]) or (bare[1].lower() if bare else None)


def _prose(section: Section) -> str:
    return " ".join(node.text for node in section.walk() if isinstance(node, Paragraph))


def _language(top: Section, blocks: list[SummaryParagraph], given: str | None) -> str:
    """The text outranks the headings: a page may be translated only in its frame."""
    key_points = [node for node in top.children if isinstance(node, Section) and node.kind == "key_points"]
    prose = _prose(key_points[0]) if key_points else ""
    if len(prose) < _ENOUGH_TO_DETECT:
        prose = _prose(top)
    if detected := detect_language(prose):
        return detected
    votes = Counter(code for block in blocks if block.opens_part for code in recognise(block.text)[1])
    ranked = [*votes.most_common(2), ("", 0), ("", 0)]
    if ranked[0][1] > max(ranked[1][1], 1):
        return ranked[0][0]
    return require_language(prose, given)


def _date(line: str) -> date | None:
    if match := _DATE.search(line):
        with suppress(ValueError):
            return date(int(match[3]), int(match[2]), int(match[1]))
    return None
