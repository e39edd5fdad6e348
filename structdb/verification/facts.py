"""The numbers, amounts, dates and cited provisions in a text, each in a form that ignores its spelling."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from structdb.loaders.dates import month_number
from structdb.loaders.keys import CELEX
from structdb.loaders.numerals import ROMAN_DIGITS, from_roman
from structdb.text.language import get_language
from structdb.verification.numbers import FIGURES, Numbers, alternatives

_SIGNS = {"EUR": "€|EUR", "USD": r"(?:US)?\$|USD", "GBP": "£|GBP", "ECU": "ECUs?", "%": "%"}
_CURRENCIES = ("EUR", "USD", "GBP", "ECU")
_SAME_SPAN = {"year": ("month", 12), "week": ("day", 7), "day": ("hour", 24)}
_DIVISIONS = {"article": "art", "recital": "rct", "annex": "anx", "chapter": "cpt"}
_LABEL = r"(?:[0-9]{1,4}[a-z]{0,2}|(?-i:[IVXL]{1,7}[a-z]?))\b(?: ?\([^\W_]{1,4}\)){0,5}"
_MOST_IN_RANGE = 300


class Meaning(NamedTuple):
    kind: str  # "number", "date", "provision" or "code"
    value: Decimal | str | tuple[int, int, int]  # a date has 0 for what it leaves out
    unit: str = ""


class Fact(NamedTuple):
    start: int
    end: int
    meaning: Meaning
    is_certain: bool = True  # else it may support a number, but is not asked about


def implied(meaning: Meaning) -> Iterator[Meaning]:
    """What a source holds if it states this: "May 2018" follows from "25 May 2018"."""
    kind, value, unit = meaning
    yield meaning
    if isinstance(value, tuple):
        year, month, day = value
        yield from (Meaning(kind, part) for part in ((year, month, 0), (0, month, day)))
        yield from (Meaning("number", Decimal(part)) for part in (year, day) if part)
    elif isinstance(value, Decimal):
        yield Meaning(kind, value)
        for longer, (shorter, times) in _SAME_SPAN.items():
            if unit in (longer, shorter):
                yield (
                    Meaning(kind, value * times, shorter)
                    if unit == longer
                    else Meaning(kind, value / times, longer)
                )
    elif kind == "provision":
        yield from (Meaning(kind, value[: dot.start()]) for dot in re.finditer(r"\.", value))


class FactReader:
    def __init__(self, language: str) -> None:
        data = get_language(language).data
        self._language, self._numbers = language, Numbers(language)
        numbers, cited = self._numbers, data.get("references", {})

        def any_of(name: str) -> str:
            return f"(?:{'|'.join(cited.get(name, '(?!)').split())})"

        self._units = {
            unit: re.compile("|".join(filter(None, (_SIGNS.get(unit), numbers.units.get(unit)))), re.I)
            for unit in _SIGNS | numbers.units
        }
        self._divisions = {prefix: re.compile(any_of(name), re.I) for name, prefix in _DIVISIONS.items()}
        self._to = re.compile(rf" ?[-–] ?| {any_of('to')} ", re.I)
        division = "|".join(map(any_of, _DIVISIONS))
        unit = rf"(?:[ -]?(?P<unit>{'|'.join(p.pattern for p in self._units.values())})(?![^\W\d]))?"
        currency = "|".join(_SIGNS[name] for name in _CURRENCIES)
        scale = alternatives(numbers.scales | numbers.short_scales)
        names = data.get("dates", {}).get("months", "").split()
        self._months = {form.lower(): n for n, name in enumerate(names, 1) for form in (name, name[:3])}
        forms = [form for name in names for form in (name, name.upper(), name[:3])]
        month = rf"(?P<month>(?-i:{alternatives(forms)}))\b\.?"
        day, year = r"(?P<day>[0-3]?[0-9])(?:st|nd|rd|th|er|\.)?", r"(?P<year>[12][0-9]{3})(?![0-9])"
        not_amount = r"(?![0-9]|[.,][0-9]| ?%)"
        not_measured = rf"(?![/%]| %| [0-9]| {any_of('measure')}\b)"
        half = rf"(?P<half>{numbers.and_a_half})?"
        # What one pattern has read is hidden from those after it.
        self._patterns = [
            (re.compile(pattern, re.IGNORECASE), read)
            for pattern, read in (
                (r"https?://\S+|^[0-9]{1,2}\.(?=[^\W\d]{2})", self._nothing),
                (CELEX.pattern, self._code),
                (rf"\b(?P<day>[0-3]?[0-9])([./])(?P<month>[01]?[0-9])\2{year}", self._date),
                (rf"\b{year}-(?P<month>[01][0-9])-(?P<day>[0-3][0-9])\b", self._date),
                (rf"\b{day}(?: of)? {month}(?:,? {year})?", self._date),
                (rf"\b{month} {day}\b{not_amount}(?:,? {year})?", self._date),
                (rf"\b{month} {year}", self._date),
                (
                    rf"\b{day} (?:de )?(?P<month>[^\W\d]{{3,15}})(?: de)? {year}" if not names else "(?!)",
                    self._date,
                ),
                (
                    rf"\b(?P<division>{division})\.? (?P<labels>(?:\([0-9]{{1,3}}\)|{_LABEL})"
                    rf"(?:(?:,? {any_of('and')} |, |{self._to.pattern}){_LABEL}{not_measured}){{0,40}})",
                    self._provisions,
                ),
                (
                    r"\b[0-9]{1,5}(?:/[0-9]{1,5}){1,3}\b(?![.,][0-9])|\b[0-9]{1,3}(?:\.[0-9]{1,2}){2,5}\b",
                    self._code,
                ),
                (rf"\b(?!(?:{currency})[0-9])[^\W\d_]{{1,30}}[0-9]\w*", self._code),
                (
                    rf"(?:(?<!\w)(?P<currency>{currency}) ?)?(?P<minus>(?<![^ (=\[])[-−](?=[0-9.]))?"
                    rf"(?P<figures>{FIGURES})(?:st|nd|rd|th)?(?: ?(?P<scale>{scale})(?!\w))?{unit}",
                    self._figures,
                ),
                (
                    rf"\b(?:(?P<currency>{currency}) )?(?P<words>{numbers.in_words})\b{half}{unit}",
                    self._words,
                ),
            )
        ]

    def read(self, text: str) -> list[Fact]:
        """In reading order."""
        facts: list[Fact] = []

        for pattern, read in self._patterns:
            pieces, done = [], 0
            for match in pattern.finditer(text):
                if (found := read(match)) is not None:
                    facts += found
                    pieces += [text[done : match.start()], "\0" * len(match[0])]
                    done = match.end()
            text = "".join([*pieces, text[done:]])
        return sorted(facts, key=lambda fact: fact.start)

    def _nothing(self, match: re.Match[str]) -> list[Fact] | None:
        """An address, or the number of a list's item."""
        return []

    def _code(self, match: re.Match[str]) -> list[Fact] | None:
        """An act's number, a ratio, or a name such as CO2."""
        return [Fact(*match.span(), Meaning("code", match[0].lower()))]

    def _date(self, match: re.Match[str]) -> list[Fact] | None:
        parts = match.groupdict()
        name = parts["month"].lower()
        month = (
            int(name) if name.isdecimal() else self._months.get(name) or month_number(name, self._language)
        )
        if not month:
            return None
        end = match.end() - match[0].endswith(".")
        return [
            Fact(
                match.start(),
                end,
                Meaning("date", (int(parts.get("year") or 0), month, int(parts.get("day") or 0))),
            )
        ]

    def _provisions(self, match: re.Match[str]) -> list[Fact] | None:
        prefix = next(
            name for name, pattern in self._divisions.items() if pattern.fullmatch(match["division"])
        )
        facts: list[Fact] = []
        last = 0
        for label in re.compile(rf"\([0-9]+\)|\b{_LABEL}", re.I).finditer(
            match.string, *match.span("labels")
        ):
            number, *below = re.findall(r"\w+", label[0])
            number = _in_figures(number)
            span = (label.start() if facts else match.start(), label.end())
            is_range = facts and self._to.fullmatch(match.string, facts[-1].end, label.start())
            if is_range and number.isdecimal():
                between = range(last + 1, min(int(number), last + _MOST_IN_RANGE))
                facts += (Fact(*span, Meaning("provision", f"{prefix}_{n}"), False) for n in between)
            facts.append(Fact(*span, Meaning("provision", ".".join([f"{prefix}_{number}", *below]).lower())))
            last = int(number) if number.isdecimal() else last
        return facts

    def _figures(self, match: re.Match[str]) -> list[Fact] | None:
        numbers, unit, scale = self._numbers, self._unit(match), (match["scale"] or "").lower()
        # "5 m" is a length unless it is money.
        times = numbers.scales.get(scale) or (
            numbers.short_scales.get(scale, 1) if unit in _CURRENCIES else 1
        )
        value = numbers.of_figures(match["figures"], is_decimal=unit == "%") * times
        return [Fact(*match.span(), Meaning("number", -value if match["minus"] else value, unit))]

    def _words(self, match: re.Match[str]) -> list[Fact] | None:
        unit, text = self._unit(match), match["words"]
        *others, last = self._numbers.of_words(text)
        is_certain = text.lower() not in self._numbers.vague and (
            unit or self._numbers.is_surely_number(text)
        )
        before = (Fact(*match.span(), Meaning("number", Decimal(value)), False) for value in others)
        value = last + Decimal("0.5" if match["half"] else 0)
        return [*before, Fact(*match.span(), Meaning("number", value, unit), bool(is_certain))]

    def _unit(self, match: re.Match[str]) -> str:
        written = match["currency"] or match["unit"]
        return next(
            (unit for unit, pattern in self._units.items() if written and pattern.fullmatch(written)), ""
        )


def _in_figures(label: str) -> str:
    """ "4a" for "IVa"."""
    if label[0] not in ROMAN_DIGITS:
        return label
    numeral = "".join(letter for letter in label if letter in ROMAN_DIGITS)
    return f"{from_roman(numeral)}{label[len(numeral) :]}"


@cache
def fact_reader(language: str) -> FactReader:
    return FactReader(language)
