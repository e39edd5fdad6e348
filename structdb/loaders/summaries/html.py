"""Summaries as HTML: the three `ti-main` layouts and the `lseu` one, alone or inside a portal page."""

from __future__ import annotations

import re
from collections import Counter
from itertools import islice

from lxml.html import HtmlElement

from structdb.document import Document, Paragraph
from structdb.errors import BadInput
from structdb.loaders.eurlex.celex import celex_from_eli, find_celex, work_key
from structdb.loaders.summaries.build import build_document, key_in_filename, stated_id
from structdb.loaders.summaries.parts import SummaryParagraph, assign_roles, mark_headings
from structdb.text.language import LANGUAGES
from structdb.text.normalize import normalize

# `fetch eurlex` records in these <meta> elements what the catalogue, and not always the page, knows.
META_ID = "structdb.legissum"
META_COVERS = "structdb.covers"

_LOOK_AT = 600  # paragraphs and headings; the portal has under a hundred above a document
_DEEPEST = 200
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_BLOCKS = _HEADINGS | {
    *("p", "div", "section", "header", "footer", "article", "main", "aside", "blockquote", "body"),
    *("ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "td", "th", "figure", "hr"),
}
_NOT_TEXT = frozenset({"script", "style", "head", "title", "noscript", "template"})
_LEFT_OUT = {
    "lastmod": "page headers",
    "lseu-lastmod": "page headers",
    "note": "footnotes",
    "footnote": "footnotes",
}
_SECTION_ROLES = {
    "lseu-section-summary-of": "summary_of",
    "lseu-section-aim": "question",
    "lseu-section-key-points": "key_points",
    "lseu-section-applicability": "applies",
    "lseu-section-background": "background",
    "lseu-section-main-document": "main",
    "lseu-section-related-documents": "related",
}
_PLACES_OF_ID = (
    "//title/text() | //link[@rel='canonical']/@href | //p[contains(@class, 'DocumentTitle')]/text()"
)
_LABEL = re.compile(r"[^\w\s]|\(?\w{1,4}[.)]|\d{1,2}")
_CORRIGENDUM = re.compile(r"R\(\d\d\)$")


def is_summary_html(root: HtmlElement) -> bool:
    return any(map(_is_landmark, islice(root.iter("p", "h1", "h2", "section"), _LOOK_AT)))


def read_summary_html(root: HtmlElement, *, filename: str, language: str | None = None) -> Document:
    """Read a page for which `is_summary_html` holds."""
    content = _content(root)
    page = _Page()
    page.read(content)
    page.end_block()
    blocks = page.blocks
    if not any(block.opens_part for block in blocks):
        mark_headings(blocks)
    assign_roles(blocks)
    if (body := next(content.iterancestors("body"), None)) is not None:
        page.left_out["portal"] = _count_words(body) - _count_words(content)

    meta = {element.get("name", ""): element.get("content", "") for element in root.iter("meta")}
    covers = _summarised_acts(blocks) + meta.get(META_COVERS, "").split()
    if not covers and (named := find_celex(filename)):
        covers = [named]
    stated = meta.get(META_ID) or stated_id(root.xpath(_PLACES_OF_ID))
    # The portal's own `lang` is that of its menus, so it counts only on the summary itself.
    declared = (root.get("lang") or "")[:2].lower() if content.tag == "body" else ""
    return build_document(
        blocks,
        title=page.title or normalize(root.findtext(".//title") or ""),
        key=stated or key_in_filename(filename) or next(iter(covers), None),
        filename=filename,
        covers=list(dict.fromkeys(map(work_key, covers))),
        language=declared if declared in LANGUAGES else language,
        last_update=page.last_update,
        left_out=page.left_out,
    )


def _is_landmark(element: HtmlElement) -> bool:
    classes = element.get("class") or ""
    return "ti-main" in classes or "ti-chapter" in classes or _section_name(element) is not None


def _section_name(element: HtmlElement) -> str | None:
    if element.tag != "section":
        return None
    names = f"{element.get('id', '')} {element.get('class', '')}".split()
    return next((name for name in names if name.startswith("lseu-section")), None)


def _content(root: HtmlElement) -> HtmlElement:
    """The smallest element that holds the whole summary."""
    landmarks = [element for element in root.iter("p", "h1", "h2", "section") if _is_landmark(element)]
    if not landmarks:
        raise BadInput("the page holds no summary of EU legislation; save the summary's own page")
    around_last = set(landmarks[-1].iterancestors())
    return next((element for element in landmarks[0].iterancestors() if element in around_last), root)


def _check_depth(depth: int) -> None:
    if depth > _DEEPEST:
        raise BadInput(f"elements are nested more than {_DEEPEST} deep, which no summary is")


def _count_words(element: HtmlElement) -> int:
    return sum(len(text.split()) for text in element.xpath(".//text()[not(parent::script or parent::style)]"))


def _summarised_acts(blocks: list[SummaryParagraph]) -> list[str]:
    """Acts linked under SUMMARY OF, then any other that opens an entry under MAIN DOCUMENT or ACT."""
    headings = [block for block in blocks if block.opens_part]
    if headings and not any(heading.role in ("summary_of", "main") for heading in headings):
        # The 2014 layout, in a language without a table: ACT is its first heading.
        headings[0].role = headings[0].role or "main"
    acts: dict[str | None, list[str]] = {"summary_of": [], "main": []}
    role = None
    for block in blocks:
        role = block.role if block.opens_part else role
        if role in acts:
            linked = [act for link in block.links if (act := _linked_act(link))]
            if role == "main":
                del linked[1:]  # later links in an entry name what its act amends or repeals
            acts[role] += [act for act in linked if not _CORRIGENDUM.search(act)]
    # A consolidation listed under an act may be that of the act which it amends.
    return acts["summary_of"] + [act for act in acts["main"] if not act.startswith("0")]


def _linked_act(link: str) -> str | None:
    address = link.partition("#")[0]
    return celex_from_eli(address) or (find_celex(address) if "celex" in address.lower() else None)


class _Page:
    """Collects blocks in reading order."""

    def __init__(self) -> None:
        self.blocks: list[SummaryParagraph] = []
        self.title = ""
        self.last_update = ""
        self.left_out: Counter[str] = Counter()
        self._pieces: list[str] = []
        self._links: list[str] = []
        self._item: Paragraph | None = None  # the list item that the next text will fill
        self._last_at_level: Paragraph | None = None

    def read(self, element: HtmlElement, depth: int = 0) -> None:
        """Read what is inside an element."""
        _check_depth(depth)
        self._pieces.append(element.text or "")
        for child in element:
            if isinstance(child.tag, str) and child.tag not in _NOT_TEXT:
                if child.tag in _BLOCKS:
                    self.end_block()
                    self._read_block(child, depth + 1)
                    self.end_block()
                else:
                    self._read_inline(child, depth + 1)
            self._pieces.append(child.tail or "")

    def end_block(self) -> None:
        text = normalize("".join(self._pieces))
        if text:
            paragraph, self._item = self._item or Paragraph(""), None
            paragraph.text = text
            self.blocks.append(SummaryParagraph(paragraph, links=self._links))
            self._last_at_level = paragraph
        self._pieces, self._links = [], []

    def _read_inline(self, element: HtmlElement, depth: int) -> None:
        link = element.get("href", "")
        raised = element.tag == "sup" or element.get("class") == "super"
        if "#" in link and re.fullmatch(r"\s*\(?\*?\d{1,2}\)?\s*", element.text_content()) and len(element):
            self.left_out["footnotes"] += 1
            return
        if link:
            self._links.append(link)
        if element.tag == "br":
            self._pieces.append(" ")
        elif raised and (element.text or "").lstrip("-−–").isdigit() and self._follows_digit():
            self._pieces.append("^")
        self.read(element, depth)

    def _follows_digit(self) -> bool:
        return next((piece for piece in reversed(self._pieces) if piece), "")[-1:].isdigit()

    def _read_block(self, element: HtmlElement, depth: int) -> None:
        _check_depth(depth)  # lists directly inside lists never come back through `read`
        tag, classes = element.tag, (element.get("class") or "").split()
        reason = (
            "figures" if tag == "figure" else next((_LEFT_OUT[c] for c in classes if c in _LEFT_OUT), None)
        )
        if reason:
            self.left_out[reason] += _count_words(element)
            if reason == "page headers":
                self.last_update = element.text_content()
        elif not self.title and ("ti-main" in classes or tag == "h1"):
            self.title = normalize(element.text_content())
        elif "ti-chapter" in classes or tag == "h2":
            self._read_heading(element)
        elif tag in ("ul", "ol"):
            items = [
                (f"{n}." if tag == "ol" else None, item)
                for n, item in enumerate(element.iterchildren("*"), 1)
            ]
            self._read_list(items, depth)
        elif tag == "table":
            self._read_table(element, depth)
        else:
            if tag in _HEADINGS or (tag == "p" and self._item is None and _is_bold_line(element)):
                self._item = Paragraph("", "heading")
            self.read(element, depth)
            self.end_block()
            if self._item and self._item.kind == "heading":
                self._item = None

    def _read_heading(self, heading: HtmlElement) -> None:
        if text := normalize(heading.text_content()):
            section = _section_name(heading.getparent())
            if section and next(heading.itersiblings("h2", preceding=True), None) is not None:
                self.blocks.append(SummaryParagraph(Paragraph(text, "heading")))
            else:
                self.blocks.append(SummaryParagraph(Paragraph(text), True, _SECTION_ROLES.get(section or "")))
            self._last_at_level = None

    def _read_list(self, items: list[tuple[str | None, HtmlElement]], depth: int) -> None:
        before = self._last_at_level
        # Each row of the 2014 layout is a table of its own, so the lead-in outlives one list.
        lead_in = before if before and before.kind != "heading" and not before.text.endswith(".") else None
        for label, item in items:
            if item.tag in ("ul", "ol"):
                self._read_block(item, depth + 1)
                continue
            self._item = Paragraph("", "item", label, lead_in)
            self.read(item, depth)
            self.end_block()
        self._item, self._last_at_level = None, before

    def _read_table(self, table: HtmlElement, depth: int) -> None:
        """A table whose rows are a label and a text is a list; one with a single column is a frame."""
        rows = [row.xpath("td|th") for row in table.xpath("tr|*/tr")]
        cells = [[cell for cell in row if cell.text_content().strip()] for row in rows]
        labels = [normalize(row[0].text_content()) if len(row) == 2 else "" for row in cells if row]
        if labels and all(map(_LABEL.fullmatch, labels)):
            self._read_list(list(zip(labels, (row[1] for row in cells if row), strict=True)), depth)
        elif all(len(row) < 2 for row in cells):
            self.read(table, depth)
        else:
            self.left_out["tables"] += _count_words(table)


def _is_bold_line(paragraph: HtmlElement) -> bool:
    if len(paragraph) != 1 or (paragraph.text or "").strip() or (paragraph[0].tail or "").strip():
        return False
    bold = paragraph[0].tag in ("b", "strong") or paragraph[0].get("class") == "bold"
    return bold and not paragraph.text_content().rstrip().endswith((".", ":"))
