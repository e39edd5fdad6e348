"""What a rule leans on in the middle of its sentence: "the form of such contracts", "the five-day period"."""

from __future__ import annotations

import re

import numpy as np

from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.wording import opens_with, phrase
from structdb.text.language import get_language

_WORD = re.compile(r" (\w+)")
_STEM = 5  # letters
_REACH = 12  # units


def antecedents(view: DocumentView) -> np.ndarray:
    """For each unit of an act's articles, the earlier one in its article that it leans on; else -1."""
    found = np.full(len(view), -1)
    if view.document.info.kind != "act":
        return found
    follows = (np.diff(view.section, prepend=-1) == 0) & (view.within("article") >= 0)
    adds = opens_with(view, "adds")
    for unit in np.flatnonzero(follows).tolist():
        found[unit] = unit - 1 if adds[unit] else _antecedent(view, unit)
    return found


def _antecedent(view: DocumentView, unit: int) -> int:
    """The nearest unit with the word that is pointed at, unless the sentence has had that word itself."""
    text, stopwords = view.text[unit].lower(), get_language(view.language).stopwords
    for pointer in phrase(view.language, "points_back").finditer(text):
        word = _WORD.match(text, pointer.end())
        if not word or (word[1] in stopwords and not text.startswith("-", word.end())):
            continue
        stem = word[1][:_STEM]
        if stem in text[: pointer.start()]:
            continue
        for earlier in range(unit - 1, max(unit - _REACH, 0) - 1, -1):
            if view.section[earlier] == view.section[unit] and stem in view.text[earlier].lower():
                return earlier
        if view.paragraph[unit - 1] == view.paragraph[unit]:
            return unit - 1
    return -1
