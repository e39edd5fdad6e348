"""CELEX numbers: finding them, and deriving them from ELI addresses and titles."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from structdb.loaders.eurlex.words import words_for
from structdb.loaders.keys import CELEX

_ELI = re.compile(
    r"/eli/(?P<path>(?P<kind>reg|dir|dec|reco)(?P<variant>_[a-z]+)?/(?P<year>\d{4})/(?P<number>\d{1,5})(?!\d)"
    r"(?P<namesake>\(\d+\))?(?P<corrigendum>/corrigendum(?:/[\d-]+(?:\(\d+\))?){0,2})?)"
    r"(?:/(?P<day>\d{4}-?\d\d-?\d\d))?",
    re.IGNORECASE,
)
_ELI_TYPES = {"reg": "R", "dir": "L", "dec": "D", "reco": "H"}
_SECTORS = {"A": "2", "P": "2", "X": "4"}  # agreements, acts of joint assemblies, Member States' resolutions
_NUMBER = re.compile(r"(?<![\d/])(\d{1,4})/(\d{1,4})(?:/([^\W\d]{2,}))?(?![\d/])")
_LAST_NUMBER = re.compile(r"\((\d{2,4})/(\d{1,4})/([^\W\d]{2,})(?:, [^\W\d]+)*\)$")
_BEFORE_NUMBER = 120  # characters of a title in which the act names its own type and number
_UNION = {"EU", "UE", "ЕС"}
_COAL_AND_STEEL = {"ECSC", "CECA", "EGKS", "ЕОВС"}
_RENUMBERED = 2015  # from this year on, all acts are numbered year first


class Eli(NamedTuple):
    """An ELI address. Only Cellar's catalogue knows the CELEX number of a namesake or a corrigendum."""

    act: str  # the CELEX number of the act, without any suffix
    path: str  # "dec/2012/243(2)", "reg/2016/679/corrigendum/2018-05-23"
    day: str | None  # of a consolidation: "20160504"
    is_namesake: bool
    is_corrigendum: bool


def find_celex(text: str) -> str | None:
    """The first CELEX number in a file name or URL, in capitals."""
    return next(find_every_celex(text), None)


def find_every_celex(text: str) -> Iterator[str]:
    for match in CELEX.finditer(unquote(text)):
        celex = (match["work"] + match["suffix"]).upper().replace("_", "/")
        yield consolidation_key(celex, match["day"]) if match["day"] else celex


def consolidation_key(act: str, day: str) -> str:
    return f"0{act[1:]}-{day}"


def consolidates(text: str, act: str) -> bool:
    """Whether 02016R0679-20160504 is a consolidation of 32016R0679."""
    return text.startswith(consolidation_key(act, ""))


def work_key(celex: str) -> str:
    """What an act's consolidations share: 02016R0679-20160504 belongs to 32016R0679.

    A consolidation's number hides its act's sector, and the usual one for its type is taken. Only the
    page's link to the act shows that a convention, say, was made among the Member States (sector 4).
    """
    match = CELEX.fullmatch(celex)
    if not match or not celex.startswith("0"):
        return celex
    work = match["work"][1:]
    return ("1" if "/" in work else _SECTORS.get(work[4], "3")) + work + match["suffix"]


def parse_eli(url: str) -> Eli | None:
    match = _ELI.search(unquote(url))
    if not match:
        return None
    letter = "F" if (match["variant"] or "").lower() == "_framw" else _ELI_TYPES[match["kind"].lower()]
    return Eli(
        f"3{match['year']}{letter}{int(match['number']):04d}",
        match["path"].lower(),
        match["day"] and match["day"].replace("-", ""),
        bool(match["namesake"]),
        bool(match["corrigendum"]),
    )


def celex_from_eli(url: str) -> str | None:
    """The act that an ELI address names: data.europa.eu/eli/reg/2004/261/oj is 32004R0261."""
    eli = parse_eli(url)
    return eli.act if eli else None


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
    first, second, community = number.groups()
    has_sign = words.number_sign.search(before) is not None
    return celex_from_number(str(kind.lastgroup), first, second, community or "", has_sign, "(" in before)


def celex_from_number(
    letter: str, first: str, second: str, community: str, has_sign: bool, bracketed: bool
) -> str | None:
    """The act of this type that is numbered first/second. None if no series of the Union has that number.

    "No 261/2004" puts the year last; "2004/38/EC" and, since 2015, "(EU) 2016/679" put it first.
    `has_sign`: "No" stands before the number. `bracketed`: so does the community, as in "(EC)".
    """
    leading, trailing = _year(first), _year(second)
    late = trailing and trailing >= _RENUMBERED and not (letter == "R" and has_sign and not leading)
    if late or (trailing and community in _UNION and trailing < 2009):
        trailing = None
    if letter == "R":
        recent = leading is not None and leading >= _RENUMBERED
        year_last = not recent or (trailing and (has_sign or (community and not bracketed)))
    elif not community and (letter == "E" or (letter == "D" and (has_sign or not leading))):
        return None  # "Decision No 1/95" is one of a joint body
    else:
        year_last = trailing and (not leading or (has_sign and letter in "DH"))
    year, serial = (trailing, first) if year_last else (leading, second)
    if not year or (letter == "L" and year_last):
        return None
    if letter == "D" and year_last and community in _COAL_AND_STEEL:
        letter = "S"
    return f"3{year}{letter}{int(serial):04d}"


def _own_part(title: str, type_end: int) -> int:
    """Where a title stops naming the act and its author, and turns to the date or the subject."""
    figures = re.compile(r"(?<![\d/])\d{1,2}\.? [^\W\d]+ \d{4}").search(title, type_end)
    return figures.start() if figures else min(len(title), type_end + 50)


def _year(digits: str) -> int | None:
    year = int(digits) + (1900 if len(digits) == 2 else 0)
    return year if 1952 <= year <= 2099 else None
