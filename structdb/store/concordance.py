"""Where a word, stem or phrase occurs. Tokens find the sentences, and a pattern finds the place in each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
import regex

from structdb.errors import UsageError
from structdb.store.connection import Connection, integers
from structdb.text.language import get_language
from structdb.text.normalize import normalize
from structdb.text.stemmers import stem_words
from structdb.text.tokens import WORD_EDGE, word_spans, words

MAX_PARTS = 50
_WANTED = "IN (SELECT value FROM wanted)"
_TEXTS_AT_ONCE = 100_000
# Between two words stands a space or a joiner such as a hyphen; beside punctuation, at most a space.
_BETWEEN_WORDS = rf"{WORD_EDGE}[^\p{{L}}\p{{N}}]?"


class Form(NamedTuple):
    """A token that can stand for one part of a phrase."""

    id: int
    text: str
    is_common: bool


class Phrase:
    """A query's words and punctuation marks, and the tokens that each stands for in each language."""

    def __init__(self, db: Connection, query: str, stem: bool, languages: Sequence[str]) -> None:
        self.parts = _parts(normalize(query).strip('"“”„ '))
        if not 0 < len(self.parts) <= MAX_PARTS:
            raise UsageError(f"Give a word or a phrase of up to {MAX_PARTS} words to search for.")
        found = _forms(db, self.parts, stem, languages)
        self.forms = {language: forms for language, forms in found.items() if all(forms)}
        self.patterns = {language: self._pattern(forms) for language, forms in self.forms.items()}

    def _pattern(self, forms: list[list[Form]]) -> regex.Pattern[str]:
        pattern, after_word = WORD_EDGE, False
        for i, (part, choices) in enumerate(zip(self.parts, forms, strict=True)):
            is_word = bool(words(part))
            if i:
                pattern += _BETWEEN_WORDS if is_word and after_word else " ?"
            pattern += f"(?:{'|'.join(regex.escape(form.text) for form in choices)})"
            after_word = is_word
        return regex.compile(pattern + WORD_EDGE, regex.V1)

    def occurrences(self, db: Connection, first: int, last: int) -> np.ndarray:
        """The sentence of each occurrence, in order, among the sentences from `first` to `last`."""
        found = [np.zeros(0, np.int64)]
        anchors = {language: _anchors(forms) for language, forms in self.forms.items()}
        ids = [id_ for groups in anchors.values() for group in groups for id_ in group]
        if not ids:
            return found[0]
        pieces = db.arrays(
            f"SELECT token_id, part_id FROM composed_token WHERE part_id {_WANTED}", wanted=integers(ids)
        )
        rows = db.arrays(
            f"SELECT sentence_id, token_id FROM token_sentence WHERE token_id {_WANTED} "
            f"AND sentence_id BETWEEN {first} AND {last}",
            wanted=integers(np.union1d(ids, pieces["token_id"])),
        )

        def holding(group: list[int]) -> np.ndarray:
            # "data-to-data" is listed twice here, and so counts twice.
            tokens = np.sort(np.concatenate((group, pieces["token_id"][np.isin(pieces["part_id"], group)])))
            left, right = (np.searchsorted(tokens, rows["token_id"], side) for side in ("left", "right"))
            return np.repeat(rows["sentence_id"], right - left)

        for language, groups in anchors.items():
            sentences = reduce(np.intersect1d, map(holding, groups))
            found += [sentences] if len(self.parts) == 1 else self._verified(db, language, sentences)
        return np.sort(np.concatenate(found))

    def _verified(self, db: Connection, language: str, candidates: np.ndarray) -> list[np.ndarray]:
        candidates, find, found = np.unique(candidates), self.patterns[language].findall, []
        for start in range(0, len(candidates), _TEXTS_AT_ONCE):
            batch = integers(candidates[start : start + _TEXTS_AT_ONCE])
            rows = db.arrays(f"SELECT id, text FROM sentence WHERE id {_WANTED}", wanted=batch)
            found.append(np.repeat(rows["id"], [len(find(text)) for text in rows["text"]]))
        return found


def _parts(text: str) -> list[str]:
    """Words and punctuation marks, in lower case. A lone mark between two words only joins them."""
    parts, done = [], 0
    for start, end in word_spans(text):
        gap = "" if done and start - done == 1 else text[done:start]
        parts += [*gap.replace(" ", ""), text[start:end]]
        done = end
    return [part.lower() for part in (*parts, *text[done:].replace(" ", ""))]


def _forms(
    db: Connection, parts: list[str], stem: bool, languages: Sequence[str]
) -> dict[str, list[list[Form]]]:
    columns = "t.language, t.id, t.text, t.is_stopword OR t.kind = 'punctuation'"
    lowers = _by_language(db, f"SELECT t.lower, {columns} FROM token t WHERE t.lower", parts)
    if not stem:
        return {language: [lowers[part, language] for part in parts] for language in languages}
    stems = {language: stem_words(get_language(language).stemmer, parts) for language in languages}
    related = _by_language(
        db,
        f"SELECT m.text, {columns} FROM stem m JOIN simple_token i ON i.stem_id = m.id "
        "JOIN token t ON t.id = i.token_id WHERE m.text",
        sorted({one for own in stems.values() for one in own}),
    )
    return {
        language: [
            related[one, language] or lowers[part, language] for one, part in zip(own, parts, strict=True)
        ]
        for language, own in stems.items()
    }


def _by_language(db: Connection, select: str, values: list[str]) -> dict[tuple[str, str], list[Form]]:
    found = defaultdict(list)
    for value, language, *form in db.rows(f"{select} IN ({', '.join('?' * len(values))})", *values):
        found[value, language].append(Form(*form))
    return found


def _anchors(forms: list[list[Form]]) -> list[list[int]]:
    """The tokens by which sentences are looked up: no stop words or punctuation, unless there is no other."""
    rare = [choices for choices in forms if not any(form.is_common for form in choices)]
    return [[form.id for form in choices] for choices in rare or forms]


def section_kinds(db: Connection, sentences: np.ndarray) -> np.ndarray:
    """The kind of each sentence's section. A plain subsection has the kind of what it is in."""
    rows = db.arrays(
        "SELECT s.id, p.section_id FROM sentence s JOIN paragraph p ON p.id = s.paragraph_id "
        f"WHERE s.id {_WANTED} ORDER BY s.id",
        wanted=integers(np.unique(sentences)),
    )
    current, section_of = np.unique(rows["section_id"], return_inverse=True)
    kinds, climbing = np.empty(len(current), object), np.arange(len(current))
    while len(climbing):
        found = db.arrays(
            f"SELECT id, kind, coalesce(parent_id, 0) AS parent FROM section WHERE id {_WANTED} ORDER BY id",
            wanted=integers(np.unique(current)),
        )
        at = np.searchsorted(found["id"], current)
        kinds[climbing], parents = found["kind"][at], found["parent"][at]
        further = (kinds[climbing] == "section") & (parents > 0)
        climbing, current = climbing[further], parents[further]
    return kinds[section_of[np.searchsorted(rows["id"], sentences)]]


def read_lines(db: Connection, sentences: np.ndarray) -> dict[int, tuple[str, str]]:
    """Each sentence's section path and text."""
    rows = db.rows(
        "SELECT s.id, c.path, s.text FROM sentence s JOIN paragraph p ON p.id = s.paragraph_id "
        f"JOIN section c ON c.id = p.section_id WHERE s.id {_WANTED}",
        wanted=integers(np.unique(sentences)),
    )
    return {id_: (path, text) for id_, path, text in rows}
