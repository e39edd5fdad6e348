"""An article's aim, methods, findings, limits and conclusion, from its abstract first and else its body."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

import numpy as np

from structdb.briefs.excerpts import Excerpts, importance, lowered, whole, word_count
from structdb.briefs.wording import cue
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.lists import lists_of
from structdb.summarizers.context.passages import is_quotable, passage
from structdb.summarizers.context.wording import openings, phrase

HEADINGS = ("aim", "methods", "findings", "limits", "conclusion")
# The body is quoted under a heading until that has the first number of words, and never past the second.
_WORDS = {
    "aim": (1, 90),
    "conclusion": (20, 130),
    "limits": (120, 170),
    "methods": (25, 110),
    "findings": (60, 170),
}
_SECTIONS = (*HEADINGS, "discussion", "introduction")
_ANNOUNCEMENT = 12  # words


def with_abstract(view: DocumentView) -> DocumentView:
    """A view in which the abstract has units too. It is the authors' own account, so a brief quotes it."""
    document, sections = view.document, view.document.sections
    abstracts = np.flatnonzero(sections.kind == "abstract")[:1]
    is_body = sections.is_body | (document.nearest(np.isin(np.arange(len(sections)), abstracts)) >= 0)
    return DocumentView(replace(document, sections=replace(sections, is_body=is_body)))


def choose_for_paper(view: DocumentView) -> dict[str, Excerpts]:
    paper, found = _Paper(view), {name: Excerpts() for name in HEADINGS}
    roles = paper.abstract_roles()
    for unit, name in roles.items():
        if name in found:
            found[name].add(view, (unit,))
    taken = {unit for unit, name in roles.items() if name in found}
    candidates = {
        "aim": paper.aims(),
        "conclusion": paper.conclusions(),
        "limits": paper.limits(),
        "methods": paper.methods(),
        "findings": paper.findings(),
    }
    for name, (enough, most) in _WORDS.items():
        for unit in candidates[name]:
            units = whole(view, unit) if name == "limits" else passage(view, unit)
            own = found[name].units
            is_wanted = word_count(view, own) < enough and (taken - own).isdisjoint(units)
            is_new = all(view.text[unit] != view.text[other] for other in taken)
            if is_wanted and is_new and found[name].add(view, units, most):
                taken.update(units)
    return {name: excerpts.by_section(view) for name, excerpts in found.items()}


class _Paper:
    def __init__(self, view: DocumentView) -> None:
        self.view, self.texts = view, lowered(view)
        sections, in_abstract = view.document.sections, view.within("abstract") >= 0
        self.abstract: list[int] = np.flatnonzero(in_abstract).tolist()
        is_prose = is_quotable(view) & (view.within("box") < 0) & (view.kind == "text")
        self.body: list[int] = np.flatnonzero(~in_abstract & is_prose).tolist()
        self.announced: list[set[str]] = []  # by section: what its title, or one above it, says that it holds
        for parent, title in zip(sections.parent.tolist(), sections.title, strict=True):
            own = {
                name
                for name in _SECTIONS
                if cue(view.language, f"{name}_heading").search((title or "").lower())
            }
            outer = self.announced[parent] if parent >= 0 else set()
            is_own = not outer or ("methods" not in outer and own & {"limits", "conclusion"})
            self.announced.append(own if is_own else outer)

    def _under(self, *names: str) -> list[int]:
        return [unit for unit in self.body if not self.announced[self.view.section[unit]].isdisjoint(names)]

    def _says(self, name: str, unit: int) -> bool:
        return bool(cue(self.view.language, f"states_{name}").search(self.texts[unit]))

    def _best(self, units: Iterable[int]) -> list[int]:
        aside = phrase(self.view.language, "points_elsewhere")
        kept = [
            unit
            for unit in units
            if not aside.search(self.texts[unit]) and lists_of(self.view).lead_in[unit] < 0
        ]
        return sorted(kept, key=lambda unit: -importance(self.view)[unit])

    def abstract_roles(self) -> dict[int, str]:
        """For each sentence, one of the headings, or "introduction"."""
        view, roles = self.view, dict[int, str]()
        for section, run in groupby(self.abstract, view.section.item):
            units, announced = list(run), self.announced[section]
            if announced:
                roles |= self._roles_under(announced, units)
            elif view.document.sections.kind[section] == "abstract":  # and not "Funding"
                roles |= self._roles_in_order(units)
        limits = [
            unit for unit, name in roles.items() if name in HEADINGS[1:3] and self._says("limits", unit)
        ]
        return roles | dict.fromkeys(limits, "limits")

    def _roles_under(self, announced: set[str], units: list[int]) -> dict[int, str]:
        if "introduction" in announced or ("aim" in announced and len(units) > 2):
            aims = [unit for unit in units if self._says("aim", unit) or self._says("own_work", unit)]
            return {unit: "aim" if aims and unit >= aims[0] else "introduction" for unit in units}
        if {"methods", "findings"} <= announced:
            found = [u for u in units[1:] if self._says("findings", u) and not self._says("methods", u)]
            first = found[0] if found else units[len(units) // 2]
            return {unit: "findings" if unit >= first else "methods" for unit in units}
        return dict.fromkeys(units, next((name for name in HEADINGS if name in announced), "conclusion"))

    def _roles_in_order(self, units: list[int]) -> dict[int, str]:
        """An abstract moves on from background to aim, methods, findings and conclusion, and never back."""
        roles, role = {}, "introduction"
        for at, unit in enumerate(units):
            says = {name for name in (*HEADINGS, "own_work") if self._says(name, unit)}
            is_late = at + 1 > 2 * len(units) / 3
            if (
                role == "conclusion"
                or (is_late and "conclusion" in says)
                or (role == "introduction" and at and unit == units[-1] and says == {"own_work"})
            ):
                role = "conclusion"
            elif role == "introduction":
                if says & {"aim", "methods", "own_work"}:
                    cued = [name for name in ("aim", "findings", "methods") if name in says]
                    role = cued[0] if cued else "aim"
            elif role == "findings":
                role = (
                    "conclusion"
                    if unit == units[-1] and "findings" not in says and not self._under("conclusion")
                    else role
                )
            else:
                role = "methods" if says & {"methods", "aim"} and "findings" not in says else "findings"
            roles[unit] = role
        return roles

    def aims(self) -> list[int]:
        """An introduction ends with its aim."""
        opening = self._under("introduction", "aim") or self.body[:30]
        aims = [unit for unit in opening if self._says("aim", unit) and not self._says("findings", unit)]
        last = [unit for unit in opening if self.view.paragraph[unit] == self.view.paragraph[opening[-1]]]
        announced = [
            unit
            for unit in last
            if self._says("own_work", unit)
            and not (self._says("findings", unit) or self._says("conclusion", unit))
        ]
        return sorted(aims, key=lambda unit: -self.view.paragraph[unit]) + announced

    def methods(self) -> list[int]:
        section, routine = self.view.section, cue(self.view.language, "routine")
        announced = [unit for unit in self._under("introduction")[-8:] if self._says("own_work", unit)]
        units = self._under("methods")
        opening = [unit for unit in units if section[unit] != section[unit - 1]]
        ranked = announced + self._best(opening[:3]) + self._best(units)
        return [
            unit for unit in ranked if self._says("methods", unit) and not routine.search(self.texts[unit])
        ]

    def findings(self) -> list[int]:
        found = [
            unit
            for unit in self._under("findings", "discussion", "conclusion")
            if self._says("findings", unit)
        ]
        own = [unit for unit in found if self._says("own_work", unit)]
        return self._best(own) + self._best(set(found).intersection(self._under("findings")))

    def limits(self) -> list[int]:
        """The authors' warnings, and the sentences that follow "This study has several limitations"."""
        view, late = self.view, self._under("discussion", "conclusion", "limits")
        caveat, announces = phrase(view.language, "caveat"), cue(view.language, "announces_limits")
        found = [unit for unit in late if caveat.search(self.texts[unit])]
        for unit in (unit for unit in late if self._says("limits", unit)):
            if view.length[unit] > _ANNOUNCEMENT and not announces.search(self.texts[unit]):
                found.append(unit)
            elif not self._says("strengths", unit):
                rest = [
                    other for other in late if other > unit and view.paragraph[other] == view.paragraph[unit]
                ]
                counted = [
                    other for other in rest if cue(view.language, "enumerates").match(self.texts[other])
                ]
                found += counted or [unit, *rest[:2]]
        # "These limitations" are those that its paragraph has just given.
        for unit in late:
            if not found and cue(view.language, "recalls_limits").search(self.texts[unit]):
                found = [one for one in late if unit - 2 <= one <= unit]
                found = [one for one in found if view.paragraph[one] == view.paragraph[unit]]
        if found or any(self._says("strengths", unit) for unit in self._under("limits")):
            return found
        return self._under("limits")

    def conclusions(self) -> list[int]:
        view, late = self.view, self._under("discussion")
        announced = [unit for unit in late if phrase(view.language, "conclusion").match(openings(view)[unit])]
        closing = [unit for unit in late if view.paragraph[unit] == view.paragraph[late[-1]]]
        concluding = [unit for unit in closing if self._says("conclusion", unit)]
        return (
            self._best(self._under("conclusion")) or announced[-1:] or self._best(concluding or closing)[:1]
        )
