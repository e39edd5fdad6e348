"""Plain text: paragraphs, lists and headings, whether or not the lines are wrapped."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from structdb.document import Document, Paragraph, Section
from structdb.loaders.headings import arrange, is_abstract_title
from structdb.loaders.text_document import text_document
from structdb.loaders.wrapping import is_closed, is_full, wrap_width
from structdb.text.normalize import normalize

_ITEM = re.compile(r"([-*•–—·]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})\)|\d{1,3}\.) (?=\S)")
_BILL_SECTION = re.compile(r"(?P<label>SEC(?:TION|\.) \d{1,5}[A-Z]?)\. (?P<title>[^a-z]{3,400})\.(?: |$)")
# "twice.Engineers", where a line break was lost; not "numpy.linalg.Error" or an address.
_GLUED_SENTENCE = re.compile(r"(?<= )[a-zß-ÿа-я]{3,30}[.!?](?=[A-ZÀ-ÞА-Я][a-zß-ÿа-я]+,? )")
_LONGEST_HEADING = 100


def read_plain(text: str, *, filename: str, language: str | None) -> Document:
    blocks = list(_blocks(text))
    headings = [_is_heading(block, following) for block, following in pairwise([*blocks, ""])]
    title = ""
    if blocks and headings[0] and not is_abstract_title(blocks[0]):
        title = blocks.pop(0)
        del headings[0]
    groups: list[tuple[str | None, list[str]]] = [(None, [])]
    for block, heading, next_heading in zip(blocks, headings, [*headings[1:], False], strict=False):
        # In a run of short lines (authors, an address, verse) only the last can head what follows.
        if heading and not next_heading and not _BILL_SECTION.match(block):
            groups.append((block, []))
        else:
            groups[-1][1].append(block)
    sections = [Section(title=name, children=_nodes(group)) for name, group in groups if group]
    left_out: Counter[str] = Counter()
    document = text_document(arrange(sections, left_out), filename=filename, language=language, title=title)
    document.left_out = left_out
    return document


def paragraphs(text: str) -> list[Paragraph | Section]:
    """The paragraphs and list items of a text in which no headings but a bill's are looked for."""
    return _nodes(list(_blocks(text)))


def _nodes(blocks: list[str]) -> list[Paragraph | Section]:
    """The paragraphs, of which those after a line such as "SEC. 2. DEFINITIONS." go in its section."""
    heads = [(at, found) for at, block in enumerate(blocks) if (found := _BILL_SECTION.match(block))]
    ends = [*(at for at, _ in heads), len(blocks)]
    nodes: list[Paragraph | Section] = [*_listed(blocks[: ends[0]])]
    for (at, head), end in zip(heads, ends[1:], strict=True):
        own = list(filter(None, [blocks[at][head.end() :], *blocks[at + 1 : end]]))
        nodes.append(Section(label=head["label"], title=head["title"], children=[*_listed(own)]))
    return nodes


def _blocks(text: str) -> Iterator[str]:
    lines = [normalize(line) for line in _GLUED_SENTENCE.sub(r"\g<0> ", text).splitlines()]
    width = wrap_width(lines)
    block: list[str] = []
    for line in lines:
        if block and not (line and _continues(block[-1], line, width)):
            yield " ".join(block)
            block = []
        if line:
            block.append(line)
    if block:
        yield " ".join(block)


def _continues(previous: str, line: str, width: int | None) -> bool:
    closed = is_closed(previous)
    full = width and is_full(previous, line, width)
    if item := _ITEM.match(line):
        return bool(full and not closed and item[1][0].isdigit() and not _ITEM.match(previous))
    if is_abstract_title(previous) or _BILL_SECTION.match(line) or _BILL_SECTION.fullmatch(previous):
        return False
    return bool(full) or (not closed and line[0].islower())


def _is_heading(block: str, following: str) -> bool:
    if not following or len(block) > _LONGEST_HEADING:
        return False
    if is_abstract_title(block):
        return True
    item, next_item = _ITEM.match(block), _ITEM.match(following)
    if item and (next_item or not item[1][0].isdigit()):
        return False
    return (block[0].isupper() or block[0].isdigit()) and not is_closed(block) and block[-1] != ","


def _listed(blocks: list[str]) -> Iterator[Paragraph]:
    lead_in = None
    for block in blocks:
        if item := _ITEM.match(block):
            yield Paragraph(block[item.end() :], "item", item[1], lead_in)
        else:
            paragraph = Paragraph(block)
            lead_in = paragraph if block.endswith(":") else None
            yield paragraph
