"""Markdown that reads well, and that loads back to the same tree."""

import re
from collections.abc import Sequence

import yaml

from structdb.document import NOT_BODY_SECTIONS, Document, Paragraph, Section
from structdb.export.passage import Passage
from structdb.export.registry import Record
from structdb.export.sources import DocumentFormat
from structdb.text.normalize import normalize
from structdb.text.pipeline import rebuild

_DEEPEST_HEADING = 5  # "#" is the title, and "######" the last that Markdown has
_DEEPEST_LIST = 8
# Only what could be taken for markup, so that "[12]", "p < 0.05" and "snake_case" stay as they are.
_SPECIAL = re.compile(
    r"[\\*`~|$<&(^#_](?:(?<=[\\*`~|$])|(?<=<)(?! )|(?<=&)(?=#?\w+;)|(?<=\]\()|(?<=\[\^)|(?<![^ ]#)(?<=#)"
    r"|(?<=_)(?:(?<![^\W_]_)|(?![^\W_])))"
)
_BLOCK_START = re.compile(r"\d{1,9}(?=[.)](?: |$))|(?=[-+=>\[])")


class Markdown(DocumentFormat):
    """The whole document, which `load` reads back to the same tree."""

    name, suffix, layout, separator = "markdown", ".md", "each", None
    takes = ("sections", "split")

    def render(self, passage: Passage, record: Record) -> str:
        document = rebuild(passage.document)
        if self.config.view.sections:
            document.sections = _pruned(document.sections, self.config.view.sections)
        return to_markdown(document)


def _pruned(nodes: Sequence[Paragraph | Section], kinds: Sequence[str]) -> list[Section]:
    """The body's sections of these kinds, under the headings that lead to them."""
    kept = []
    for node in nodes:
        if isinstance(node, Paragraph) or node.kind in NOT_BODY_SECTIONS:
            continue
        if node.kind in kinds:
            kept.append(node)
        elif children := _pruned(node.children, kinds):
            kept.append(Section(node.kind, node.label, node.title, [*children]))
    return kept


def to_markdown(document: Document) -> str:
    """The whole document. What Markdown cannot say, such as a section's kind, is in HTML comments."""
    writer = _Writer()
    if title := _escape(document.title):
        writer.add(f"# {title}")
    for section in document.sections:
        writer.section(section, 1)
    return f"---\n{_front_matter(document)}---{''.join(writer.pieces)}\n"


def _front_matter(document: Document) -> str:
    fields = {
        "key": document.key,
        "language": document.language,
        "kind": document.kind,
        "work_key": document.work_key != document.key and document.work_key,
        "date": document.published_on,
        "keywords": list(document.keywords),
        "covers": list(document.covers),
    }
    if edition := document.edition:
        fields |= {"journal": edition.journal, "issn": edition.issn, "volume": edition.volume}
        fields |= {"issue": edition.issue, "issue_date": edition.published_on}
    stated = {name: value for name, value in fields.items() if value} | {"generator": "structdb"}
    return yaml.dump(stated, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=2**30)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True  # or an issue's date would be a reference to the document's


def _escape(text: str | None) -> str:
    return _SPECIAL.sub(r"\\\g<0>", normalize(text or ""))


def _line(label: str | None, text: str, notes: list[str]) -> str:
    label = _escape(label)
    parts = (label and f"**{label}**", text, notes and f"<!-- {' '.join(notes)} -->")
    return " ".join(part for part in parts if isinstance(part, str) and part)


class _Writer:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.numbers: dict[Paragraph, int] = {}  # of the paragraphs written so far
        self.items: list[Paragraph] = []  # the open list items, outermost first
        self.intro: Paragraph | None = None  # what the loader takes for a list's lead-in

    def add(self, block: str) -> None:
        self.pieces.append(f"\n\n{block}")
        self.items, self.intro = [], None

    def section(self, section: Section, depth: int) -> None:
        title = _escape(section.title)
        notes = [] if section.kind == "section" else [f"kind={section.kind}"]
        named = title or _escape(section.label)
        if not named and notes:
            title = section.kind.replace("_", " ").capitalize()
            notes.append("untitled")
        if depth > _DEEPEST_HEADING or not (named or title):
            notes.append(f"depth={depth}")
        marks = "#" * (min(depth, _DEEPEST_HEADING) + 1) + " " if named or title else ""
        self.add(marks + _line(section.label, title, notes))
        in_subsection = False
        for child in section.children:
            if isinstance(child, Section):
                self.section(child, depth + 1)
                in_subsection = True
            elif text := _escape(child.text):
                if in_subsection:
                    self.add(f"<!-- resume={depth} -->")
                    in_subsection = False
                self.paragraph(child, text)

    def paragraph(self, paragraph: Paragraph, text: str) -> None:
        if start := _BLOCK_START.match(text):
            text = f"{start[0]}\\{text[start.end() :]}"
        lead_in = paragraph.lead_in if paragraph.lead_in in self.numbers else None
        notes = [] if paragraph.kind in ("text", "item", "quote") else [f"kind={paragraph.kind}"]
        parents = self.items[:_DEEPEST_LIST]
        level = parents.index(lead_in) + 1 if lead_in is not None and lead_in in parents else 0
        implied = None if paragraph.kind != "item" else lead_in if level else self.intro
        if lead_in is not implied:
            notes.append(f"lead-in={len(self.numbers) - self.numbers[lead_in] if lead_in else 'none'}")
        line = _line(paragraph.label, text, notes)
        if paragraph.kind == "item":
            self.pieces.append(("\n" if self.items else "\n\n") + f"{'  ' * level}- {line}")
            self.items[level:] = [paragraph]
        else:
            self.add(f"> {line}" if paragraph.kind == "quote" else line)
            self.intro = paragraph if text.endswith(":") else None
        self.numbers[paragraph] = len(self.numbers)
