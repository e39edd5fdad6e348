"""Reduces any generation of EUR-Lex markup to lines with roles."""

import re
from functools import lru_cache

from lxml import etree
from lxml.html import HtmlElement

from structdb.errors import BadInput
from structdb.loaders.eurlex import lines as roles
from structdb.loaders.eurlex.header import read_masthead
from structdb.loaders.eurlex.lines import Page
from structdb.loaders.eurlex.markers import drop_markers
from structdb.loaders.eurlex.row_spans import Cell, RowSpans
from structdb.text.normalize import normalize

MAX_NESTING = 200

# What a class means once its "oj-" or "coj-" is off: a role, or a reason to leave the element out.
_ROLES = {
    roles.TEXT: "normal norm list Normal li Text1 Text2 index pnormal subtitle",
    roles.LABEL: "count grid-list-column-1",
    roles.TITLE: "doc-ti no-doc-c title-doc-first title-doc-last title-annex-1 Statut Typedudocument "
    "Titreobjet Typedudocument_cp Titreobjet_cp Accompagnant_cp Typeacteprincipal_cp Objetacteprincipal_cp "
    "IntrtEEE IntrtEEE_cp Annexetitre",
    roles.ATTACHMENT: "Exposdesmotifstitre Fichefinanciretitre",
    roles.DIVISION: "ti-section-1 title-division-1 SectionTitle ChapterTitle PartTitle",
    roles.ARTICLE: "ti-art title-article-norm Titrearticle",
    roles.NAME: "eli-title sti-art ti-section-2 stitle-article-norm title-division-2 title-annex-2",
    "h1": "ti-grseq-1 title-gr-seq-level-1 sum-title-1 title-grseq-1 ManualHeading1 Heading1 C04Titre1",
    "h2": "title-gr-seq-level-2 title-grseq-2 ManualHeading2 Heading2 C05Titre2",
    "h3": "title-gr-seq-level-3 title-grseq-3 ManualHeading3 Heading3 C06Titre3",
    "h4": "title-gr-seq-level-4 title-gr-seq-level-5 title-gr-seq-level-6 title-gr-seq-level-7 "
    "title-grseq-4 title-grseq-5 ManualHeading4 Heading4 C07Titre4",
    roles.RULING: "operative-part",
    roles.CAPTION: "ti-tbl title-table ti-annotation",
    roles.QUOTED: "title-article-quoted stitle-article-quoted quotation-ti",
    roles.SIGNATURE: "signatory signature signaturecase Fait Applicationdirecte Institutionquisigne "
    "Personnequisigne C77Signatures",
}
_DATA_TABLES = ("table", "oj-table", "coj-table", "borderOj")
_LEFT_OUT = {
    "footnotes": "note footnote Cfootnotetext",
    "contents": "title-toc toc-item ti-doc-dur ti-doc-dur-star "
    "NTOC1 NTOC2 NTOC3 NTOC4 NTOC5 NTOC6 NTOC7 NTOC8",
    "page header": "Logo Emission Rfrenceinstitutionnelle Rfrenceinterinstitutionnelle cpMarking "
    "CrossReference_cp disclaimer",
}
_MEANINGS = {name: meaning for meaning, names in (_ROLES | _LEFT_OUT).items() for name in names.split()}
_INLINE = frozenset({
    "a", "span", "b", "i", "u", "em", "strong", "sup", "sub", "font", "small", "big", "abbr", "acronym",
    "cite", "code", "q", "s", "mark", "ins", "bdi", "bdo", "nobr", "wbr",
})  # fmt: skip
_NO_TEXT = frozenset(
    {"script", "style", "noscript", "template", "head", "title", "svg", "button", "select", "img", "hr"}
)
_ROW_GROUPS = ("tbody", "thead", "tfoot")
_CELL_CLASSES = ("tbl-txt", "tbl-hdr", "tbl-norm", "tbl-left", "tbl-cod", "hd-column")
_LAYOUT_CLASSES = ("normal", "oj-normal", "tbl-num", "oj-tbl-num")  # the Official Journal marks its data
_NOTE_LINK = re.compile(r"#(?:ntr[\d*(]|E\d{4}|t-ECR|footnote\d|Footnote)")
_CALL = "\ue000"  # holds a footnote call's place, until the brackets around it are known
_CALLS = re.compile(rf"\(\s?{_CALL}\s?\)|{_CALL}(?: (?=[.,;:)]))?")
_CELL_LABEL = re.compile(r"(?=.*[\d\W])\S{1,12}(?: bis\W?| ter\W?)?")
_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_EXPONENT = re.compile(r"\s*[-+−–]?\s?\d+")
_TEXT_NODES = etree.XPath(
    "descendant::text()", smart_strings=False
)  # itertext makes an object of each element
_HAS_DATA_CELL = etree.XPath("boolean((tr | */tr)/td/p[starts-with(@class, 'tbl-')])")
_FOOTER = re.compile(r"ELI: \S+$|ISSN \d{4}-\d{3}")


@lru_cache(maxsize=1024)
def meaning_of(classes: str | None) -> str | None:
    names = [
        name.removeprefix("c").removeprefix("oj-") if "oj-" in name else name
        for name in (classes or "").split()
    ]
    return next((_MEANINGS[name] for name in reversed(names) if name in _MEANINGS), None)


def all_text(element: HtmlElement) -> str:
    """An element's text, with a space for each tag in it."""
    return " ".join(_TEXT_NODES(element)) if len(element) else element.text or ""


def text_of(element: HtmlElement) -> str:
    return normalize(all_text(element))


def raised(text: str) -> str:
    """A superscript: "⁵" for a number, else as it is."""
    return text.strip().translate(_RAISED) if _EXPONENT.fullmatch(text) else text


def read_markup(content: HtmlElement, page: Page, line_breaks: bool = False) -> None:
    """Add the lines under an element to a page. `line_breaks` makes <br> end a line."""
    walker = _Walker(page, line_breaks)
    walker.walk(content, roles.UNKNOWN, 0, 0)
    walker.flush(roles.UNKNOWN, 0)


class _Walker:
    def __init__(self, page: Page, line_breaks: bool) -> None:
        self.page, self.line_breaks = page, line_breaks
        self.pieces: list[str] = []  # of the line being read

    def flush(self, role: str, depth: int) -> None:
        if self.pieces:
            self.emit(role, "".join(self.pieces), depth)
            self.pieces.clear()

    def emit(self, role: str, text: str, depth: int) -> None:
        if not text.isascii():
            text = drop_markers(text, self.page).replace("\xa0", " ")
            if _CALL in text:
                *before, after = _CALLS.split(normalize(text))
                self.page.left_out["footnotes"] += len(before)
                text = "".join([*map(str.rstrip, before), after])
        if text := normalize(text.strip()):
            if text[0] in "EI" and _FOOTER.match(text):
                self.page.eli = self.page.eli or text
                self.page.leave_out("page header", text)
            else:
                self.page.lines.append((role, text, depth))

    def walk(self, element: HtmlElement, role: str, depth: int, nesting: int) -> None:
        if nesting > MAX_NESTING:
            raise BadInput(f"its elements are nested more than {MAX_NESTING} deep, which no act's are.")
        pieces = self.pieces
        if (text := element.text) and (pieces or not text.isspace()):
            pieces.append(text)
        for child in element:
            tag = child.tag
            if tag in _INLINE:
                self.inline(child, role, depth, nesting + 1)
            elif tag == "br":
                if self.line_breaks or role in (roles.ARTICLE, roles.DIVISION):
                    self.flush(role, depth)
                    role = roles.NAME if role != roles.UNKNOWN and not self.line_breaks else role
                elif pieces:
                    pieces.append(" ")
            elif isinstance(tag, str) and tag not in _NO_TEXT:
                if pieces:
                    self.flush(role, depth)
                self.block(child, tag, role, depth, nesting + 1)
            if (text := child.tail) and (pieces or not text.isspace()):
                pieces.append(text)

    def inline(self, element: HtmlElement, role: str, depth: int, nesting: int) -> None:
        classes, pieces = element.get("class") or "", self.pieces
        if element.tag == "a" and (classes == "footnoteRef" or _NOTE_LINK.search(element.get("href") or "")):
            pieces.append(_CALL)
        elif element.tag == "a" and (element.get("href") or "").startswith("#document"):  # "Top"
            self.page.leave_out("portal", all_text(element))
        elif ("super" in classes or element.tag == "sup") and _EXPONENT.fullmatch(element.text or ""):
            # 10<sup>5</sup> is not 105; alone in brackets, it calls a footnote.
            called = "note" in classes or (
                pieces and pieces[-1].endswith("(") and (element.tail or "")[:1] == ")"
            )
            pieces.append(_CALL if called else "".join(element.itertext()).strip().translate(_RAISED))
        else:
            gap = classes in ("tab", "num", "no-parag") or "word-spacing" in (element.get("style") or "")
            if element.tag == "span" and not len(element):
                pieces.append(element.text or "")
            else:
                self.walk(element, role, depth, nesting)
            if gap:
                pieces.append(" ")

    def block(self, element: HtmlElement, tag: str, role: str, depth: int, nesting: int) -> None:
        classes = element.get("class")
        meaning = meaning_of(classes)
        if meaning in _LEFT_OUT or (tag == "dl" and element.get("id") == "footnotes"):
            self.page.leave_out(meaning or "footnotes", all_text(element))
            return
        if tag == "table" or classes in _DATA_TABLES:
            self.table(element, role, depth, nesting)
            return
        if (
            meaning
            and role != roles.LABEL
            and not (meaning == roles.TEXT and role in (roles.SIGNATURE, roles.NAME))
        ):
            role = meaning
        if not len(element):
            if text := element.text:
                self.emit(role, text, depth)
            return
        if tag == "p" and not classes and _is_old_footnote(element):
            self.page.leave_out("footnotes", all_text(element))
            return
        if classes == "grid-container grid-list":
            depth += 1
        self.walk(element, role, depth, nesting)
        self.flush(role, depth)

    def table(self, table: HtmlElement, role: str, depth: int, nesting: int) -> None:
        """A table is a list item, the Official Journal's masthead, or data."""
        cells, stray = [], False
        for part in table:
            if (tag := part.tag) == "col":
                continue
            for row in part if tag in _ROW_GROUPS else (part,):
                if row.tag == "tr":
                    cells.append(row[:])
                elif len(row) or (row.text or "").strip():
                    stray = stray or row.tag != "colgroup"
        if any(name in _DATA_TABLES for name in (table.get("class") or "").split()):
            self.data(cells if any(cells) and not stray else [[table]], nesting)
            return
        if stray or not any(cells):
            self.walk(table, role, depth, nesting)
            self.flush(role, depth)
            return
        classes = _cell_class(table, next(filter(None, cells)))
        ruled = table.get("border") == "1" and max(map(len, cells)) > 1 and _HAS_DATA_CELL(table)
        if (
            ruled
            or classes.endswith(_CELL_CLASSES)
            or (classes not in _LAYOUT_CLASSES and _holds_data(cells))
        ):
            self.data(cells, nesting)
        elif classes.startswith(("hd-", "oj-hd-", "issn", "oj-issn")) and not classes.startswith("hd-toc"):
            self.masthead(table)
        else:
            for row in cells:
                self.row(row, role, depth, nesting)

    def data(self, rows: list[list[HtmlElement]], nesting: int) -> None:
        inner = _Walker(Page(left_out=self.page.left_out), line_breaks=False)
        spans = RowSpans()
        for row in rows:
            cells = (Cell(inner.cell(td, nesting + 2), td.get("rowspan"), td.get("colspan")) for td in row)
            self.page.add_row(spans.texts(cells))

    def cell(self, cell: HtmlElement, nesting: int) -> str:
        """All that a cell holds, on one line."""
        self.walk(cell, roles.TEXT, 0, nesting)
        self.flush(roles.TEXT, 0)
        return self.page.take_text()

    def row(self, cells: list[HtmlElement], role: str, depth: int, nesting: int) -> None:
        lines, depth = self.page.lines, depth + (len(cells) > 1)
        if len(cells) > 2:
            cells = [cell for cell in cells if len(cell) or (cell.text or "").strip()]
        # A symbol or term, and its meaning.
        equation = len(cells) > 2 and text_of(cells[1]) in ("=", ":")
        defined = len(cells) == 2 and len(cells[0]) == 1 and cells[0][0].get("class") == "dlist-term"
        paged = len(cells) > 2 or (len(cells) == 2 and cells[1].get("class") in ("normal", "oj-normal"))
        if paged and not equation and text_of(cells[-1]).isdigit():  # number, heading and page
            self.page.leave_out("contents", " ".join(map(text_of, cells)))
            return
        first = len(lines)
        for cell in cells:
            start = len(lines)
            self.walk(cell, role, depth, nesting + 2)
            if self.pieces:
                self.flush(role, depth)
            if len(lines) == start + 1 and cell is not cells[-1] and _CELL_LABEL.fullmatch(lines[-1][1]):
                lines[-1] = (roles.LABEL, lines[-1][1], depth)
        if (equation or defined) and len(lines) > first:
            own = slice(first, first + 2 + equation)
            lines[own] = [(roles.TEXT, " ".join(line[1] for line in lines[own]), depth)]

    def masthead(self, table: HtmlElement) -> None:
        page = self.page
        cells = [text_of(cell) for cell in table.iter("p")]
        read_masthead(page, cells)
        if not page.lines or page.lines[-1][0] != roles.MASTHEAD:
            page.lines.append((roles.MASTHEAD, "masthead", 0))


def _is_old_footnote(paragraph: HtmlElement) -> bool:
    return any(link.get("href", "").rpartition("#")[2].startswith("src.E") for link in paragraph.iter("a"))


def _cell_class(table: HtmlElement, row: list[HtmlElement]) -> str:
    """The class of a table's first paragraph; of the next cell's, if a heading row starts with a blank."""
    first = row[0]
    while len(first) and first.tag != "p":  # quicker than a search, which looks ahead for the next match
        first = first[0]
    if first.tag != "p":
        first = next(table.iter("p"), table)
    if not (first.text or "").strip() and not text_of(row[0]):
        for paragraph in (child for cell in row[1:] for child in cell):
            if (classes := paragraph.get("class") or "").endswith(_CELL_CLASSES):
                return classes
    return first.get("class") or ""


def _holds_data(rows: list[list[HtmlElement]]) -> bool:
    """Whether several rows are wider than a list's labels and text, or a symbol and its meaning."""
    wide = 0
    for row in rows if len(rows) > 1 else ():
        texts = [text for cell in row if (text := text_of(cell))] if len(row) > 2 else []
        wide += len(texts) > 3 or (len(texts) == 3 and not _CELL_LABEL.fullmatch(texts[1]))
        wide += len(texts) == 3 and len(texts[2]) < 12
    return wide > 1
