"""What the titles of an act's articles and divisions say of the rules under them."""

from __future__ import annotations

from itertools import takewhile

import numpy as np

from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.summarizers.context.wording import phrase

DIVISIONS = ("part", "title", "chapter", "section", "subsection")
_INSIDE = " > "


def enclosing(view: DocumentView, section: int) -> list[int]:
    """A section and those around it, from the inside out."""
    found = []
    while section >= 0:
        found.append(int(section))
        section = view.document.sections.parent[section]
    return found


def division_of(view: DocumentView, unit: int) -> str | None:
    """The titled divisions around a unit's article, which may confine its rules to some persons or goods."""
    sections, around = view.document.sections, enclosing(view, view.within("article")[unit])
    titled = (one for one in reversed(around) if sections.kind[one] in DIVISIONS and sections.title[one])
    return _INSIDE.join(_name(view, one) for one in titled) or None


def newly_opened(division: str | None, before: str | None) -> str | None:
    """The levels of a division that the one before does not share, so that a chapter is named once."""
    if not division or division == before:
        return None
    levels = division.split(_INSIDE)
    shared = takewhile(
        lambda pair: pair[0] == pair[1], zip(levels[:-1], (before or "").split(_INSIDE), strict=False)
    )
    return _INSIDE.join(levels[len(list(shared)) :])


def heading_of(view: DocumentView, unit: int) -> str | None:
    """Its article's title. Among titled articles, one without a title, or an annex, goes by its label."""
    sections, article, annex = (
        view.document.sections,
        view.within("article")[unit],
        view.within("annex")[unit],
    )
    if article >= 0 and sections.title[article]:
        return str(sections.title[article])
    own = article if article >= 0 else annex
    return _name(view, own) or None if own >= 0 and _has_titles(view) else None


@once_per_view
def titled_exceptions(view: DocumentView) -> list[int]:
    """The articles and divisions whose titles announce exceptions, derogations, exemptions or exclusions."""
    sections, announces = view.document.sections, phrase(view.language, "announces_exception")
    articles = np.unique(view.within("article")).tolist()
    candidates = sorted({one for article in articles for one in enclosing(view, article)})
    return [one for one in candidates if announces.search((sections.title[one] or "").lower())]


@once_per_view
def _has_titles(view: DocumentView) -> bool:
    sections = view.document.sections
    return view.document.info.kind == "act" and any(sections.title[sections.kind == "article"])


def _name(view: DocumentView, section: int) -> str:
    sections = view.document.sections
    return " ".join(filter(None, (sections.label[section], sections.title[section])))
