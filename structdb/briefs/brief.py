"""A brief, and a list of them, in each form that a user may ask for."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypedDict

from structdb.briefs.content import Content, Part
from structdb.briefs.formats import html, markdown, text
from structdb.summarizers.context.quotation import SentenceDict

if TYPE_CHECKING:
    import pandas as pd


class DateDict(TypedDict):
    kind: str
    date: str | None
    is_general: bool
    provision: str
    path: str


class CaptionedSentenceDict(SentenceDict):
    caption: str


class PartDict(TypedDict):
    name: str
    heading: str
    notes: list[str]
    sentences: list[CaptionedSentenceDict]


class BriefDict(TypedDict):
    key: str
    language: str
    title: str
    notes: list[str]
    dates: list[DateDict]
    parts: list[PartDict]


class Brief(Content):
    """One document's brief. `str()` gives it as text, and `brief["rules"]` one of its parts."""

    def __getitem__(self, name: str) -> Part:
        return {part.name: part for part in self.parts}[name]

    def to_dict(self) -> BriefDict:
        dates = [
            DateDict(
                kind=kind, date=day.isoformat() if day else None, is_general=general, provision=id_, path=path
            )
            for kind, day, general, id_, path in self.dates
        ]
        parts = list(map(_part_dict, self.parts))
        return BriefDict(
            key=self.key, language=self.language, title=self.title, notes=self.notes, dates=dates, parts=parts
        )

    def to_markdown(self) -> str:
        return markdown.page(self)

    def to_html(self) -> str:
        """One page that has no script and fetches nothing."""
        return html.page([self])

    def __repr__(self) -> str:
        return text.page(self)

    def _repr_html_(self) -> str:
        return html.fragment([self])


class BriefList(list[Brief]):
    def to_markdown(self) -> str:
        return "\n\n---\n\n".join(brief.to_markdown() for brief in self)

    def to_html(self) -> str:
        """One page for all; in print, each brief starts a new sheet."""
        return html.page(self)

    def to_frame(self) -> pd.DataFrame:
        """A row for each brief, with a column for each general date and for each heading."""
        import pandas as pd

        return pd.DataFrame(text.rows(self))

    def __str__(self) -> str:
        return "\n\n\n".join(map(str, self))

    def _repr_html_(self) -> str:
        return html.fragment(self)


def _part_dict(part: Part) -> PartDict:
    sentences: Iterable[CaptionedSentenceDict] = (
        {**sentence.to_dict(), "caption": passage.caption}
        for passage in part.passages
        for sentence in passage.sentences
    )
    return PartDict(name=part.name, heading=part.heading, notes=part.notes, sentences=list(sentences))
