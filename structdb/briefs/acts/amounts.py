"""Penalties and sums of money: the highest fine first."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from structdb.briefs.acts.articles import Article, own_articles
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
from structdb.law.wording import Wording
from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.summarizers.context.gaps import with_lead_ins
from structdb.summarizers.context.lists import lists_of
from structdb.summarizers.context.wording import phrase
from structdb.verification.numbers import Numbers

WORDS = 280
_FINE_WORDS = 190
_AMOUNT_WORDS = 150
_CLAUSE_WORDS = 80
_PARAGRAPH_WORDS = 110
_MOST_FINES = 4
_NUMBER = r"(?<![\d/.,])(\d{1,3}(?:[\s.,]\d{3}(?!\d)){1,4}|\d{1,12})(?:[.,](\d{1,2})(?!\d))?"
_PERCENT = re.compile(rf"{_NUMBER}\s?(?:%|per ?cent)")


class _Amount(NamedTuple):
    unit: int
    article: Article
    euros: float
    share: float  # of a year's turnover, in per cent
    is_fine: bool


def amounts(view: DocumentView) -> Excerpts:
    found, sums = Excerpts(), _amounts(view)
    fines = sorted((one for one in sums if one.is_fine), key=lambda one: (-one.share, -one.euros))
    for fine in fines[:1]:
        found.add(view, _quoted(view, fine.unit, _FINE_WORDS))
    # A share of turnover and a fixed sum cannot be compared, so the highest of each is given.
    for fine in sorted(fines, key=lambda one: -one.euros)[:1]:
        if fine.euros and fine.unit not in found.units:
            found.add(view, _quoted(view, fine.unit, _CLAUSE_WORDS))
    prison = _prison_terms(view)[:3]
    clauses = [] if fines else _fines_without_figure(view)[:1]
    if not prison and not fines:
        clauses = _penalty_clauses(view) + clauses
    for unit in prison + sorted(clauses):
        if not found.add(view, _quoted(view, unit, _CLAUSE_WORDS), WORDS + _CLAUSE_WORDS * bool(prison)):
            found.left_out.append(unit)
    others = sorted((one for one in sums if not one.is_fine), key=lambda one: -_weight(view, one))
    for one in fines + others:
        shown = [other for other in fines if other.unit in found.units]
        repeats = one.is_fine and any((other.euros, other.share) == (one.euros, one.share) for other in shown)
        is_enough = one.is_fine and len(shown) >= _MOST_FINES
        units = _quoted(view, one.unit, _AMOUNT_WORDS)
        if repeats or is_enough or not _is_sound(view, one, units) or not found.add(view, units, WORDS):
            found.left_out.append(one.unit)
    # A percentage beside a sum mostly reduces or raises it.
    for article in dict.fromkeys(one.article for one in others if one.unit in found.units):
        for head in (head for head in article.heads if _PERCENT.search(view.text[head])):
            if not found.add(view, whole(view, head), WORDS):
                found.left_out.append(head)
    found.left_out += [
        article.units[0]
        for article in own_articles(view)
        if found.units.isdisjoint(article.units) and _is_penal(view, article)
    ]
    annexed = np.flatnonzero(view.within("annex") >= 0).tolist()
    firsts = {
        view.top_section[unit]: unit
        for unit in reversed(annexed)
        if _highest_sum(lowered(view)[unit], view.language)
    }
    found.left_out += sorted(firsts.values())
    return found


def _quoted(view: DocumentView, unit: int, words: int) -> Units:
    """Whole if it fits. A long list of sanctions gives only the point with the figure, and its own points."""
    units = with_paragraph(view, unit, _PARAGRAPH_WORDS)
    for longer in (tuple(sorted({*units, *whole(view, lists_of(view).first[unit])})), units):
        if word_count(view, longer) <= words:
            return longer
    own = with_lead_ins(view, range(unit, lists_of(view).last[unit] + 1))
    return tuple(own) if word_count(view, own) <= words else without_points(view, unit) or tuple(own)


def _is_sound(view: DocumentView, amount: _Amount, units: Units) -> bool:
    """One sanction, amendment or exclusion is true without the others. One condition or step is not."""
    if amount.is_fine or amount.article.amends:
        return True
    if cue(view.language, "depends").search(lowered(view)[units[0]]):
        return False
    if set(whole(view, amount.unit)) <= set(units):
        return True
    return bool(phrase(view.language, "exception").search(lowered(view)[units[0]])) or units == (amount.unit,)


def _weight(view: DocumentView, amount: _Amount) -> float:
    titled = sum(bool(cue(view.language, name).search(amount.article.title)) for name in ("payments", "rule"))
    return float(importance(view)[amount.unit]) + titled


def _own_units(view: DocumentView) -> list[tuple[int, Article]]:
    """What an act puts into another is its own only if amending is what it is for."""
    is_quoted = (view.kind == "quote").tolist()
    return [
        (unit, article)
        for article in own_articles(view)
        for unit in article.units
        if article.amends or not is_quoted[unit]
    ]


def sets_fine(view: DocumentView, units: Units) -> bool:
    return any(one.is_fine and one.unit in units for one in _amounts(view))


@once_per_view
def _amounts(view: DocumentView) -> list[_Amount]:
    language, found = view.language, []
    turnover, daily, fine = (cue(language, name) for name in ("turnover", "daily", "fine"))
    for unit, article in _own_units(view):
        text = lowered(view)[unit]
        if "penalties" in article.topics or fine.search(text):
            text = _in_figures(text, language)
        euros = _highest_sum(text, language)
        shares = [_value(*number) for number in _PERCENT.findall(text)] if turnover.search(text) else []
        if not euros and not shares:
            continue
        context = " ".join(lowered(view)[other] for other in with_lead_ins(view, [unit]))
        is_fine = bool(fine.search(context)) or "penalties" in article.topics
        is_aside = "procedure" in article.topics and not cue(language, "payments").search(article.title)
        if is_fine or (euros and not is_aside):
            share = max(shares) if shares and not daily.search(text) else 0
            found.append(_Amount(unit, article, euros, share, is_fine))
    return found


def _in_figures(text: str, language: str) -> str:
    """With "one million" as "1000000", and "ten per cent" as "10 %"."""
    numbers, spelled = _spelled(language)
    text = spelled.sub(lambda match: str(numbers.of_words(match[0])[-1]), text)
    return re.sub(rf"(?<=\d) (?:{numbers.units.get('%', '%')})\b", " %", text, flags=re.IGNORECASE)


@cache
def _spelled(language: str) -> tuple[Numbers, re.Pattern[str]]:
    """The "million" of "2 million" is left as it is."""
    numbers = Numbers(language)
    return numbers, re.compile(rf"(?<!\d\s)\b{numbers.in_words}\b")


def _highest_sum(text: str, language: str) -> float:
    has_currency = "€" in text or "eur" in text or "ecu" in text or cue(language, "currency").search(text)
    return max(sums_of_money(text, language), default=0) if has_currency else 0


def sums_of_money(text: str, language: str) -> list[float]:
    """In euros, from lower-case text: "eur 20 000 000", "7,5 millions d’euros"."""
    return [
        _value(match[2], match[3]) * (1e9 if match["billion"] else 1e6 if match["million"] else 1)
        for match in _money(language).finditer(text)
        if match["before"] or match["after"]
    ]


@cache
def _money(language: str) -> re.Pattern[str]:
    words = Wording(language, "brief")
    currency = rf"(?:€|(?<![^\W\d])(?:eur|ecu|{words['currency']})(?![^\W\d]))"
    scale = rf"(?:\s?(?:(?P<billion>{words['billion']})|(?P<million>{words['million']}))\w*\.?)?"
    return re.compile(
        rf"(?P<before>(?:€|\beur|\becu)\s?)?{_NUMBER}{scale}(?P<after>\s?(?:d[ei’'] ?)?{currency})?"
    )


def _value(digits: str, decimals: str | None) -> float:
    return float(re.sub(r"\D", "", digits) + "." + (decimals or "0"))


def _prison_terms(view: DocumentView) -> list[int]:
    prison = cue(view.language, "prison")
    units = [unit for unit, article in _own_units(view) if "penalties" in article.topics or not article.title]
    return [unit for unit in units if prison.search(lowered(view)[unit])]


def _is_penal(view: DocumentView, article: Article) -> bool:
    prison = cue(view.language, "prison")
    return "penalties" in article.topics or any(prison.search(lowered(view)[unit]) for unit in article.units)


def _fines_without_figure(view: DocumentView) -> list[int]:
    fines = cue(view.language, "imposes_fines")
    units = (unit for unit, article in _own_units(view) if "penalties" in article.topics)
    return [unit for unit in units if fines.search(lowered(view)[unit])]


def _penalty_clauses(view: DocumentView) -> list[int]:
    """Where no figure is set: the sentences that say who sets the penalties, and for what."""
    articles = sorted((a for a in own_articles(view) if not a.amends), key=lambda a: "procedure" in a.topics)
    titled = [article for article in articles if "penalties" in article.topics]
    sets_penalties = cue(view.language, "sets_penalties")
    worded = [
        head
        for article in titled + articles
        for head in article.heads
        if sets_penalties.search(lowered(view)[head])
    ]
    return [int(lists_of(view).first[head]) for head in worded[:1]] + worded[:1] or [
        head for article in sorted(titled, key=lambda one: len(one.title))[:1] for head in article.heads[:1]
    ]
