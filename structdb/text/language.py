"""A language is a data file in `languages/`; this module reads them and tells them apart."""

import re
import tomllib
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from structdb.errors import BadInput, UsageError

_FOLDER = Path(__file__).parent / "languages"
LANGUAGES = tuple(sorted(path.stem for path in _FOLDER.glob("*.toml")))

_WINDOWS, _WINDOW = 6, 500
_WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    name: str
    stemmer: str
    stopwords: frozenset[str] = field(repr=False)
    data: dict[str, Any] = field(repr=False)


def get_language(code: str) -> Language:
    """The language with this ISO 639-1 code, in any letter case and with or without a region."""
    short = code.strip().lower().replace("_", "-").partition("-")[0]
    if short not in LANGUAGES:
        raise UsageError(f"Unknown language {code!r}. Choose from: {', '.join(LANGUAGES)}.")
    return _read(short)


@cache
def _read(code: str) -> Language:
    data = tomllib.loads((_FOLDER / f"{code}.toml").read_text(encoding="utf-8"))
    return Language(code, data["name"], data["stemmer"], frozenset(data["stopwords"].split()), data)


@cache
def tables(name: str) -> dict[str, dict[str, Any]]:
    """The table with this name in each language's file that has one, by the language's code."""
    return {code: _read(code).data[name] for code in LANGUAGES if name in _read(code).data}


def detect_language(text: str) -> str | None:
    """The language whose stop words a sample of the text uses, or None if none stands out."""
    sample = unicodedata.normalize("NFC", _sample(text)).lower()
    words = _WORD.findall(sample)
    owners = _stopword_owners()
    found: dict[str, dict[str, int]] = defaultdict(dict)
    for word, count in Counter(words).items():
        for code in owners.get(word, ()):
            found[code][word] = count
    if not found:
        return None
    evidence = {code: _evidence(counts) for code, counts in found.items()}
    best = max(evidence, key=evidence.__getitem__)
    ours = found.pop(best)
    if evidence[best] < 1.4 or sum(ours.values()) < 0.06 * len(words):
        return None
    # Russian has many of Bulgarian's stop words, but also letters that Bulgarian lacks.
    if sum(map(sample.count, _read(best).data.get("foreign_letters", ""))) > 0.02 * len(words):
        return None
    # Neighbours share many stop words, so each rival is judged on the words that tell the two apart.
    close_rivals = (found[code] for code in found if evidence[best] < 1.5 * evidence[code] + 1)
    for theirs in close_rivals:
        if _evidence(ours, without=theirs) < 1.5 * _evidence(theirs, without=ours) + 1:
            return None
    return best


def require_language(text: str, given: str | None) -> str:
    """The code that the user gave, else the detected one."""
    code = get_language(given).code if given else detect_language(text)
    if code is None:
        raise BadInput("The language is not evident from the text. Name it with --language, such as 'en'.")
    return code


def _sample(text: str) -> str:
    """Windows from all over the text, since a page's head or an annex may be in another language."""
    if len(text) <= _WINDOWS * _WINDOW:
        return text
    step = len(text) // _WINDOWS
    return " ".join(text[start : start + _WINDOW] for start in range(0, step * _WINDOWS, step))


def _evidence(counts: dict[str, int], without: dict[str, int] | None = None) -> float:
    """Repeats count for less, and so do single letters, which are also list labels and symbols."""
    return sum(
        count**0.5 * (1 if len(word) > 1 else 0.3)
        for word, count in counts.items()
        if not without or word not in without
    )


@cache
def _stopword_owners() -> dict[str, list[str]]:
    owners = defaultdict(list)
    for code in LANGUAGES:
        for word in _read(code).stopwords:
            owners[word].append(code)
    return dict(owners)
