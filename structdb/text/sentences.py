"""Sentence boundaries."""

import re
from collections.abc import Sequence
from functools import cache

from structdb.text.language import get_language

_STOP = re.compile(r"""[.!?][)\]"'”’»]{0,3}(?:\[[\d,–-]{1,40}\])? (?![a-zа-я])""")


def split_sentences(paragraphs: Sequence[str], language: str) -> list[list[str]]:
    """The sentences of each normalised paragraph; joined by single spaces, they give it back."""
    short = _abbreviations(language)
    result = []
    for text in paragraphs:
        sentences, start = [], 0
        for match in _STOP.finditer(text):
            stop, end = match.span()
            word = text[text.rfind(" ", 0, stop) + 1 : stop].lstrip("([").lower()
            if len(word) > 1 and word not in short and stop - start > 3:
                sentences.append(text[start : end - 1])
                start = end
        sentences.append(text[start:])
        result.append(sentences)
    return result


@cache
def _abbreviations(language: str) -> frozenset[str]:
    data = get_language(language).data
    return frozenset((data["abbreviations"] + " " + data["final_abbreviations"]).split())
