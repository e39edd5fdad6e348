"""Which of an act's defined terms a passage uses."""

from __future__ import annotations

import re
from collections.abc import Sequence

from structdb.law.definitions import Definition, definitions
from structdb.law.wording import Wording
from structdb.loaders.eurlex.words import words_for
from structdb.text.columns import Tokenized
from structdb.text.pipeline import paragraph_texts

_DIVISIONS = ("part", "title", "chapter", "section")
_WORD_GAP = "[ ’'-]+"


def terms_used(document: Tokenized, paragraphs: Sequence[int]) -> list[Definition]:
    """The definitions, given elsewhere in the act, that hold for these paragraphs; in order of first use."""
    texts, shown = paragraph_texts(document), set(paragraphs)
    reach = _Reach(document, texts, paragraphs)
    holding: dict[str, Definition] = {}
    # A definition for one chapter or article takes the place of the general one.
    for row in sorted(definitions(document), key=lambda row: reach.section_of(row) < 0):
        if reach.holds(row):
            holding.setdefault(row.term.casefold(), row)
    text, first_use = "\n".join(texts[at] for at in paragraphs), {}
    # The longest go first and are struck out: "personal data breach" is no use of "personal data".
    for row in sorted(holding.values(), key=lambda row: -len(row.term)):
        pattern = _term_pattern(row, document.info.language)
        if found := pattern.search(text):
            first_use[row] = found.start()
            text = pattern.sub(lambda match: "\0" * len(match[0]), text)
    return sorted((row for row in first_use if row.paragraph not in shown), key=first_use.__getitem__)


def _term_pattern(row: Definition, language: str) -> re.Pattern[str]:
    """The term in any number or case. A name such as "Agency" keeps its capital, and so does an acronym."""
    endings = Wording(language, "definitions")["endings"]
    words = [
        re.escape(re.sub(rf"(?<=\w\w\w){endings}$", "", word)) + f"{endings}?"
        for word in re.split(_WORD_GAP, row.term)
    ]
    opens_entry = row.term in row.text[: len(row.term) + 2]
    keeps_case = row.term.isupper() or (row.term[0].isupper() and not opens_entry)
    return re.compile(rf"(?<![\w-]){_WORD_GAP.join(words)}(?![\w-])", 0 if keeps_case else re.IGNORECASE)


class _Reach:
    """Where each definition holds."""

    def __init__(self, document: Tokenized, texts: list[str], paragraphs: Sequence[int]) -> None:
        self.document, self.texts = document, texts
        language, kinds = document.info.language, document.sections.kind
        self.local = re.compile(rf"\b{Wording(language, 'definitions')['local_to']} (\w+)", re.IGNORECASE)
        self.provision = Wording(language, "dates").anywhere("provision")
        self.words = words_for(language)
        self.nearest = {kind: document.nearest(kinds == kind) for kind in (*_DIVISIONS, "article", "annex")}
        shown = document.paragraphs.section[list(paragraphs)]
        self.around = {section for nearest in self.nearest.values() for section in nearest[shown].tolist()}
        self.shows_annex = bool((self.nearest["annex"][shown] >= 0).any())

    def section_of(self, row: Definition) -> int:
        """The section that "for the purposes of this Chapter" confines a definition to, or -1."""
        paragraphs = self.document.paragraphs
        lead_in = paragraphs.lead_in[row.paragraph]
        opening = (self.texts[lead_in] if lead_in >= 0 else "") + row.text.partition(row.term)[0]
        word = found[1] if (found := self.local.search(opening)) else ""
        kind = next(
            (kind for kind in (*_DIVISIONS, "annex") if re.match(self.words.any_of(kind), word)), None
        )
        if kind or self.provision.match(word):
            return int(self.nearest[kind or "article"][paragraphs.section[row.paragraph]])
        return -1

    def holds(self, row: Definition) -> bool:
        if (section := self.section_of(row)) >= 0:
            return section in self.around
        return self.shows_annex or self.nearest["annex"][self.document.paragraphs.section[row.paragraph]] < 0
