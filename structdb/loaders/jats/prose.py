"""The sections, paragraphs and lists of a JATS body, abstract or appendix."""

import re
from collections import Counter
from itertools import groupby

from structdb.document import MAX_DEPTH, Paragraph, Section
from structdb.errors import BadInput
from structdb.loaders.headings import not_prose
from structdb.loaders.jats.inline import GAP, finish, flatten, inner_first, raw_text, text_of, words
from structdb.loaders.numerals import letters, roman
from structdb.loaders.xml import Element

_SECTIONS = {"sec": "section", "boxed-text": "box", "app": "annex", "notes": "section"}
# Elements that end the running text of whatever holds them.
_BLOCKS = (
    *_SECTIONS,
    *("p", "list", "def-list", "disp-quote", "disp-formula", "statement", "speech", "verse-group"),
    *("attrib", "caption", "title", "def", "app-group"),
)
_NOT_PROSE_TYPES = {
    **dict.fromkeys(
        ("supplementary-material", "supplementary-materials", "associated-data"), "supporting information"
    ),
    **dict.fromkeys(
        ("coi-statement", "data-availability-statement", "funding-statement", "contrib-info", "glossary"),
        "back matter",
    ),
    "ref-list": "bibliography",
    "ack": "acknowledgments",
    "fn-group": "footnotes",
}
_BOILERPLATE = re.compile(
    r"Please see later in the article for\s+(?:the\s+)?Editors.\s+Summary\.?"
    r"|DOI:\s*(?:https?://(?:dx\.)?doi\.org/)?10\.\S+"
)

Nodes = list[Paragraph | Section]


class Prose:
    """Reads the parts of one article, and counts the words that it leaves out."""

    def __init__(self) -> None:
        self.left_out: Counter[str] = Counter()

    def body(self, body: Element) -> list[Section]:
        """The top sections. Paragraphs that stand between them get untitled ones."""
        self._prepare(body)
        nodes: Nodes = []
        self._content(body, nodes, "text", 1)
        sections: list[Section] = []
        for _, run in groupby(nodes, key=type):
            group = list(run)
            found = [node for node in group if isinstance(node, Section)]
            sections += found or [Section(children=group)]
        return sections

    def abstract(self, abstract: Element) -> Section | None:
        self._prepare(abstract)
        return self._section(abstract, "abstract", 1)

    def drop(self, element: Element, reason: str) -> None:
        self.left_out[reason] += words(element)
        element.clear(keep_tail=True)

    def _prepare(self, root: Element) -> None:
        for section in inner_first(root, "sec", "app", "notes"):
            reason = _NOT_PROSE_TYPES.get((section.get("sec-type") or "").lower())
            title = next(section.iterchildren("title"), None)
            if not reason and title is not None:
                reason = not_prose(raw_text(title), top=section.getparent().tag in ("body", "app-group"))
            if reason:
                self.drop(section, reason)
        flatten(root, self.left_out)

    def _section(self, element: Element, kind: str, depth: int) -> Section | None:
        if depth > MAX_DEPTH:
            raise BadInput(f"its sections are nested more than {MAX_DEPTH} deep.")
        title = _take(element, "title")
        if title is None and kind == "box":
            title = _take(element.find("caption"), "title")
        section = Section(kind, _take(element, "label"), title)
        self._content(element, section.children, "text", depth + 1)
        if section.children:
            return section
        # All that it headed was left out.
        self.left_out["empty sections"] += len((title or "").split())
        return None

    def _content(self, element: Element, out: Nodes, kind: str, depth: int) -> None:
        """Adds what `element` holds to `out`, in order, however its text and blocks are mixed."""
        run = [element.text or ""]
        for child in element:
            tag, tail = child.tag, child.tail or ""
            if tag == "disp-formula":
                run.append(raw_text(child))
                if tail.lstrip()[:1].isupper():  # the formula ended its sentence
                    self._paragraph(run, out, kind)
            elif tag in _BLOCKS or (len(child) and next(child.iterdescendants("p"), None) is not None):
                self._paragraph(run, out, kind)
                self._block(child, out, kind, depth)
            else:
                run.append(raw_text(child))
            run.append(tail)
        self._paragraph(run, out, kind)

    def _block(self, element: Element, out: Nodes, kind: str, depth: int) -> None:
        tag = element.tag
        if tag == "p" and (not len(element) or next(element.iterchildren(*_BLOCKS), None) is None):
            self._paragraph([raw_text(element)], out, kind)
        elif tag in _SECTIONS:
            if section := self._section(element, _SECTIONS[tag], depth):
                out.append(section)
        elif tag in ("list", "def-list"):
            self._list(element, out, depth)
        elif tag == "title":
            self._paragraph([raw_text(element)], out, "heading")
        elif tag == "verse-group":
            self._paragraph([f"{raw_text(line)} " for line in element], out, "quote")
        else:
            label, start = _take(element, "label") or _take(element, "speaker"), len(out)
            self._content(element, out, "quote" if tag == "disp-quote" else kind, depth)
            _label(out, start, label)

    def _list(self, element: Element, out: Nodes, depth: int) -> None:
        before = out[-1] if out else None
        nested = element.getparent().tag in ("p", "list-item")
        introduces = isinstance(before, Paragraph) and (nested or before.text.endswith(":"))
        number = 0
        for item in element:
            if item.tag not in ("list-item", "def-item"):
                self._block(item, out, "heading" if item.tag == "label" else "text", depth)
                continue
            number += 1
            label, start = _take(item, "label") or _take(item, "term"), len(out)
            self._content(item, out, "item", depth)
            _label(out, start, label or _numbering(element.get("list-type"), number))
            for node in out[start:] if introduces else ():
                if isinstance(node, Paragraph) and isinstance(before, Paragraph) and node.lead_in is None:
                    node.lead_in = before

    def _paragraph(self, run: list[str], out: Nodes, kind: str) -> None:
        """Adds the text in `run` as a paragraph, and empties `run`."""
        text = finish("".join(run))
        run.clear()
        if "Please see later" in text or text.startswith("DOI:"):
            self.left_out["boilerplate"] += sum(len(found.split()) for found in _BOILERPLATE.findall(text))
            text = _BOILERPLATE.sub("", text).strip()
        if text and (text[0] not in "[.,;" or text.replace(GAP, "").strip(".,; \n\t")):
            out.append(Paragraph(text, kind))


def _take(element: Element | None, tag: str) -> str | None:
    """The text of a child such as <title>, which is emptied so that it is not read again as prose."""
    child = None if element is None else next(element.iterchildren(tag), None)
    if child is None:
        return None
    text = text_of(child)
    child.clear(keep_tail=True)
    return text or None


def _label(out: Nodes, start: int, label: str | None) -> None:
    if label and start < len(out):
        out[start].label = f"{label} {out[start].label or ''}".strip()


def _numbering(style: str | None, number: int) -> str | None:
    """The label that a list's style gives its item."""
    if style == "order":
        return f"{number}."
    if style in ("alpha-lower", "alpha-upper"):
        label = letters(number)
    elif style in ("roman-lower", "roman-upper"):
        label = roman(number)
    else:
        return None
    return f"{label.upper() if style.endswith('upper') else label}."
