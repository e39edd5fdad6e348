"""An article's aim, methods, findings, limits and conclusion, from its abstract first and else its body."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from structdb.briefs.excerpts import Excerpts, importance, lowered, whole
from structdb.briefs.wording import cue
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.passages import is_quotable, passage
from structdb.summarizers.context.wording import openings, phrase

WORDS = {"aim": 80, "methods": 130, "findings": 260, "limits": 150, "conclusion": 130}
_SECTIONS = ("limits", "conclusion", "aim", "methods", "findings", "discussion", "introduction")


def with_abstract(view: DocumentView) -> DocumentView:
    """A view in which the abstract has units too. It is the authors' own account, so a brief quotes it."""
    document, sections = view.document, view.document.sections
    abstracts = np.flatnonzero(sections.kind == "abstract")[:1]
    is_body = sections.is_body | (document.nearest(np.isin(np.arange(len(sections)), abstracts)) >= 0)
    return DocumentView(replace(document, sections=replace(sections, is_body=is_body)))


def choose_for_paper(view: DocumentView) -> dict[str, Excerpts]:
    paper = _Paper(view)
    found = {name: Excerpts() for name in WORDS}
    for unit, name in paper.abstract_roles().items():
        if name in found:
            found[name].add(view, (unit,))
    taken = {unit for excerpts in found.values() for unit in excerpts.units}
    for name, candidates, most in (
        ("aim", paper.aims(), 1),
        ("conclusion", paper.conclusions(), 3),
        ("limits", paper.limits(), 4),
        ("methods", paper.methods(), 3),
        ("findings", paper.findings(), 4),
    ):
        excerpts = found[name]
        if excerpts.groups and name != "limits":
            continue
        for unit in candidates:
            units = whole(view, unit) if name == "limits" else passage(view, unit)
            if (
                len(excerpts.groups) < most
                and taken.isdisjoint(units)
                and excerpts.add(view, units, WORDS[name])
            ):
                taken.update(units)
    return {name: excerpts.by_section(view) for name, excerpts in found.items()}


class _Paper:
    def __init__(self, view: DocumentView) -> None:
        self.view, self.texts = view, lowered(view)
        sections, in_abstract = view.document.sections, view.within("abstract") >= 0
        self.abstract: list[int] = np.flatnonzero(in_abstract).tolist()
        self.body: list[int] = np.flatnonzero(
            ~in_abstract & is_quotable(view) & (view.within("box") < 0)
        ).tolist()
        self.headings: list[set[str]] = []  # by section: what its title, or else those above it, announce
        for parent, title in zip(sections.parent.tolist(), sections.title, strict=True):
            own = {
                name
                for name in _SECTIONS
                if cue(view.language, f"{name}_heading").search((title or "").lower())
            }
            outer = self.headings[parent] if parent >= 0 else set()
            self.headings.append(
                outer if outer and ("methods" in outer or not own & {"limits", "conclusion"}) else own
            )

    def _under(self, *names: str) -> list[int]:
        return [unit for unit in self.body if not self.headings[self.view.section[unit]].isdisjoint(names)]

    def _says(self, name: str, unit: int) -> bool:
        return bool(cue(self.view.language, f"states_{name}").search(self.texts[unit]))

    def _best(self, units: Iterable[int]) -> list[int]:
        aside = phrase(self.view.language, "points_elsewhere")
        kept = [unit for unit in units if not aside.search(self.texts[unit])]
        return sorted(kept, key=lambda unit: -importance(self.view)[unit])

    def abstract_roles(self) -> dict[int, str]:
        """An abstract moves on from background to aim, methods, findings and conclusion, and never back."""
        order = ["introduction", "aim", "methods", "findings", "conclusion"]
        roles, stage = dict[int, str](), 0
        for unit in self.abstract:
            headed = self.headings[self.view.section[unit]]
            if not headed and self.view.document.sections.kind[self.view.section[unit]] != "abstract":
                continue  # such as "Trial registration" and "Funding"
            allowed = [at for at, name in enumerate(order) if name in headed or not headed]
            if "introduction" in headed:
                allowed = [0, 1]
            elif "discussion" in headed:
                allowed = [4]
            allowed = [at for at in allowed if at >= stage] or allowed or [stage]
            cued = [at for at in allowed if at and self._says(order[at], unit)]
            if not headed:
                stage = self._next_stage(stage, cued, unit)
            else:
                stage = (
                    cued[0]
                    if cued and unit != self._first_of_section(unit)
                    else max(allowed[0], cued[0] if cued and allowed[0] == 0 else 0)
                )
            roles[unit] = (
                "limits" if "limits" in headed or (stage > 1 and self._says("limits", unit)) else order[stage]
            )
        return roles

    def _first_of_section(self, unit: int) -> int:
        return next(other for other in self.abstract if self.view.section[other] == self.view.section[unit])

    def _next_stage(self, stage: int, cued: list[int], unit: int) -> int:
        """In an abstract without headings. Only its last third can conclude, and its aim is one sentence."""
        is_late = self.abstract.index(unit) + 1 > 2 * len(self.abstract) / 3
        cued = [at for at in cued if (at < 4 or is_late) and (at > 1 or not stage)]
        if stage == 0 and cued == [3] and not self._says("own_work", unit):
            return 0  # what others have found
        if unit == self.abstract[-1] and stage == 3:
            return 4
        if 4 in cued or (3 in cued and 1 not in cued):
            return cued[-1]
        return cued[0] if cued else 3 if stage in (1, 2) and not self._says("methods", unit) else stage

    def aims(self) -> list[int]:
        opening = self._under("introduction", "aim") or self.body[:30]
        return [unit for unit in reversed(opening) if self._says("aim", unit)]

    def methods(self) -> list[int]:
        announced = [
            unit
            for unit in self._under("introduction")[-8:]
            if self._says("methods", unit) and self._says("own_work", unit)
        ]
        units = self._under("methods")
        opening = [
            u for u in units if self.view.section[u] != self.view.section[u - 1] and self._says("methods", u)
        ]
        routine = cue(self.view.language, "routine")
        return [
            unit
            for unit in announced + self._best(opening) + self._best(units)
            if not routine.search(self.texts[unit])
        ]

    def findings(self) -> list[int]:
        own = [
            u
            for u in self._under("findings", "discussion")
            if self._says("findings", u) and self._says("own_work", u)
        ]
        return self._best(own) + self._best(self._under("findings"))

    def limits(self) -> list[int]:
        """The authors' warnings, and the sentences that follow "This study has several limitations"."""
        late, caveat = self._under("discussion", "conclusion", "limits"), phrase(self.view.language, "caveat")
        found = [unit for unit in late if caveat.search(self.texts[unit])]
        for unit in late:
            if self._says("limits", unit):
                is_announcement = cue(self.view.language, "announces_limits").search(self.texts[unit])
                rest = [u for u in late if u > unit and self.view.paragraph[u] == self.view.paragraph[unit]]
                counted = [u for u in rest if cue(self.view.language, "enumerates").match(self.texts[u])]
                found += (counted or rest[:2]) if is_announcement else [unit]
        return found or [unit for unit in self._under("limits") if not self._says("strengths", unit)]

    def conclusions(self) -> list[int]:
        announces = phrase(self.view.language, "conclusion")
        late = self._under("discussion")
        announced = [unit for unit in reversed(late) if announces.match(openings(self.view)[unit])]
        closing = [unit for unit in late if self.view.paragraph[unit] == self.view.paragraph[late[-1]]]
        return self._best(self._under("conclusion")) or announced[:1] or self._best(closing)[:1]
