"""A PDF that is no act: an article if it has a DOI or an abstract, and else a text with its headings."""

import re
from collections import Counter

from structdb.document import Document, Paragraph, Section
from structdb.loaders.headings import not_prose
from structdb.loaders.hyphens import Hyphens
from structdb.loaders.pdf import front, margins, outline
from structdb.loaders.pdf.body import BULLET, count_out, read_body, without_back_matter
from structdb.loaders.pdf.layout import Block, joined, read_blocks, runs_on
from structdb.loaders.pdf.sheets import BREAK, SUPERSCRIPT, Sheet, TextLine, unmarked
from structdb.loaders.pdf.tables import take_captioned_tables, take_grids
from structdb.loaders.section_tree import SectionTree
from structdb.loaders.text_document import text_document
from structdb.text.language import detect_language
from structdb.text.normalize import normalize

_CITED = re.compile(r"[(\[]?\d[\d,–\- ]*[)\]]?")
_SEPARATOR = re.compile(", ?| ")
_BEFORE_CITATION = re.compile(r"(?:[^\W\d]{3}|[.,;:)%”] ?)$")


def read_article(sheets: list[Sheet], stated_title: str, filename: str, language: str | None) -> Document:
    left_out: Counter[str] = Counter()
    size, font = _body_type(sheets)
    doi = front.find_doi(sheets, size)
    _take_margins(sheets, size, left_out)
    hyphens = Hyphens((line.text for sheet in sheets for line in sheet.lines), BREAK)
    blocks = read_blocks(sheets)
    title = front.find_title(blocks, stated_title, size)
    blocks = [block for block in blocks if not any(block in part for part in title)]
    headings = {block for block in blocks if outline.is_heading(block, size, font)}
    abstracts = front.find_abstracts(blocks, headings, size)
    keywords = next((b for b in blocks[:400] if front.KEYWORDS.match(b.opening) and b.length < 400), None)
    is_article = bool(doi or abstracts)
    in_abstracts = {block for abstract in abstracts for block in abstract}
    blocks = _after_front(blocks, in_abstracts, headings, left_out) if is_article else blocks
    levels = outline.levels([block for block in blocks if block in headings])
    body = read_body(without_back_matter(blocks, levels, is_article, left_out), levels, size, left_out)
    sections = _sections(body, levels, hyphens)
    if abstract := _own_abstract(abstracts, body):
        sections.insert(0, _abstract(abstract, headings, hyphens))
    count_out(left_out, "translations", list(in_abstracts.difference(abstract)))
    document = text_document(
        sections,
        filename=filename,
        language=language,
        key=doi,
        title=": ".join(_title(part, hyphens) for part in title),
        keywords=keywords
        and re.sub("[·|]", ";", front.KEYWORDS.sub("", _text(keywords, hyphens)).rstrip(".")),
    )
    document.kind = "article" if is_article else "text"
    document.left_out = +left_out
    return document


def _title(blocks: list[Block], hyphens: Hyphens) -> str:
    text = hyphens.join(line.text for block in blocks for line in block.lines)
    return normalize(unmarked(SUPERSCRIPT.sub("", text))).rstrip("*†: ")


def _body_type(sheets: list[Sheet]) -> tuple[float, str]:
    """The size and font of most of the prose before the bibliography."""
    lines: list[TextLine] = []
    for line in (line for sheet in sheets for line in sheet.lines):
        if len(line.text) > 30:
            lines.append(line)
        elif len(lines) > 40 and not_prose(line.text, top=True) == "bibliography":
            break
    lines = lines or [line for sheet in sheets for line in sheet.lines]
    size = margins.main_size(lines)
    fonts = Counter(line.font for line in lines if line.font and abs(line.size - size) < 0.2)
    return size, max(fonts, key=fonts.__getitem__, default="")


def _take_margins(sheets: list[Sheet], size: float, left_out: Counter[str]) -> None:
    left_out["page header"] += len(margins.take_running_heads(sheets).split())
    for sheet in sheets:
        left_out["margins"] += len(" ".join(sheet.sideways).split())
        if sheet.number > 1:  # the first page's rules frame its abstract
            cells = [cell for row in take_grids(sheet) for cell in row]
            left_out["tables"] += sum(len(line.text.split()) for cell in cells for line in cell)
            left_out["tables"] += len(take_captioned_tables(sheet).split())
            left_out["footnotes"] += len(" ".join(margins.take_footnotes(sheet, size)).split())


def _after_front(
    blocks: list[Block], in_abstracts: set[Block], headings: set[Block], left_out: Counter[str]
) -> list[Block]:
    """From the introduction, if it comes soon after the abstract; else from the abstract's end."""
    start = max((at + 1 for at, block in enumerate(blocks) if block in in_abstracts), default=0)
    last_page = 1 + (blocks[start - 1].lines[-1].page if start else 1)
    for at, block in enumerate(blocks):
        if block.lines[0].page > last_page:
            break
        if block in headings and block not in in_abstracts and front.opens_body(block):
            start = at
            break
    count_out(left_out, "front matter", [block for block in blocks[:start] if block not in in_abstracts])
    return [block for block in blocks[start:] if block not in in_abstracts and block.opening]


def _own_abstract(abstracts: list[list[Block]], body: list[Block]) -> list[Block]:
    """The first in the body's language."""

    def language(blocks: list[Block]) -> str | None:
        return detect_language(" ".join(line.text for block in blocks[:20] for line in block.lines))

    if len(abstracts) < 2:
        return abstracts[0] if abstracts else []
    wanted = language(body)
    return next((abstract for abstract in abstracts if language(abstract) == wanted), abstracts[0])


def _abstract(blocks: list[Block], headings: set[Block], hyphens: Hyphens) -> Section:
    whole = joined(blocks, lambda last, block: not {last, block} & headings and runs_on(last, block))
    parts = _sections(whole, dict.fromkeys(headings, 1), hyphens)
    return Section(
        "abstract", children=[n for part in parts for n in ([part] if part.title else part.children)]
    )


def _sections(blocks: list[Block], levels: dict[Block, int], hyphens: Hyphens) -> list[Section]:
    tree = SectionTree()
    for block in blocks:
        if not (text := _text(block, hyphens)):
            continue
        if block in levels:
            number = outline.NUMBER.match(text)
            label, title = (number[1], text[number.end() :]) if number else (None, text)
            tree.items.clear()
            tree.open(levels[block], Section(label=label, title=title))
        elif bullet := BULLET.match(text):
            tree.items[:] = [item := Paragraph(text[bullet.end() :], "item", bullet[1])]
            item.lead_in = tree.lead_in()
            tree.add(item)
        else:
            tree.items.clear()
            tree.add(Paragraph(text))
    return tree.sections


def _text(block: Block, hyphens: Hyphens) -> str:
    text = hyphens.join(line.text for line in block.lines)
    return normalize(unmarked(SUPERSCRIPT.sub(_superscript, text)))


def _superscript(raised: re.Match[str]) -> str:
    """As from JATS: a citation in square brackets, and a power after a caret."""
    text, before = raised[1].strip(), raised.string[max(raised.start() - 4, 0) : raised.start()]
    if not any(map(str.isdigit, text)):
        return text
    if _CITED.fullmatch(text) and _BEFORE_CITATION.search(before):
        return f"{'' if before[-1] in '. ' else ' '}[{_SEPARATOR.sub(',', text.strip('[]()'))}]"
    return text if before[-1:] in " (" else f"^{text}"  # an isotope has its number in front
