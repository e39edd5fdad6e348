"""A part of a brief as lines, which each format then dresses in its own way."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from structdb.briefs.content import OTHER_DATE, Content, Part, Passage
from structdb.briefs.wording import says, spelled_date
from structdb.summarizers.context.quotation import Sentence

_MOST_PARTIAL_DATES = 6
_ARTICLE_NUMBER = re.compile(r"\d+\w*(?:\.\d+)*(?:[\s-](?:bis|ter|quater|[a-z]+ies|[^\W\d])\b)*")


@dataclass
class Line:
    kind: str  # "quote", "date", "names" or "note"
    text: str
    caption: str = ""  # before the text, in structdb's words or as the title of the article
    place: str = ""
    label: str = ""
    depth: int = 0
    marks: list[str] = field(default_factory=list)


def lines(brief: Content, part: Part) -> Iterator[Line]:
    if part.name == "dates":
        yield from _timeline(brief)
    for at, passage in enumerate(part.passages):
        if passage.depths:
            repeats = at and passage.caption == part.passages[at - 1].caption
            yield from _quoted(replace(passage, caption="") if repeats else passage)
        else:
            yield Line("names", "; ".join(_name(one, part) for one in passage.sentences), passage.caption)
    if part.notes:
        yield Line("note", " ".join(part.notes))


def byline(brief: Content) -> str:
    return " · ".join(filter(None, (brief.key, brief.source)))


def _quoted(passage: Passage) -> list[Line]:
    """A line for each paragraph. A point's place is its lead-in's with its label, and is not repeated."""
    found: list[Line] = []
    place = ""
    for at, (sentence, depth) in enumerate(zip(passage.sentences, passage.depths, strict=True)):
        found += (Line("note", mark, depth=depth) for mark in sentence.marks_before)
        if at in passage.joined and not found[-1].marks:
            found[-1].text += " " + sentence.text
        else:
            is_evident = depth > 0 and _is_point_of(sentence, place)
            place = place if is_evident else sentence.path
            caption = "" if at else passage.caption
            found.append(
                Line(
                    "quote", sentence.text, caption, "" if is_evident else place, sentence.label or "", depth
                )
            )
        found[-1].marks += sentence.marks
    return found


def _is_point_of(sentence: Sentence, place: str) -> bool:
    path = sentence.path
    return path == place or path.startswith(place + "(") or path.endswith(sentence.label or "\n")


def _name(name: Sentence, part: Part) -> str:
    if part.name == "changes":
        return f"{name.text} [{name.path}]"
    number = _ARTICLE_NUMBER.search(name.label or "")
    is_article = part.name == "contents" and (name.provision or "").startswith("art_")
    return f"{number[0]}\u00a0{name.text}" if number and is_article else name.labelled.strip()


def _timeline(brief: Content) -> Iterator[Line]:
    """The dates in their order. Of many that hold in part only, the clauses below give the later ones."""
    places: dict[tuple[str, str, bool], list[str]] = {}
    rows = sorted((row for row in brief.dates if row.date), key=lambda row: (row.date, not row.is_general))
    for row in rows:
        day = spelled_date(row.date, brief.language) if row.date else ""
        places.setdefault((day, row.kind, row.is_general), []).append(row.path)
    partial = [key for key in places if not key[2]]
    for (day, kind, is_general), paths in places.items():
        if (day, kind, is_general) not in partial[_MOST_PARTIAL_DATES:]:
            meaning = says(brief.language, kind)
            yield Line(
                "date",
                meaning if is_general else says(brief.language, "in_part", what=meaning),
                day,
                ", ".join(dict.fromkeys(paths)),
            )
    undated = [row for row in brief.dates if not row.date]
    for kind in dict.fromkeys(row.kind for row in undated):
        meaning = (
            says(brief.language, "in_part", what=says(brief.language, "dates"))
            if kind == OTHER_DATE
            else says(brief.language, kind)
        )
        cited = ", ".join(dict.fromkeys(row.path for row in undated if row.kind == kind))
        yield Line("date", says(brief.language, "undated"), meaning[0].upper() + meaning[1:], cited)
    if len(partial) > _MOST_PARTIAL_DATES:
        yield Line("note", says(brief.language, "and_more", count=len(partial) - _MOST_PARTIAL_DATES))
