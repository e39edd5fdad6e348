"""The mark on an article that is quoted in part. Most exceptions stand there, in words that no cue finds."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import groupby

import numpy as np

from structdb.law.provisions import article_of, provision_ids
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.lists import lists_of
from structdb.summarizers.context.pointers import pointed_to
from structdb.summarizers.context.wording import remark, runs_on

_NUMBER = re.compile(r"\.(\d\w*)")


def remainders(
    view: DocumentView, shown: list[int], beside: Collection[int] = ()
) -> Iterator[tuple[int, str]]:
    """The last unit shown of each such article, and its mark. `beside` is quoted elsewhere on the page."""
    if view.document.info.kind != "act":
        return
    articles, held = view.within("article"), {*shown, *beside}
    begun = set(lists_of(view).first[list(held)].tolist())
    named = pointed_to(view, shown)
    for article, last in {int(articles[unit]): unit for unit in shown if articles[unit] >= 0}.items():
        units = np.flatnonzero(articles == article).tolist()
        rest = [unit for unit in units if unit not in held and not _is_in_gap(view, unit, held, begun)]
        if not named.issuperset(rest):
            mark = remark(
                view.language, "rest", place=view.document.sections.label[article] or view.path[last]
            )
            numbers = _ranges([_number(view, unit) for unit in units], {_number(view, unit) for unit in rest})
            yield last, f"[{mark}: {numbers}]" if numbers else f"[{mark}]"


def breaks_off(view: DocumentView, unit: int) -> bool:
    """Whether a unit of an article stops at a comma, and its sentence goes on in the next."""
    if not view.text[unit].endswith(",") or unit + 1 == len(view) or view.within("article")[unit] < 0:
        return False
    return bool(view.section[unit + 1] == view.section[unit] and runs_on(view)[unit + 1])


def _is_in_gap(view: DocumentView, unit: int, held: set[int], begun: set[int]) -> bool:
    """Whether it is in a point that the mark on its list counts already."""
    lists = lists_of(view)
    while (lead_in := int(lists.lead_in[unit])) >= 0:
        if lead_in in held:
            return lists.first[unit] not in begun
        unit = lead_in
    first = lists.first[unit]
    return first not in begun and any(first in run and not begun.isdisjoint(run) for run in lists.headless)


def _number(view: DocumentView, unit: int) -> str:
    """Of the numbered paragraph that a unit is in; else empty."""
    provision = provision_ids(view.document)[view.paragraph[unit]]
    found = _NUMBER.match(provision, len(article_of(provision) or provision))
    return found[1] if found else ""


def _ranges(numbers: list[str], wanted: set[str]) -> str:
    """Such as "(1), (3)–(6)". Empty if some of what is wanted has no number."""
    if "" in wanted:
        return ""
    runs = (list(run) for is_wanted, run in groupby(dict.fromkeys(numbers), wanted.__contains__) if is_wanted)
    return ", ".join(f"({run[0]})–({run[-1]})" if run[1:] else f"({run[0]})" for run in runs)
