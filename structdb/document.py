"""The document tree: what loaders produce and exporters consume."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

# Sections that are a human summary of something, and so can be an experiment's reference.
REFERENCE_KINDS = ("abstract", "lay_summary", "key_points", "summary")
# Nothing in or under these sections is body. `front` holds the title and keywords once stored.
NOT_BODY_SECTIONS = frozenset({"front", "teaser", *REFERENCE_KINDS})
# Each of these is stored as one sentence, and is never body.
NOT_BODY_PARAGRAPHS = frozenset({"title", "heading", "keyword", "row"})
UNSPLIT_PARAGRAPHS = NOT_BODY_PARAGRAPHS | {"sentence"}
DOCUMENT_KINDS = ("act", "article", "summary", "judgment", "text")
MAX_DEPTH = 50


def has_body(kind: str) -> bool:
    """A summary page has none: all of it is some other document's reference."""
    return kind != "summary"


@dataclass(slots=True, eq=False)
class Paragraph:
    """A block of text, without its label.

    Kinds: `text`, `item`, `recital`, `citation` ("Having regard to ..."), `formula` ("HAS ADOPTED
    THIS REGULATION:"), `signature`, `quote`, `heading` for a sub-heading that opens no section, `row`
    for a row of an act's table, and `sentence` for one that a data set gives by itself.
    """

    text: str
    kind: str = "text"
    label: str | None = None  # as written: "(a)", "1.", "—"
    lead_in: Paragraph | None = None  # the earlier paragraph that introduces this list item


@dataclass(slots=True, eq=False)
class Section:
    """A node of the tree, with its paragraphs and subsections in reading order.

    Kinds: `section`, `preamble`, `part`, `title`, `chapter`, `article`, `final`, `annex`, `box`,
    `ruling`, and those in NOT_BODY_SECTIONS.
    """

    kind: str = "section"
    label: str | None = None  # "Article 5"
    title: str | None = None  # "Principles"
    children: list[Paragraph | Section] = field(default_factory=list)

    def walk(self) -> Iterator[Paragraph | Section]:
        """This section and everything under it, in reading order."""
        yield self
        for child in self.children:
            if isinstance(child, Section):
                yield from child.walk()
            else:
                yield child


@dataclass(frozen=True, slots=True)
class Edition:
    """An issue of a journal, or of the Official Journal."""

    journal: str
    issn: str | None = None
    volume: str | None = None
    issue: str | None = None
    published_on: date | None = None


@dataclass(slots=True, eq=False)
class Document:
    """One parsed file or record. Kinds: `article`, `act`, `summary`, `judgment`, `text`.

    A `summary` document has one top section of kind `summary`, with any `key_points` inside it, and
    names the works that it summarises in `covers`. In any other document, a section whose kind is in
    REFERENCE_KINDS summarises the document itself. A `text` may have several abstracts, each a
    reference of its own.
    """

    key: str
    language: str  # ISO 639-1
    kind: str
    title: str = ""
    sections: list[Section] = field(default_factory=list)
    work_key: str = ""  # the key itself unless given
    keywords: list[str] = field(default_factory=list)
    covers: list[str] = field(default_factory=list)  # work keys, in order
    edition: Edition | None = None
    published_on: date | None = None
    left_out: Counter[str] = field(default_factory=Counter)  # source words not kept, by reason
    read_as: str = ""  # how a record's fields were understood, where the user should be told

    def __post_init__(self) -> None:
        self.work_key = self.work_key or self.key

    def walk(self) -> Iterator[Paragraph | Section]:
        for section in self.sections:
            yield from section.walk()
