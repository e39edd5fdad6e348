"""XML and HTML: articles as JATS or TEI, acts as Formex, and EUR-Lex's pages."""

import re

from structdb.document import Document
from structdb.errors import BadInput
from structdb.loaders.formats.text import MARKDOWN_SUFFIXES
from structdb.loaders.formex.joining import is_formex
from structdb.loaders.source import Parts, Source

# Byte order marks and zero bytes are dropped first, as XML and HTML may declare UTF-16.
_FIRST_TAG = re.compile(
    rb"(?:[\s\xef\xbb\xbf\xfe\xff]++|<\?.*?>|<!--.*?-->)*+<(?:(!doctype)\s+)?([a-z][\w:.-]*)[\s/>\[]",
    re.IGNORECASE | re.DOTALL,
)
_JATS_ROOTS = ("article", "pmc-articleset")
_JATS_FRONT = re.compile(rb"<(?:front|article-meta)[\s>]")


def read(source: Source, language: str | None) -> Parts | None:
    head = source.data[: 2**16].replace(b"\0", b"")
    tag = _FIRST_TAG.match(head)
    root = tag[2].decode().lower() if tag else None
    declared = b"<?xml" in head[:64] or bool(tag and tag[1])
    if is_formex(source.data):
        from structdb.loaders.formex.document import read_formex

        return [read_formex(source, language)]
    if root == "tei":
        from structdb.loaders.tei import read_tei

        return [read_tei(source, language)]
    if root != "html":
        if (root and _JATS_FRONT.search(head)) or (declared and root in (*_JATS_ROOTS, None)):
            from structdb.loaders.jats.article import read_jats

            return read_jats(source, language)
        if root is None or source.suffix in MARKDOWN_SUFFIXES:
            return None
    if root == "pubmedarticleset":
        from structdb.loaders.pubmed import read_pubmed

        return read_pubmed(source, language)
    from lxml.html.defs import tags

    if root not in tags and root != "main":
        raise BadInput(
            f"XML with the root <{root}>, which is not JATS, Formex or TEI. "
            "Download an article's full text as JATS, or an act as HTML."
        )
    return read_html(source.data, source.filename, language)


def read_html(data: bytes, filename: str, language: str | None, charset: str | None = None) -> list[Document]:
    from structdb.loaders import eurlex, summaries

    page = eurlex.parse_html(data, charset)
    reader = summaries.read_summary_html if summaries.is_summary_html(page) else eurlex.read_act_html
    return [reader(page, filename=filename, language=language)]
