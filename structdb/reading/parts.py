"""The parts of a document that a summary can be narrowed to."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from structdb.errors import NotFound
from structdb.law.places import format_place, paragraphs_at, parse_place
from structdb.metrics.document_view import DocumentView
from structdb.text.tokens import words

_DIVISIONS = ("part", "title", "chapter", "section")
_CHOICES = 20
_NUMBERED = re.compile(r"\d|\b[ivx]+$", re.IGNORECASE)


class Part(NamedTuple):
    name: str
    units: np.ndarray


def find_part(view: DocumentView, place: str) -> Part:
    """A place in an act, or else the sections with this title, or with these words in their title."""
    document = view.document
    provision = parse_place(place, view.language) if document.info.kind == "act" else None
    if provision and (rows := paragraphs_at(document, provision)):
        part = Part(format_place(provision, view.language), np.flatnonzero(np.isin(view.paragraph, rows)))
    elif sections := _titled(view, place, exactly=bool(provision and _NUMBERED.search(place))):
        inside = document.nearest(np.isin(np.arange(len(document.sections)), sections))[view.section] >= 0
        part = Part("; ".join(dict.fromkeys(_name(view, one) for one in sections)), np.flatnonzero(inside))
    else:
        names = [_name(view, one) for one in dict.fromkeys(_chapter_of(view).tolist()) if one >= 0]
        choices = "".join(f"\n  {name}" for name in names[:_CHOICES])
        raise NotFound(
            f"{document.info.key} has no one part called {place!r}. Give a place such as "
            f'"Article 5" or "Chapter II, Section 1", or a heading{":" if choices else "."}{choices}'
        )
    if not len(part.units):
        raise NotFound(f"{document.info.key} has no text to summarise in {part.name}.")
    return part


def chapters(view: DocumentView, among: np.ndarray) -> list[Part]:
    """The chapters that hold these units. An article in no chapter goes with the division around it."""
    chapter = _chapter_of(view)
    if (chapter[among] < 0).all():
        raise NotFound(f"{view.document.info.key} has no chapters there. Leave out --per.")
    is_loose = (chapter < 0) & (view.within("article") >= 0) & (view.within("annex") < 0)
    found = [
        Part(_name(view, one) if one >= 0 else "the articles in no chapter", units)
        for one in np.unique(chapter[among]).tolist()
        if len(units := among[(chapter == one if one >= 0 else is_loose)[among]])
    ]
    return sorted(found, key=lambda part: part.units[0])


def _chapter_of(view: DocumentView) -> np.ndarray:
    """For each unit a section, or -1. The chapters of a text that is no act are its top sections."""
    sections = view.document.sections
    if view.document.info.kind != "act":
        return np.where(sections.path[view.top_section] != "", view.top_section, -1)
    chapter, top = view.within("chapter"), view.top_section
    division = np.where((division := view.within("title", "part")) >= 0, division, top)
    is_divided = np.isin(sections.kind[division], _DIVISIONS) & (sections.path[division] != "")
    return np.where(
        view.within("annex") >= 0, -1, np.where(chapter >= 0, chapter, np.where(is_divided, division, -1))
    )


def _titled(view: DocumentView, place: str, exactly: bool) -> list[int]:
    sections, wanted = view.document.sections, _plain(place)
    body = np.flatnonzero(sections.is_body).tolist() if wanted.strip() else []
    names = {one: (sections.title[one] or "", sections.path[one], _name(view, one)) for one in body}
    same = [one for one in body if wanted in map(_plain, names[one])]
    return same if same or exactly else [one for one in body if wanted in _plain(names[one][0])]


def _plain(text: str) -> str:
    return f" {' '.join(words(text))} "


def _name(view: DocumentView, section: int) -> str:
    sections = view.document.sections
    path, title = sections.path[section], sections.title[section]
    return f"{path}: {title}" if title and not path.endswith(title) else path
