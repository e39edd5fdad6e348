"""The numbers and letters that name provisions, in the one form that ids use."""

import re
import unicodedata
from functools import lru_cache
from string import ascii_lowercase

from structdb.loaders.numerals import roman

LATIN_ADVERBS = (
    "bis", "ter", "quater", "quinquies", "sexies", "septies", "octies", "nonies", "decies", "undecies",
    "duodecies", "terdecies", "quaterdecies", "quindecies", "sexdecies", "septdecies", "octodecies",
    "novodecies", "vicies", "unvicies", "duovicies", "tervicies", "quatervicies", "quinvicies", "sexvicies",
)  # fmt: skip
# "Article 6 bis" is "Article 6a".
INSERTED = dict(zip(LATIN_ADVERBS, ascii_lowercase[:-1], strict=True)) | {"novies": "h", "septiesdecies": "p"}
_CYRILLIC = str.maketrans("абвгдежзийклмнопрстуфхцчшщ", ascii_lowercase)
_GREEK_UNITS = ("", "α", "β", "γ", "δ", "ε", "στ", "ζ", "η", "θ")
_GREEK_NUMERALS = [ten + unit for ten in ("", "ι", "κ") for unit in _GREEK_UNITS][1:]
_GREEK = dict(zip(_GREEK_NUMERALS, ascii_lowercase, strict=False))
_GREEK_NUMERAL = re.compile("[ικ]?(?:στ|[αβγδεζηθ])|[ικ]")
_ROMAN_LOOK_ALIKES = str.maketrans("ІХΙΧ", "IXIX")
ROMAN = ["", *map(roman, range(1, 90))]  # by value
_ROMAN_NUMBER = re.compile(r"(?!L$)([IVXL]+)[ .\-/]?(.*)")
_ORDINAL_MARK = re.compile(r"(?<=\d)(?:\.?[º°]|\.os?\b)|(?<=\b1)er\b")
_SUFFIX_MARK = re.compile(r"(?<=\d)\.?[ \-/]?(?=[^\W\d])")
_PIECE = re.compile(r"[^\W_]+")
_ID_PART = re.compile(r"\d{1,4}[a-z]{0,4}|[a-z]{1,2}\d{0,2}|[ivxl]{3,7}[a-z]?|([a-z])\1\1|[a-z]{2}[a-d]")


@lru_cache(maxsize=2**14)
def label_parts(label: str, language: str) -> tuple[str, ...]:
    """What a label adds to an id: "(б)" gives ("b",), "3.1." ("3", "1"), "1 bis." ("1a",), a dash ()."""
    text = _SUFFIX_MARK.sub(" ", _ORDINAL_MARK.sub("", label.translate(_ROMAN_LOOK_ALIKES).lower()))
    parts: list[str] = []
    for piece in _PIECE.findall(unicodedata.normalize("NFKC", text)):
        letters = INSERTED.get(piece) or _latin(piece, language)
        if parts and piece.isalpha():
            parts[-1] += letters
        else:
            parts.append(letters)
    return tuple(parts) if all(part.isascii() and _ID_PART.fullmatch(part) for part in parts) else ()


def _latin(letters: str, language: str) -> str:
    if language == "bg":
        letters = letters.replace("e", "е")  # the Latin letter is often typed for its Cyrillic twin
    return _GREEK_NUMERAL.sub(lambda numeral: _GREEK.get(numeral[0], "?"), letters.translate(_CYRILLIC))


@lru_cache(maxsize=2**14)
def heading_number(number: str, language: str) -> str:
    """The number of an article, annex or division in an id: "IIa" gives "2a", "B" "b". Empty if unread."""
    roman = _ROMAN_NUMBER.fullmatch(number.translate(_ROMAN_LOOK_ALIKES))
    if roman and roman[1].lower() in ROMAN:
        number = f"{ROMAN.index(roman[1].lower())}{'.' if roman[2][:1].isdigit() else ' '}{roman[2]}"
    return ".".join(label_parts(number, language))


def label_style(part: str) -> str:
    """What the labels of one list share: "1", "a" or "i". A lone i, v or x counts as a numeral."""
    return "1" if part[0].isdigit() else "i" if part in ROMAN and part != "l" else "a"


def labels_between(first: str, last: str) -> list[str]:
    """The labels of a range, with both ends: "15" to "17", "a" to "c", "ii" to "iv", "6" to "6b"."""
    stem, last_stem = first.rstrip(ascii_lowercase), last.rstrip(ascii_lowercase)
    if stem != last_stem:
        if not (stem.isdigit() and last_stem.isdigit()):
            return [first, last]
        return [first, *map(str, range(int(stem) + 1, int(last_stem))), *labels_between(last_stem, last)]
    start, end = first[len(stem) :], last[len(stem) :]
    is_roman = not stem and label_style(first) == label_style(last) == "i"
    series = ROMAN if is_roman else ["", *ascii_lowercase]
    if start not in series or end not in series:
        return list(dict.fromkeys((first, last)))
    return [stem + label for label in series[series.index(start) : series.index(end) + 1]] or [first, last]
