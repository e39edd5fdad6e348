"""Tells a source's format from its content, and hands it to that format's reader.

To add a format, write its reader and give it a branch in `_dispatch`. Readers are imported on first use.
"""

import re
from collections.abc import Sequence

from structdb.document import Document
from structdb.errors import BadInput
from structdb.loaders.source import Problem, Source

_NOT_READ = {
    rb"\s*%PDF-": "a PDF, which structdb does not read. Get the HTML or XML version, or extract its text.",
    rb"\{\\rtf|\xd0\xcf\x11\xe0": "an office document. Save it as plain text or Markdown.",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": "an image, not a document.",
    rb"(?s).{8}DUCK@?\0|SQLite format 3\0": "a database, not a document.",
    rb"PAR1[\0-\x1f]": "a Parquet file. Save its rows as JSON Lines.",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "a 7z, RAR or Zstandard archive. Unpack it first.",
    rb"From: <Saved by|MIME-Version:": "a web archive (MHTML). Save the page as HTML.",
    rb"version https://git-lfs": "a Git LFS pointer, not the file itself. Run: git lfs pull",
}
# Byte order marks and zero bytes are dropped first, as XML and HTML may declare UTF-16.
_FIRST_TAG = re.compile(
    rb"(?:[\s\xef\xbb\xbf\xfe\xff]++|<\?.*?>|<!--.*?-->)*+<(?:(!doctype)\s+)?([a-z][\w:.-]*)[\s/>\[]",
    re.IGNORECASE | re.DOTALL,
)
_JATS_ROOTS = ("article", "pmc-articleset")
_JATS_FRONT = re.compile(rb"<(?:front|article-meta)[\s>]")
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".qmd", ".rmd")
_ATX_HEADING = re.compile(r"^#{1,6} +\S", re.MULTILINE)
_MARKDOWN_SIGN = re.compile(r"^#{1,6} +\S|^```|\S *\n(?:={3,}|-{3,}) *$|\]\(https?://", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n\s*[\w-]+:")


def read(source: Source, language: str | None = None) -> list[Document]:
    """The readable documents in `source`; BadInput, with the cause, if there is none.

    A language stated in the content wins over `language`, which wins over detection.
    """
    parts = _dispatch(source, language)
    if documents := [part for part in parts if isinstance(part, Document)]:
        return documents
    raise BadInput(str(parts[0]))


def read_parts(source: Source, language: str | None = None) -> list[Document | Problem]:
    """As `read`, but never raises: each unreadable part, such as one article of a set, is a Problem."""
    try:
        parts = _dispatch(source, language)
    except BadInput as error:
        parts = [error]
    return [part if isinstance(part, Document) else Problem(source.name, str(part)) for part in parts]


def _dispatch(source: Source, language: str | None) -> Sequence[Document | BadInput]:
    head = source.data[: 2**16]
    if source.record or re.match(rb'(?:\xef\xbb\xbf)?\s*\{\s*"', head):
        from structdb.loaders.records import read_record

        return read_record(source, language)
    for magic, cause in _NOT_READ.items():
        if re.match(magic, head):
            raise BadInput(cause)
    head = head.replace(b"\0", b"")
    tag = _FIRST_TAG.match(head)
    root = tag[2].decode().lower() if tag else None
    declared = b"<?xml" in head[:64] or bool(tag and tag[1])
    if root != "html":
        if (root and _JATS_FRONT.search(head)) or (declared and root in (*_JATS_ROOTS, None)):
            from structdb.loaders.jats import read_jats

            return read_jats(source, language)
        if root is None or source.suffix in _MARKDOWN_SUFFIXES:
            return _read_text(source, language)
    return _read_html(source, root, language)


def _read_html(source: Source, root: str, language: str | None) -> list[Document]:
    from lxml.html.defs import tags

    from structdb.loaders import eurlex, summaries

    if root not in tags and root != "main":
        raise BadInput(
            f"XML with the root <{root}>, which is not JATS. "
            "Download an article's full text as JATS, or an act as HTML."
        )
    page = eurlex.parse_html(source.data)
    reader = summaries.read_summary_html if summaries.is_summary_html(page) else eurlex.read_act_html
    return [reader(page, filename=source.filename, language=language)]


def _read_text(source: Source, language: str | None) -> list[Document]:
    from structdb.loaders import eurlex, summaries

    text, filename = source.text(), source.filename
    if not text.strip():
        raise BadInput("the file is empty.")
    if source.suffix in (".csv", ".tsv"):
        raise BadInput("a data table. Save its rows as JSON Lines, with a text and a summary field.")
    named_markdown = source.suffix in _MARKDOWN_SUFFIXES
    marked_up = _FRONT_MATTER.match(text) or (named_markdown and _ATX_HEADING.search(text))
    if not marked_up and summaries.looks_like_summary(text):
        return [summaries.read_summary_text(text, filename=filename, language=language)]
    if not marked_up and eurlex.looks_like_act(text):
        return [eurlex.read_act_text(text, filename=filename, language=language)]
    if marked_up or named_markdown or _MARKDOWN_SIGN.search(text):
        from structdb.loaders.markdown import read_markdown

        return [read_markdown(text, filename=filename, language=language)]
    from structdb.loaders.plain import read_plain

    return [read_plain(text, filename=filename, language=language)]
