"""Sentence boundaries: one expression finds each possible stop, and the words beside it decide."""

import re
from collections.abc import Sequence
from functools import cache

from structdb.text.language import get_language

_OPENERS = "([{\"'“‘„‚«»‹¿¡* "
# A stop, what closes with it (quotes, brackets, citations), the space, and a look at the next word.
_STOP = re.compile(
    r"""[.!?…]
    ( (?: [)\]"'”’“»«*] | [ ]»(?=[ ]) ){0,4}+
      (?: [ ]?\[\d[\d,;–−\- ]{0,60}\][,–-]? | \^\d[\d,–-]{0,30} ){0,12}+ )
    [ ](?=((?:«[ ])?[^ ]{1,40}))""",
    re.VERBOSE,
)
_NUMERAL = r"(?:\d{1,3}[a-zа-я]?|[IVXІХ]{1,5}|[ivx]{1,4}|[^\W\d])"
_LABEL = re.compile(rf"[(\[‘“„«\"']?{_NUMERAL}(?:\.\d{{1,3}})*")
_ITEM = re.compile(rf"\(?{_NUMERAL}\)")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.-?)+[^\W\d]")
_LETTERS = re.compile(r"[^\W\d]+")
_ASIDE = 150  # the most characters on either side of a stop that brackets keep in one sentence
_DATE_PHRASE = 12  # words
_AFTERTHOUGHT = re.compile(rf"\([^()]{{1,{_ASIDE}}}\)\.|…")


def split_sentences(paragraphs: Sequence[str], language: str) -> list[list[str]]:
    """The sentences of each normalised paragraph; joined by single spaces, they give it back."""
    rules = _rules(get_language(language).code)
    abbreviated, ends_sentence = rules.abbreviated, rules.ends_sentence
    result = []
    for text in paragraphs:
        sentences, start = [], 0
        for match in _STOP.finditer(text):
            stop, end = match.span()
            word = text[text.rfind(" ", 0, stop) + 1 : stop]
            plain = len(word) > 4 and word.islower() and word.isalpha() and word not in abbreviated
            if (plain and match[2][0].isupper()) or ends_sentence(text, start, word, match):
                if not _in_brackets(text, start, end):
                    sentences.append(text[start : end - 1])
                    start = end
        if start and not _LETTERS.search(text, start):  # a footnote mark or a closing quote
            sentences[-1] += text[start - 1 :]
        else:
            sentences.append(text[start:])
        result.append(sentences)
    return result


def _in_brackets(text: str, start: int, place: int) -> bool:
    close = text.find(")", place, place + _ASIDE)
    if close < 0 or text.find("(", place, close) >= 0:
        return False
    start = max(start, place - _ASIDE)
    return text.rfind("(", start, place) > text.rfind(")", start, place)


class _Rules:
    """The doubtful cases, decided from a language's word lists."""

    def __init__(self, code: str) -> None:
        language = get_language(code)
        data = language.data
        self.stopwords = language.stopwords
        self.leading = _spellings(data["abbreviations"])
        self.abbreviated = self.leading | _spellings(data["final_abbreviations"])
        self.lettered = _spellings(data.get("lettered", ""))
        self.months = _spellings(data.get("months", ""))
        self.date_units = frozenset(data.get("date_units", "").split())
        self.date_openers = frozenset(data.get("date_openers", "").split())
        self.ordinal_stop = data.get("ordinal_stop", False)

    def ends_sentence(self, text: str, start: int, word: str, match: re.Match[str]) -> bool:
        """Whether the stop in `match`, which follows `word`, ends the sentence that began at `start`."""
        stop, following = match.start(), match[2].lstrip(_OPENERS)
        if not following or following[0] in ".,;:)]%»”" or _AFTERTHOUGHT.match(text, match.end()):
            return False
        if stop - start < 12 and not _LETTERS.search(text, start, stop):
            return False
        if text[stop] == "…" or word.endswith(".."):  # also a gap in a form, or a formula left out
            return self._opens(following)
        if text[stop] != ".":
            return following[0].isupper()
        if match[1]:
            return _can_open(match[2], following) and not (match[1] == ")" and word.startswith("("))
        place = stop - len(word)
        if len(word) < 20 and _LABEL.fullmatch(word) and (place == start or text[place - 2] in ":;"):
            return False
        word = word.rpartition("(")[2].lstrip(_OPENERS).rpartition("'")[2].rpartition("’")[2]
        if word in self.leading:
            return False
        if word in self.date_units and text[place - 2 : place - 1].isdigit():
            return following == match[2] and self._date_ends(text[max(start, place - 200) : place], following)
        if word in self.abbreviated:
            return following == match[2] and self._is_capitalised_word(following)
        if len(word) == 1 and word.isupper():
            return self._opens(following) or (
                text[place] == word
                and following[0].isupper()
                and following[1:2] != "."
                and self._names_a_thing(_word_before(text, place), word)
            )
        if "." in word and len(word) < 20 and _INITIALS.fullmatch(word):
            return self._opens(following) or (word.islower() and self._is_capitalised_word(following))
        if word.isupper() and following[0].isdigit() and word.lower() in self.abbreviated:
            return False
        if word.isdigit() and self.ordinal_stop and not self._opens(following):
            return (
                following[0].isupper()
                and following.rstrip(".,;)") not in self.months
                and (len(word) > 3 or _word_before(text, place).lower() not in self.stopwords)
            )
        if len(word) < 3 and word.isalpha() and following[0].islower():
            return False
        return _can_open(match[2], following)

    def _opens(self, word: str) -> bool:
        """A function word has a capital only at the start of a sentence."""
        letters = _LETTERS.match(word)
        if not letters or not word[0].isupper() or word[1:2] == ".":
            return False
        return letters[0].lower() in self.stopwords and word[letters.end() : letters.end() + 1] != "-"

    def _date_ends(self, before: str, following: str) -> bool:
        """In "До 2025 г. Комисията ..." the date opens the sentence, and the capital is a name's."""
        phrase = before.rpartition(", ")[2].lower().split()
        opens = 0 < len(phrase) <= _DATE_PHRASE and phrase[0] in self.date_openers
        return self._opens(following) or (following[0].isupper() and not opens)

    def _is_capitalised_word(self, word: str) -> bool:
        if len(word) > 1 and self._opens(word):
            return True
        return word[0].isupper() and word[1:2].islower() and word.rstrip(".,;)") not in self.abbreviated

    def _names_a_thing(self, before: str, letter: str) -> bool:
        """Tells "vitamin D." and "Annex B." from the initials in "by J. Smith" and "John F. Smith"."""
        if not before or before[-1] in ",;:.&":
            return False
        if before.istitle() and before.isalpha():
            return before in self.lettered or letter in "IVX"
        return before not in self.stopwords and not before.startswith("thank")


def _can_open(written: str, bare: str) -> bool:
    """A small letter starts a sentence only in a label, "(a)", or a name such as "mRNA" or "β-actin"."""
    if not bare[0].islower() or _ITEM.fullmatch(written):
        return True
    return written == bare and (not bare.islower() or bare[1:2] == "-" or any(map(str.isdigit, bare)))


def _word_before(text: str, place: int) -> str:
    space = max(place - 1, 0)
    return text[text.rfind(" ", 0, space) + 1 : space]


def _spellings(words: str) -> frozenset[str]:
    """Each word also with a capital, unless that makes it an initial."""
    listed = words.split()
    return frozenset([*listed, *(word[0].upper() + word[1:] for word in listed if len(word) > 1)])


@cache
def _rules(code: str) -> _Rules:
    return _Rules(code)
