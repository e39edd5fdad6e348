"""How a marked document is set on a page: its parts, outline and shades."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from structdb.reading.highlights import HighlightedDocument, PageBlock

PAGE_SENTENCES = 2_500
SHADES = 8
_MAX_OUTLINE = 1_500
_CELL_BAR = re.compile(r"(?<!\S)\|(?!\S)")


class Entry(NamedTuple):
    """A line of the outline."""

    block: PageBlock
    title: str
    href: str
    chosen: list[int]  # how many of the section's own sentences each summary holds


@dataclass
class Layout:
    """With `page_url`, a long document is shown one part at a time: `page`, or the one with sentence `at`."""

    marked: HighlightedDocument
    prefix: str = ""  # of ids, where documents share a page
    page_url: Callable[[int], str] | None = None
    page: int = 1
    at: int | None = None

    def __post_init__(self) -> None:
        blocks = self.marked.blocks
        self._cuts, self._firsts = [0], [0]  # each page's first block and first sentence
        for i, block in enumerate(blocks if self.page_url else ()):
            # A page ends where a section opens, unless none does for long.
            limit = PAGE_SENTENCES if block.kind == "section" else PAGE_SENTENCES * 1.2
            if block.sentences.start - self._firsts[-1] >= limit:
                self._cuts.append(i)
                self._firsts.append(block.sentences.start)
        self.pages = len(self._cuts)
        self.page = min(
            max(self.page if self.at is None else bisect_right(self._firsts, self.at), 1), self.pages
        )
        shown = blocks[slice(*[*self._cuts, len(blocks)][self.page - 1 : self.page + 1])]
        self.front = [block for block in blocks if block.section == 0]
        self.blocks = [block for block in shown if block.section]
        self._urls = [
            self.page_url(page) if self.page_url and page != self.page else ""
            for page in range(self.pages + 1)
        ]

    @property
    def continues(self) -> str:
        """The path of the section in whose midst this part begins, if it does."""
        if self.page == 1 or self.blocks[0].kind == "section":
            return ""
        return self.marked.view.document.sections.path[self.blocks[0].section]

    def href(self, position: int) -> str:
        return f"{self._urls[bisect_right(self._firsts, position)]}#{self.prefix}s{position}"

    @cached_property
    def highlights_elsewhere(self) -> dict[str, str]:
        """The addresses of the "previous" and the "next" highlight outside this part, where there is one."""
        pages = {position: bisect_right(self._firsts, position) for position in self.marked.marks}
        nearest = {
            "previous": max((at for at, page in pages.items() if page < self.page), default=None),
            "next": min((at for at, page in pages.items() if page > self.page), default=None),
        }
        return {way: self.href(at) for way, at in nearest.items() if at is not None}

    @property
    def passages(self) -> list[tuple[bool, list[PageBlock]]]:
        """The blocks in runs, each with whether it is a table."""
        return [(is_table, list(run)) for is_table, run in groupby(self.blocks, lambda b: b.kind == "row")]

    def cells(self, row: PageBlock) -> list[str]:
        text = " ".join(self.marked.sentences[position] for position in row.sentences)
        return [cell.strip() for cell in _CELL_BAR.split(text)]

    @cached_property
    def outline(self) -> list[Entry]:
        """If it is very long, the other pages' entries keep only their top level."""
        marked, entries = self.marked, []
        for i, block in enumerate(marked.blocks):
            if block.kind == "section":
                title = " ".join(marked.sentences[position] for position in block.sentences)
                href = f"{self._urls[bisect_right(self._cuts, i)]}#{self.prefix}h{block.section}"
                entries.append(Entry(block, title, href, [0] * len(marked.summaries)))
        starts = [entry.block.sentences.start for entry in entries]
        for position, summaries in marked.marks.items():
            if before := bisect_right(starts, position):
                for summary in summaries:
                    entries[before - 1].chosen[summary] += 1
        if len(entries) > _MAX_OUTLINE:
            return [e for e in entries if e.href.startswith("#") or not e.block.depth or any(e.chosen)]
        return entries

    @cached_property
    def scale(self) -> tuple[float, float]:
        """The values of the lightest and darkest shade. Outliers would leave all the rest alike."""
        values = list(self.marked.values.values()) or [0.0]
        low, high = np.percentile(values, [2, 98])
        return (low, high) if low < high else (min(values), max(values))

    @cached_property
    def shades(self) -> dict[int, int]:
        low, high = self.scale
        shares = (np.array(list(self.marked.values.values())) - low) / (high - low or 1)
        levels = np.rint(shares.clip(0, 1) * (SHADES - 1)).astype(int)
        return dict(zip(self.marked.values, levels.tolist(), strict=True))
