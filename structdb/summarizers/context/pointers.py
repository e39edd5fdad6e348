"""Pointers from a rule in a summary to the exceptions and conditions that the summary leaves out."""

from __future__ import annotations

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

MAX_PLACES = 5
_NEXT = "the next sentence"
_NEAR = 45  # characters between the words of an exception and the reference that they govern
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
            if other not in held and (key not in said or place == _NEXT):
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
    if place != view.path[unit]:
        return place
    return _NEXT if qualifier == unit + 1 else f"elsewhere in {place or 'this part'}"


def _unnamed(view: DocumentView, unit: int) -> list[Qualifier]:
    """The exceptions in a unit's own article that name no provision: "This Article shall not apply"."""
    is_rule = view.kind[unit] != "quote" and view.document.info.kind == "act"
    found = _exceptions_by_section(view).get(int(view.section[unit]), ()) if is_rule else ()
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
    exception, applies = (phrase(view.language, name) for name in ("exception", "applies"))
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
            elif row.start < _SUBJECT and in_article and applies.search(text, row.end, row.end + _NEAR):
                found[target].append(Qualifier(unit, "Conditions"))
    return found


@once_per_view
def _exceptions_by_section(view: DocumentView) -> dict[int, list[int]]:
    exception, found = phrase(view.language, "exception"), defaultdict(list)
    naming = {qualifier.unit for named in _by_provision(view).values() for qualifier in named}
    for unit in np.flatnonzero(_is_enacted(view) & ~qualifies_previous(view)).tolist():
        if unit not in naming and lists_of(view).lead_in[unit] < 0 and exception.search(openings(view)[unit]):
            found[int(view.section[unit])].append(unit)
    return found
