"""Which differences between a typed word and a written one do not count."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import chain, groupby

_ALIKE = {
    "'": '"`´‘’‚‛“”„‟«»‹›′',
    "-": "‐‑–",
    "d": "đ",
    "h": "ħ",
    "i": "ı",
    "l": "ł",
    "o": "ø",
    "ss": "ß",
}
_ACCENTS = range(0x300, 0x370)
# Not Cyrillic, where "й" is no form of "и".
_LATIN_AND_GREEK = (range(0xB5, 0x250), range(0x370, 0x400), range(0x1E00, 0x2000))
_GREEK_HOMOGRAPHS = ("η", "που", "πωσ")  # folded; each is another word with an accent
_BULGARIAN_ENDINGS = [
    "",
    *["а", "ата", "е", "ето", "и", "ите", "о", "ото", "ове", "овете", "ът", "я", "ят", "ята"],
]
_SHORTEST_BASE = 3


@cache
def _plain_letters() -> dict[int, str]:
    table = dict.fromkeys(_ACCENTS, "")
    for code in chain(*_LATIN_AND_GREEK):
        plain = unicodedata.normalize("NFD", chr(code).casefold()).translate(table)
        if len(plain) == 1 and plain.isalpha() and plain != chr(code):
            table[code] = plain
    return table | {ord(variant): plain for plain, variants in _ALIKE.items() for variant in variants}


def fold(text: str) -> str:
    """In lower case, without accents, and with one form of quotation mark, hyphen, sigma and micro sign."""
    return text.lower().translate(_plain_letters())


def _letters(word: str) -> str:
    return unicodedata.normalize("NFC", word.casefold()).replace("\u0307", "")  # the dot that "İ" leaves


def has_typed_accents(written: str, typed: str) -> bool:
    """Of two words that fold alike. An accent may be left out, but one that is typed must be there."""
    plain = fold(written)
    if "α" <= plain[:1] <= "ω" and written.casefold() == plain and plain not in _GREEK_HOMOGRAPHS:
        return True  # it was written in capitals, which have no accents
    pairs = zip(_letters(typed), _letters(written), strict=False)
    return all(own in (other, fold(other)) or not own.isalpha() for own, other in pairs)


@cache
def _variants() -> dict[str, str]:
    variants: dict[str, str] = defaultdict(str)
    for code, plain in _plain_letters().items():
        if chr(code).lower() == chr(code):
            variants[plain[:1]] += chr(code)
    return dict(variants)


def unfolded_pattern(folded: Iterable[str]) -> str:
    """A regular expression, for either engine, for the lower-case words that fold to these, and some more."""

    def run(letter: str) -> str:
        escaped = re.escape(letter) if letter.isascii() else letter
        return f"[{escaped}{_variants().get(letter, '')}\u0300-\u036f]+"

    return f"^(?:{'|'.join(''.join(run(letter) for letter, _ in groupby(word)) for word in folded)})$"


def bulgarian_forms(word: str) -> list[str]:
    """The word with each ending of a noun. BulStem alone parts "регламента" from "регламент"."""
    bases = {word.removesuffix(ending) for ending in _BULGARIAN_ENDINGS}
    return sorted({base + end for base in bases if len(base) >= _SHORTEST_BASE for end in _BULGARIAN_ENDINGS})
