"""An act's main rules: the opening rule of its weightiest articles, spread over its chapters."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from structdb.briefs.acts.articles import Article, is_procedure, own_articles, references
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
from structdb.summarizers.context.gaps import with_lead_ins
from structdb.summarizers.context.lists import lists_of
from structdb.summarizers.context.passages import is_quotable, may_be_shortened, passage
from structdb.summarizers.context.pointers import qualifiers
from structdb.summarizers.context.wording import openings, phrase

WORDS = 560
_RULE_WORDS = 130
_LONG_RULE_WORDS = 240  # for the weightiest rules, and those of a short act
_LONG_RULES = 3
_NAMED = 12  # so many of the weightiest articles are named if they are not quoted
_SOME_POINTS = 140  # words of a long list whose points each stand alone
_LONG_LIST = 5  # points
_TELLING_LEAD_IN = 22  # words, from which a lead-in says something without its list
_QUALIFIER_WORDS = 60  # an exception that is no longer is quoted, and not only pointed to
_PARAGRAPH_WORDS = 70
_TITLE_START = 14  # words
_FEW_WORDS = 150  # procedure is quoted only if the other rules have no more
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
_IN_TITLE = 0.35
_LATE = -0.4
_CONCRETE = 0.25  # it has a period, a share or a number of workers
_LEANS = -0.08  # for each provision that it cannot be read without
_LATER = -0.3  # for each paragraph before it in its article
_SAME_DIVISION = -0.2  # for each rule already taken from it
_LONG = -0.001  # for each word
_WITHOUT_POINTS = -0.1
_SPAN = 1.45  # no rule is quoted that weighs this much less than the weightiest article


class _Rule(NamedTuple):
    article: Article
    units: Units
    weight: float


def rules(view: DocumentView, taken: set[int], words: int = WORDS) -> Excerpts:
    """`taken` are the units that other headings quote."""
    articles = [a for a in own_articles(view) if not a.amends and a.topics.isdisjoint(_ELSEWHERE)]
    weights, found = _weights(view, articles), Excerpts()
    weightiest = sorted(articles, key=weights.__getitem__, reverse=True)
    long_rules = _LONG_RULES if len(articles) > 2 * _SHORT_ACT else _SHORT_ACT
    pending: list[_Rule] = []
    for article in articles:
        longest = _LONG_RULE_WORDS if article in weightiest[:long_rules] else _RULE_WORDS
        pending += _opening_rule(view, article, weights[article], taken, longest)
    division = view.within("chapter", "title", "part")
    used: Counter[int] = Counter()
    least = max(weights.values()) - _SPAN if len(articles) > _SHORT_ACT else -math.inf
    while pending:
        best = max(pending, key=lambda rule: rule.weight + _SAME_DIVISION * used[division[rule.units[0]]])
        pending.remove(best)
        is_filler = "procedure" in best.article.topics and word_count(view, found.units) > _FEW_WORDS
        if best.weight > least and not is_filler and found.add(view, best.units, words):
            used[division[best.units[0]]] += int(division[best.units[0]] >= 0)
            pending += _next_rule(view, best, taken)
    quoted = {view.section[unit] for unit in found.units | taken}
    found.left_out = [
        article.units[0]
        for article in weightiest[:_NAMED]
        if article.section not in quoted
        and article.title
        and "procedure" not in article.topics
        and weights[article] > least
    ]
    return found.by_section(view)


def changes(view: DocumentView, taken: set[int]) -> Excerpts:
    """An amending act's weightiest instructions, each with the text that it puts in, or with its start."""
    amending = [unit for article in own_articles(view) if article.amends for unit in article.units]
    lists, found = lists_of(view), Excerpts()
    if found.add(view, tuple(amending), WORDS):
        return found.by_section(view)
    formality, official = cue(view.language, "formality"), cue(view.language, "official")
    ranked = []
    for unit in amending:
        quoted = list(range(unit + 1, lists.last[unit] + 1))
        if (
            view.kind[unit] == "quote"
            or (quoted and view.kind[quoted[0]] != "quote")
            or not taken.isdisjoint([unit, *quoted])
        ):
            continue
        first = next((other for other in quoted if is_quotable(view)[other]), unit)
        units = tuple(with_lead_ins(view, [unit, *quoted]))
        if word_count(view, units) > _RULE_WORDS:
            units = tuple(
                with_lead_ins(view, [*range(unit, first), *with_paragraph(view, first, _PARAGRAPH_WORDS)])
            )
        text = lowered(view)[first]
        is_procedure = bool(quoted and formality.search(text)) + bool(official.match(text)) + (not quoted)
        is_concrete = bool(cue(view.language, "concrete").search(text))
        weight = importance(view)[first] + _PROCEDURE / 2 * is_procedure + _CONCRETE * is_concrete
        ranked.append((weight + _LONG * word_count(view, units), units))
    for _, units in sorted(ranked, reverse=True):
        found.add(view, units, WORDS)
    found.left_out = [a.units[0] for a in own_articles(view) if a.amends and found.units.isdisjoint(a.units)]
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
        units = whole(view, head)
        if word_count(view, units) > words:
            if not (units := _part_of_list(view, head)):
                return
            weight += _WITHOUT_POINTS
        else:
            units = _with_exception(view, head, with_paragraph(view, head, _PARAGRAPH_WORDS))
        yield _Rule(article, units, weight + _for_wording(view, head, units) + _LATER / 2 * bool(at))
        return


def _part_of_list(view: DocumentView, lead_in: int) -> Units:
    """Of a list too long to quote: some points if each is true alone, else a lead-in that says enough."""
    points = lists_of(view).points.get(lead_in, [])
    alone = without_points(view, lead_in) if points else ()
    forbids = cue(view.language, "forbids").search(lowered(view)[lead_in])
    found = Excerpts()
    if alone and len(points) >= _LONG_LIST and (forbids or may_be_shortened(view, lead_in)):
        # Prohibitions are of equal rank, so the shortest show the most of them.
        for point in (
            sorted(points, key=lambda point: view.length[point : _end_of_point(view, point)].sum())
            if forbids
            else points
        ):
            own = range(point, _end_of_point(view, point))
            found.add(view, tuple(with_lead_ins(view, own)), _SOME_POINTS + view.length[lead_in])
    if found.groups and (forbids or view.length[lead_in] < _TELLING_LEAD_IN):
        return found.groups[0]
    return alone if forbids or view.length[lead_in] >= _TELLING_LEAD_IN else ()


def _end_of_point(view: DocumentView, point: int) -> int:
    """The unit after a point's last sentence and its sub-points."""
    return int(lists_of(view).last[view.paragraph == view.paragraph[point]].max()) + 1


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
        + _PROCEDURE / 2 * bool(cue(language, "official").match(text) or cue(language, "saving").search(text))
    )


def _weights(view: DocumentView, articles: list[Article]) -> dict[Article, float]:
    document, language = view.document, view.language
    rule = cue(language, "rule")
    cited, sanctioned = _citations(view)
    most_cited = math.log1p(max([3, *cited.values()]))
    recited, titled = _title_weights(view, articles)
    weights = {}
    for at, article in enumerate(articles):
        outer, section = [], article.section
        while (section := document.sections.parent[section]) >= 0:
            outer.append((document.sections.title[section] or "").lower())
        weights[article] = (
            importance(view)[article.units[:6]].max()
            + _RULE_TITLE * bool(rule.search(article.title) and "procedure" not in article.topics)
            + _IN_TITLE * titled[at]
            + _RULE_CHAPTER * any(map(rule.search, outer))
            + _PROCEDURE * ("procedure" in article.topics)
            + _PROCEDURE / 2 * any(is_procedure(view, title) for title in outer)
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


def _title_weights(view: DocumentView, articles: list[Article]) -> tuple[np.ndarray, list[bool]]:
    """For the words that set each article's title apart: how much the recitals dwell on them, from 0 to 1,
    and whether the act's own title has one.
    """
    headings = view.sentences_of_kind("heading")
    terms, starts = view.terms_in(headings)
    by_section = {
        section: {*terms[starts[at] : starts[at + 1]].tolist()} - {-1}
        for at, section in enumerate(view.document.sentence_section[headings].tolist())
    }
    uses = Counter(term for article in articles for term in by_section.get(article.section, ()))
    own = [[term for term in by_section.get(a.section, ()) if uses[term] <= 2 and a.title] for a in articles]
    recited = view.word_term[(view.kind == "recital")[view.word_unit]]
    counts = np.bincount(recited[recited >= 0], minlength=len(view.frequency))
    # A word that the articles use all over says nothing of one of them.
    dwelt = np.log1p(counts) * counts / np.maximum(view.frequency, 1)
    values = np.array([dwelt[title].max(initial=0) for title in own])
    # The title's first words only say whose act it is.
    titled = {
        term
        for term in view.terms_in(view.sentences_of_kind("title")).ids[_TITLE_START:].tolist()
        if term >= 0 and view.terms[term].isalpha()
    }
    return values / max(values.max(initial=0), 1), [not titled.isdisjoint(title) for title in own]
