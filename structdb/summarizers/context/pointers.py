"""Pointers from a rule in a summary to the exceptions and conditions that the summary leaves out."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from structdb import ragged
from structdb.law.provisions import article_of, provision_ids
from structdb.law.references import CrossReference, cross_references
from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.summarizers.context.lists import lists_of
from structdb.summarizers.context.passages import qualifies_previous
from structdb.summarizers.context.wording import openings, phrase
from structdb.text.language import get_language

MAX_PLACES = 5
_NEAR = 70  # characters between the words of an exception and the reference that they govern
_SUBJECT = 12  # a reference that starts within these characters is its sentence's subject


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
    if is_act and view.kind[unit] != "quote":
        parts = provision_ids(view.document)[view.paragraph[unit]].split(".")
        for depth in range(len(parts)):
            found += _by_provision(view).get(".".join(parts[: depth + 1]), ())
    return [qualifier for qualifier in found if qualifier.unit != unit]


def pointers(view: DocumentView, shown: list[int]) -> Iterator[tuple[int, str]]:
    """Units and their marks. A pointer stands once in a section, after its rule and that rule's points."""
    lists, held = lists_of(view), set(shown)
    wanted: dict[tuple[int, str], list[str]] = defaultdict(list)
    said: set[tuple[int, str]] = set()
    for unit in shown:
        last = shown[bisect_right(shown, lists.last[unit]) - 1]
        found = sorted({*qualifiers(view, unit), *_unnamed(view, unit)})
        for other, kind in sorted(found, key=lambda qualifier: qualifier.kind == "Conditions"):
            place = _place(view, other, last)
            key = (int(view.section[unit]), place)
            if other not in held and (key not in said or other == last + 1):
                said.add(key)
                wanted[last, kind].append(place)
    for (unit, kind), places in sorted(wanted.items()):
        yield unit, f"[{kind}: {listing(places)}]"


def listing(places: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(places))
    more = f" and {len(distinct) - MAX_PLACES} more" if len(distinct) > MAX_PLACES else ""
    return ", ".join(distinct[:MAX_PLACES]) + more


def _place(view: DocumentView, qualifier: int, unit: int) -> str:
    place = view.path[qualifier]
    return place if place != view.path[unit] else f"elsewhere in {place or 'this part'}"


def _unnamed(view: DocumentView, unit: int) -> list[Qualifier]:
    """The exceptions to a unit's article or division that give no number: "This Section shall not apply"."""
    is_rule = view.kind[unit] != "quote" and view.document.info.kind == "act"
    found, section = [], int(view.section[unit]) if is_rule else -1
    while section >= 0:
        found += _exceptions_by_section(view).get(section, ())
        section = int(view.document.sections.parent[section])
    return [] if unit in found else [Qualifier(other, "Exceptions") for other in found]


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
            if exception.search(text, max(row.start - _NEAR, 0), row.end + _NEAR) or (
                in_article and exception.search(text)
            ):
                found[target].append(Qualifier(unit, "Exceptions"))
            elif in_article and (
                threshold.search(text, max(row.start - _NEAR, 0), row.start)
                or (row.start < _SUBJECT and applies.search(text, row.end, row.end + _NEAR))
            ):
                found[target].append(Qualifier(unit, "Conditions"))
    return found


@once_per_view
def _exceptions_by_section(view: DocumentView) -> dict[int, list[int]]:
    exception, found = phrase(view.language, "exception"), defaultdict(list)
    naming = {qualifier.unit for named in _by_provision(view).values() for qualifier in named}
    for unit in np.flatnonzero(_is_enacted(view) & ~qualifies_previous(view)).tolist():
        if unit not in naming and lists_of(view).lead_in[unit] < 0 and exception.search(openings(view)[unit]):
            found[_division_named(view, unit)].append(unit)
    return found


def _division_named(view: DocumentView, unit: int) -> int:
    """The chapter or section that a unit calls "this" one; else the unit's own article."""
    words = get_language(view.language).data.get("references", {})
    this = "|".join(words.get("this", "(?!)").split())
    for kind in ("section", "chapter", "title"):
        name = "|".join(words.get(kind, "(?!)").split())
        is_named = re.search(rf"\b(?:{this}) (?:{name})\b", openings(view)[unit])
        if is_named and (division := view.within(kind)[unit]) >= 0:
            return int(division)
    return int(view.section[unit])
