"""A Formex file's documents: which is the act, and what the file says about it."""

from datetime import date

from structdb.document import Document
from structdb.errors import BadInput
from structdb.loaders.eurlex.act import make_document
from structdb.loaders.eurlex.celex import consolidation_key, find_celex
from structdb.loaders.eurlex.header import set_language
from structdb.loaders.eurlex.lines import Page
from structdb.loaders.formex.joining import JOINED_ROOT
from structdb.loaders.formex.lines import LineReader, accept_amendments
from structdb.loaders.source import Source
from structdb.loaders.xml import Element, parse_xml, text_at

_CASE_LAW = ("JUDGMENT", "JUDGMENT.NP", "ORDER", "ORDER.NP", "CONCLUSION", "OPINION", "RULING")


def read_formex(source: Source, language: str | None) -> Document:
    root = parse_xml(source.data, keep_instructions=True)
    accept_amendments(root)
    parts = list(root) if root.tag == JOINED_ROOT else [root]
    texts = [part for part in parts if part.tag not in ("DOC", "PUBLICATION")]
    if not texts:
        raise BadInput("a Formex table of contents, with no text. Load the whole folder or zip.")
    if texts[0].tag == "ANNEX":
        raise BadInput("a Formex annex without its act. Load the whole folder or zip.")
    page = Page()
    _read_facts(page, texts[0], next((part for part in parts if part.tag == "DOC"), texts[0]))
    reader = LineReader(page)
    including: tuple[str, ...] = ()  # the positions of the parts that quote others
    for part in texts:
        position = text_at(part, "BIB.INSTANCE/NO.SEQ")
        reader.read(part, is_quoted=position.startswith(including))
        if part.find(".//QUOT.S/INCL.ELEMENT[@TYPE='FORMEX.DOC']") is not None:
            including += (f"{position}.",)
    return make_document(
        page, source.filename, language, kind="judgment" if texts[0].tag in _CASE_LAW else "act"
    )


def _read_facts(page: Page, main: Element, description: Element) -> None:
    set_language(page, text_at(main, ".//LG.DOC"))
    page.eli = text_at(description, "BIB.DOC/NO.ELI")
    consolidation = main.find("INFO.CONSLEG")
    if consolidation is None:
        page.celex = find_celex(text_at(main, "*/NO.CELEX") or text_at(description, "FMX/*/NO.CELEX"))
        # The act's own file has only the date of its adoption, and periods run from its publication.
        _read_issue(page, description.find("PUBLICATION.REF"), text_at(description, "PUBLICATION.REF/DATE"))
        return
    page.published_on = _date(consolidation.get("START.DATE", ""))
    act = find_celex(text_at(main, "*/FAM.COMP/BIB.DATA/NO.CELEX"))
    page.linked_acts = [act] if act else []
    if page.published_on:
        act = act or f"0{consolidation.get('CONSLEG.REF')}"
        page.celex = find_celex(consolidation_key(act, f"{page.published_on:%Y%m%d}"))
    original = "*/FAM.COMP/BIB.DATA/BIB.INSTANCE.CONS"
    _read_issue(page, main.find(f"{original}/DOCUMENT.REF.CONS"), text_at(main, f"{original}/DATE"))


def _read_issue(page: Page, reference: Element | None, day: str) -> None:
    if reference is not None:
        series, number = text_at(reference, "COLL"), text_at(reference, "NO.OJ").lstrip("0")
        by_act = "/".join(text_at(reference, f"NO.DOC/{name}") for name in ("YEAR", "NO.CURRENT")).strip("/")
        page.set_issue(f"{series} {number}" if number else by_act or None, _date(day))


def _date(digits: str) -> date | None:
    try:
        return date.fromisoformat(digits)
    except ValueError:
        return None
