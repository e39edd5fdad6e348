"""The numbers that a list's style gives its items."""

from string import ascii_lowercase

_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_TENS = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")


def roman(number: int) -> str:
    return _TENS[number // 10] + _ONES[number % 10] if 0 < number < 100 else str(number)


def letters(number: int, alphabet: str = ascii_lowercase) -> str:
    """After "z" comes "aa", then "bb"."""
    rounds, rank = divmod(number - 1, len(alphabet))
    return alphabet[rank] * (rounds + 1) if 0 <= rounds < 10 else str(number)
