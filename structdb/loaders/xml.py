"""XML to a tree of elements. No DTD, entity or URL is resolved, and tags lose their namespace."""

import re
from html.entities import html5
from typing import TypeAlias

from lxml import etree

from structdb.errors import BadInput

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
Element: TypeAlias = etree._Element


def parse_xml(data: bytes, keep_instructions: bool = False) -> Element:
    # Leave collect_ids alone: turning it off makes libxml2 load the DTD.
    parser = etree.XMLParser(
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=not keep_instructions,
    )
    try:
        root = etree.fromstring(data.removeprefix(b"\xef\xbb\xbf").lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise BadInput(_cause(data, error)) from None
    # Names such as &nbsp; are defined in the DTD, which is not read. Any other stays as written.
    entities: list[Element] = list(root.iter(etree.Entity))
    if entities:
        for entity in entities:
            entity.tail = html5.get(f"{entity.name};", entity.text) + (entity.tail or "")
        etree.strip_elements(root, etree.Entity, with_tail=False)
    if root.tag.startswith("{"):
        for element in root.iter(etree.Element):
            if "MathML}" not in element.tag:
                element.tag = element.tag.rpartition("}")[2]
    return root


def _cause(data: bytes, error: etree.XMLSyntaxError) -> str:
    detail = " ".join(error.msg.split())
    if re.search(
        "Excessive depth|too long|Resource limit|amplification|Buffer size|entity reference loop", detail
    ):
        return "XML beyond the limits: 256 levels of elements, 10 MB in one run of text, no entity expansion."
    if "encoding" in detail.lower():
        return f"the XML is not in the encoding that it declares ({detail}). Save it as UTF-8."
    root = re.search(rb"<([A-Za-z][\w.:-]*)", data[:65536].replace(b"\0", b""))
    if not root or b"</" + root[1] + b">" not in data[-256:].replace(b"\0", b""):
        return "truncated XML: the file ends before the document does. Download it again."
    return f"not well-formed XML ({detail}). Mend it or download it again."


def text_at(parent: Element, path: str) -> str:
    """The text of the first element at `path`, on one line; empty if there is none."""
    element = parent.find(path)
    return "" if element is None else " ".join("".join(element.itertext()).split())
