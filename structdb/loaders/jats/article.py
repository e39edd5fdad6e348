"""A JATS file, and each article's front matter."""

import re
from collections import Counter
from datetime import date

from structdb.document import Document, Edition, Paragraph, Section
from structdb.errors import BadInput
from structdb.loaders.dates import date_from_parts, month_number
from structdb.loaders.headings import bare_title
from structdb.loaders.jats.inline import flatten, text_of, unescape_tags, words
from structdb.loaders.jats.prose import Prose
from structdb.loaders.keys import bare_key, fallback_key
from structdb.loaders.source import Source
from structdb.loaders.text_document import language_of, stated_language, texts
from structdb.loaders.xml import XML_LANG, Element, parse_xml

# Their names are spelt in several ways, and some files give none.
_PLOS_JOURNALS = {
    "1932-6203": "PLOS ONE",
    "1549-1676": "PLOS Medicine",
    "1545-7885": "PLOS Biology",
    "1553-7404": "PLOS Genetics",
    "1553-7358": "PLOS Computational Biology",
    "1553-7374": "PLOS Pathogens",
    "1935-2735": "PLOS Neglected Tropical Diseases",
}
_MAIN_TYPES = ("", "abstract", "structured", "unstructured", "main", "normal", "regular", "author")
_LAY_TYPE = re.compile(r"summary|editors?(-summary)?|synopsis|patient|executive-summary|.*(lay|plain).*")
_LAY_TITLE = re.compile(
    r"(authors?['’]?s?|editors?['’]?s?['’]?|patient|simple|lay|plain[ -]\w+) (summary|abstract)"
    r"|elife digest|significance( statement)?"
)
_TEASER_TITLE = re.compile(r"(graphic(al)?|visual|video) abstract|highlights|key (points|messages)")
_PLACEHOLDER = re.compile(
    r"\W*(?:n/?a|none|nil|abstract|(?:there is |this \w+ has )?no (?:abstract|summary)[\w ]{0,40}"
    r"|(?:an? |the )?(?:abstract|summary)?:? ?(?:is )?(?:not |un)"
    r"(?:available|applicable|required|provided)[\w ]{0,30}"
    r"|this \w+ does not have an abstract)?\W*",
    re.IGNORECASE,
)
_REGISTRATION = re.compile(r"(\w+ ){0,3}registration( numbers?)?")
_SUBJECT_TREES = ("Discipline", "System Taxonomy", "hwp-journal-coll")
_BACK = {
    "ref-list": "bibliography",
    "ack": "acknowledgments",
    "fn-group": "footnotes",
    "sub-article": "peer review",
    "response": "peer review",
}


def read_jats(source: Source, language: str | None) -> list[Document | BadInput]:
    """The article in a file, or each article of a set."""
    root = parse_xml(source.data)
    articles = [root] if root.tag == "article" else list(root.iter("article"))
    if not articles:
        raise BadInput(f"XML with the root <{root.tag}> and no JATS <article> in it.")
    parts: list[Document | BadInput] = []
    for number, article in enumerate(articles, 1):
        try:
            parts.append(_article(article, source.filename, language))
        except BadInput as error:
            parts.append(BadInput(f"article {number}: {error}") if len(articles) > 1 else error)
    return parts


def _article(article: Element, filename: str, language: str | None) -> Document:
    meta = article.find("front/article-meta")
    if meta is None:
        raise BadInput("a JATS article needs <front> and <article-meta>, and this has none.")
    prose = Prose()
    for element in meta.iterchildren("title-group", "abstract", "kwd-group"):
        unescape_tags(element)
    title = _title(meta, prose.left_out)
    language = stated_language(article.get(XML_LANG), language)
    sections = _abstracts(meta, prose, language or "")
    for part in article:
        if part.tag in ("body", "floats-group", "floats-wrap"):
            sections += prose.body(part)
        elif part.tag == "back":
            sections += _appendices(part, prose)
        elif part.tag in _BACK:
            prose.drop(part, "translations" if part.get("article-type") == "translation" else _BACK[part.tag])
    if not title and not sections:
        raise BadInput("the article has no title, abstract or body.")
    try:
        language = language_of(sections, title, language)
    except BadInput:
        if sum(map(len, texts(sections))) > 2000:
            raise
        language = "en"  # the DTD's default, for a notice too short to tell
    return Document(
        key=_key(meta) or fallback_key(filename, "\n".join([title, *texts(sections)])),
        language=language,
        kind="article",
        title=title,
        sections=sections,
        keywords=_keywords(meta, language, prose.left_out),
        edition=_edition(article, meta),
        published_on=_date(meta, "epub", "pub", "epub-ppub", "epub-original", "ppub", "collection", None),
        left_out=+prose.left_out,
    )


def _field(parent: Element, path: str) -> str:
    element = parent.find(path)
    return "" if element is None else " ".join(text_of(element).split())


def _key(meta: Element) -> str:
    ids = {
        (id_.get("pub-id-type") or "").lower(): text_of(id_) for id_ in reversed(meta.findall("article-id"))
    }
    if doi := bare_key(ids.get("doi", "")):
        return doi
    pmc = ids.get("pmcid") or ids.get("pmc")
    return f"PMC{pmc.removeprefix('PMC')}" if pmc else ""


def _title(meta: Element, left_out: Counter[str]) -> str:
    group = meta.find("title-group")
    if group is None:
        return ""
    for call in list(group.iter("xref")):
        if call.get("ref-type") != "bibr" or len(text_of(call)) < 4:  # "Reply to Smith (2020)" stays
            call.clear(keep_tail=True)
    for mark in group.iter("sup"):
        if (mark.text or "").strip() in ("*", "**", "☆", "★") and not (mark.tail or "").strip():
            mark.text = ""
    flatten(group, left_out)
    parts = (_field(group, name).rstrip("†‡§¶ ") for name in ("article-title", "subtitle"))
    return ": ".join(filter(None, parts))


def _keywords(meta: Element, language: str, left_out: Counter[str]) -> list[str]:
    """The authors' keywords, then the narrowest term of each branch of the journal's subject tree."""
    terms = []
    groups = list(meta.iterchildren("kwd-group"))
    native = _in_language(groups, language)
    for group in groups:
        if group not in native:
            left_out["translations"] += words(group)
        elif "abbrev" not in (group.get("kwd-group-type") or "").lower():
            flatten(group, left_out)
            terms += group.iter("kwd")
    for tree in meta.iterfind("article-categories/subj-group"):
        if tree.get("subj-group-type", "").startswith(_SUBJECT_TREES):
            for group in tree.iter("subj-group"):
                if next(group.iterchildren("subj-group"), None) is None:
                    terms += group.iterchildren("subject")
    return list(dict.fromkeys(filter(None, map(text_of, terms))))


def _in_language(elements: list[Element], language: str) -> set[Element]:
    """Those in the article's language, or all if none is."""
    return {e for e in elements if (e.get(XML_LANG) or language).lower().startswith(language)} or set(
        elements
    )


def _abstracts(meta: Element, prose: Prose, language: str) -> list[Section]:
    sections: list[Section] = []
    found = False
    for element in meta.iterchildren("trans-abstract"):
        prose.drop(element, "translations")
    elements = list(meta.iterchildren("abstract"))
    native = _in_language(elements, language)
    for element in elements:
        type_ = (element.get("abstract-type") or "").strip().lower()
        section = prose.abstract(element)
        if section is None:
            continue
        if _PLACEHOLDER.fullmatch(
            text := " ".join(n.text for n in section.walk() if isinstance(n, Paragraph))
        ):
            prose.left_out["boilerplate"] += len(text.split())
            continue
        # Some publishers put an abstract's heading on its only subsection.
        only = section.children[0] if len(section.children) == 1 else None
        title = bare_title(section.title or (only.title if isinstance(only, Section) else None))
        if _LAY_TITLE.fullmatch(title) or _LAY_TYPE.fullmatch(type_):
            section.kind = "lay_summary"
        elif found or type_ not in _MAIN_TYPES or _TEASER_TITLE.fullmatch(title) or element not in native:
            section.kind = "teaser"
        else:
            found = True
            sections += _main_abstract(section)
            continue
        sections.append(section)
    return sections


def _main_abstract(abstract: Section) -> list[Section]:
    """The abstract, then those of its subsections that are no part of the authors' summary."""
    own, apart = [], []
    for child in abstract.children:
        if isinstance(child, Section):
            title = bare_title(child.title)
            if _REGISTRATION.fullmatch(title) or _TEASER_TITLE.fullmatch(title):
                child.kind = "teaser"
            elif _LAY_TITLE.fullmatch(title) and not title.startswith("significance"):
                child.kind = "lay_summary"
            if child.kind in ("teaser", "lay_summary"):
                apart.append(child)
                continue
        own.append(child)
    return [Section("abstract", abstract.label, abstract.title, own), *apart] if own else apart


def _appendices(back: Element, prose: Prose) -> list[Section]:
    """The prose among the back matter: appendices."""
    for part in back:
        heading = f"{_field(part, 'label')} {_field(part, 'title')}" if part.tag == "sec" else ""
        if part.tag not in ("app-group", "app") and "appendi" not in heading.lower():
            prose.drop(part, _BACK.get(part.tag, "back matter"))
    sections = prose.body(back)
    for section in sections:
        section.kind = "annex"
    return sections


def _edition(article: Element, meta: Element) -> Edition | None:
    journal = article.find("front/journal-meta")
    if journal is None:
        return None
    issns = sorted(
        journal.iterchildren("issn"),
        key=lambda issn: issn.get("pub-type") != "epub" and issn.get("publication-format") != "electronic",
    )
    issn = text_of(issns[0]) if issns else ""
    name = _PLOS_JOURNALS.get(issn) or _field(journal, ".//journal-title") or _field(journal, "journal-id")
    if not issn:
        issn = next((key for key, known in _PLOS_JOURNALS.items() if known.lower() == name.lower()), "")
        name = _PLOS_JOURNALS.get(issn, name)
    if not name and not issn:
        return None
    volume, issue = _field(meta, "volume"), _field(meta, "issue")
    return Edition(
        name or issn, issn or None, volume or None, issue or None, _date(meta, "collection", "ppub")
    )


def _date(meta: Element, *types: str | None) -> date | None:
    """The first valid date of these types; None stands for any."""
    elements = meta.findall("pub-date")
    for wanted in types:
        for element in elements:
            if wanted in (element.get("pub-type"), element.get("date-type")) or wanted is None:
                year, month, day = (element.findtext(name) for name in ("year", "month", "day"))
                season = element.findtext("season") or ""  # "May-Aug"
                if found := date_from_parts(year, month or (season if month_number(season) else None), day):
                    return found
    return None
