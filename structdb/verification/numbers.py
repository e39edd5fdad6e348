"""The value of a number, in figures or in a language's words."""

import re
from collections.abc import Iterable
from decimal import Decimal

from structdb.text.language import get_language

# Groups of three after a space, a comma or a point, or any figures with at most one decimal mark.
FIGURES = (
    r"(?:[1-9][0-9]{0,2}(?:(?: [0-9]{3}){1,6}|(?:,[0-9]{3}){1,6}|(?:\.[0-9]{3}){1,6})(?![0-9])|[0-9]{1,40})"
    r"(?:[.,·][0-9]{1,40})?|(?<![\w.)])\.[0-9]{1,40}"
)
_ONE_GROUP = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")


def alternatives(words: Iterable[str]) -> str:
    """A pattern for any of these words, the longest first. It matches nothing if there are none."""
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True))) or '(?!)'})"


class Numbers:
    """Reads by the `numbers` table of a language's file. Without one, only figures are known."""

    def __init__(self, language: str) -> None:
        table = get_language(language).data.get("numbers", {})
        self.decimal_mark: str = table.get("decimal_mark", ",")
        self.scales: dict[str, int] = _by_word(table.get("scales", ""))
        self.ordinals = _by_word(table.get("ordinals", ""))
        self.values = _by_word(table.get("cardinals", "")) | self.scales | self.ordinals
        self.also_other_words = frozenset(table.get("also_other_words", "").split())
        self.vague = frozenset(table.get("vague", "").split())  # "a year" may mean each year
        self.and_a_half: str = table.get("and_a_half", "(?!)")
        self.units: dict[str, str] = table.get("units", {})  # a pattern for each
        self.short_scales = _by_word(table.get("short_scales", ""))
        word, scale = alternatives(self.values), alternatives(self.scales)
        joint = alternatives(table.get("and", "").split())
        self._piece = re.compile(alternatives([*self.values, *table.get("and", "").split()]))
        tens = alternatives([name for name, value in self.values.items() if value in range(20, 100, 10)])
        small = alternatives([name for name, value in self.values.items() if value < 20])
        # "two and three" are two numbers, but "vingt et un" and "a hundred and two" are one.
        joined = rf"(?:{scale} {joint} |{tens}[ -]{joint}[ -](?={small}\b))"
        self.in_words = rf"(?:{joined}|{word}(?:{joint}|[ -])?){{0,8}}{word}"

    def of_figures(self, figures: str, is_decimal: bool = False) -> Decimal:
        """A lone mark before three figures groups them, unless it is the language's decimal mark."""
        figures = figures.replace(" ", "").replace("·", ".")
        marks = re.findall("[.,]", figures)
        group = _ONE_GROUP.fullmatch(figures)
        if (group and group[1] != self.decimal_mark and not is_decimal) or marks[-2:] in (
            [".", "."],
            [",", ","],
        ):
            return Decimal(re.sub("[.,]", "", figures))
        *whole, fraction = re.split("[.,]", figures) if marks else (figures, "0")
        return Decimal(f"{''.join(whole)}.{fraction}")

    def of_words(self, text: str) -> list[int]:
        """Several values where the words make no one number, as in "two three-year terms"."""
        found, total, current, last = [], 0, 0, 0
        for value in map(self.values.__getitem__, self._words(text)):
            if value == 100 and current < 100:
                current = (current or 1) * value
            elif value in self.scales.values():
                total, current = total + (current or 1) * value, 0
            elif 0 < last < 20 and (value < 20 or " " in text):
                found.append(total + current)
                total, current = 0, value
            else:
                current += value
            last = value
        return [*found, total + current]

    def is_surely_number(self, text: str) -> bool:
        """False for "one" and for "third", which are as often no numbers."""
        words = self._words(text)
        if not words or (len(words) == 1 and words[0] in self.scales):
            return False
        return words[-1] not in self.ordinals and text.lower() not in self.also_other_words

    def _words(self, text: str) -> list[str]:
        return [piece for piece in self._piece.findall(text.lower()) if piece in self.values]


def _by_word(entry: str) -> dict[str, int]:
    """From "two=2 three=3"."""
    return {word: int(value) for word, value in (pair.split("=") for pair in entry.split())}
