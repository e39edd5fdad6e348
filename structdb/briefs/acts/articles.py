"""An act's own articles, and what their titles say that they are about."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from structdb import ragged
from structdb.briefs.wording import cue
from structdb.law.provisions import section_ids
from structdb.law.references import CrossReference, cross_references
from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.summarizers.context.amendments import amending_articles
from structdb.summarizers.context.lists import lists_of
from structdb.summarizers.context.wording import phrase

_TOPICS = ("purpose", "exclusions", "definitions", "penalties", "dates", "changes", "procedure")
_OPENING_ARTICLES = 6  # later on, "Objectives" and "Scope" are those of a chapter or a body
_CLOSING_ARTICLES = 12  # earlier, an "Application" is one that somebody lodges


@dataclass(frozen=True, eq=False)
class Article:
    section: int
    provision: str
    title: str  # in lower case
    units: range
    heads: list[int]  # its units that are in no list
    topics: frozenset[str]
    amends: bool  # it is one of an amending act's changes


@once_per_view
def own_articles(view: DocumentView) -> list[Article]:
    """Not those of an annex, or of an agreement that is attached to the act."""
    sections, ids, lists = view.document.sections, section_ids(view.document), lists_of(view)
    article, found = view.within("article"), list[Article]()
    runs = [
        (first, end)
        for first, end in pairwise(ragged.run_starts(article).tolist())
        if article[first] >= 0 and ids[article[first]].startswith("art_")
    ]
    for at, (first, end) in enumerate(runs):
        section = int(article[first])
        title = (sections.title[section] or "").lower()
        topics = {name for name in _TOPICS if cue(view.language, name).search(title)}
        if at >= _OPENING_ARTICLES:
            topics.discard("purpose")
        elif cue(view.language, "mandate").search(title):  # of the body that the act sets up
            topics.discard("procedure")
        elif phrase(view.language, "scope").search(title):
            topics = (topics | {"scope"}) - {"dates"}
        if not title and cue(view.language, "formality").search(view.text[first].lower()):
            topics.add("procedure")
        if at < len(runs) - _CLOSING_ARTICLES and not cue(view.language, "in_force").search(title):
            topics.discard("dates")
        heads = (first + np.flatnonzero(lists.lead_in[first:end] < 0)).tolist()
        amends = bool(amending_articles(view)[first])
        found.append(
            Article(section, ids[section], title, range(first, end), heads, frozenset(topics), amends)
        )
    return found


@once_per_view
def references(view: DocumentView) -> list[CrossReference]:
    return cross_references(view.document)


@once_per_view
def unit_of_sentence(view: DocumentView) -> dict[int, int]:
    return dict(zip(view.sentences.tolist(), ragged.owners(view.sentence_starts).tolist(), strict=True))
