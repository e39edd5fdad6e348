"""The sections that are open while an act is read, and where a new one belongs."""

from structdb.document import Paragraph, Section

# A new section closes the open ones of its own rank or higher. `loose` holds text under no heading.
_RANKS = {
    "document": 0, "annex": 1, "appendix": 2, "preamble": 3, "final": 3, "ruling": 3, "loose": 3,
    "part": 4, "title": 5, "chapter": 6, "section": 7, "subsection": 8,
    "h1": 9, "h2": 10, "h3": 11, "h4": 12, "h5": 13, "h6": 14, "article": 15,
}  # fmt: skip
_DIVISIONS = ("part", "title", "chapter", "section", "subsection")
_CHILDLESS = ("preamble", "final", "ruling", "loose", "article")
_STORED_AS_IS = ("annex", "preamble", "final", "ruling", "article")


class OpenSections:
    def __init__(self) -> None:
        self.sections: list[Section] = []
        self._kinds: list[str] = []
        self._open: list[Section] = []

    def is_open(self, kind: str) -> bool:
        return kind in self._kinds

    def holds_text(self) -> bool:
        """Whether the current section is one that a sub-heading does not end."""
        return self._kinds[-1:] in (["article"], ["preamble"])

    def add(self, paragraph: Paragraph) -> None:
        if not self._open:
            self.open("loose")
        self._open[-1].children.append(paragraph)

    def add_row(self, text: str) -> None:
        """A table opens no section of its own, unless there is none yet."""
        if not self.sections:
            self.open("loose")
        (self._open or self.sections)[-1].children.append(Paragraph(text, "row"))

    def open(self, kind: str, label: str | None = None, name: str | None = None, first: bool = False) -> None:
        """Start a section. The first of its kind nests in any open division, as Part 1 of a chapter."""
        kinds = self._kinds
        if kinds and kinds[-1] in _CHILDLESS:
            self.close(kinds[-1])
        if kind in _DIVISIONS and kind in kinds:
            self.close(kind)
        else:
            rank = _RANKS["h1" if first and kind in _DIVISIONS else kind]
            while kinds and _RANKS[kinds[-1]] >= rank:
                self.close(kinds[-1])
        # An annex's own parts and chapters are not the act's.
        own = kind in _STORED_AS_IS or (kind in ("part", "title", "chapter") and "annex" not in kinds)
        section = Section(kind if own else "section", label, name)
        (self._open[-1].children if self._open else self.sections).append(section)
        self._open.append(section)
        kinds.append(kind)

    def close(self, kind: str) -> None:
        """End the open section of this kind, with all that is open inside it."""
        at = self._kinds.index(kind)
        del self._kinds[at:], self._open[at:]

    def close_all(self) -> None:
        self._kinds.clear()
        self._open.clear()
