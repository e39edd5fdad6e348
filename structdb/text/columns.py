"""A tokenised document as columns: the shape in which text is written, read and computed on.

Rows are in reading order, and refer to each other by index within the document; -1 is "none".
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from datetime import date
from functools import cached_property
from typing import Self

import numpy as np

from structdb import ragged
from structdb.document import NOT_BODY_PARAGRAPHS, Edition, has_body
from structdb.text.tokens import Vocabulary

DerivedRows = dict[str, Sequence[tuple[object, ...]]]  # by table


@dataclass(eq=False)
class Columns:
    """Arrays of equal length. `id` is the row's id in the store, and 0 before it is stored."""

    id: np.ndarray

    def __len__(self) -> int:
        return len(self.id)

    def __getitem__(self, rows: slice) -> Self:
        return type(self)(*(getattr(self, column.name)[rows] for column in fields(self)))

    @classmethod
    def join(cls, parts: Sequence[Self], **shifts: np.ndarray) -> Self:
        """Stack parts, adding to each named column of indexes that part's shift."""
        joined = {c.name: np.concatenate([getattr(part, c.name) for part in parts]) for c in fields(cls)}
        for name, shift in shifts.items():
            moved = joined[name] + np.repeat(shift[: len(parts)], [len(part) for part in parts])
            joined[name] = np.where(joined[name] < 0, -1, moved)
        return cls(**joined)


@dataclass(eq=False)
class Sections(Columns):
    parent: np.ndarray
    kind: np.ndarray
    label: np.ndarray
    title: np.ndarray
    path: np.ndarray  # "CHAPTER II > Article 5", "Methods > Participants"
    is_body: np.ndarray


@dataclass(eq=False)
class Paragraphs(Columns):
    section: np.ndarray
    kind: np.ndarray
    label: np.ndarray
    lead_in: np.ndarray

    def rows(self) -> Iterator[tuple[int, str, str | None, int]]:
        """Each paragraph's section, kind, label and lead-in."""
        return zip(self.section.tolist(), self.kind, self.label, self.lead_in.tolist(), strict=True)


@dataclass(eq=False)
class Sentences(Columns):
    paragraph: np.ndarray
    text: np.ndarray
    tokens: np.ndarray  # how many


@dataclass
class DocumentInfo:
    key: str
    language: str
    kind: str
    title: str
    work_key: str
    content_hash: str
    published_on: date | None = None
    edition: Edition | None = None
    covers: list[str] = field(default_factory=list)
    left_out: dict[str, int] = field(default_factory=dict)
    # Of the bytes it was read from, and how many documents those held: a known file is not parsed again.
    source_hash: str = ""
    source_documents: int = 1
    collection: str = ""
    id: int = 0

    @property
    def has_body(self) -> bool:
        return has_body(self.kind)

    reader_version: int = 1  # of the loaders that read it
    source_place: str | None = (
        None  # a hash of its file's path if that gives no key; for a record, "hash:row"
    )


@dataclass(eq=False)
class Tokenized:
    """One document, or several concatenated, in which case `info` is the first one's."""

    info: DocumentInfo
    vocabulary: Vocabulary
    sections: Sections
    paragraphs: Paragraphs
    sentences: Sentences
    tokens: np.ndarray
    space_after: np.ndarray
    pos: np.ndarray | None = None  # each token's part of speech, where read and tagged
    derived: DerivedRows = field(default_factory=dict)  # computed ahead of writing

    @cached_property
    def token_starts(self) -> np.ndarray:
        return ragged.offsets(self.sentences.tokens)

    @cached_property
    def words(self) -> tuple[np.ndarray, np.ndarray]:
        """Simple tokens and the pieces of composed ones, and each sentence's offset among them."""
        words, starts = ragged.gather(self.vocabulary.parts, self.vocabulary.part_starts, self.tokens)
        return words, starts[self.token_starts]

    @cached_property
    def sentence_words(self) -> np.ndarray:
        """For each sentence, how many words it has."""
        return np.diff(self.words[1])

    @cached_property
    def section_words(self) -> np.ndarray:
        """For each section, the words of its prose and of its subsections'."""
        own = np.bincount(self.sentence_section, self.sentence_words * self.is_prose, len(self.sections))
        totals = own.astype(int).tolist()
        for child, parent in reversed(list(enumerate(self.sections.parent.tolist()))):
            if parent >= 0:
                totals[parent] += totals[child]
        return np.array(totals, int)

    @cached_property
    def is_prose(self) -> np.ndarray:
        """For each sentence: not a title, heading or keyword."""
        prose = [kind not in NOT_BODY_PARAGRAPHS for kind in self.paragraphs.kind.tolist()]
        return np.array(prose, bool)[self.sentences.paragraph]

    @cached_property
    def sentence_section(self) -> np.ndarray:
        return self.paragraphs.section[self.sentences.paragraph]

    @cached_property
    def is_body(self) -> np.ndarray:
        """For each sentence: may a summary be chosen from it?"""
        return self.is_prose & self.sections.is_body[self.sentence_section]

    def nearest(self, marked: np.ndarray) -> np.ndarray:
        """For each section, the closest of itself and its ancestors that is marked, or -1."""
        found = np.where(marked, np.arange(len(marked)), self.sections.parent)
        while (climbing := (found >= 0) & ~marked[found]).any():
            found[climbing] = self.sections.parent[found[climbing]]
        return found

    def prose_under(self, section: int) -> np.ndarray:
        """The sentences of a section and its subsections, without their headings."""
        inside = self.nearest(np.arange(len(self.sections)) == section) >= 0
        return np.flatnonzero(self.is_prose & inside[self.sentence_section])


def concatenate(documents: Sequence[Tokenized]) -> Tokenized:
    """Documents of one batch, one after another."""
    if len(documents) == 1:
        return documents[0]
    sections = ragged.offsets([len(d.sections) for d in documents])
    paragraphs = ragged.offsets([len(d.paragraphs) for d in documents])
    tags = [d.pos for d in documents if d.pos is not None]
    return Tokenized(
        documents[0].info,
        documents[0].vocabulary,
        Sections.join([d.sections for d in documents], parent=sections),
        Paragraphs.join([d.paragraphs for d in documents], section=sections, lead_in=paragraphs),
        Sentences.join([d.sentences for d in documents], paragraph=paragraphs),
        np.concatenate([d.tokens for d in documents]),
        np.concatenate([d.space_after for d in documents]),
        np.concatenate(tags) if len(tags) == len(documents) else None,
    )
