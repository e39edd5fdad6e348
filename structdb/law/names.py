"""What people call an act: its number, its citation, or the short title that its own title gives it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from structdb.law.wording import Wording
from structdb.loaders.eurlex.words import words_for
from structdb.text.language import LANGUAGES, get_language

_CITATION = re.compile(
    r"(?P<words>[^\d/]{0,80}?)(?P<number>(\d{1,4})/(\d{1,4}))(?P<rest>(?:/|\.? )[^\d]{1,60})?"
)
_WORK = re.compile(r"[34](?P<year>\d{4})(?P<type>[A-Z])(?P<serial>\d{4})(?:\(\d\d\))?")
_TYPES = {
    "R": "R",
    "L": "L",
    "D": "DFES",
}  # framework, foreign policy and ECSC decisions have their own letters
# A bracket before a number says whose act it is: "(EU) 2016/679", "(EC) No 261/2004".
_BRACKETED = re.compile(r"\((?P<name>[^()]{2,100})\)(?! ?(?:\S{1,3} ?)?\d+/\d)")
_WORD = re.compile(r"[^\W_]+")
_FEWEST_INITIALS = 3


class Titled(NamedTuple):
    work_key: str
    language: str
    title: str


def works_named(name: str, acts: Iterable[Titled]) -> list[str]:
    """The work keys of the acts that go by a name, in order."""
    citation = _CITATION.fullmatch(" ".join(name.split()))
    return sorted(set(_by_number(citation, acts) if citation else _by_short_title(name, acts)))


def _by_number(citation: re.Match[str], acts: Iterable[Titled]) -> Iterator[str]:
    first, second = citation[3], citation[4]
    readings = {
        (year, int(serial))
        for digits, serial in ((first, second), (second, first))
        if (year := _year(digits))
    }
    words = citation["words"] + (citation["rest"] or "")
    stated = (words_for(language).act_type.search(words) for language in ("en", *LANGUAGES))
    kind = next((str(found.lastgroup) for found in stated if found), None)
    for act in acts:
        work = _WORK.fullmatch(act.work_key)
        if not work or (int(work["year"]), int(work["serial"])) not in readings:
            continue
        # Either half of "2006/2004" could be the year. The title says which is.
        if len(readings) > 1 and not re.search(rf"(?<!\d){citation['number']}(?!\d)", act.title):
            continue
        if work["type"] in _TYPES[kind] if kind else _long_words(words) <= _long_words(act.title):
            yield act.work_key


def _year(digits: str) -> int | None:
    year = int(digits) + (1900 if len(digits) == 2 else 0)
    return year if 1952 <= year <= 2099 else None


def _long_words(text: str) -> set[str]:
    return {word for word in _words(text) if len(word) > 7}


def _by_short_title(name: str, acts: Iterable[Titled]) -> list[str]:
    """A short title as it is written wins over initials and other shortened forms."""
    exact, shortened = [], []
    for act in acts:
        typed = "".join(_without_article(_words(name), act.language))
        for title in short_titles(act.title, act.language):
            words = _without_article(_words(title), act.language)
            if typed == "".join(words):
                exact.append(act.work_key)
            elif typed in _other_forms(words, act.language):
                shortened.append(act.work_key)
    return exact or shortened


def short_titles(title: str, language: str) -> list[str]:
    """The names that a title gives in brackets: "(General Data Protection Regulation)", "(REACH)"."""
    remark = Wording(language, "names").anywhere("not_a_title")
    names = (match["name"].strip("‘’“”„«»'\"` ") for match in _BRACKETED.finditer(title))
    return [
        name
        for name in names
        if not remark.search(name) and not re.search(r"\d[/.]\d", name) and _words(name)
    ]


def _other_forms(words: list[str], language: str) -> set[str]:
    """ "gdpr" for the General Data Protection Regulation, "aiact", "nis2", "reachregulation"."""
    structure, stopwords = words_for(language), get_language(language).stopwords
    content = [word for word in words if word not in stopwords]
    initials = "".join(word[0] for word in content)
    forms = {"".join(word for word in content if not structure.act_type.fullmatch(word))}
    forms |= {
        "".join(words + _words(kind)) for kind in structure.listed("regulation", "directive", "decision")
    }
    if len(content) >= _FEWEST_INITIALS:
        forms |= {initials, initials[:-1] + content[-1]}
    return forms - {""}


def _without_article(words: list[str], language: str) -> list[str]:
    return words[1:] if len(words) > 1 and words[0] in get_language(language).stopwords else words


def _words(text: str) -> list[str]:
    """In lower case and without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return _WORD.findall("".join(letter for letter in letters if not unicodedata.combining(letter)))
