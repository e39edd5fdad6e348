"""The final provisions: the clauses that give an act's dates, and those that repeal other acts."""

from __future__ import annotations

from collections import defaultdict

from structdb.briefs.acts.articles import own_articles, references, unit_of_sentence
from structdb.briefs.excerpts import Excerpts, excerpt, lowered, whole, without_points
from structdb.briefs.wording import cue
from structdb.law.dates import KeyDate, dates
from structdb.law.further_dates import further_dates
from structdb.law.references import CrossReference
from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.summarizers.context.gaps import with_lead_ins
from structdb.summarizers.context.lists import lists_of
from structdb.summarizers.context.wording import YEAR, phrase

DATE_WORDS = 260
REPEAL_WORDS = 110
_LAST_ARTICLES = 3


@once_per_view
def key_dates(view: DocumentView) -> list[KeyDate]:
    return dates(view.document)


@once_per_view
def further_date_units(view: DocumentView) -> list[int]:
    units = unit_of_sentence(view)
    return [units[one] for one in further_dates(view.document, key_dates(view)) if one in units]


def date_clauses(view: DocumentView) -> Excerpts:
    """The general dates always, and the others as far as there is room."""
    found, units = Excerpts(), unit_of_sentence(view)
    rows = [row for row in key_dates(view) if row.sentence in units]
    general = [units[row.sentence] for row in rows if row.is_general]
    for unit in general:
        found.add(view, excerpt(view, unit, DATE_WORDS) or tuple(with_lead_ins(view, [unit])))
    others = [units[row.sentence] for row in rows] + further_date_units(view)
    others += _likely_clauses(view, by_title=not rows)
    for unit in dict.fromkeys(others):
        if unit not in found.units and not found.add(view, whole(view, unit), DATE_WORDS):
            found.left_out.append(unit)
    return found.by_section(view)


def _likely_clauses(view: DocumentView, by_title: bool) -> list[int]:
    """What may give a date that was not worked out, by its year or by the title of its article."""
    articles, in_force = own_articles(view), cue(view.language, "in_force")
    found = []
    for article in reversed(articles):
        is_titled = "dates" in article.topics
        if article.amends or not (
            is_titled or (by_title and not article.title and article in articles[-_LAST_ARTICLES:])
        ):
            continue
        for head in article.heads:
            text = lowered(view)[head]
            if YEAR.search(text) or (
                by_title and (in_force.search(text) or (is_titled and head == article.units[0]))
            ):
                found.append(head)
    return found


def repeal_clauses(view: DocumentView) -> Excerpts:
    """A repeal is quoted, because it mostly has a date or a saving."""
    found, units = Excerpts(), unit_of_sentence(view)
    own = {unit for article in own_articles(view) if not article.amends for unit in article.units}
    for row in references(view):
        if row.relation == "repeals" and (unit := units.get(row.sentence, -1)) in own:
            found.add(view, whole(view, unit), REPEAL_WORDS)
    for unit in _unnamed_changes(view):
        if not any(found.add(view, one(view, unit), REPEAL_WORDS) for one in (whole, without_points)):
            found.left_out.append(unit)
    for unit in _beside_repeals(view, found.units):
        if not found.add(view, whole(view, unit), 2 * REPEAL_WORDS):
            found.left_out.append(unit)
    return found.by_section(view)


def _beside_repeals(view: DocumentView, quoted: set[int]) -> list[int]:
    """The rest of each repealing article, which may keep the old act for earlier cases."""
    units, closing = unit_of_sentence(view), phrase(view.language, "closing")
    repeals = {units.get(row.sentence) for row in references(view) if row.relation == "repeals"}
    elsewhere = quoted | repeals | {units.get(row.sentence) for row in key_dates(view)}
    return [
        head
        for article in own_articles(view)
        if not article.amends and not (repeals | quoted).isdisjoint(article.units)
        if not article.title or article.topics & {"changes", "dates", "procedure"}
        for head in article.heads
        if head not in elsewhere and not closing.search(lowered(view)[head])
    ]


def _unnamed_changes(view: DocumentView) -> list[int]:
    """The sentences that change an act to which no key could be given, or that replace a whole act."""
    changes, replaces = (cue(view.language, name) for name in ("changes_act", "replaces_act"))
    named: dict[int, list[CrossReference]] = defaultdict(list)
    for row in references(view):
        if row.relation != "cites":
            named[unit_of_sentence(view).get(row.sentence, -1)].append(row)
    found = []
    for head in (head for article in own_articles(view) for head in article.heads):
        text, members = lowered(view)[head], range(head, lists_of(view).last[head] + 1)
        rows = [row for unit in members for row in named.get(unit, ())]
        if view.kind[head] == "quote" or any(row.target_provision for row in rows):
            continue
        if replaces.search(text) or (not rows and changes.search(text)):
            found.append(head)
    return found
