"""From the way an act is cited, "Regulation (EU) 2016/679", to its work key."""

import re
from functools import lru_cache

from structdb.law.references.marks import lexicon
from structdb.loaders.eurlex.celex import celex_from_number

# These patterns are over marks.
_ISSUERS = r"(?:[op]?g?j(?:[&opg]{0,3}j){0,5})?"
_BEFORE_NUMBER = r"(?:\((?:[cKjgo],?){1,3}\)|c)?(?:[NPT][._No]{0,2}|v[_No]{1,2})?"
_NUMBER = rf"{_BEFORE_NUMBER}k(?:,K(?=[,o&]))?"
_BY = r"(?:og?j(?:[&og]{0,3}j){0,3})?"
CITATION = rf"j{{0,4}}(?:f?[rldh]|f|q){_ISSUERS}{_NUMBER}(?:{_BY}(?:,?&{{1,2}}|,){_NUMBER}){{0,60}}"
CITATION_NUMBER_FIRST = rf"{_BEFORE_NUMBER}k(?:(?:,|&)g?{_BEFORE_NUMBER}k){{0,60}}[j&]{{0,6}}[rldh]"

_TYPES = {"f": "F", "r": "R", "l": "L", "d": "D", "h": "H", "q": "E"}
_FIGURES = re.compile(r"(\D*)(\d+)/(\d+)(?:/(\w+))?")


def cited_work(text: str, language: str = "en") -> str | None:
    """The work key of the first act that a text cites by kind and number, in this language or in English."""
    for code in dict.fromkeys((language, "en")):
        tokens, marks = lexicon(code).read(text)
        found = re.search(f"{CITATION}|{CITATION_NUMBER_FIRST}", marks)
        if found and (key := work_keys(tuple(tokens[found.start() : found.end()]), found[0])[0]):
            return key
    return None


@lru_cache(maxsize=2**14)
def work_keys(tokens: tuple[str, ...], marks: str) -> list[str | None]:
    """A key for each number of a citation, or None where the number belongs to no series of the Union."""
    letter = next(letter for mark, letter in _TYPES.items() if mark in marks)
    keys = []
    start = 0
    while (at := marks.find("k", start)) >= 0:
        figures = _FIGURES.match(tokens[at])
        assert figures
        sign, first, second, suffix = figures.groups()
        has_sign = bool(sign) or not set("NPTv").isdisjoint(marks[start:at])
        community = suffix or ("c" in marks[start:at] and tokens[marks.index("c", start)]) or ""
        keys.append(celex_from_number(letter, first, second, community, has_sign, "(" in marks[:at]))
        start = at + 1
    return keys
