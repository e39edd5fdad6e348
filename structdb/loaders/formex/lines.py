"""Reduces Formex to the lines, with their roles, that EUR-Lex's HTML is reduced to."""

import re
from itertools import chain

from lxml import etree

from structdb.loaders.eurlex import lines as roles
from structdb.loaders.eurlex.lines import Page
from structdb.loaders.eurlex.markup import all_text, raised
from structdb.loaders.eurlex.row_spans import Cell, RowSpans
from structdb.loaders.jats.inline import GAP
from structdb.loaders.xml import Element
from structdb.text.normalize import normalize

_INLINE = frozenset({
    "HT", "DATE", "FT", "LV", "LINK", "QUOT.START", "QUOT.END", "NOTE", "IE", "NO.CASE", "NO.ECLI",
    "NAME.CASE", "REF.DOC", "REF.DOC.OJ", "REF.DOC.ECR", "REF.NP.ECR", "NO.ELI", "ADDR", "ANONYMOUS",
    "FORMULA", "FMT.VALUE",
})  # fmt: skip
_LEFT_OUT = {
    **dict.fromkeys(("NOTE", "GR.NOTES", "LOC.NOTES"), "footnotes"),
    **dict.fromkeys(("TBL", "GR.TBL"), "tables"),
    **dict.fromkeys(("CURR.TITLE", "FAM.COMP"), "page header"),
    "TOC": "contents",
    "INCL.ELEMENT": "figures",
}
_ROLES = {
    **dict.fromkeys(("FINAL", "SIGNATURE", "SIGNATURE.CASE"), roles.SIGNATURE),
    **dict.fromkeys(("NO.P", "NO.PARAG", "NO.GR.SEQ"), roles.LABEL),
    "TI.ART": roles.ARTICLE,
    "STI.ART": roles.NAME,
}
_TITLES = {"DIVISION": roles.DIVISION, "GR.ANNOTATION": roles.CAPTION, "DIV.CONSID": roles.CAPTION}
_BULLETS = {"DASH": "—", "NDASH": "–", "BULLET": "•"}
_SIGNS = {
    "EQ": "=", "LT": "<", "LE": "≤", "GT": ">", "GE": "≥", "NE": "≠", "AP": "≈",
    "PLUS": "+", "MINUS": "−", "PLUSMINUS": "±", "MULT": "·", "CARTPROD": "×", "DIV": "÷",
}  # fmt: skip
_AROUND = {"EXPONENT": "^({})", "DIVIDEND": "({})", "DIVISOR": "/({})", "ROOT": "√({})"}
_GREEK_CAPITALS = str.maketrans("ΆΈΉΊΌΎΏ", "ΑΕΗΙΟΥΩ")  # lose their accents in a line of capitals
_CODE = re.compile(r"[0-9A-Ca-c][0-9A-Fa-f]{3}")
_CN_GROUPS = re.compile(r"(?<=\b\d{4})(?=\d)|(?<=\b\d{6})(?=\d)")  # a tariff code is printed 2710 19 41
_THOUSANDS = re.compile(r"(?<=\d)(?=(?:\d{3})+$)")


def accept_amendments(root: Element) -> None:
    """Blank what a consolidation marks as deleted, which it still holds, and spell out quotation marks."""
    deleting: set[str | None] = set()
    for event, node in etree.iterwalk(root, events=("start", "end", "pi")):
        if event == "start":
            if deleting:
                node.text = None
            elif node.tag in ("QUOT.START", "QUOT.END") and _CODE.fullmatch(code := node.get("CODE", "")):
                node.text = normalize(chr(int(code, 16))).strip("\ufffd")
            continue
        if event == "pi" and node.target == "CLG.MDFO" and node.get("ACTION") == "DELETED":
            deleting.add(node.get("ID"))
        elif event == "pi" and node.target == "CLG.MDFC":
            deleting.discard(node.get("IDREF"))
        if deleting:
            node.tail = None
    etree.strip_elements(root, etree.ProcessingInstruction, with_tail=False)


class LineReader:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._pieces: list[str] = []  # of the line being read
        self._quoted = False
        self._titled: set[Element] = set()  # the groups that have a heading

    def read(self, document: Element, is_quoted: bool) -> None:
        self._quoted = is_quoted
        self._content(document, roles.TEXT, int(is_quoted))

    def _content(self, element: Element, role: str, depth: int) -> None:
        self._pieces.append(element.text or "")
        for child in element:
            if child.tag in _INLINE:
                self._pieces.append(self._inline(child))
            else:
                self._flush(role, depth)
                self._block(child, role, depth)
            self._pieces.append(child.tail or "")
        self._flush(role, depth)

    def _flush(self, role: str, depth: int) -> None:
        text = normalize("".join(self._pieces))
        self._pieces.clear()
        if text:
            if self._quoted:
                role = roles.LABEL_IN_QUOTE if role == roles.LABEL else roles.IN_QUOTE
            self._page.lines.append((role, text, depth))

    def _block(self, element: Element, role: str, depth: int) -> None:
        tag = element.tag
        if tag in ("TBL", "GR.TBL"):
            self._table(element, role, depth)
        elif tag in _LEFT_OUT:
            self._page.leave_out(_LEFT_OUT[tag], all_text(element))
        elif tag == "TITLE":
            self._title(element, depth)
        elif tag == "INDEX":
            keywords = element.get("SEPARATOR", " – ").join(map(self._inline, element))
            self._line(element.get("IDX.OPEN", "") + keywords + element.get("IDX.CLOSE", ""), role, depth)
        elif tag == "DLIST.ITEM":
            if not all_text(element).strip():  # deleted, so its separator goes too
                return
            self._pieces += (f"{self._inline(part)} " for part in element if part.tag != "DEFINITION")
            self._pieces.append(element.getparent().get("SEPARATOR", "") + " ")
            for part in element.iterchildren("DEFINITION"):
                if len(part) and part[0].tag == "P" and _INLINE.issuperset(child.tag for child in part[0]):
                    part[0].tag = "HT"  # its first paragraph goes on the term's line
                self._content(part, role, depth + 1)
        elif tag == "QUOT.S":
            outer, self._quoted = self._quoted, True
            self._content(element, role, depth)
            self._quoted = outer
        elif tag == "ITEM":
            if (bullet := _BULLETS.get(element.getparent().get("TYPE"))) and all_text(element).strip():
                self._line(bullet, roles.LABEL, depth + 1)
            self._content(element, role, depth + 1)
        elif not tag.startswith("BIB."):
            numbered = tag in ("NP", "NP.ECR") and element.getparent().tag != "ITEM"
            self._content(element, _ROLES.get(tag, role), depth + numbered)

    def _line(self, text: str, role: str, depth: int) -> None:
        self._pieces.append(text)
        self._flush(role, depth)

    def _table(self, table: Element, role: str, depth: int) -> None:
        has_rows = table.tag == "TBL" and table.get("COLS") != "1"  # one column is prose in a box
        notes = table.findall("GR.NOTES") if has_rows else []
        for part in table:
            if part.tag == "TITLE":
                self._line(self._inline(part), roles.CAPTION, depth)
            elif part.tag == "CORPUS" and has_rows:
                self._rows(part)
            elif part not in notes:
                self._block(part, role, depth)
        # A table's own notes are its last row, as they are in HTML.
        inner = LineReader(Page(left_out=self._page.left_out))
        for note in chain.from_iterable(notes):
            inner._content(note, roles.TEXT, 0)
        self._page.add_row([inner._page.take_text()])

    def _rows(self, corpus: Element) -> None:
        inner = LineReader(Page(left_out=self._page.left_out))
        spans = RowSpans()
        for row in corpus:
            if row.tag == "BLK":
                self._rows(row)
                continue
            cells = []
            for cell in row if row.tag == "ROW" else [row]:
                inner._content(cell, roles.TEXT, 0)
                cells.append(Cell(inner._page.take_text(), cell.get("ROWSPAN"), cell.get("COLSPAN")))
            self._page.add_row(spans.texts(cells))

    def _title(self, title: Element, depth: int) -> None:
        owner = title.getparent()
        role = _TITLES.get(owner.tag, roles.TITLE)
        if owner.tag == "GR.SEQ":
            level = sum(outer in self._titled for outer in owner.iterancestors("GR.SEQ"))
            self._titled.add(owner)
            role = roles.SUBHEADINGS[min(level, len(roles.SUBHEADINGS) - 1)]
        for part in title:
            if part.tag == "TI" and role != roles.DIVISION:
                for line in part:
                    self._line(self._inline(line), role, depth)
            elif part.tag == "STI" and owner.tag == "CONCLUSION":  # the case and its parties
                self._content(part, roles.TEXT, depth)
            else:
                self._line(self._inline(part), role if part.tag == "TI" else roles.NAME, depth)

    def _inline(self, element: Element) -> str:
        tag, style = element.tag, element.get("TYPE")
        if tag in _LEFT_OUT:
            self._page.leave_out(_LEFT_OUT[tag], all_text(element))
            return ""
        if tag == "FORMULA" and (style != "INLINE" or element.find(".//SUM") is not None):
            self._page.leave_out("equations", all_text(element))
            return GAP if style == "INLINE" else ""
        if tag in ("OP.CMP", "OP.MATH"):
            return f" {_SIGNS.get(style, '')} "
        text = (element.text or "") + "".join(self._inline(child) + (child.tail or "") for child in element)
        if tag in ("P", "NO.P"):
            return f"{text} "
        if tag == "EXPR" and style:
            return f"({text})"
        if tag == "FT" and style in ("NUMBER", "DECIMAL") and len(text) < 30:
            whole, mark, decimals = text.partition(",")
            return _THOUSANDS.sub(" ", whole) + mark + decimals
        if tag == "FT" and style == "CN":
            return _CN_GROUPS.sub(" ", text)
        if tag == "HT":
            return (
                text.upper().translate(_GREEK_CAPITALS)
                if style == "UC"
                else raised(text)
                if style == "SUP"
                else text
            )
        return _AROUND.get(tag, "{}").format(text)
