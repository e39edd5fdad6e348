"""Dates as documents write them, in figures or with the month's name in any EU language."""

import re
from datetime import date

# How each month's name begins, in all its cases. The languages are not told apart, but for _CROATIAN.
_MONTHS = (
    "jan|jän|ene|genn|ian|ιαν|яну|led|stycz|sije|tammi|jaan|saus|eanáir",
    "feb|fév|fev|φεβ|фев|únor|lut|velj|helmi|veeb|vasar|feabh|frar",
    "mar(?!ras)|mär|már|maar|μαρ|мар|břez|ožuj|maalis|kov",
    "apr|avr|abr|ápr|απρ|апр|dub|kwie|trav|huhti|baland|aibr",
    "ma[yijg]|máj|mei|mej|μα[ϊΐί]|май|květ|svib|touko|geguž|bealt",
    "jun|juin|jún|jūn|giu|iun|ιουν|юни|červn|červen$|czerw|kesä|juun|biržel|meith|ġun",
    "jul|juil|júl|jūl|lugl|iul|ιουλ|юли|červen|lip|heinä|juul|liep|iúil|lul",
    "aug|aoû|ago|avg|αυγ|авг|srp|sierp|kolov|elo|rugpj|lúnas|aww",
    "sep|set|szep|σεπ|сеп|září|wrze|ruj|syys|rugs|meán",
    "oct|okt|ott|out|οκτ|окт|říj|paźdz|loka|spal|deireadh",
    "nov|noi|νοε|ное|listopad|studen|marras|lapkr|samh",
    "dec|déc|dez|dic|diċ|dets|δεκ|дек|prosin|grud|joulu|gruod|noll",
)
_CROATIAN = {"lip": 6, "srp": 7, "listopad": 10}  # one month before their Czech and Polish namesakes
_MONTH = re.compile("|".join(f"({names})" for names in _MONTHS))
_IN_FIGURES = re.compile(
    r"\b(\d{1,2})[./] ?(\d{1,2})[./] ?(\d{4})\b|\b(\d{4})[ .-]{1,2}(\d\d?)[ .-]{1,2}(\d\d?)\b"
)
_WORD = r"[^\W\d]{3,15}"
_IN_WORDS = [
    re.compile(pattern)
    for pattern in (
        # "1er mars 2020", "5 de marzo de 2020", "19 päivänä joulukuuta 2019", "5 ta’ Marzu 2020"
        rf"\b(?P<day>\d\d?)\D{{0,3}}? (?:de |päivänä |ta['’] ?)?"
        rf"(?P<month>{_WORD})(?: fómhair| de)? (?P<year>\d{{4}})",
        rf"(?P<year>\d{{4}})\. gada (?P<day>\d\d?)\. (?P<month>{_WORD})",
        rf"(?P<year>\d{{4}})(?:\.| m\.) (?P<month>{_WORD}) (?P<day>\d\d?)\b",
    )
]


def month_number(name: str, language: str | None = None) -> int | None:
    """3 for "March", "mars" or "Mar."."""
    match = _MONTH.match(name.strip().lower())
    return match and ((language == "hr" and _CROATIAN.get(match[0])) or match.lastindex)


def is_date(text: str) -> bool:
    return _IN_FIGURES.fullmatch(text) is not None


def read_date(text: str) -> date | None:
    """The first date written in figures, day first or year first."""
    match = _IN_FIGURES.search(text)
    if not match:
        return None
    return _valid(*map(int, match.group(3, 2, 1) if match[1] else match.group(4, 5, 6)))


def read_written_date(text: str, language: str) -> date | None:
    """The first date that names its month, else the first in figures."""
    for match in (found for pattern in _IN_WORDS for found in pattern.finditer(text.lower())):
        if month := month_number(match["month"], language):
            return _valid(int(match["year"]), month, int(match["day"]))
    return read_date(text)


def date_from_parts(year: str | None, month: str | None, day: str | None) -> date | None:
    """The month is a number or a name. A missing month or day counts as 1."""
    try:
        return date(int(year or ""), month_number(month or "") or int(month or 1), int(day or 1))
    except (ValueError, OverflowError):
        return None


def _valid(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
