"""What a brief holds. All `text` is the document's own; structdb's words are in captions, notes and marks."""

from __future__ import annotations

import datetime
from dataclasses import dataclass, field
from typing import NamedTuple

from structdb.summarizers.context.quotation import Sentence

OTHER_DATE = "other"  # the kind of a clause that qualifies the dates, or sets one that is not worked out


class Dated(NamedTuple):
    """A date of an act, worked out."""

    kind: str
    date: datetime.date | None  # none if it hangs on a day that the text does not give
    is_general: bool
    provision: str
    path: str


@dataclass(frozen=True)
class Passage:
    """Sentences that are read together; or names, such as defined terms or the titles of articles."""

    caption: str
    sentences: list[Sentence]
    depths: list[int] = field(default_factory=list)  # of each sentence in its lists; none for names
    joined: frozenset[int] = frozenset()  # which of the sentences go on with the paragraph of the one before


@dataclass(frozen=True)
class Part:
    name: str  # the same in every language
    heading: str
    passages: list[Passage]
    notes: list[str]  # such as "None found."

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for passage in self.passages for sentence in passage.sentences]


@dataclass(frozen=True, repr=False)
class Content:
    key: str
    language: str
    kind: str
    title: str
    source: str  # the journal, and the day of publication
    notes: list[str]  # what a reader must know before the rest, such as that the act is only proposed
    dates: list[Dated]
    parts: list[Part]
    footnote: str  # how it was made
