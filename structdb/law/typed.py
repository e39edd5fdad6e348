"""Places as people type them, which is more loosely than acts cite them: "Art. 6(1) lit. f", "17.1.a"."""

import re
from functools import cache

from structdb.law.labels import INSERTED, ROMAN, label_parts
from structdb.law.references.marks import ROLES, lexicon
from structdb.law.references.phrases import ARTICLE, grammar
from structdb.text.language import get_language

_LONGEST = 200  # characters
_WORD_BEFORE_NUMBER = re.compile(r"^([^\W\d]+\.?)(?=\d)")
# These two are over marks.
_FULL_STOP = re.compile(r"(?<=[PSTRXYQICEU])\.")
_SUBPARAGRAPH = re.compile("Sn|1S")


def typed_place(text: str, language: str) -> str | None:
    """The id of the one place that a text names, in this language or in English."""
    if len(text) > _LONGEST:
        return None
    text = _WORD_BEFORE_NUMBER.sub(r"\1 ", text)
    readings = [(code, *_read(text, code)) for code in dict.fromkeys((language, "en"))]
    for code, tokens, marks in readings:
        if found := grammar(code).phrase.fullmatch(marks):
            phrase = grammar(code).parse(tuple(tokens), found)
            targets = [target for target in phrase.targets if target.rank <= ARTICLE and not target.anchor]
            return (
                targets[0].provision
                if len(phrase.targets) == len(targets) == 1 and not phrase.source
                else None
            )
    return next(filter(None, (_top_down(*reading) for reading in readings)), None)


def _read(text: str, language: str) -> tuple[list[str], str]:
    """Tokens and their marks, without the full stops of abbreviations."""
    words = lexicon(language)
    tokens, written = words.read(text)
    marks = list(written)
    for at, token in enumerate(tokens):
        before = marks[at - 1] if at else "_"
        is_word = len(token) > 1 or tokens[at + 1 : at + 2] == ["."]
        if is_word and token.lower() in _abbreviations(language):
            marks[at] = _abbreviations(language)[token.lower()]
        elif before in "XYQICEU" and marks[at] in "_ao" and words.mark(token.upper()) == "v":  # "annex ii"
            tokens[at], marks[at] = token.upper(), "v"
        elif before == "T" and token.isalpha():  # "point a"
            marks[at] = "a"
    for stop in reversed(list(_FULL_STOP.finditer("".join(marks)))):
        del tokens[stop.start()], marks[stop.start()]
    return tokens, "".join(marks)


@cache
def _abbreviations(language: str) -> dict[str, str]:
    """The mark of each. Those of English are in use everywhere."""
    tables = (get_language(code).data["places"].get("abbreviations", {}) for code in ("en", language))
    return {word: ROLES[role] for table in tables for role, words in table.items() for word in words.split()}


def _top_down(language: str, tokens: list[str], marks: str) -> str | None:
    """An article's number and the labels under it, however they are set apart."""
    parts: list[str] = []
    marks = _SUBPARAGRAPH.sub(",,", marks)  # it has no id
    for token, mark in list(zip(tokens, marks, strict=True))[marks.startswith("A") :]:
        if mark in 'PT(),.<>"':
            continue
        if mark == "b" and parts:
            parts[-1] += INSERTED[token]
            continue
        for piece in token.lower().split("."):
            is_label = piece[0].isdigit() or (parts and (len(piece) == 1 or piece in ROMAN))
            label = label_parts(piece, language) if is_label and piece.isalnum() else ()
            if not label or mark in "-&":
                return None
            parts += label
    return "art_" + ".".join(parts) if parts and marks[0] not in "PT(," else None
