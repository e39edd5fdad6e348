"""Sentence boundaries: one expression finds each possible stop, and the words beside it decide."""

import re
from collections.abc import Sequence
from functools import cache

from structdb.text.language import get_language

_OPENERS = "([{\"'“‘„‚«»‹¿¡* "
# A stop, what closes with it (quotes, brackets, a citation), the space, and a look at the next word.
_STOP = re.compile(
    r"""[.!?…]
    ( (?: [)\]"'”’“»«*] | [ ]»(?=[ ]) ){0,4}+
      (?: [ ]?\[\d[\d,;–−\- ]{0,60}\][,–-]? | \^\d[\d,–-]{0,30} | [ ]\(\d{1,3}\)$ ){0,12}+ )
    [ ](?=((?:«[ ])?[^ ]{1,40}))""",
    re.VERBOSE,
)
_LABEL = re.compile(r"[(\[‘“„«\"']?(?:\d{1,3}[a-zа-я]?|[IVXІХ]{1,5}|[ivx]{1,4}|[^\W\d])(?:\.\d{1,3})*\)?")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.-?)+[^\W\d]")
_LETTERS = re.compile(r"[^\W\d]+")
_ASIDE = 150  # the most characters on either side of a stop that brackets keep in one sentence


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
            plain = len(word) > 4 and word.isalpha() and word not in abbreviated and match[2][0].isupper()
            if (plain or ends_sentence(text, start, word, match)) and not _in_brackets(text, start, end):
                sentences.append(text[start : end - 1])
                start = end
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
        self.labels = _spellings(data.get("lettered", ""))
        self.months = _spellings(data.get("months", ""))
        self.ordinal_stop = data.get("ordinal_stop", False)

    def ends_sentence(self, text: str, start: int, word: str, match: re.Match[str]) -> bool:
        stop, closed = match.start(), match[1]
        following = match[2].lstrip(_OPENERS)
        if not following:
            return False
        first = following[0]
        if first in ".,;:)]…%»”":
            return False
        if text[stop] != "." or word.endswith("."):
            return first.isupper() and stop > start + 2
        if closed:
            return not first.islower() or _is_symbol(following)
        place = stop - len(word)
        if len(word) < 20 and _LABEL.fullmatch(word) and (place == start or text[place - 2] in ":;"):
            return False
        word = word.rpartition("(")[2].lstrip(_OPENERS)
        if word not in self.abbreviated:
            word = word.rpartition("'")[2].rpartition("’")[2]
        if word in self.leading:
            return False
        if word in self.abbreviated:
            return first == match[2][0] and self._is_capitalised_word(following)
        if first.islower():
            return (len(word) > 2 or not word.isalpha()) and not _INITIALS.fullmatch(word) and _is_symbol(following)
        if word.isupper() and word.lower() in self.abbreviated and first.isdigit():
            return False
        if len(word) == 1 and word.isupper():
            return self._opens(following) or (
                following[1:2] != "." and self._is_name_of_thing(_word_before(text, place), text[place], word)
            )
        if "." in word and _INITIALS.fullmatch(word):
            return self._opens(following) or (word.islower() and self._is_capitalised_word(following))
        if word.isdigit() and self.ordinal_stop and not self._opens(following):
            return (
                first.isupper()
                and following.rstrip(".,;)") not in self.months
                and (len(word) > 3 or _word_before(text, place).lower() not in self.stopwords)
            )
        return True

    def _opens(self, word: str) -> bool:
        """A function word has a capital only at the start of a sentence."""
        letters = _LETTERS.match(word)
        if not letters or not word[0].isupper() or word[1:2] == ".":
            return False
        return letters[0].lower() in self.stopwords and word[letters.end() : letters.end() + 1] != "-"

    def _is_capitalised_word(self, word: str) -> bool:
        if len(word) > 1 and self._opens(word):
            return True
        return word[0].isupper() and word[1:2].islower() and word.rstrip(".,;)") not in self.abbreviated

    def _is_name_of_thing(self, before: str, bracket: str, letter: str) -> bool:
        """Tells "vitamin D." and "Annex B." from the initials in "by J. Smith" and "John F. Smith"."""
        if bracket != letter or not before or before[-1] in ",;:.&":
            return False
        if before[0].isupper() and before[1:].islower():
            return before in self.labels or letter in "IVX"
        return before not in self.stopwords and not before.startswith("thank")


def _is_symbol(word: str) -> bool:
    """Names such as "mRNA", "p53" and "β-actin" keep their small letter at the start of a sentence."""
    return not word.islower() or word[1:2] == "-" or any(map(str.isdigit, word))


def _word_before(text: str, place: int) -> str:
    return text[text.rfind(" ", 0, max(place - 1, 0)) + 1 : max(place - 1, 0)]


def _spellings(words: str) -> frozenset[str]:
    return frozenset(form for word in words.split() for form in (word, word[0].upper() + word[1:]))


@cache
def _rules(code: str) -> _Rules:
    return _Rules(code)
