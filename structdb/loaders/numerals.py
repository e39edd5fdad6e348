"""Roman numerals and letters, as lists and annexes are numbered."""

from itertools import pairwise
from string import ascii_lowercase

_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_TENS = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")
ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10, "L": 50}


def roman(number: int) -> str:
    return _TENS[number // 10] + _ONES[number % 10] if 0 < number < 100 else str(number)


def from_roman(numeral: str) -> int:
    """14 for "XIV"."""
    values = [ROMAN_DIGITS[letter] for letter in numeral]
    return sum(-value if value < after else value for value, after in pairwise([*values, 0]))


def letters(number: int, alphabet: str = ascii_lowercase) -> str:
    """After "z" comes "aa", then "bb"."""
    rounds, rank = divmod(number - 1, len(alphabet))
    return alphabet[rank] * (rounds + 1) if 0 <= rounds < 10 else str(number)
