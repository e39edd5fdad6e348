"""CELEX numbers: finding them, and deriving them from ELI addresses and titles."""

import re
from urllib.parse import unquote

from structdb.loaders.eurlex.words import words_for
from structdb.loaders.keys import CELEX

_ELI = re.compile(r"/eli/(reg|dir|dec|reco)(_[a-z]+)?/(\d{4})/(\d{1,5})(\(\d+\))?(?![0-9])", re.IGNORECASE)
_ELI_TYPES = {"reg": "R", "dir": "L", "dec": "D", "reco": "H"}
_NUMBER = re.compile(r"(?<![\d/])(\d{1,4})/(\d{1,4})(?:/([^\W\d]{2,}))?(?![\d/])")
_LAST_NUMBER = re.compile(r"\((\d{2,4})/(\d{1,4})/([^\W\d]{2,})(?:, [^\W\d]+)*\)$")
_BEFORE_NUMBER = 120  # characters of a title in which the act names its own type and number


def find_celex(text: str) -> str | None:
    """The first CELEX number in a file name or URL, in capitals."""
    match = CELEX.search(unquote(text))
    if not match:
        return None
    celex = (match["work"] + match["suffix"]).upper().replace("_", "/")
    return f"0{celex[1:]}-{match['day']}" if match["day"] else celex


def work_key(celex: str) -> str:
    """What an act's consolidations share: 02016R0679-20160504 belongs to 32016R0679."""
    match = CELEX.fullmatch(celex)
    if not match or not celex.startswith("0"):
        return celex
    work = match["work"][1:] + match["suffix"]
    # A consolidation hides its act's sector, but the type shows it: A is an international agreement.
    return ("2" if work[4] == "A" else "1" if work[4] in "EMP" else "3") + work


def celex_from_eli(url: str) -> str | None:
    """The act that an ELI address names: data.europa.eu/eli/reg/2004/261/oj is 32004R0261."""
    match = _ELI.search(unquote(url))
    if not match:
        return None
    kind, variant, year, number, namesake = match.groups()
    letter = "F" if (variant or "").lower() == "_framw" else _ELI_TYPES[kind.lower()]
    return f"3{year}{letter}{int(number):04d}" + (f"({int(namesake[1:-1]):02d})" if namesake else "")


def celex_from_title(title: str, language: str) -> str | None:
    """The number that the title of a plain regulation, directive or decision implies.

    Corrigenda, proposals and the decisions of joint bodies give None: the number in their titles is
    another act's, or belongs to another series.
    """
    words = words_for(language)
    opening = title[:_BEFORE_NUMBER]
    kind = words.act_type.search(opening)
    # Until 2015, the number of a directive or decision stood in brackets at the title's end.
    number = _LAST_NUMBER.search(title) or _NUMBER.search(opening)
    if not kind or not number or words.not_plain.search(opening, 0, _own_part(opening, kind.end())):
        return None
    issuer, before = opening[: kind.start()], title[: number.start()]
    if not words.number_first:
        # After a date, or after another kind of document's name in capitals, an act is only cited.
        dated = number.re is _NUMBER and re.search(r"\d{4}", before)
        named = not kind[0].isupper() and re.search(r"[^\W\d]{5}", issuer) and issuer.split()[0].isupper()
        if dated or named or len(issuer.split()) > 5 or (number.start() < kind.start() and number.start()):
            return None
    letter, (first, second, community) = str(kind.lastgroup), number.groups()
    # "No 261/2004" puts the year last; "2004/38/EC" and, since 2015, "(EU) 2016/679" put it first.
    old_regulation = letter == "R" and not (len(first) == 4 and int(first) >= 2015)
    year_last = old_regulation or words.number_sign.search(before) is not None
    if letter == "R" and words.number_first and len(second) == 4 and 1999 <= int(second) < 2015:
        year_last = True
    year, serial = (second, first) if year_last else (first, second)
    if _year(year) is None:
        year, serial = serial, year
    if _year(year) is None or (letter == "D" and year_last and not community):
        return None
    return f"3{_year(year)}{letter}{int(serial):04d}"


def _own_part(title: str, type_end: int) -> int:
    """Where a title stops naming the act and its author, and turns to the date or the subject."""
    figures = re.compile(r"(?<![\d/])\d{1,2}\.? [^\W\d]+ \d{4}").search(title, type_end)
    return figures.start() if figures else min(len(title), type_end + 50)


def _year(digits: str) -> int | None:
    year = int(digits) + (1900 if len(digits) == 2 else 0)
    return year if 1952 <= year <= 2099 else None
