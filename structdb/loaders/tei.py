"""Articles as GROBID writes them in TEI. The text is renamed to JATS, and read as that."""

from lxml import etree

from structdb.document import Document, Edition
from structdb.errors import BadInput
from structdb.loaders.dates import date_from_parts
from structdb.loaders.jats.prose import Prose
from structdb.loaders.keys import bare_key, fallback_key
from structdb.loaders.source import Source
from structdb.loaders.text_document import language_of, stated_language, texts
from structdb.loaders.xml import XML_LANG, Element, parse_xml, text_at

_JATS_NAMES = {
    "div": "sec", "head": "title", "figure": "fig", "note": "fn", "formula": "disp-formula",
    "listBibl": "ref-list", "item": "list-item", "quote": "disp-quote", "lb": "break",
}  # fmt: skip
_BACK = {"acknowledgement": "acknowledgments", "references": "bibliography"}


def read_tei(source: Source, language: str | None) -> Document:
    root = parse_xml(source.data)
    header, text = root.find("teiHeader"), root.find("text")
    if header is None or text is None:
        raise BadInput("a TEI document needs <teiHeader> and <text>, and this lacks one.")
    prose = Prose()
    abstracts = (prose.abstract(_as_jats(element)) for element in header.iterfind("profileDesc/abstract"))
    sections = list(filter(None, abstracts))
    for body in text.iterfind("body"):
        sections += prose.body(_as_jats(body))
    for part in text.findall("back/div"):
        if part.get("type") != "annex":
            prose.drop(part, _BACK.get(part.get("type"), "back matter"))
            continue
        part.tag = "body"  # GROBID calls all that it cannot place an annex, funding statements too
        for section in prose.body(_as_jats(part)):
            section.kind = "annex"
            sections.append(section)
    if not sections:
        raise BadInput("GROBID found no text in the PDF. If it is a scan, run text recognition on it first.")
    title = text_at(header, "fileDesc/titleStmt/title")
    published = header.find("fileDesc//date[@type='published'][@when]")
    when: str = "" if published is None else published.get("when")
    return Document(
        key=bare_key(text_at(header, "fileDesc/sourceDesc//idno[@type='DOI']"))
        or fallback_key(source.filename, "\n".join([title, *texts(sections)])),
        language=language_of(sections, title, stated_language(text.get(XML_LANG), language)),
        kind="article",
        title=title,
        sections=sections,
        keywords=[word for term in header.iterfind("profileDesc//term") if (word := text_at(term, "."))],
        edition=_edition(header.find("fileDesc/sourceDesc//monogr")),
        published_on=date_from_parts(when[:4], when[5:7], when[8:10]),
        left_out=+prose.left_out,
    )


def _edition(journal: Element | None) -> Edition | None:
    if journal is None or not (name := text_at(journal, "title[@level='j']")):
        return None
    issn = text_at(journal, "idno[@type='eISSN']") or text_at(journal, "idno[@type='ISSN']")
    volume, issue = (
        text_at(journal, f".//biblScope[@unit='{unit}']") or None for unit in ("volume", "issue")
    )
    return Edition(name, issn or None, volume, issue)


def _as_jats(root: Element) -> Element:
    for element in list(root.iterdescendants()):
        if element.tag == "s":  # sentences, where GROBID was asked for them, have no space between them
            element.tail = f" {element.tail or ''}"
        elif element.tag == "ref" and element.get("type") == "foot":
            element.clear(keep_tail=True)
        elif element.tag == "figure" and element.get("type") == "table":
            element.tag = "table-wrap"
        element.tag = _JATS_NAMES.get(element.tag, element.tag)
    _nest_sections(root)
    if root.tag == "abstract":
        for untitled in root.xpath("sec[not(title)]"):
            untitled.tag = "p"
    return root


def _nest_sections(root: Element) -> None:
    """GROBID's sections lie side by side. Only their numbers show that 2.1 is part of 2."""
    by_number: dict[str, Element] = {}
    sections = root.findall("sec")
    numbers = [section.xpath("normalize-space(title/@n)") for section in sections]
    end = max((at for at, number in enumerate(numbers) if number), default=0)
    last = None  # one without a number is part of this, until the numbered text ends
    for at, (section, label) in enumerate(zip(sections, numbers, strict=True)):
        outer = last if at < end else None
        if number := label.rstrip("."):
            etree.SubElement(section, "label").text = label
            outer = by_number.get(number.rpartition(".")[0])
            by_number = {key: value for key, value in by_number.items() if number.startswith(f"{key}.")}
            by_number[number] = last = section
        if outer is not None:
            outer.append(section)
