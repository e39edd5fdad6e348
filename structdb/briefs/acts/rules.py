"""An act's main rules: the opening rule of its weightiest articles, spread over its chapters."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from structdb.briefs.acts.articles import Article, own_articles
from structdb.briefs.acts.weights import article_weights, wording_weight
from structdb.briefs.excerpts import (
    Excerpts,
    Units,
    lowered,
    whole,
    with_paragraph,
    without_points,
    word_count,
)
from structdb.briefs.wording import cue
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.gaps import with_lead_ins
from structdb.summarizers.context.lists import has_label, lists_of
from structdb.summarizers.context.passages import is_quotable, may_be_shortened
from structdb.summarizers.context.pointers import qualifiers
from structdb.summarizers.context.wording import openings, phrase

WORDS = 560
_RULE_WORDS = 130
_LONG_RULE_WORDS = 240  # for the weightiest rules, and those of a short act
_LONG_RULES = 3
_WEIGHTIEST_RULE_WORDS = 330
_TIME_LIMIT_WORDS = 160  # of one article
_NAMED = 12  # so many of the weightiest articles are named if they are not quoted
_SOME_POINTS = 140  # words of a long list whose points each stand alone
_LONG_LIST = 5  # points
_TELLING_LEAD_IN = 22  # words, from which a lead-in says something without its list
_QUALIFIER_WORDS = 60  # an exception that is no longer is quoted, and not only pointed to
_PARAGRAPH_WORDS = 70
_FEW_WORDS = 150  # procedure is quoted only if the other rules have no more
_FIRST_HEADS = 4
_SHORT_ACT = 8  # articles with rules
_ELSEWHERE = frozenset({"purpose", "scope", "definitions", "penalties", "dates", "changes", "exclusions"})

# These are added to an article's weight.
_LATER = -0.3  # for each paragraph before it in its article
_SAME_DIVISION = -0.2  # for each rule already taken from it
_WITHOUT_POINTS = -0.1
_SPAN = 1.45  # no rule is quoted that weighs this much less than the weightiest article


class _Rule(NamedTuple):
    article: Article
    units: Units
    weight: float


def rules(view: DocumentView, taken: set[int], words: int = WORDS) -> Excerpts:
    """`taken` are the units that other headings quote."""
    articles = [a for a in own_articles(view) if not a.amends and a.topics.isdisjoint(_ELSEWHERE)]
    weights, found = article_weights(view, articles), Excerpts()
    weightiest = sorted(articles, key=weights.__getitem__, reverse=True)
    long_rules = _LONG_RULES if len(articles) > 2 * _SHORT_ACT else _SHORT_ACT
    central = [article for article in weightiest if article.units[0] not in taken][:1]
    pending: list[_Rule] = []
    for article in articles:
        longest = _LONG_RULE_WORDS if article in weightiest[:long_rules] else _RULE_WORDS
        longest = _WEIGHTIEST_RULE_WORDS if article in central else longest
        pending += _opening_rule(view, article, weights[article], taken, longest)
    division = view.within("chapter", "title", "part")
    used: Counter[int] = Counter()
    least = max(weights.values()) - _SPAN if len(articles) > _SHORT_ACT else -math.inf
    while pending:
        best = max(pending, key=lambda rule: rule.weight + _SAME_DIVISION * used[division[rule.units[0]]])
        pending.remove(best)
        is_filler = "procedure" in best.article.topics and word_count(view, found.units) > _FEW_WORDS
        is_opening = found.units.isdisjoint(best.article.units)
        if best.weight > least and not is_filler and found.add(view, best.units, words):
            used[division[best.units[0]]] += int(division[best.units[0]] >= 0)
            pending += _next_rule(view, best, taken)
            if is_opening and best.article in weightiest[:_LONG_RULES]:
                for units in _time_limits(view, best, taken).groups:
                    found.add(view, units, words)
    quoted = {view.section[unit] for unit in found.units | taken}
    found.left_out = [
        article.units[0]
        for article in weightiest[:_NAMED]
        if article.section not in quoted
        and (article.title or article in weightiest[:_LONG_RULES])
        and "procedure" not in article.topics
        and weights[article] > least
    ]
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
        yield _Rule(article, units, weight + wording_weight(view, head, units) + _LATER / 2 * bool(at))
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
    if found.groups:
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
                rule.article, units, rule.weight + _LATER + min(wording_weight(view, heads[0], units), 0)
            )


def _time_limits(view: DocumentView, rule: _Rule, taken: set[int]) -> Excerpts:
    """The later paragraphs of a rule's article that say within what time it must be obeyed."""
    limit, found = cue(view.language, "time_limit"), Excerpts()
    for head in rule.article.heads:
        opens_paragraph = has_label(view)[head] and view.paragraph[head - 1] != view.paragraph[head]
        is_later = opens_paragraph and head > rule.units[0] and head not in taken
        if is_later and _is_rule(view, head) and limit.search(lowered(view)[head]):
            found.add(view, with_paragraph(view, head, _PARAGRAPH_WORDS), _TIME_LIMIT_WORDS)
    return found


def _with_exception(view: DocumentView, head: int, units: Units) -> Units:
    for qualifier in (one for unit in units for one in qualifiers(view, unit)):
        is_saving = cue(view.language, "saving").search(openings(view)[qualifier.unit])
        if view.section[qualifier.unit] == view.section[head] and not is_saving:
            added = {*whole(view, qualifier.unit)} - {*units}
            if added and word_count(view, added) <= _QUALIFIER_WORDS:
                return tuple(sorted({*units, *added}))
    return units
