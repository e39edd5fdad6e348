"""A document's lists, with those that the loader cannot see: inside quoted text, or without labels."""

from __future__ import annotations

import re
from collections.abc import Container
from dataclasses import dataclass

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.summarizers.context.wording import flags, is_finished, runs_on

_HEADING_WORDS = 15
_CONJUNCTION = 5  # letters
_LABEL = re.compile(r"(\(?)(\w*)")
_ENDS_A_POINT = re.compile(r"[.;,]\W*(?: \w+(?:/\w+)?)?$")


@dataclass(frozen=True)
class Lists:
    """Each array has an entry for each unit. A *point* is named by its first unit."""

    lead_in: np.ndarray  # the unit that introduces this one's list, or -1
    first: np.ndarray  # of this unit's paragraph
    last: np.ndarray  # of the list that this unit introduces, with the lists inside it; else itself
    points: dict[int, list[int]]  # by lead-in
    headless: list[list[int]]  # the points of the lists that nothing introduces

    def introduction(self, unit: int) -> int:
        """What a unit of a list is read after: the start of its point, and for that the lead-in. Else -1."""
        lead_in, first = int(self.lead_in[unit]), int(self.first[unit])
        return first if lead_in >= 0 and first < unit else lead_in


@once_per_view
def lists_of(view: DocumentView) -> Lists:
    starts = ragged.run_starts(view.paragraph)
    paragraph, firsts = ragged.owners(starts), starts[:-1]
    lead_in = np.array(_lead_ins(view, starts.tolist()), int)[paragraph]
    points: dict[int, list[int]] = {}
    for unit in firsts[lead_in[firsts] >= 0].tolist():
        points.setdefault(int(lead_in[unit]), []).append(unit)
    ends, last = (starts[1:] - 1)[paragraph], np.arange(len(view))
    for unit in sorted(points, reverse=True):
        last[unit] = last[ends[points[unit][-1]]]
    for unit, own in points.items():
        points[unit] = [point for point in own if _counts(view, point, points)] or own
    return Lists(lead_in, firsts[paragraph], last, points, _headless(view, firsts[lead_in[firsts] < 0]))


def has_label(view: DocumentView) -> np.ndarray:
    return flags(view.document.paragraphs.label[view.paragraph])


def _is_conjunction(text: str) -> bool:
    """An "or" on a line of its own."""
    return len(text) <= _CONJUNCTION and text.isalpha() and text.islower()


def _counts(view: DocumentView, unit: int, lead_ins: Container[int]) -> bool:
    """A quoted heading is no point, and nor is a conjunction between points."""
    if view.kind[unit] == "item" or view.length[unit] > _HEADING_WORDS or unit in lead_ins:
        return True
    text, label = view.text[unit], view.document.paragraphs.label[view.paragraph[unit]]
    is_heading = view.kind[unit] == "quote" and text[-1].isalnum() and not runs_on(view)[unit]
    return bool(label) or not (is_heading or _is_conjunction(text))


def _headless(view: DocumentView, outer: np.ndarray) -> list[list[int]]:
    """Among the paragraphs that have no lead-in: each run of items, and an annex's numbered paragraphs."""
    in_annex = (view.within("annex") >= 0) & (view.within("article") < 0)
    is_point = (view.kind == "item") | (in_annex & has_label(view) & (view.kind == "text"))
    outer = outer[is_point[outer] | ~in_annex[outer]]
    runs = np.split(outer, ragged.run_starts(np.where(is_point[outer], view.section[outer], -1))[1:-1])
    return [run.tolist() for run in runs if len(run) and is_point[run[0]]]


def _lead_ins(view: DocumentView, starts: list[int]) -> list[int]:
    """For each paragraph that the view holds, the unit that introduces it, or -1."""
    paragraphs, texts = view.document.paragraphs, view.text
    rows, parents = view.paragraph[starts[:-1]].tolist(), paragraphs.lead_in.tolist()
    last_unit = {row: end - 1 for row, end in zip(rows, starts[1:], strict=True)}
    has_points, sections = set(parents), view.section.tolist()
    found: list[int] = []
    opened: list[tuple[int, str]] = []  # the inner lists that are running: lead-in, and style of label
    for at, (unit, row) in enumerate(zip(starts, rows, strict=False)):
        parent, kind, label = parents[row], paragraphs.kind[row], paragraphs.label[row]
        while parent >= 0 and parent not in last_unit:  # a point that is only a label
            parent = parents[parent]
        outer = last_unit.get(parent, -1)
        if not at or kind == "item" or sections[unit] != sections[unit - 1] or rows[at - 1] in has_points:
            opened = []
        elif not label and _is_conjunction(texts[unit]):
            pass
        elif _opens_list(view, unit, kind, label):
            opened.append((unit - 1, _styles(label)[0]))
        elif opened:
            styles = _styles(label) if label or not is_finished(texts[unit - 1]) else ()
            while opened and opened[-1][1] not in styles:
                opened.pop()
        found.append(opened[-1][0] if opened else outer)
    return found


def _opens_list(view: DocumentView, unit: int, kind: str, label: str | None) -> bool:
    before = view.text[unit - 1]
    if _is_conjunction(before):
        return False
    if before.endswith(":"):
        return kind == "quote" or (kind == "text" and not label and view.text[unit].endswith(";"))
    is_point = kind == "quote" and bool(label) and runs_on(view)[unit]
    return is_point and view.kind[unit - 1] == "quote" and not _ENDS_A_POINT.search(before[-20:])


def _styles(label: str | None) -> tuple[str, ...]:
    """The ways of numbering that a label may belong to, the likeliest for a list's first point first."""
    found = _LABEL.match((label or "").lstrip("‘“\"'«„ "))
    if not label or not found:
        return ("none",)
    bracket, name = found.groups()
    if not name:
        return ("dash",)
    if name[0].isdigit():
        return (f"{bracket}number",)
    return ("letter",) if name.strip("ivx") else ("roman", "letter")
