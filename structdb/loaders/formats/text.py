"""Whatever no other format claims: summaries and acts as text, Markdown, and plain prose."""

import re

from structdb.errors import BadInput
from structdb.loaders.source import Parts, Source

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".qmd", ".rmd")
_ATX_HEADING = re.compile(r"^#{1,6} +\S", re.MULTILINE)
_MARKDOWN_SIGN = re.compile(r"^#{1,6} +\S|^```|\S *\n(?:={3,}|-{3,}) *$|\]\(https?://", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n\s*[\w-]+:")


def read(source: Source, language: str | None) -> Parts:
    from structdb.loaders import eurlex, summaries

    text, filename = source.text(), source.filename
    if not text.strip():
        raise BadInput("the file is empty.")
    named_markdown = source.suffix in MARKDOWN_SUFFIXES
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
