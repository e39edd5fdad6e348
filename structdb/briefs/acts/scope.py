"""What an act does, and whom and what it covers."""

from __future__ import annotations

import numpy as np

from structdb.briefs.acts.articles import Article, own_articles
from structdb.briefs.excerpts import (
    Excerpts,
    excerpt,
    lowered,
    whole,
    with_paragraph,
    without_points,
    word_count,
)
from structdb.briefs.wording import cue, has_cue
from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.summarizers.context.passages import is_quotable
from structdb.summarizers.context.wording import openings, phrase

PURPOSE_WORDS = 110
SCOPE_WORDS = 280
_FIRST_PURPOSE_WORDS = 200
_FIRST_SCOPE_WORDS = 400
_PARAGRAPH_WORDS = 90
_FIRST_ARTICLES = 3


def purpose(view: DocumentView) -> Excerpts:
    """From the articles on subject matter; else the recital that names the act's aim; else Article 1."""
    articles = [article for article in own_articles(view)[:_FIRST_ARTICLES] if not article.amends]
    states, scope_units = cue(view.language, "states_purpose"), set(_scope_clauses(view))
    heads = [
        head
        for article in articles
        for head in article.heads
        if head not in scope_units and ("purpose" in article.topics or states.search(lowered(view)[head]))
    ]
    first = own_articles(view)[:1]
    if not heads and first and first[0] in articles and not first[0].topics and _is_plain(view, first[0]):
        heads = [head for head in first[0].heads if head not in scope_units]
    if not heads:
        recitals, aim = np.flatnonzero(view.kind == "recital").tolist(), cue(view.language, "recites_purpose")
        heads = [unit for unit in recitals if aim.search(lowered(view)[unit]) and is_quotable(view)[unit]][:1]
    found = Excerpts()
    for head in heads:
        if not found.groups:
            found.add(view, excerpt(view, head, _FIRST_PURPOSE_WORDS) or without_points(view, head))
        elif has_cue(view.language, "goes_on") and not cue(view.language, "goes_on").match(
            lowered(view)[head]
        ):
            continue
        elif not found.add(view, whole(view, head), PURPOSE_WORDS):
            break
    return found.by_section(view)


def scope(view: DocumentView) -> Excerpts:
    """What the act applies to comes first, and then what it excludes. What finds no room is named."""
    exception, applies = (phrase(view.language, name) for name in ("exception", "applies"))
    clauses = _scope_clauses(view)
    excluding = [unit for unit in clauses if exception.search(lowered(view)[unit])]
    covering = [unit for unit in clauses if unit not in excluding and applies.search(openings(view)[unit])]
    firsts = [
        a.heads[0]
        for a in own_articles(view)
        if "scope" in a.topics and a.heads[:1] and a.heads[0] in clauses
    ]
    found = Excerpts()
    for unit in dict.fromkeys([*firsts, *covering[:2], *excluding[:1], *covering, *excluding, *clauses]):
        units = with_paragraph(view, unit, _PARAGRAPH_WORDS)
        if not found.groups:
            found.add(
                view, units if word_count(view, units) <= _FIRST_SCOPE_WORDS else without_points(view, unit)
            )
        if not found.add(view, units, SCOPE_WORDS):
            found.left_out.append(unit)
    for article in own_articles(view):
        if "exclusions" in article.topics and not article.amends and article.units[0] not in clauses:
            found.left_out.append(article.units[0])
    return found.by_section(view)


def _is_plain(view: DocumentView, article: Article) -> bool:
    """Whether an article without a telling title is not one of definitions."""
    return not cue(view.language, "defines").search(lowered(view)[article.units[0]])


@once_per_view
def _scope_clauses(view: DocumentView) -> list[int]:
    """The sentences of the articles on scope, and any other that says what the act applies to."""
    language, found = view.language, []
    states_scope, states_purpose, defines = (
        cue(language, name) for name in ("states_scope", "states_purpose", "defines")
    )
    applies, exception = (phrase(language, name) for name in ("applies", "exception"))
    articles = own_articles(view)
    for at, article in enumerate(articles):
        if article.amends or "dates" in article.topics or (at > _FIRST_ARTICLES and at >= len(articles) - 2):
            continue
        is_early = at < 2 * _FIRST_ARTICLES and "exclusions" in article.topics
        is_mixed = not article.topics.isdisjoint({"purpose", "definitions"})
        for head in article.heads:
            text = lowered(view)[head]
            if states_scope.search(text):
                found.append(head)
            elif "scope" in article.topics and is_mixed:
                is_later = head != article.heads[0] and not states_purpose.search(text)
                if is_later and not defines.search(text) and (applies.search(text) or exception.search(text)):
                    found.append(head)
            elif is_early or ("scope" in article.topics and not (at == 0 and states_purpose.search(text))):
                found.append(head)
    return found
