"""Pointers from a rule in a summary to the exceptions and conditions that the summary leaves out."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from structdb import ragged
from structdb.law.provisions import article_of, provision_ids, section_ids
from structdb.law.references import CrossReference, cross_references
from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.summarizers.context.lists import lists_of
from structdb.summarizers.context.passages import qualifies_previous
from structdb.summarizers.context.titles import DIVISIONS, enclosing, titled_exceptions
from structdb.summarizers.context.wording import openings, phrase
from structdb.text.language import get_language

MAX_PLACES = 5
_NEAR = 70  # characters between the words of an exception and the reference that they govern
_SUBJECT = 12  # a reference that starts within these characters is its sentence's subject
_OPENING = 200  # characters in which a sentence excepts something from its article or division
_TELLING_WORD = re.compile(r"\b\w{7}")  # the start of a long word


class Qualifier(NamedTuple):
    unit: int
    kind: str  # "Exceptions", "Conditions" or "Caveat"


def qualifiers(view: DocumentView, unit: int) -> list[Qualifier]:
    """The units that limit this one: the next, or those that name its provision."""
    found = []
    following = lists_of(view).last[unit] + 1
    is_act = view.document.info.kind == "act"
    if following < len(view) and qualifies_previous(view)[following]:
        found.append(Qualifier(int(following), "Exceptions" if is_act else "Caveat"))
    elif not is_act and _is_contradicted(view, unit):
        found.append(Qualifier(unit + 1, "Caveat"))
    if is_act and view.kind[unit] != "quote":
        parts = provision_ids(view.document)[view.paragraph[unit]].split(".")
        for depth in range(len(parts)):
            found += _by_provision(view).get(".".join(parts[: depth + 1]), ())
        for division in enclosing(view, view.within("article")[unit])[1:]:
            found += _by_provision(view).get(section_ids_of(view)[division], ())
    return [qualifier for qualifier in found if qualifier.unit != unit]


def _is_contradicted(view: DocumentView, unit: int) -> bool:
    """Whether it is a supposition, and its paragraph goes on with "However"."""
    return bool(
        unit + 1 < len(view)
        and view.paragraph[unit + 1] == view.paragraph[unit]
        and phrase(view.language, "contradicts").match(openings(view)[unit + 1])
        and phrase(view.language, "supposes").search(view.text[unit].lower())
    )


def pointers(view: DocumentView, shown: list[int]) -> Iterator[tuple[int, str]]:
    """Units and their marks. One that bears on all that is shown of a section stands once, at its end."""
    lists, in_section = lists_of(view), Counter(view.section[shown].tolist())
    wanted: dict[int, dict[str, str]] = defaultdict(dict)  # by unit: each place's kind
    for (section, (other, kind)), units in sorted(_limited(view, shown).items()):
        # After one point, a pointer that bears on several would seem to bear on that one alone.
        rules = units if len(units) == 1 else [_outermost(view, unit) for unit in units]
        by_place = {view.path[rule]: rule for rule in rules}
        for rule in rules[-1:] if len(units) == in_section[section] else by_place.values():
            last = shown[bisect_right(shown, lists.last[rule]) - 1]
            if (place := _place(view, other, last)) not in wanted[last] or kind == "Exceptions":
                wanted[last][place] = kind
    for unit, kinds in sorted(wanted.items()):
        for kind in sorted(set(kinds.values())):
            yield unit, f"[{kind}: {listing(place for place in kinds if kinds[place] == kind)}]"


def pointed_to(view: DocumentView, shown: list[int]) -> set[int]:
    """The units that the pointers lead to, with their points."""
    starts = {qualifier.unit for _, qualifier in _limited(view, shown)}
    return {unit for start in starts for unit in range(start, lists_of(view).last[start] + 1)}


def _limited(view: DocumentView, shown: list[int]) -> dict[tuple[int, Qualifier], list[int]]:
    """By section and by qualifier that is not shown: the units that it bears on."""
    held, found = set(shown), defaultdict(list)
    for unit in shown:
        for qualifier in {*qualifiers(view, unit), *_unnamed(view, unit)}:
            if qualifier.unit not in held:
                found[int(view.section[unit]), qualifier].append(unit)
    return found


def _outermost(view: DocumentView, unit: int) -> int:
    while (lead_in := int(lists_of(view).lead_in[unit])) >= 0:
        unit = lead_in
    return unit


def listing(places: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(places))
    more = f" and {len(distinct) - MAX_PLACES} more" if len(distinct) > MAX_PLACES else ""
    return ", ".join(distinct[:MAX_PLACES]) + more


def _place(view: DocumentView, qualifier: int, unit: int) -> str:
    place = view.path[qualifier]
    is_own = f"{view.path[unit]}(".startswith(f"{place}(")
    return f"elsewhere in {place or 'this part'}" if is_own else place


def _unnamed(view: DocumentView, unit: int) -> list[Qualifier]:
    """The exceptions to a unit's article or division that give no number: "This Section shall not apply"."""
    if view.kind[unit] == "quote" or view.document.info.kind != "act":
        return []
    around = enclosing(view, view.section[unit])
    found = [other for section in around for other in _exceptions_by_section(view).get(section, ())]
    if unit in found:
        return []
    # In one article, an exception follows its rule, unless it says that it bears on the whole.
    return [
        Qualifier(other, "Exceptions")
        for other in found
        if other > unit or view.section[other] != view.section[unit] or _names_own(view, other, "article")
    ]


@once_per_view
def section_ids_of(view: DocumentView) -> list[str]:
    return section_ids(view.document)


@once_per_view
def _references(view: DocumentView) -> dict[int, list[CrossReference]]:
    """By unit of the act's own articles: its references to those articles."""
    units = dict(zip(view.sentences.tolist(), ragged.owners(view.sentence_starts).tolist(), strict=True))
    enacted, own = _is_enacted(view), view.document.info.work_key
    found = defaultdict(list)
    for row in cross_references(view.document):
        unit = units.get(row.sentence)
        if unit is not None and enacted[unit] and row.target_work_key == own and row.target_provision:
            found[unit].append(row)
    return found


@once_per_view
def _is_enacted(view: DocumentView) -> np.ndarray:
    return (view.within("article") >= 0) & (view.kind != "quote")


@once_per_view
def _by_provision(view: DocumentView) -> dict[str, list[Qualifier]]:
    """By provision: the units that make an exception to it, or that say when it applies."""
    exception, applies, threshold = (phrase(view.language, n) for n in ("exception", "applies", "threshold"))
    ids, found = provision_ids(view.document), defaultdict(list)
    for unit, rows in _references(view).items():
        for row in rows:
            text, target = view.document.sentences.text[row.sentence].lower(), str(row.target_provision)
            if ids[row.paragraph] == target or ids[row.paragraph].startswith(f"{target}."):
                continue
            in_article = article_of(target) == article_of(ids[row.paragraph])
            if _excepts_from(view, unit, row) or (in_article and exception.search(text)):
                found[target].append(Qualifier(unit, "Exceptions"))
            elif in_article and (
                threshold.search(text, max(row.start - _NEAR, 0), row.start)
                or (row.start < _SUBJECT and applies.search(text, row.end, row.end + _NEAR))
            ):
                found[target].append(Qualifier(unit, "Conditions"))
    return found


def _excepts_from(view: DocumentView, unit: int, row: CrossReference) -> bool:
    """By the words around a reference, by the lead-in of its point, or by its article's title."""
    exception, text = phrase(view.language, "exception"), view.document.sentences.text[row.sentence].lower()
    before, after = max(row.start - _NEAR, 0), row.end + _NEAR
    if phrase(view.language, "mentions").search(text, before, row.start):
        # "A species referred to in Article 16, …" only borrows a term.
        return bool(exception.search(text[before : row.end] + text[row.end : after].partition(",")[0]))
    lead_in = lists_of(view).lead_in[unit]
    return bool(
        exception.search(text, before, after)
        or (lead_in >= 0 and row.start < _SUBJECT and exception.search(view.text[lead_in].lower()))
        or view.within("article")[unit] in titled_exceptions(view)
    )


@once_per_view
def _exceptions_by_section(view: DocumentView) -> dict[int, list[int]]:
    exception, found = phrase(view.language, "exception"), defaultdict(list)
    naming = {qualifier.unit for named in _by_provision(view).values() for qualifier in named}
    for unit in np.flatnonzero(_is_enacted(view) & (lists_of(view).lead_in < 0)).tolist():
        if not exception.search(view.text[unit][:_OPENING].lower()):
            continue
        if (division := _division_named(view, unit)) >= 0:
            found[division].append(unit)
        elif (
            unit not in naming
            and not qualifies_previous(view)[unit]
            and exception.search(openings(view)[unit])
        ):
            found[int(view.section[unit])].append(unit)
    for article, unit in _excepted_by_title(view):
        found[article].append(unit)
    return found


def _excepted_by_title(view: DocumentView) -> Iterator[tuple[int, int]]:
    """Each article that "Derogations from…" follows with a word of its title, and where those start."""
    articles, titles = view.within("article"), view.document.sections.title
    for first in ragged.run_starts(articles)[1:-1].tolist():
        if articles[first] in titled_exceptions(view) and (earlier := int(articles[first - 1])) >= 0:
            own, other = (
                _TELLING_WORD.findall((titles[one] or "").lower()) for one in (articles[first], earlier)
            )
            if earlier not in titled_exceptions(view) and not set(own).isdisjoint(other):
                yield earlier, first


def _division_named(view: DocumentView, unit: int) -> int:
    """The chapter or section that a unit calls "this" one; else -1."""
    named = (int(view.within(kind)[unit]) for kind in reversed(DIVISIONS) if _names_own(view, unit, kind))
    return next((division for division in named if division >= 0), -1)


def _names_own(view: DocumentView, unit: int, kind: str) -> bool:
    data = get_language(view.language).data
    words = data.get("references", {})
    this = "|".join(words.get("this", "(?!)").split())
    names = [*words.get(kind, "(?!)").split(), *(re.escape(n.lower()) for n in data["acts"].get(kind, ()))]
    name = "|".join(names)
    return bool(re.search(rf"\b(?:{this}) (?:{name})\b", openings(view)[unit]))
