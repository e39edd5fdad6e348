"""The kinds of paragraph in a preamble. Its layout is the same in all languages."""

import re

from structdb.document import Paragraph
from structdb.loaders.eurlex.words import Words

_CLAUSE_END = re.compile(r"[,;](?: ?[^\W\d]{1,3})?$")  # a comma, perhaps with "and"
_OPENING = re.compile(r"(?:[^\W\d]{1,4}[ ']){0,2}([^\W\d]{5,})|([^\W\d]{2,4} [^\W\d]{2,4}) ")


def _is_treaty_clause(text: str) -> bool:
    """Whether a line is like "THE EUROPEAN UNION, of the one part, and" or "DESIRING to cooperate,"."""
    opening = _OPENING.match(text) if _CLAUSE_END.search(text[-6:]) else None
    return opening is not None and text[0].isupper() and (opening[1] or opening[2]).isupper()


def starts_preamble(text: str, words: Words) -> bool:
    """Whether a line names the enacting institution or a party or, failing that, is a citation or recital."""
    if text.endswith((",", "—", "–", " -")) and " " in text and text.isupper():
        return words.heading(text.rstrip(" —–-")) is None
    if _is_treaty_clause(text):
        return True
    if words.whereas.match(text):
        return text[-1] in ":;"
    return text[-1] in ",;" and words.citation.match(text) is not None


class Preamble:
    def __init__(self, words: Words) -> None:
        self._words = words
        self._in_recitals = False
        self._cited = False

    def classify(self, paragraph: Paragraph, depth: int) -> bool:
        """Set a paragraph's kind, and say whether it is the enacting formula that ends the preamble."""
        text, words = paragraph.text, self._words
        if paragraph.label:
            lead_in = paragraph.lead_in
            numbered = paragraph.label.lstrip("(")[:1].isdigit()
            on_top = lead_in is None or lead_in.kind in ("formula", "citation") or not lead_in.label
            if on_top and (self._in_recitals or self._cited) and depth <= 1 and (numbered or not lead_in):
                paragraph.kind, paragraph.lead_in = "recital", None
                self._in_recitals = True
        elif paragraph.kind != "text":
            pass
        elif words.whereas.match(text):
            paragraph.kind = "formula" if len(text) < 50 and text[-1] != ";" else "recital"
            self._in_recitals = True
        elif self._enacts(text):
            paragraph.kind = "formula"
            return True
        elif text.isupper() and not (self._cited or self._in_recitals):
            paragraph.kind = "formula"
        elif not self._in_recitals and (words.citation.match(text) or (self._cited and text[-1] == ",")):
            paragraph.kind, self._cited = "citation", True
        elif self._in_recitals:
            paragraph.kind = "heading" if text.isupper() and text[-1] not in ",;." else "recital"
        elif _is_treaty_clause(text):
            gives_reason = text.partition(" ")[0].isupper() and len(text.partition(" ")[0]) > 3  # no "THE"
            paragraph.kind = "recital" if gives_reason and text.count(" ") > 5 else "formula"
        return False

    def _enacts(self, text: str) -> bool:
        if len(text) > 200 or not text[:8].isupper():
            return False
        if self._words.enacting.match(text):
            return True
        return text.isupper() and text.endswith(":") and (self._cited or self._in_recitals)
