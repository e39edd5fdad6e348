"""A language's structure words, as patterns."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from structdb.text.language import get_language

HEADING_KINDS = ("annex", "appendix", "part", "title", "chapter", "section", "subsection", "article")
_LATIN = "bis|ter|quater|quinquies|sexies|septies|octies|nonies|decies|[a-z]{2,7}decies"
# 5, 5a, 5 bis, 1.o, 5/A, 2.1, IV, IIa, B. Cyrillic and Greek look-alikes turn up in Roman numerals.
_NUMBER = (
    r"(?:\d{1,4}(?:[.\-]\d{1,3}){0,2}|[IVXLCІХΙΧ]{1,7}|[A-ZА-ЯΑ-Ω](?:\.\d{1,2})?)"
    rf"(?:\.?[oº°](?:-[A-Z])?| (?:{_LATIN})| ?[a-zа-яα-ω]|[a-zа-яα-ω]{{2,3}}|[./\-]?[A-Z]|\.[a-z])??\.?"
)
_NAME = r"(?:(?: ?[-–—:] ?| )(?P<name>[^a-zа-яα-ωà-ÿ\d (].*|\((?:ex|[A-Z][a-z]+ \d).*))?"


class Heading(NamedTuple):
    kind: str
    label: str
    number: str
    name: str | None


class Words:
    """Patterns for one language, built from the `acts` table of its file."""

    def __init__(self, table: dict[str, list[str]]) -> None:
        self._table = table
        self.number_first = bool(table.get("number_first"))
        self.citation = re.compile(self.any_of("citation"))
        self.whereas = re.compile(self.any_of("whereas"))
        self.enacting = re.compile(self.any_of("enacting"))
        self.done = re.compile(self.any_of("done") + r"(?=.{0,60}\d{4}|.{0,30}$|.{0,40} day of)")
        shortest = min(map(len, self.listed("binding")), default=0)  # most lines of a table are shorter
        self.binding = re.compile(rf"(?=(?s:.){{{shortest}}})(?:\S++ ){{1,5}}{self.any_of('binding')}")
        self.not_plain = re.compile(self.any_of("not_plain"))
        self.number_sign = re.compile(rf"\b{self.any_of('number_sign')} ?$|№ ?$")
        self.act_type = re.compile(
            "(?P<R>{})|(?P<L>{})|(?P<D>{})".format(*map(self.any_of, ("regulation", "directive", "decision")))
        )
        self._ordinals = [word.lower() for word in table.get("ordinals", ())]
        self._kinds = {_fold(word): kind for kind in HEADING_KINDS for word in table[kind]}
        word, number = self.any_of(*HEADING_KINDS), f"{self.any_of('ordinals')}|{_NUMBER}"
        self._headings = [re.compile(rf"(?P<label>(?P<word>{word})(?: (?P<number>{number}))?){_NAME}")]
        before = number if self.number_first else self.any_of("ordinals")
        self._headings.append(re.compile(rf"(?P<label>(?P<number>{before}) (?P<word>{word})){_NAME}"))
        self._sole = re.compile(self.any_of("sole"))
        # One cheap test that lets nearly every line of prose pass by.
        self.special = re.compile(
            rf"{self.any_of('sole', 'done')}|(?:(?:{before}) )?{word}|{self.binding.pattern}"
        )

    def listed(self, *keys: str) -> list[str]:
        return [word for key in keys for word in self._table.get(key, ())]

    def any_of(self, *keys: str) -> str:
        """A pattern for any word under these keys, in any letter case."""
        words = {form for word in self.listed(*keys) for form in (word, _fold(word))}
        ordered = sorted(words, key=lambda word: (-len(word), word))
        if not ordered:
            return "(?!)"
        # Most text fails at its first letter, and one test of that is quicker than one for each word.
        initials = "".join(sorted({re.escape(word[0]) for word in ordered}))
        return f"(?i:(?=[{initials}])(?:{'|'.join(map(re.escape, ordered))}))"

    def heading(self, text: str) -> Heading | None:
        """The parts of "CHAPTER II Principles", if the text has that form."""
        for pattern in self._headings:
            match = pattern.fullmatch(text)
            kind = self._kinds.get(_fold(match["word"])) if match else None
            if match and kind and (match["number"] or kind in ("annex", "appendix")):
                number = match["number"] or ""
                if number.lower() in self._ordinals:
                    number = "1" if number.lower().startswith(self._ordinals[0][:4]) else "2"
                return Heading(kind, match["label"], number.rstrip("."), match["name"])
        return Heading("article", text, "1", None) if self._sole.fullmatch(text) else None


@cache
def _fold(word: str) -> str:
    """Lower case without accents, which capitals lose in Greek and in old French pages."""
    letters = unicodedata.normalize("NFD", word.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@cache
def words_for(language: str) -> Words:
    return Words(get_language(language).data["acts"])
