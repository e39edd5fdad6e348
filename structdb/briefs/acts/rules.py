"""An act's main rules: the opening rule of its weightiest articles, spread over its chapters."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from structdb.briefs.acts.articles import Article, own_articles, references
from structdb.briefs.excerpts import (
    Excerpts,
    Units,
    importance,
    lowered,
    whole,
    with_paragraph,
    without_points,
    word_count,
)
from structdb.briefs.wording import cue
from structdb.law.provisions import article_of, provision_ids
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.lists import lists_of
from structdb.summarizers.context.passages import is_quotable, passage
from structdb.summarizers.context.pointers import qualifiers
from structdb.summarizers.context.wording import openings, phrase

WORDS = 620
_RULE_WORDS = 130
_LONG_RULE_WORDS = 200  # for the weightiest rules, and those of a short act
_LONG_RULES = 3
_TELLING_LEAD_IN = 22  # words, from which a lead-in says something without its list
_QUALIFIER_WORDS = 45  # an exception that is no longer is quoted, and not only pointed to
_PARAGRAPH_WORDS = 70
_FIRST_HEADS = 4
_SHORT_ACT = 8  # articles with rules
_NUMBERED = re.compile(r"(?<!\w)\d{1,3}[a-z]?(?:\(\w+\))+|\d/\d")
_ELSEWHERE = frozenset({"purpose", "scope", "definitions", "penalties", "dates", "changes", "exclusions"})

# What an article's weight is made of, beside its rank under `pretrained`, which is from 0 to 1.
_RULE_TITLE = 0.45
_RULE_CHAPTER = 0.25
_PROCEDURE = -0.8
_SANCTIONED = 0.25
_CITED = 0.2
_IN_RECITALS = 0.3
_LATE = -0.3
_CONCRETE = 0.25  # it has a period, a share or a number of workers
_LEANS = -0.08  # for each provision that it cannot be read without
_LATER = -0.3  # for each paragraph before it in its article
_SAME_DIVISION = -0.15  # for each rule already taken from it
_LONG = -0.001  # for each word
_WITHOUT_POINTS = -0.1
_WORST = -0.1


class _Rule(NamedTuple):
    article: Article
    units: Units
    weight: float


def rules(view: DocumentView, taken: set[int], words: int = WORDS) -> Excerpts:
    """`taken` are the units that other headings quote."""
    articles = [a for a in own_articles(view) if not a.amends and a.topics.isdisjoint(_ELSEWHERE)]
    weights, found = _weights(view, articles), Excerpts()
    weightiest = sorted(articles, key=weights.__getitem__, reverse=True)[:_LONG_RULES]
    pending: list[_Rule] = []
    for article in articles:
        longest = _LONG_RULE_WORDS if len(articles) <= _SHORT_ACT or article in weightiest else _RULE_WORDS
        pending += _opening_rule(view, article, weights[article], taken, longest)
    division = view.within("chapter", "title", "part")
    used: Counter[int] = Counter()
    while pending:
        best = max(pending, key=lambda rule: rule.weight + _SAME_DIVISION * used[division[rule.units[0]]])
        pending.remove(best)
        if (best.weight > _WORST or len(articles) <= _SHORT_ACT) and found.add(view, best.units, words):
            used[division[best.units[0]]] += int(division[best.units[0]] >= 0)
            pending += _next_rule(view, best, taken)
    return found.by_section(view)


def best_passages(view: DocumentView, among: np.ndarray, words: int = WORDS) -> Excerpts:
    """For text that is not read by its articles: all of it if it fits, else its best passages."""
    found, units = Excerpts(), np.flatnonzero(among)
    if view.length[units].sum() <= words:
        found.add(view, tuple(units.tolist()))
    else:
        for unit in units[np.argsort(-importance(view)[units], kind="stable")][:words].tolist():
            found.add(view, passage(view, unit), words)
    return found.by_section(view)


def _is_rule(view: DocumentView, head: int) -> bool:
    text = lowered(view)[head]
    if view.kind[head] == "quote" or not is_quotable(view)[head]:
        return False
    if phrase(view.language, "points_elsewhere").search(text):
        return False
    return not any(cue(view.language, name).search(text) for name in ("formality", "defines"))


def _opening_rule(
    view: DocumentView, article: Article, weight: float, taken: set[int], words: int
) -> Iterator[_Rule]:
    """An article opens with its rule. Later sentences mostly depend on it, and are no stand-ins."""
    exception = phrase(view.language, "exception")
    for at, head in enumerate(article.heads[:_FIRST_HEADS]):
        if head in taken or exception.search(openings(view)[head]):
            return
        if not _is_rule(view, head):
            continue
        units, text = whole(view, head), lowered(view)[head]
        if word_count(view, units) > words:
            is_telling = view.length[head] >= _TELLING_LEAD_IN or cue(view.language, "forbids").search(text)
            if not (is_telling and head in lists_of(view).points and (units := without_points(view, head))):
                return
            weight += _WITHOUT_POINTS
        else:
            units = _with_exception(view, head, with_paragraph(view, head, _PARAGRAPH_WORDS))
        yield _Rule(article, units, weight + _for_wording(view, head, units) + _LATER * bool(at))
        return


def _next_rule(view: DocumentView, rule: _Rule, taken: set[int]) -> Iterator[_Rule]:
    """What follows a chosen rule in its article. None follows a list that is not shown."""
    heads = [head for head in rule.article.heads if head > rule.units[-1]]
    if heads and heads[0] == rule.units[-1] + 1 and heads[0] not in taken and _is_rule(view, heads[0]):
        units = with_paragraph(view, heads[0], _PARAGRAPH_WORDS)
        if word_count(view, units) <= _LONG_RULE_WORDS:
            yield _Rule(
                rule.article, units, rule.weight + _LATER + min(_for_wording(view, heads[0], units), 0)
            )


def _with_exception(view: DocumentView, head: int, units: Units) -> Units:
    for qualifier in qualifiers(view, head):
        if view.section[qualifier.unit] == view.section[head]:
            added = {*whole(view, qualifier.unit)} - {*units}
            if added and word_count(view, added) <= _QUALIFIER_WORDS:
                return tuple(sorted({*units, *added}))
    return units


def _for_wording(view: DocumentView, head: int, units: Units) -> float:
    language, text = view.language, lowered(view)[head]
    leanings = len(phrase(language, "leans").findall(text)) + len(_NUMBERED.findall(text))
    return (
        _LONG * word_count(view, units)
        + _LEANS * min(leanings, 4)
        + _CONCRETE * any(cue(language, "concrete").search(lowered(view)[unit]) for unit in units)
        + _PROCEDURE / 2 * bool(cue(language, "official").match(text))
    )


def _weights(view: DocumentView, articles: list[Article]) -> dict[Article, float]:
    document, language = view.document, view.language
    rule, procedure = cue(language, "rule"), cue(language, "procedure")
    cited, sanctioned = _citations(view)
    most_cited = math.log1p(max([3, *cited.values()]))
    recited = _share_recited(view, articles)
    weights = {}
    for at, article in enumerate(articles):
        outer, section = [], article.section
        while (section := document.sections.parent[section]) >= 0:
            outer.append((document.sections.title[section] or "").lower())
        weights[article] = (
            importance(view)[article.units[:6]].max()
            + _RULE_TITLE * bool(rule.search(article.title))
            + _RULE_CHAPTER * any(map(rule.search, outer))
            + _PROCEDURE * ("procedure" in article.topics)
            + _PROCEDURE / 2 * any(map(procedure.search, outer))
            + _SANCTIONED * (article.provision in sanctioned)
            + _CITED * math.log1p(cited[article.provision]) / most_cited
            + _IN_RECITALS * recited[at]
            + _LATE * at / len(articles)
        )
    return weights


def _citations(view: DocumentView) -> tuple[Counter[str], set[str]]:
    """How many other articles cite each article, and which are cited by those on penalties."""
    ids, own = provision_ids(view.document), view.document.info.work_key
    pairs = {
        (article_of(ids[row.paragraph]), article_of(row.target_provision))
        for row in references(view)
        if row.target_work_key == own and row.target_provision
    }
    links = [(source, target) for source, target in pairs if source and target and source != target]
    penal = {article.provision for article in own_articles(view) if "penalties" in article.topics}
    return Counter(target for _, target in links), {target for source, target in links if source in penal}


def _share_recited(view: DocumentView, articles: list[Article]) -> np.ndarray:
    """From 0 to 1: how much the recitals dwell on the words that set each article's title apart."""
    document = view.document
    headings = view.sentences_of_kind("heading")
    by_section = dict(zip(document.sentence_section[headings].tolist(), range(len(headings)), strict=True))
    terms, starts = view.terms_in(headings)
    titles = [
        {*terms[starts[at] : starts[at + 1]].tolist()} - {-1}
        if (at := by_section.get(a.section)) is not None
        else set()
        for a in articles
    ]
    in_titles = Counter(term for title in titles for term in title)
    recited = view.word_term[(view.kind == "recital")[view.word_unit]]
    counts = np.bincount(recited[recited >= 0], minlength=len(view.frequency))
    # A word that the articles use all over says nothing of one of them.
    dwelt = np.log1p(counts) * counts / np.maximum(view.frequency, 1)
    values = np.array([max((dwelt[t] for t in title if in_titles[t] <= 2), default=0.0) for title in titles])
    return values / max(values.max(initial=0), 1)
