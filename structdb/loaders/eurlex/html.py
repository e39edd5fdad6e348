"""Acts and judgments as HTML: finds the document in a page, and what the page says about it."""

import re
from contextlib import suppress
from itertools import islice

from lxml import etree
from lxml.html import HtmlElement

from structdb.document import Document
from structdb.errors import BadInput
from structdb.loaders.dates import read_date
from structdb.loaders.eurlex.act import make_document
from structdb.loaders.eurlex.celex import find_celex
from structdb.loaders.eurlex.header import REFERENCE, read_issue, read_reference, set_language
from structdb.loaders.eurlex.lines import ARTICLE, Page
from structdb.loaders.eurlex.markup import all_text, meaning_of, read_markup, text_of
from structdb.loaders.eurlex.plain import read_text
from structdb.loaders.eurlex.refusals import why_no_document
from structdb.text.normalize import normalize
from structdb.textfile import UTF16_MARKS, decode

_PORTAL_PART = re.compile(r"document\d+")
_CONTAINERS = etree.XPath("descendant::div[@id='TexteOnly' or starts-with(@id, 'document')]")
_OWN_CLASS = re.compile(
    r"c?oj-|(?:hd-(?:lg|ti)|doc-ti|s?ti-art|ti-section-1|title-(?:doc|article|annex)-\w+|sum-title-1"
    r"|Typedudocument\w*|Titrearticle|Annexetitre|C\d\d[A-Z]\w+)$"
)
_JUDGMENT_CLASS = re.compile(r"coj-|sum-title-1|C\d\d[A-Z]")
_OPENING_PARAGRAPHS = 60
_CHARSET = re.compile(
    rb"(?:charset|encoding) ?= ?[\"']?((?P<latin>iso-8859-1|latin-?1|us-ascii)"
    rb"|windows-125\d|iso-8859-\d+|koi8-r)\b",
    re.IGNORECASE,
)
_SINGLE_FILE = b"Page saved with SingleFile"  # a browser extension, which leaves out closing tags
_PAGE_START = re.compile(rb"<html[\s>]", re.IGNORECASE)
_PAGE_END = re.compile(rb"</(?:body|html)\s*>", re.IGNORECASE)


def parse_html(data: bytes, charset: str | None = None) -> HtmlElement:
    """Parse a page as a browser would. No DTD, entity or URL is resolved."""
    parser = etree.HTMLParser(
        encoding="utf-8",
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    # lxml.html's own lookup runs Python code for every element touched.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=HtmlElement))
    # Whole pages may follow one another, and libxml2 would stop at the first one's end.
    data, ends = _PAGE_END.subn(b"", _as_utf8(data, charset))
    if not ends and _PAGE_START.search(data, 0, 2000) and _SINGLE_FILE not in data[:2000]:
        raise BadInput("the page is cut short: it has no closing </html>. Download it again.")
    root = etree.fromstring(data or b" ", parser)
    if root is None:
        raise BadInput("it is empty. Download it again.")
    if any("depth" in error.message for error in parser.error_log.filter_from_errors()):
        raise BadInput("its elements are nested too deep to be read whole.")
    return root


def _as_utf8(data: bytes, charset: str | None) -> bytes:
    """Valid UTF-8 is taken as such whatever the page declares, as an editor that saves it leaves that."""
    with suppress(UnicodeDecodeError):
        if data.startswith(UTF16_MARKS):
            return decode(data).encode()
        data.decode()
        return data
    declared = _CHARSET.search(f"charset={charset} ".encode(errors="replace") + data[:4096])
    with suppress(UnicodeDecodeError, LookupError):
        if declared:  # browsers read Latin-1 as windows-1252
            return data.decode("cp1252" if declared["latin"] else declared[1].decode()).encode()
    raise BadInput(
        "it is not UTF-8, nor in an encoding that it declares. Save it as UTF-8 and load it again."
    )


def read_act_html(root: HtmlElement, *, filename: str, language: str | None = None) -> Document:
    """The act or judgment in a page. Several documents in one page are concatenated."""
    page = Page()
    first = next(root.iter("p"), root)
    bare = (first.get("class") or "").endswith(("hd-date", "hd-ti"))  # spares a search of the whole tree
    ids = [] if bare else [(div, div.get("id")) for div in _CONTAINERS(root)]
    parts = [div for div, name in ids if _PORTAL_PART.fullmatch(name)]
    tops = set(parts)
    parts = [div for div in parts if tops.isdisjoint(div.iterancestors("div"))]
    content = parts or root.findall("body")
    opening = list(islice((p for part in content for p in part.iter("p")), _OPENING_PARAGRAPHS))
    classes = {name for p in opening for name in (p.get("class") or "").split()}
    from_court = _prepare_court_page(content, classes)
    legacy = [div for div, name in ids if name == "TexteOnly"]
    if legacy:
        _read_legacy(root, legacy, page, language)
    elif (
        parts
        or from_court
        or any(map(_OWN_CLASS.match, classes))
        or any(REFERENCE.match(text_of(p)) for p in opening[:3])
    ):
        marks = (link for p in opening for link in p.iter("a") if text_of(link).lstrip("►▼ ") == "B")
        page.linked_acts = [act for link in marks if (act := find_celex(link.get("href", "")))]
        _read_front(page, opening)
        for part in content:
            read_markup(part, page)
    if not page.lines:
        raise BadInput(why_no_document(root))
    page.celex = page.celex or _stated_celex(root)
    if parts:
        for element in [*parts, *root.iter("script", "style")]:
            element.clear(keep_tail=True)
        page.leave_out("portal", " ".join(map(all_text, root.iter("body"))))
    return make_document(page, filename, language, kind="judgment" if from_court else "act")


def _prepare_court_page(content: list[HtmlElement], classes: set[str]) -> bool:
    """Give classes to the headings and contents of a court's page. Says whether it is one."""
    headings = [h2 for part in content for h2 in part.iter("h2") if h2.get("class") == "rech"]
    for heading in headings:  # a simplified page, whose parts are known by their anchors
        anchor = heading.xpath("string(preceding::a[@name][1]/@name)")
        heading.set("class", "operative-part" if anchor == "DI" else "sum-title-1")
    for links in headings[0].xpath("../p[1][a[starts-with(@href, '#')]]") if headings else ():
        links.set("class", "toc-item")
    if not headings and not any(map(_JUDGMENT_CLASS.match, classes)):
        return False
    for part in content:
        for title in part.xpath(
            "(.//p[contains(@class, 'NTOC')])[1]/preceding::p[1][contains(@class, 'title')]"
        ):
            title.set("class", "toc-item")
    return True


def _stated_celex(root: HtmlElement) -> str | None:
    """The number in the portal's metadata, or in a page title that is about nothing else."""
    title = root.xpath("string(head/title | body/title)").strip()
    stated = root.xpath("head/meta[@name='WT.z_docID']/@content")[-1:]
    if title.startswith("EUR-Lex") or " " not in title:
        stated.append(title)
    return next(filter(None, map(find_celex, stated)), None)


def _read_legacy(root: HtmlElement, texts: list[HtmlElement], page: Page, language: str | None) -> None:
    """A legacy page's markup shows only where lines end, so it is read as plain text."""
    for element in texts[0].xpath("preceding-sibling::*[self::h1 or self::p][position() < 4]"):
        page.leave_out("page header", " ".join(element.xpath("self::h1//text() | .//em//text()")))
        if element.tag == "h1":
            page.celex = find_celex(text_of(element))
        page.title = page.title or " ".join(map(text_of, element.iter("strong")))
        for publication in element.xpath(".//em/text()"):
            page.set_issue(read_issue(normalize(publication)), read_date(publication))
    for code in root.xpath("//meta[@name='DC.language']/@content"):
        set_language(page, code)
    for text in texts:
        read_markup(text, page, line_breaks=True)
    if page.lines:
        read_text(page, "\n".join(text for _, text, _ in page.lines), language)


def _read_front(page: Page, opening: list[HtmlElement]) -> None:
    """Read a proposal's date, or a consolidated text's header, which is then emptied."""
    for paragraph in opening:
        if paragraph.get("class") == "Emission":
            page.published_on = page.published_on or read_date(text_of(paragraph))
    _keep_repealing_acts(opening)
    reference = next((p for p in opening[:3] if REFERENCE.fullmatch(text_of(p))), None)
    if reference is None:
        return
    # The header is the disclaimer and the tables of amending acts, down to the second rule.
    front, rules = [reference], 0
    for element in reference.itersiblings():
        rules += element.tag == "hr"
        if rules == 2 or text_of(element).startswith("▼"):
            break
        front.append(element)
    else:
        front = [reference]
    lines = [text for element in front for p in element.iter("p") if (text := text_of(p))]
    read_reference(page, lines if len(front) > 1 else list(map(text_of, opening)))
    page.leave_out("page header", " ".join(lines))
    for element in front:
        element.clear(keep_tail=True)


def _keep_repealing_acts(opening: list[HtmlElement]) -> None:
    """A notice of repeal has no text but "Repealed by:" and a table, whose acts become paragraphs."""
    if len(opening) == _OPENING_PARAGRAPHS or any(meaning_of(p.get("class")) == ARTICLE for p in opening):
        return
    for lead_in in (p for p in opening if p.get("class") == "hd-modifiers"):
        for table in lead_in.xpath("following-sibling::*[1][self::table][not(following-sibling::hr)]"):
            table[:] = table.xpath(".//p[@class='title-fam-member']")
            table.tag = "div"
