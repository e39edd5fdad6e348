"""An act's own articles, and what their titles say that they are about."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise

from structdb import ragged
from structdb.briefs.wording import cue, has_cue
from structdb.law.provisions import section_ids
from structdb.law.references import CrossReference, cross_references
from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.summarizers.context.amendments import amending_articles
from structdb.summarizers.context.lists import lists_of
from structdb.summarizers.context.wording import phrase
from structdb.text.language import get_language

_TOPICS = ("purpose", "exclusions", "definitions", "penalties", "dates", "changes")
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
    ids, article = section_ids(view.document), view.within("article")
    runs = [
        range(first, end)
        for first, end in pairwise(ragged.run_starts(article).tolist())
        if article[first] >= 0 and ids[article[first]].startswith("art_")
    ]
    is_amending = bool(amending_articles(view).any()) and _says_it_amends(view)
    found = []
    for at, units in enumerate(runs):
        section = int(article[units[0]])
        title = (view.document.sections.title[section] or "").lower()
        heads = [unit for unit in units if lists_of(view).lead_in[unit] < 0]
        topics = _topics(view, units[0], title, at, len(runs) - at)
        amends = is_amending and bool(amending_articles(view)[units[0]])
        found.append(Article(section, ids[section], title, units, heads, frozenset(topics), amends))
    return found


def _says_it_amends(view: DocumentView) -> bool:
    """By its title or by an amending formula. A quotation alone may be a form of words."""
    if any(row.relation == "amends" for row in references(view)):
        return True
    words = get_language(view.language).data.get("references", {})
    if "amended" not in words:
        return "quote" in view.kind
    amending, amended = (
        re.compile(rf"\b(?:{'|'.join(words[name].split())})\b") for name in ("amending", "amended")
    )
    lead_ins = set(lists_of(view).lead_in[view.kind == "quote"].tolist()) - {-1}
    own_ends = phrase(view.language, "for_purposes")
    return bool(amending.search(view.document.info.title.lower())) or any(
        amended.search(text) and not own_ends.search(text)
        for text in (view.text[unit].lower() for unit in lead_ins)
    )


def is_procedure(view: DocumentView, title: str) -> bool:
    """Cooperation is mere procedure, but not in an act on cooperation."""
    subject = view.document.info.title.lower()
    return any(match[0] not in subject for match in cue(view.language, "procedure").finditer(title))


def _topics(view: DocumentView, first: int, title: str, before: int, from_end: int) -> set[str]:
    language, sections = view.language, view.document.sections
    topics = {name for name in _TOPICS if cue(language, name).search(title)}
    if title:
        is_mandate = before < _OPENING_ARTICLES and cue(language, "mandate").search(title)  # of a new body
        # A procedure that an act opens with is what the act is for.
        matter = cue(language, "any_procedure").sub("", title) if before < _OPENING_ARTICLES else title
        is_formal = is_procedure(view, matter) and not is_mandate
    elif has_cue(language, "formality"):
        is_formal = bool(cue(language, "formality").search(view.text[first].lower()))
    else:
        is_formal = before > 0 and from_end == 1
    if from_end > _CLOSING_ARTICLES and not cue(language, "in_force").search(title):
        topics.discard("dates")
    scope, parent = phrase(language, "scope"), sections.parent[view.section[first]]
    is_in_scope = parent >= 0 and scope.fullmatch((sections.title[parent] or "").lower())
    if before >= _OPENING_ARTICLES or cue(language, "other_matter").match(title):
        topics.discard("purpose")
    elif scope.search(title) or (is_in_scope and not topics):
        topics = (topics | {"scope"}) - {"dates"}
    return topics | {"procedure"} if is_formal else topics


@once_per_view
def references(view: DocumentView) -> list[CrossReference]:
    return cross_references(view.document)


@once_per_view
def unit_of_sentence(view: DocumentView) -> dict[int, int]:
    return dict(zip(view.sentences.tolist(), ragged.owners(view.sentence_starts).tolist(), strict=True))
