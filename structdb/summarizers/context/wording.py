"""What a unit's wording and punctuation say of it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

import numpy as np

from structdb.law.wording import Wording
from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.text.language import get_language

EDGE = 100  # characters at a unit's start or end that are searched
YEAR = re.compile(r"(?<![\d/])(?:19|20)\d\d(?![\d/])")  # not the one in an act's number
_QUOTES = "‘’“”\"'«»„‚"
_FINISHED = re.compile(rf"[.!?][\s{_QUOTES})\];.]*$")


@cache
def phrase(language: str, name: str) -> re.Pattern[str]:
    """A pattern from the language's [phrases] table, for lower-case text. A missing one never matches."""
    return re.compile(rf"(?<!\w){Wording(language, 'phrases')[name]}(?![\w-])")


def remark(language: str, name: str, **values: str) -> str:
    """Words of structdb's own, from the language's [remarks] table; in English where it has none."""
    own, english = (get_language(code).data.get("remarks", {}) for code in (language, "en"))
    return str(own.get(name) or english[name]).format(**values)


def flags(values: Iterable[object]) -> np.ndarray:
    return np.fromiter(map(bool, values), bool)


def is_finished(text: str) -> bool:
    """Whether it ends as a sentence does, perhaps inside quotation marks."""
    return text.endswith(".") or _FINISHED.search(text[-8:]) is not None


def unusual(view: DocumentView, marked: np.ndarray) -> np.ndarray:
    """No fault is a fault where most of the text has it: some corpora come in lower case, or unpunctuated."""
    return marked & (view.length[marked].sum() < view.length.sum() / 2)


@once_per_view
def openings(view: DocumentView) -> list[str]:
    """The start of each unit, in lower case."""
    return [text[:EDGE].lstrip(_QUOTES).lower() for text in view.text]


def opens_with(view: DocumentView, name: str) -> np.ndarray:
    return flags(map(phrase(view.language, name).match, openings(view)))


@once_per_view
def runs_on(view: DocumentView) -> np.ndarray:
    """The units that start in lower case, in the middle of a sentence."""
    first_words = (text[:EDGE].partition(" ")[0].rstrip(",:") for text in view.text)
    return flags(word.isalpha() and word.islower() for word in first_words)
