"""What people call an act: its number, its citation, or the short title that its own title gives it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from structdb.law.references import cited_work
from structdb.law.wording import Wording
from structdb.loaders.eurlex.words import words_for
from structdb.text.language import get_language
from structdb.text.normalize import normalize

_CITATION = re.compile(r"[^\d/]{0,80}\d{1,4}/\d{1,4}(?:(?:/|\.? )\D{1,60})?")
_BARE_NUMBER = re.compile(r"(?:\(\w+\) )?(?:\w\w?\.? )?(?P<number>\d+/\d+)(?P<community>/\w+)?")
_SHORT_KIND = re.compile(r"(reg|dir|dec)\b\.?(?=.{0,12}\d/\d)", re.IGNORECASE)
_KINDS = ("Regulation", "Directive", "Decision", "Decision No", "Framework Decision", "Recommendation")
# A bracket before a number says whose act it is: "(EU) 2016/679", "(EC) No 261/2004".
_BRACKETED = re.compile(r"\((?P<name>[^()]{2,100})\)(?! ?(?:\S{1,3} ?)?\d+/\d)")
_WORD = re.compile(r"[^\W_]+")
_FEWEST_INITIALS = 3


class Titled(NamedTuple):
    work_key: str
    language: str
    title: str


def works_named(name: str, acts: Sequence[Titled]) -> list[str]:
    """The work keys of the acts that go by a name, in order."""
    name = normalize(name)
    if short := _SHORT_KIND.match(name):
        name = next(kind for kind in _KINDS if kind.startswith(short[1].title())) + name[short.end() :]
    if not _CITATION.fullmatch(name):
        return sorted(set(_by_short_title(name, acts)))
    if bare := _BARE_NUMBER.fullmatch(name):
        cited = {cited_work(f"{kind} {bare['number']}{bare['community'] or '/EC'}") for kind in _KINDS}
        cited.add(cited_work(f"Regulation {bare['number']}"))
    else:
        cited = {cited_work(name, language) for language in {act.language for act in acts}}
    # Decisions that share a number differ by a suffix: 32014D0005(01).
    return sorted({act.work_key for act in acts if act.work_key.partition("(")[0] in cited})


def _by_short_title(name: str, acts: Sequence[Titled]) -> list[str]:
    """A short title as it is written wins over initials and other shortened forms."""
    exact, shortened = [], []
    for act in acts:
        typed = "".join(_without_article(_words(name), act.language))
        for title in short_titles(act.title, act.language):
            words = _without_article(_words(title), act.language)
            if typed == "".join(words):
                exact.append(act.work_key)
            elif typed in _other_forms(words, act.language) or _abbreviates(name, words, act.language):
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
    """Such as "gdpr" for the General Data Protection Regulation, "aiact", "nis2", "reachregulation"."""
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


def _abbreviates(name: str, words: list[str], language: str) -> bool:
    """Capitals may also stand for the parts of compounds: "DSGVO" for "Datenschutz-Grundverordnung"."""
    if not name.isupper() or not get_language(language).data.get("names", {}).get("compounds"):
        return False
    letters, initials = "".join(_words(name)), "".join(word[0] for word in words)
    is_long = len(letters) > max(len(initials), _FEWEST_INITIALS)
    return (
        is_long
        and letters[0] == initials[0]
        and _runs_through(initials, letters)
        and _runs_through(letters, "".join(words))
    )


def _runs_through(letters: str, text: str) -> bool:
    rest = iter(text)
    return all(letter in rest for letter in letters)


def _without_article(words: list[str], language: str) -> list[str]:
    return words[1:] if len(words) > 1 and words[0] in get_language(language).stopwords else words


def _words(text: str) -> list[str]:
    """In lower case and without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return _WORD.findall("".join(letter for letter in letters if not unicodedata.combining(letter)))
