"""How much of a provision to quote, and the room that a heading has for it."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from structdb.briefs.wording import cue
from structdb.errors import Note
from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.summarizers.context.gaps import with_lead_ins
from structdb.summarizers.context.lists import lists_of
from structdb.summarizers.context.passages import complete, may_be_shortened, passage
from structdb.summarizers.context.remainders import breaks_off
from structdb.summarizers.context.wording import runs_on
from structdb.summarizers.registry import Settings, get_method
from structdb.summarizers.selection import Budget

Units = tuple[int, ...]
_RANKED_WORDS = 600


@dataclass
class Excerpts:
    """What is chosen for one heading: groups of units, in the order in which they are printed."""

    groups: list[Units] = field(default_factory=list)
    left_out: list[int] = field(default_factory=list)  # units that belong here, and found no room

    @property
    def units(self) -> set[int]:
        return {unit for group in self.groups for unit in group}

    def add(self, view: DocumentView, units: Units, room: float = np.inf) -> bool:
        """Add a group if all then fit in `room` words. One that shares units with another joins it."""
        if not units or word_count(view, self.units.union(units)) > room:
            return False
        shared = [at for at, group in enumerate(self.groups) if not set(group).isdisjoint(units)]
        joined = tuple(sorted({*units, *(unit for at in shared for unit in self.groups[at])}))
        self.groups = [group for at, group in enumerate(self.groups) if at not in shared]
        self.groups.insert(shared[0] if shared else len(self.groups), joined)
        return True

    def by_section(self, view: DocumentView) -> Excerpts:
        """In reading order, with one group for each section."""
        groups: dict[int, list[int]] = {}
        for unit in sorted(self.units):
            groups.setdefault(int(view.section[unit]), []).append(unit)
        return Excerpts([tuple(group) for group in groups.values()], sorted(self.left_out))


def word_count(view: DocumentView, units: Iterable[int]) -> int:
    return int(view.length[list(units)].sum())


def whole(view: DocumentView, unit: int) -> Units:
    """A unit with all of its list, and all that must come with them."""
    lists = lists_of(view)
    units = complete(view, range(unit, lists.last[unit] + 1))
    while breaks_off(view, units[-1]) and not 0 <= lists.lead_in[units[-1] + 1] < unit:
        units = complete(view, [*units, *range(units[-1] + 1, lists.last[units[-1] + 1] + 1)])
    return tuple(units)


def with_paragraph(view: DocumentView, unit: int, words: int) -> Units:
    """A unit whole, and with the rest of its paragraph if all that fits in so many words.

    A rest that limits the unit may be twice as long.
    """
    rest = np.flatnonzero(view.paragraph == view.paragraph[unit]).tolist()
    units = tuple(sorted({member for other in rest if other >= unit for member in whole(view, other)}))
    is_limited = any(cue(view.language, "but").search(lowered(view)[other]) for other in rest if other > unit)
    return units if word_count(view, units) <= words * (1 + is_limited) else whole(view, unit)


def excerpt(view: DocumentView, unit: int, words: int) -> Units:
    """A unit whole if it fits in so many words; else with the first points of a list that may be cut."""
    if word_count(view, units := whole(view, unit)) <= words:
        return units
    points, units = lists_of(view).points.get(unit, []), ()
    for count in range(1, len(points) if points and may_be_shortened(view, unit) else 0):
        longer = tuple(sorted({*units, *whole(view, points[count - 1])}))
        if word_count(view, longer) > words:
            break
        units = longer
    return units


def without_points(view: DocumentView, unit: int) -> Units:
    """A unit with its lead-ins but none of its points. Empty if its sentence goes on after them."""
    lists = lists_of(view)
    following = lists.last[unit] + 1
    if following < len(view) and lists.lead_in[following] < 0 and runs_on(view)[following]:
        return ()
    return tuple(with_lead_ins(view, [unit]))


def best_passages(view: DocumentView, among: np.ndarray, words: int) -> Excerpts:
    """For text that is not read by its articles: all of it if it fits, else its best passages."""
    found, units = Excerpts(), np.flatnonzero(among)
    if view.length[units].sum() <= words:
        found.add(view, tuple(units.tolist()))
    else:
        for unit in units[np.argsort(-importance(view)[units], kind="stable")][:words].tolist():
            found.add(view, passage(view, unit), words)
    return found.by_section(view)


@once_per_view
def importance(view: DocumentView) -> np.ndarray:
    """Each unit's rank under `pretrained`, from 0 for the worst to 1 for the best."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", Note)  # its advice to train a model is for `summarize`
        scores = get_method("pretrained").select(view, Budget(words=_RANKED_WORDS), Settings()).scores
    assert scores is not None
    return scores.argsort(kind="stable").argsort() / max(len(view) - 1, 1)


@once_per_view
def lowered(view: DocumentView) -> list[str]:
    return [text.lower() for text in view.text]
