"""Each token's role in a reference, as one character, so that one small grammar serves every language.

Units: A article, P paragraph, S subparagraph, T point, R recital, X annex, Y appendix, Q part, I title,
C chapter, E section, U subsection. Kinds of act: r, l, d, h, f, q; i is any other instrument.
Values: n number, v capital numeral or letter, a small letter, b "bis", 1 ordinal, 2 cardinal, k an act's
number. `ROLES` has the other words. c is an abbreviation in capitals, K a capitalised word, _ anything else.
"""

import re
from functools import cache, lru_cache

import numpy as np

from structdb.law.labels import INSERTED
from structdb.text.columns import Tokenized
from structdb.text.language import get_language

# The keys of a language's [references] table. A word has the first role that lists it.
ROLES = {
    "article": "A", "paragraph": "P", "subparagraph": "S", "point": "T", "recital": "R", "annex": "X",
    "appendix": "Y", "part": "Q", "title": "I", "chapter": "C", "section": "E", "subsection": "U",
    "regulation": "r", "directive": "l", "decision": "d", "recommendation": "h", "framework": "f",
    "position": "q", "instrument": "i", "issuer": "j", "number_sign": "N", "of": "o", "the": "g", "in": "p",
    "and": "&", "to": "-", "this": "t", "that": "z", "thereof": "w", "its": "s", "namely": "e", "aside": "~",
    "measure": "m", "ordinals": "1", "cardinals": "2", "amending": "G", "repealing": "H", "amended": "M",
    "repealed": "Z", "auxiliary": "x", "unless": "u", "correlation": "=", "indefinite": "y",
}  # fmt: skip
_PUNCTUATION = {mark: mark for mark in "(),.:;"} | dict.fromkeys("-–‑", "-") | {"—": ";", "§": "P"}
_PUNCTUATION |= dict.fromkeys("‘“„«‚", "<") | dict.fromkeys("’”»", ">") | dict.fromkeys("\"'`", '"')
_SMALL = "a-zа-яα-ω"
_FORMS = re.compile(
    rf"""(?P<k>(?:[nN](?:[oº°r]\.?|:o))?\d{{1,4}}/\d{{1,4}}(?:/[^\W\d]{{2,8}}(?:-\w+)?)?)
    |(?P<n>(?:[A-H]\.?)?\d{{1,4}}(?:\.\d{{1,3}}){{0,5}}(?:\.?[oº°])?(?:[{_SMALL}]{{1,2}}|[-/]?[A-ZА-Я])?
        (?:-\d{{1,3}}[a-z]?)?)
    |(?P<v>[IVXLІХΙΧ]{{1,7}}(?:[a-zа-я](?<![fnst])|[-.]?[A-H]|[./]\d{{1,2}})?|[A-ZА-ЯΑ-Ω])""",
    re.VERBOSE,
)
_LETTER = re.compile(rf"[{_SMALL}]{{1,2}}|[ivx]{{3,6}}|[ivx]{{2,4}}[a-d]|ιστ")
_BARE_LETTER = re.compile(r"[a-z]|[ivx]{2,6}|(?!ab|da)[a-h][a-d]")
_TOKEN = re.compile(r"\w+(?:[-/'’.]\w+)*|\S")


class Lexicon:
    """Tells the roles of one language's words."""

    def __init__(self, language: str) -> None:
        table = get_language(language).data["references"]
        self.number_first: bool = table.get("number_first", False)
        self.act_first: bool = table.get("act_first", False)
        self.verb_last: bool = table.get("verb_last", False)
        self.bare_letters: bool = table.get("bare_letters", False)
        self.has_auxiliary = "auxiliary" in table
        roles = "|".join(f"(?P<{key}>{'|'.join(table[key].split())})" for key in ROLES if key in table)
        elision = f"(?:{table.get('elision', '')})?"
        self._words = re.compile(f"{elision}(?:{roles})")
        # Without groups, the many words that have no role are turned away sooner.
        self._any_word = re.compile(
            f"{elision}(?:{'|'.join(' '.join(table.get(key, '') for key in ROLES).split())})"
        )
        self.mark = lru_cache(maxsize=2**17)(self._mark)

    def _mark(self, token: str) -> str:
        if form := _FORMS.fullmatch(token):
            return str(form.lastgroup)
        lower = token.lower()
        # "CE" is the Community, not the French "ce".
        if self._any_word.fullmatch(lower) and token != "CE" and (word := self._words.fullmatch(lower)):
            return ROLES[str(word.lastgroup)]
        if token[0].isupper():
            return "c" if len(token) < 8 and token[1:2].isupper() else "K"
        if token in INSERTED:
            return "b"
        return "a" if self.bare_letters and _BARE_LETTER.fullmatch(token) else _PUNCTUATION.get(token, "_")

    def read(self, text: str) -> tuple[list[str], str]:
        """The tokens of a short text, and their marks."""
        tokens = _TOKEN.findall(text)
        marks = [*map(self.mark, tokens), ""]
        for at, token in enumerate(tokens):
            if marks[at + 1] in (")", "b") and _LETTER.fullmatch(token):
                marks[at] = "a"
        return tokens, "".join(marks)


lexicon = cache(Lexicon)


def mark_tokens(document: Tokenized) -> np.ndarray:
    """The mark of each of a document's tokens, as a byte."""
    vocabulary = document.vocabulary
    if "reference marks" not in vocabulary.cache:
        text = "".join(map(lexicon(vocabulary.language).mark, vocabulary.text))
        vocabulary.cache["reference marks"] = np.frombuffer(text.encode(), np.uint8)
        letters = (len(word) < 7 and _LETTER.fullmatch(word) is not None for word in vocabulary.text)
        vocabulary.cache["letters"] = np.fromiter(letters, bool, len(vocabulary))
    marks = vocabulary.cache["reference marks"].take(document.tokens)
    if (is_row := document.paragraphs.kind == "row").any():  # a cell does not say whose article it names
        marks[np.repeat(is_row[document.sentences.paragraph], document.sentences.tokens)] = ord("_")
    # Before a bracket or "bis", a short word is a label: "(a)", "и)", "a bis)".
    before = np.flatnonzero((marks[1:] == ord(")")) | (marks[1:] == ord("b")))
    marks[before[vocabulary.cache["letters"].take(document.tokens.take(before))]] = ord("a")
    return marks
