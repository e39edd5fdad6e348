"""Rewrites JATS prose in place, so that an element's plain text reads as the printed page does.

Edits are few and made on the tree; the text itself is then gathered by lxml, in C.
"""

import re
from collections import Counter
from collections.abc import Iterator

from lxml import etree

from structdb.loaders.xml import Element

GAP = "[…]"  # stands for a formula; it is not a word, so it counts in no metric
_MATH = "{http://www.w3.org/1998/Math/MathML}math"
_LEFT_OUT = {
    **dict.fromkeys(("fig", "fig-group", "graphic", "media", "chem-struct-wrap"), "figures"),
    **dict.fromkeys(("table-wrap", "table-wrap-group", "table", "array"), "tables"),
    **dict.fromkeys(("fn", "fn-group"), "footnotes"),
    **dict.fromkeys(("preformat", "code"), "code"),
    **dict.fromkeys(("glossary", "sec-meta", "permissions", "object-id", "kwd-group"), "back matter"),
    **dict.fromkeys(("alt-text", "long-desc"), "figures"),
    "supplementary-material": "supporting information",
    "ref-list": "bibliography",
    "ack": "acknowledgments",
}
_FORMULAS = ("disp-formula", "inline-formula", "tex-math", _MATH)
_LONGEST_FORMULA = 40  # characters; more is an equation, not a symbol in a sentence
_NO_CARET = re.compile(r"st|nd|rd|th|TM|[®™©°*†‡§¶′″’',.\s]*")
# Unicode non-characters mark raised citations until `text_of` has joined neighbouring ones.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_BETWEEN_CITATIONS = re.compile(f"{_CLOSE}\\s?\\^?([,–−-]?)\\s?{_OPEN}")
_AFTER_WORD = re.compile(f"(?<=[^\\s.(]){_OPEN}")
_TEXT_NODES = etree.XPath("descendant::text()", smart_strings=False)
_CITED_NUMBERS = re.compile(r"\d{1,3}([,–-] ?\d{1,3})*")
_ESCAPED_TAG = re.compile(r"</?(?:[biup]|em|strong|su[bp]|italic|bold|sc)>|<br ?/?>", re.IGNORECASE)
_TAG_TEXTS = {"<sup>": "^", **dict.fromkeys(("</p>", "<br>", "<br/>", "<br />"), " ")}
_MATH_JOINERS = {"msup": ("^",), "mfrac": ("/",), "msub": ("_",), "msubsup": ("_", "^")}


def text_of(element: Element) -> str:
    return finish(raw_text(element))


def raw_text(element: Element) -> str:
    if len(element):
        return etree.tostring(element, method="text", encoding="unicode", with_tail=False)
    return element.text or ""


def finish(text: str) -> str:
    if _OPEN in text:
        text = _BETWEEN_CITATIONS.sub(lambda match: match[1] or ",", text)
        text = _AFTER_WORD.sub(" [", text).replace(_OPEN, "[").replace(_CLOSE, "]")
    return text.strip()


def words(element: Element) -> int:
    """Words in an element that is left out. A tag ends a word, as cells and name parts have no spaces."""
    return len(" ".join(_TEXT_NODES(element)).split())


def inner_first(root: Element, *tags: str) -> Iterator[Element]:
    """Descendants, each before those that hold it, so that it can be emptied and is counted once.

    None is held on to: lxml frees a subtree at once, but takes quadratic time to detach one still in use.
    """
    elements = list(root.iterdescendants(*tags))
    while elements:
        yield elements.pop()


def flatten(root: Element, left_out: Counter[str]) -> None:
    """Empties what is not prose, keeping the text after it, and spells out formulas and superscripts."""
    for element in inner_first(root, *_LEFT_OUT):
        if element.tag == "code" and element.getparent().tag == "p" and "\n" not in raw_text(element):
            continue
        left_out[_LEFT_OUT[element.tag]] += words(element)
        _replace(element, " ")
    for element in inner_first(root, _MATH):
        _replace(element, _linear(element))
    for element in list(root.iter(*_FORMULAS)):
        if _attached(element, root):  # not inside a formula that was already replaced
            _formula(element, left_out)
    for element in root.iter("break"):
        element.text = " "
    for element in inner_first(root, "sup"):
        _superscript(element)
    _bare_citations(root)


def unescape_tags(root: Element) -> None:
    """Some publishers' systems pass HTML through as text: "&lt;i&gt;Ulva&lt;/i&gt;"."""
    if "</" not in raw_text(root):
        return
    for element in root.iter():
        for part in ("text", "tail"):
            if "</" in (text := getattr(element, part) or ""):
                setattr(element, part, _ESCAPED_TAG.sub(lambda tag: _TAG_TEXTS.get(tag[0].lower(), ""), text))


def _replace(element: Element, text: str) -> None:
    del element[:]
    element.text = text


def _attached(element: Element, root: Element) -> bool:
    return any(ancestor is root for ancestor in element.iterancestors(root.tag))


def _formula(element: Element, left_out: Counter[str]) -> None:
    math = next(element.iter(_MATH), None)
    if math is not None:
        text = math.text or ""
    else:
        for tex in element.iter("tex-math"):
            tex.text = ""
        for sup in inner_first(element, "sup"):
            _superscript(sup)
        text = "" if element.tag == "disp-formula" else raw_text(element).strip()
    if element.tag == "disp-formula" or not 0 < len(text) <= _LONGEST_FORMULA:
        left_out["equations"] += max(1, len(text.split()))
        stop = text[-1] if text.endswith((".", ",", ";")) else ""
        text = GAP + stop
        if element.tag == "disp-formula":
            text = f" {text}" if (element.tail or "").startswith((".", ",", ";")) else f" {text} "
    _replace(element, text)


def _linear(node: Element) -> str:
    """MathML on one line: x^2, (a+b)/2."""
    name = node.tag.rpartition("}")[2]
    if name in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if not len(node):
        return " " if name == "mspace" else (node.text or "").strip("\n\t")
    parts = [_linear(child) for child in node]
    joiners = _MATH_JOINERS.get(name, ())
    if name == "msub" and len(parts) == 2 and not parts[0][-1:].isdigit():
        return "".join(parts)  # as <sub> is read
    if joiners and len(parts) == len(joiners) + 1:
        parts = [part if re.fullmatch(r"[−-]?[\w.]*|.|\(.*\)", part) else f"({part})" for part in parts]
        return parts[0] + "".join(map(str.__add__, joiners, parts[1:]))
    if name == "mfenced":
        return node.get("open", "(") + ",".join(parts) + node.get("close", ")")
    if name == "msqrt":
        return f"√({''.join(parts)})"
    return (" " if name in ("mtable", "mtr", "mroot", "munderover") else "").join(parts)


def _superscript(sup: Element) -> None:
    parent = sup.getparent()
    xref = parent if parent.tag == "xref" else next(sup.iter("xref"), None) if len(sup) else None
    text = raw_text(sup)
    if xref is None:
        if text[:1].isdigit() and _CITED_NUMBERS.fullmatch(text) and _ends_sentence(_text_before(sup)):
            _replace(sup, _cited(text))  # a citation that was not linked
        elif not _NO_CARET.fullmatch(text):
            _replace(sup, f"^{text.lstrip()}")
    elif xref.get("ref-type") in ("bibr", "ref", None):
        _replace(sup, _cited(text))
    elif xref.get("ref-type") in ("fn", "table-fn", "author-notes", "aff"):
        _replace(sup, "")
    else:
        _replace(sup, f" {text}")


def _ends_sentence(text: str) -> bool:
    return text.endswith(".") and bool(re.fullmatch(r"[^\W\d]{4}|.{3}\)", text[-5:-1]))


def _cited(text: str) -> str:
    inner = text.strip().strip(f"[](){_OPEN}{_CLOSE}")
    return f"{_OPEN}{inner}{_CLOSE}{' ' if text[-1:].isspace() else ''}" if inner else text


def _bare_citations(root: Element) -> None:
    """Some journals raise citations by style sheet alone: "in mice.<xref>12</xref>"."""
    sample = [xref for _, xref in zip(range(12), root.iter("xref"), strict=False) if _is_number(xref)]
    glued = 0
    for xref in sample:
        before = _text_before(xref)
        if before.rstrip().endswith(("[", "(")):
            return
        glued += len(before) > 2 and (before[-1].isalpha() or before[-1] in ".,;)")
    if glued:
        for xref in root.iter("xref"):
            if _is_number(xref):
                xref.text = _cited(xref.text)


def _is_number(xref: Element) -> bool:
    return xref.get("ref-type") == "bibr" and bool(_CITED_NUMBERS.fullmatch(xref.text or ""))


def _text_before(element: Element) -> str:
    previous = element.getprevious()
    return (element.getparent().text if previous is None else previous.tail) or ""
