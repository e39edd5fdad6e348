"""From a .docx file to its Document: an act if it reads as one, else a text with its headings and lists."""

import io
import re
import zipfile
from collections import Counter

from structdb.document import Document, Paragraph, Section
from structdb.errors import BadInput
from structdb.loaders.eurlex import looks_like_act, read_act_text
from structdb.loaders.eurlex.lists import LABEL
from structdb.loaders.headings import arrange, is_abstract_title
from structdb.loaders.plain import read_plain
from structdb.loaders.section_tree import SectionTree
from structdb.loaders.source import Source
from structdb.loaders.text_document import text_document
from structdb.loaders.unpacking import DAMAGE, WORD_TEXT, read_whole
from structdb.loaders.word.paragraphs import TABLE_ROW, WordParagraph, read_paragraphs, words_in
from structdb.loaders.word.styles import Styles
from structdb.loaders.xml import Element, parse_xml

_PART = re.compile(r"word/(styles|numbering|footnotes|endnotes)\d*\.xml")


def read_word(source: Source, language: str | None) -> Document:
    parts = _parts(source.data)
    body = parts["document"].find("body") if "document" in parts else None
    if body is None:
        raise BadInput("a zip file, but no Word document. Unpack it and load the files.")
    left_out = Counter(
        footnotes=sum(words_in(parts[name]) for name in ("footnotes", "endnotes") if name in parts)
    )
    paragraphs = list(read_paragraphs(body, Styles(parts.get("styles"), parts.get("numbering")), left_out))
    text = "\n\n".join(map(_as_text, paragraphs))
    if looks_like_act(text):
        document = read_act_text(text, filename=source.filename, language=language)
        document.left_out += left_out
        return document
    left_out["tables"] = sum(len(p.text.replace("|", "").split()) for p in paragraphs if p.style == TABLE_ROW)
    paragraphs = [paragraph for paragraph in paragraphs if paragraph.style != TABLE_ROW]
    if any(paragraph.heading_level for paragraph in paragraphs):
        title = _take_title(paragraphs)
        sections = arrange(_sections(paragraphs), left_out)
        document = text_document(sections, filename=source.filename, language=language, title=title)
    else:  # its headings, if any, are only set in bold
        text = "\n\n".join(map(_as_text, paragraphs))
        document = read_plain(text, filename=source.filename, language=language)
    document.left_out += left_out
    return document


def _parts(data: bytes) -> dict[str, Element]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = {
                part[1]: name
                for name in archive.namelist()
                if (part := WORD_TEXT.fullmatch(name) or _PART.fullmatch(name))
            }
            return {part: parse_xml(read_whole(archive.open(name))) for part, name in names.items()}
    except DAMAGE as error:
        raise BadInput(f"a damaged Word document ({error}). Open it in Word and save it again.") from None


def _as_text(paragraph: WordParagraph) -> str:
    label = paragraph.label or ("" if paragraph.list_level is None else "–")
    # "Article 1" stands above its name, and "(a)" before its text.
    gap = "\n\n" if " " in label and not LABEL.match(label) else " "
    return f"{label}{gap}{paragraph.text}".strip()


def _take_title(paragraphs: list[WordParagraph]) -> str:
    """Those in the title's style, or else an opening heading above all the others."""
    titles = [paragraph for paragraph in paragraphs if paragraph.style in ("title", "subtitle")][:2]
    first, levels = paragraphs[0], [p.heading_level for p in paragraphs[1:] if p.heading_level]
    if (
        not titles
        and 0 < (first.heading_level or 0) < min(levels, default=9)
        and not is_abstract_title(first.text)
    ):
        titles = [first]
    for title in titles:
        paragraphs.remove(title)
    return ": ".join(title.text.replace("\n", " ") for title in titles)


def _sections(paragraphs: list[WordParagraph]) -> list[Section]:
    tree = SectionTree()
    in_abstract = False  # journals' templates give it a style, and often no heading
    for text, style, label, heading_level, list_level in paragraphs:
        text = text.replace("\n", " ")
        if in_abstract != (style.startswith("abstract") and not heading_level):
            in_abstract = not in_abstract
            tree.open(1, Section("abstract")) if in_abstract else tree.close(1)
        if heading_level:
            tree.items.clear()
            tree.open(heading_level, Section(label=label, title=text or None))
        elif list_level is not None:
            tree.items[list_level:] = [paragraph := Paragraph(text, "item", label)]
            paragraph.lead_in = tree.lead_in()
            tree.add(paragraph)
        elif not (in_abstract and is_abstract_title(text)):
            tree.items.clear()
            tree.add(Paragraph(text, "quote" if style.endswith(("quote", "block text")) else "text"))
    return [
        section for section in tree.sections if section.children or not is_abstract_title(section.title or "")
    ]
