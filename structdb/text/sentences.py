"""Sentence boundaries: one expression finds each possible stop, and the words beside it decide."""

import re
from collections.abc import Sequence
from functools import cache

from structdb.text.language import LANGUAGES, get_language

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
_LABEL = re.compile(rf"[(\[‘“„«\"']?{_NUMERAL}(?:\.\d{{1,3}}){{0,8}}")
_ITEM = re.compile(rf"\(?{_NUMERAL}\)")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.-?){1,8}[^\W\d]")
_LETTERS = re.compile(r"[^\W\d]+")
_WHOLE_WORD = re.compile(r"[^\W\d]++(?![\d.-])")
_ASIDE = 150  # the most characters on either side of a stop that brackets keep in one sentence
_DATE_PHRASE = 12  # words
_AFTERTHOUGHT = re.compile(rf"\([^()]{{1,{_ASIDE}}}(?:\)\.|(?<![.!?])\)$)|…")
_DAY_OR_MONTH = re.compile(r"\d\d?\.(?:\d{4}\W*)?")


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
            plain = len(word) > 4 and word.isalpha() and word not in abbreviated and text[stop] != "…"
            ends = (plain and match[2][0].isupper()) or ends_sentence(text, start, word, match)
            if ends and not _in_brackets(text, start, end):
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
        stop, closers, written = match.start(), match[1], match[2]
        following = written.lstrip(_OPENERS)
        if not following or following[0] in ".,;:)]%»”|/&=" or _AFTERTHOUGHT.match(text, match.end()):
            return False
        if stop - start < 3 or (stop - start < 12 and not _LETTERS.search(text, start, stop)):
            return False
        if text[stop] == "…" or word.endswith(".."):  # also a gap in a form, or a formula left out
            return self._opens(following)
        if text[stop] != ".":
            return following[0].isupper() or (not closers and _lacks_capitals(text, stop))
        if closers:
            return _can_open(written) and not (closers == ")" and word.startswith("("))
        place = stop - len(word)
        if _LABEL.fullmatch(word) and (place == start or text[place - 2] in ":;" or word[0] in _OPENERS):
            return False
        word = word.rpartition("(")[2].lstrip(_OPENERS).rpartition("'")[2].rpartition("’")[2]
        if word in self.abbreviated:
            if word in self.leading or following != written:
                return False
            if word in self.date_units and text[max(place - 2, 0)].isdigit():
                return self._after_date(text[max(start, place - _ASIDE) : place], following)
            return self._is_capitalised_word(following)
        if len(word) == 1 and word.isalpha():
            return self._after_letter(_word_before(text, place), text[place:stop], following)
        if "." in word and _INITIALS.fullmatch(word):
            return self._opens(following) or (word.islower() and self._is_capitalised_word(following))
        if word.isdigit() and not self._after_number(_word_before(text, place), word, following):
            return False
        if following[0].isdigit() or _ITEM.fullmatch(written):
            return word in self.stopwords or word.lower() not in _before_numbers()
        if following[0].islower() and (word.isalpha() or not word):
            return (not 0 < len(word) < 5 and _lacks_capitals(text, stop)) or (
                len(word) > 2 and _can_open(written)
            )
        return _can_open(written)

    def _after_date(self, before: str, following: str) -> bool:
        """In "До 2025 г. Комисията ..." the date opens the sentence, and the capital is a name's."""
        phrase = before.rpartition(", ")[2].lower().split()
        opens = 0 < len(phrase) <= _DATE_PHRASE and phrase[0] in self.date_openers
        return self._opens(following) or (following[0].isupper() and not opens)

    def _after_letter(self, before: str, letter: str, following: str) -> bool:
        """Tells "2 h.", "vitamin D." and "Annex B." from "d. h.", "by J. Smith" and "John F. Smith"."""
        if self._opens(following):
            return True
        if before.lstrip("(")[1:] == "." or following[0].islower():
            return False
        if letter.islower():
            return True
        if len(letter) > 1 or not following[0].isupper() or following[1:2] == ".":
            return False
        if before.istitle() and before.isalpha():
            return before in self.lettered or letter in "IVX"
        return before[-1:] not in ",;:.&)" and before not in self.stopwords and not before.startswith("thank")

    def _after_number(self, before: str, number: str, following: str) -> bool:
        """False inside a date, "14. 5. 2001", and after an ordinal, "der 3. Kammer"."""
        if (
            following[0].isdigit()
            and len(number) < 3
            and any(map(_DAY_OR_MONTH.fullmatch, (before, following)))
        ):
            return False
        if not self.ordinal_stop or self._opens(following):
            return True
        if not following[0].isupper() or following.rstrip(".,;)") in self.months:
            return False
        return len(number) > 3 or before.lower() not in self.stopwords

    def _opens(self, word: str) -> bool:
        """A function word has a capital only at the start of a sentence."""
        letters = _WHOLE_WORD.match(word)
        return letters is not None and letters[0].istitle() and letters[0].lower() in self.stopwords

    def _is_capitalised_word(self, word: str) -> bool:
        """A word such as "Both" or "L'État", but no label ("S1", "A") or further abbreviation ("Ltd.")."""
        spelt = word[1:2].islower() or word[1:2] in ("'", "’")
        return (
            word[0].isupper() and spelt and (word.rstrip(".,;)") not in self.abbreviated or self._opens(word))
        )


def _can_open(written: str) -> bool:
    """A small letter starts a sentence only in a label, "(a)", or a name such as "mRNA" or "β-actin"."""
    bare = written.lstrip(_OPENERS)
    if not bare[0].islower() or _ITEM.fullmatch(written):
        return True
    return written == bare and (not bare.islower() or bare[1:2] == "-" or any(map(str.isdigit, bare)))


def _lacks_capitals(text: str, place: int) -> bool:
    """Some corpora come lower-cased, and there a small letter says nothing."""
    return text[max(place - _ASIDE, 0) : place + _ASIDE].islower()


def _word_before(text: str, place: int) -> str:
    space = max(place - 1, 0)
    return text[text.rfind(" ", 0, space) + 1 : space]


def _spellings(words: str) -> frozenset[str]:
    """Each word also with a capital, unless that makes it an initial."""
    listed = words.split()
    return frozenset([*listed, *(word[0].upper() + word[1:] for word in listed if len(word) > 1)])


@cache
def _before_numbers() -> frozenset[str]:
    """Every language's abbreviations but the shortest, which are also units: acts quote each other's."""
    listed = (word for code in LANGUAGES for word in get_language(code).data["abbreviations"].split())
    return frozenset(word for word in listed if len(word.encode()) > 2)


@cache
def _rules(code: str) -> _Rules:
    return _Rules(code)
