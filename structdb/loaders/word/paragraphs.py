"""A Word document's paragraphs, as they read once all tracked changes are accepted."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from structdb.loaders.eurlex.lists import LABEL
from structdb.loaders.eurlex.markup import raised
from structdb.loaders.jats.inline import GAP
from structdb.loaders.word.styles import Styles, value
from structdb.loaders.xml import Element
from structdb.text.normalize import normalize

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "‑"}
_LEFT_OUT = {"drawing": "figures", "pict": "figures", "object": "figures", "oMath": "equations"}
_NOT_PROSE_STYLE = re.compile(
    r"(?P<contents>toc (?:\d|heading)|table of figures)|(?P<figures>(?:image |table )?caption)"
    r"|(?P<bibliography>(?:endnote )?bibliography)|(?P<code>source code|html preformatted)"
    r"|(?P<authors>authors?|affiliations?)"
)
TABLE_ROW = "|"  # in place of a style's name
_CALL = "\ue000"  # holds a note call's place, until the brackets around it are known
_CALLS = re.compile(rf" ?\({_CALL}\)|{_CALL}")


class WordParagraph(NamedTuple):
    text: str  # with its line breaks
    style: str
    label: str | None
    heading_level: int | None
    list_level: int | None


def words_in(element: Element) -> int:
    texts = ("".join(run.text or "" for run in paragraph.iter("t")) for paragraph in element.iter("p"))
    return sum(len(text.split()) for text in texts)


def read_paragraphs(body: Element, styles: Styles, left_out: Counter[str]) -> Iterator[WordParagraph]:
    etree.strip_elements(body, "Fallback", "pPrChange", "rPrChange", with_tail=False)
    pieces: list[str] = []
    for paragraph in _paragraphs(body, left_out):
        if paragraph.tag == "tbl":
            yield from _rows(paragraph, left_out)
            continue
        pieces += _pieces(paragraph, left_out)
        if any(paragraph.find(f"pPr/rPr/{change}") is not None for change in ("del", "moveFrom")):
            continue  # its end was deleted, so it runs on into the next
        text, pieces, style = "".join(pieces), [], styles.name(paragraph)
        label, list_level = styles.next_label(paragraph)
        text = "\n".join(filter(None, map(normalize, _CALLS.sub("", text).split("\n"))))
        if reason := _NOT_PROSE_STYLE.fullmatch(style):
            left_out[str(reason.lastgroup)] += len(text.split())
        elif text.removeprefix(GAP) or label:
            yield WordParagraph(text, style, label, styles.heading_level(paragraph), list_level)
    if rest := normalize(_CALLS.sub("", "".join(pieces))):
        yield WordParagraph(rest, "", None, None, None)


def _paragraphs(parent: Element, left_out: Counter[str]) -> Iterator[Element]:
    for child in parent:
        if child.tag == "p" or (child.tag == "tbl" and not all(map(_is_prose_row, child.iterchildren("tr")))):
            yield child
        elif child.tag not in ("del", "moveFrom") and child.find("trPr/del") is None:
            yield from _paragraphs(child, left_out)


def _rows(table: Element, left_out: Counter[str]) -> Iterator[WordParagraph]:
    """Each cell ends with a bar, as in an act's plain text."""
    for row in table.xpath("tr[not(trPr/del)]"):
        cells = (
            " ".join(
                "".join(_pieces(paragraph, left_out)) for paragraph in cell.xpath(".//p[not(ancestor::p)]")
            )
            for cell in row.iterchildren("tc")
        )
        yield WordParagraph(normalize(_CALLS.sub("", " | ".join(cells)) + " |"), TABLE_ROW, None, None, None)


def _is_prose_row(row: Element) -> bool:
    """A box around text, or a list item pasted from EUR-Lex, with its label in a cell of its own."""
    cells = row.findall("tc")
    return len(cells) < 2 or (
        len(cells) == 2
        and bool(LABEL.fullmatch("".join(run.text or "" for run in cells[0].iter("t")).strip()))
    )


def _pieces(parent: Element, left_out: Counter[str]) -> Iterator[str]:
    for child in parent:
        tag = child.tag
        if tag == "t":
            text = child.text or ""
            yield raised(text) if value(parent, "rPr/vertAlign") == "superscript" else text
        elif tag in _CHARACTERS:
            yield _CHARACTERS[tag]
        elif tag in ("footnoteReference", "endnoteReference"):
            yield _CALL
        elif tag in _LEFT_OUT:
            left_out[_LEFT_OUT[tag]] += words_in(child) or tag == "oMath"
            yield GAP if tag == "oMath" else ""
        elif tag not in ("del", "moveFrom", "pPr", "rPr") and not _is_hidden(child):
            yield from _pieces(child, left_out)


def _is_hidden(run: Element) -> bool:
    return run.find("rPr/vanish") is not None and value(run, "rPr/vanish") not in ("0", "false")
