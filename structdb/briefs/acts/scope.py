"""What an act does, and whom and what it covers."""

from __future__ import annotations

from itertools import groupby

import numpy as np

from structdb.briefs.acts.articles import Article, own_articles, unit_of_sentence
from structdb.briefs.acts.clauses import key_dates
from structdb.briefs.excerpts import (
    Excerpts,
    excerpt,
    lowered,
    whole,
    with_paragraph,
    without_points,
    word_count,
)
from structdb.briefs.wording import cue
from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.summarizers.context.amendments import recounts_old_law
from structdb.summarizers.context.lists import has_label, lists_of
from structdb.summarizers.context.passages import is_quotable
from structdb.summarizers.context.pointers import qualifiers
from structdb.summarizers.context.wording import openings, phrase

PURPOSE_WORDS = 130
SCOPE_WORDS = 280
_FIRST_PURPOSE_WORDS = 200
_FIRST_SCOPE_WORDS = 380
_EXCLUSION_WORDS = 110
_VERB = 160  # characters within which a sentence's main verb stands
_PARAGRAPH_WORDS = 90
_FIRST_ARTICLES = 3
_ALIKE = 0.75  # the share of its words that a sentence has in common with a parallel one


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
        heads = (
            [] if first[0].units[0] in scope_units else [h for h in first[0].heads if h not in scope_units]
        )
    if not heads:
        recitals, aim = (
            np.flatnonzero((view.kind == "recital") & ~recounts_old_law(view)).tolist(),
            cue(view.language, "recites_purpose"),
        )
        heads = [unit for unit in recitals if aim.search(lowered(view)[unit]) and is_quotable(view)[unit]][:1]
    found, saving = Excerpts(), cue(view.language, "saving")
    for head in heads[:1]:
        found.add(view, excerpt(view, head, _FIRST_PURPOSE_WORDS) or without_points(view, head))
    if parallel := heads and _parallel_openings(view, heads[0]):
        found.left_out = [h for h in parallel if not found.add(view, whole(view, h), _FIRST_PURPOSE_WORDS)]
        return found.by_section(view)
    for at, head in enumerate(heads[1:]):
        text = lowered(view)[head]
        goes_on = not at or states.search(text) or cue(view.language, "goes_on").match(text)
        if not goes_on or saving.search(text) or not found.add(view, whole(view, head), PURPOSE_WORDS):
            break
    return found.by_section(view)


def _parallel_openings(view: DocumentView, head: int) -> list[int]:
    """Where each division opens with the same rule for another subject, the first alone would mislead."""
    words = set(lowered(view)[head].split())
    divisions = groupby((article.units[0] for article in own_articles(view)), view.top_section.item)
    firsts = [
        next(units) for section, units in divisions if view.document.sections.kind[section] != "article"
    ]
    if head not in firsts:
        return []
    return [
        first
        for first in firsts
        if first > head and len(words.intersection(lowered(view)[first].split())) >= _ALIKE * len(words)
    ]


def scope(view: DocumentView) -> Excerpts:
    """What the act applies to comes first, and then what it excludes. What finds no room is named."""
    states_scope, found = cue(view.language, "states_scope"), Excerpts()
    clauses = [
        unit
        for unit in _scope_clauses(view)
        # A later subparagraph leans on the first, unless it names the act.
        if _opens_provision(view, unit) or states_scope.search(lowered(view)[unit])
    ]
    covering, excluding, others = (
        [unit for unit in clauses if _effect(view, unit) == effect]
        for effect in ("covers", "excludes", "other")
    )
    on_scope = {article.section for article in own_articles(view) if "scope" in article.topics}
    firsts = [
        next(run)
        for section, run in groupby(sorted(covering + others), view.section.item)
        if section in on_scope
    ]
    for unit in firsts or (covering or excluding or clauses)[:1]:
        if not found.add(view, with_paragraph(view, unit, _PARAGRAPH_WORDS), _FIRST_SCOPE_WORDS):
            found.add(view, without_points(view, unit))
    for unit in sorted(found.units):
        for qualifier in qualifiers(view, unit):
            if qualifier.kind == "Conditions":
                found.add(view, whole(view, qualifier.unit), _FIRST_SCOPE_WORDS)
    # The act's own exclusions are never passed over in silence.
    for unit in [unit for unit in excluding if states_scope.search(lowered(view)[unit])][:1]:
        if not found.add(view, whole(view, unit), _FIRST_SCOPE_WORDS) and unit in lists_of(view).points:
            found.add(view, without_points(view, unit))
    room = max(
        SCOPE_WORDS,
        min(word_count(view, found.units), _FIRST_SCOPE_WORDS - _EXCLUSION_WORDS) + _EXCLUSION_WORDS,
    )
    stated = [unit for unit in covering if states_scope.search(lowered(view)[unit])]
    shortest = sorted(excluding, key=lambda unit: word_count(view, whole(view, unit)))
    for unit in dict.fromkeys(
        [
            *stated[:3],
            *excluding[:1],
            *shortest[:2],
            *others[: 0 if stated else 2],
            *covering[:2],
            *shortest,
            *covering,
        ]
    ):
        # "It shall also apply" needs the clause before it.
        earlier = [
            other
            for other in stated or covering
            if other < unit and view.section[other] == view.section[unit]
        ]
        if unit in excluding or found.units.issuperset(earlier):
            found.add(view, with_paragraph(view, unit, _PARAGRAPH_WORDS), room)
    exclusions = [a.units[0] for a in own_articles(view) if "exclusions" in a.topics and not a.amends]
    found.left_out = clauses + exclusions
    return found.by_section(view)


def _opens_provision(view: DocumentView, unit: int) -> bool:
    """In an article without numbered paragraphs, each paragraph does."""
    if lists_of(view).first[unit] != unit:
        return False
    return (
        has_label(view)[unit]
        or not (has_label(view) & (view.kind == "text"))[view.section == view.section[unit]].any()
    )


def _effect(view: DocumentView, unit: int) -> str:
    """Whether a clause on scope "covers" something, "excludes" it, "saves" other law, or does "other"."""
    language, text = view.language, lowered(view)[unit]
    if phrase(language, "exception").search(text[:_VERB]) or cue(language, "excludes").search(text[:_VERB]):
        return "excludes"
    if cue(language, "excludes_from_act").search(text):
        return "excludes"
    if cue(language, "states_scope").search(text):
        return "covers"
    paragraph = np.flatnonzero(view.paragraph == view.paragraph[unit]).tolist()
    if any(cue(language, "saving").search(lowered(view)[other]) for other in paragraph):
        return "saves"
    return "covers" if phrase(language, "applies").search(openings(view)[unit]) else "other"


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
    dated = {unit_of_sentence(view).get(row.sentence) for row in key_dates(view)}
    for at, article in enumerate(articles):
        if article.amends or "dates" in article.topics or not dated.isdisjoint(article.units):
            continue
        is_early = at < 2 * _FIRST_ARTICLES and "exclusions" in article.topics
        is_mixed = not article.topics.isdisjoint({"purpose", "definitions"})
        for head in article.heads:
            text = lowered(view)[head]
            is_exclusion = at < 2 * _FIRST_ARTICLES and cue(language, "excludes_from_act").search(text)
            if states_scope.search(text) or is_exclusion:
                found.append(head)
            elif "scope" in article.topics and is_mixed:
                is_later = head != article.heads[0] and not states_purpose.search(text)
                if is_later and not defines.search(text) and (applies.search(text) or exception.search(text)):
                    found.append(head)
            elif is_early or ("scope" in article.topics and not (at == 0 and states_purpose.search(text))):
                found.append(head)
    return found
