"""The terms that an act defines: in its definitions article, and in passing, as in "(‘the Agency’)"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from structdb.law.wording import Wording
from structdb.text.columns import Tokenized
from structdb.text.language import get_language

_OPENING, _CLOSING = "‘“„«\"'‧", "’”“»\"'`´‧"  # some issues of the Official Journal have ‧ for both
_INNER_APOSTROPHE = r"(?<=\w)['’](?=\w)|(?<=s)['’](?= [\w -]{1,40}['’](?!\w))"  # ‘workers’ union’
_IN_TERM = rf"[^{_OPENING}{_CLOSING}]|{_INNER_APOSTROPHE}|“[^“”]{{1,60}}”"
_QUOTED = rf"[{_OPENING}](?<!\w.) ?(?=[\w“])((?:{_IN_TERM}){{1,120}}+)(?:»|[{_CLOSING}](?!\w))"
_NOT_TERM = "[^‘“„«;]"
_TERM = re.compile(_QUOTED)
_LONGEST_PLAIN_TERM = 8  # words
_REACH = 2000  # characters on either side of a term in running text


class Definition(NamedTuple):
    term: str
    text: str  # the definition with its sub-points, a line each; for a short name, the sentence that gives it
    paragraph: int
    sentence: int


class _Patterns:
    def __init__(self, language: str) -> None:
        words = Wording(language, "definitions")
        terms = (
            rf"(?P<terms>{_QUOTED}(?:,? \(?(?:{words['or']} )?(?:{words['article']} ?)?{_QUOTED}\)?){{0,5}})"
        )
        self.titles = re.compile(words["titles"])
        self.lead_in = words.anywhere("lead_in")
        self.terms = re.compile(terms, re.IGNORECASE)
        self.opening_terms = re.compile(rf"(?:{words['announces']} ?)?{terms}", re.IGNORECASE)
        means = rf"{words['means']}(?=[ ,:])"
        self.plain_term = re.compile(rf"(?P<term>[^\W\d][^,.:;]{{1,80}}?)(?:(?P<colon> ?:) ?\S| {means})")
        aside = rf",{_NOT_TERM}{{1,160}},| {words['qualifier']} {_NOT_TERM}{{1,120}}?"
        self.means = re.compile(rf"(?: \([^()]{{1,60}}\))?(?:{aside})?[ ,:]+{means}", re.IGNORECASE)
        self.means_before = re.compile(rf"{words['means_before']}:? ?$", re.IGNORECASE)
        article = rf"(?:{words['article']} ?)?"
        self.hereinafter = re.compile(rf"{words['hereinafter']}[,:]? {article}$", re.IGNORECASE)
        self.bracket = re.compile(rf"\({article}$", re.IGNORECASE)
        # Without quotation marks, a name shows by "hereinafter" or by its capital letter.
        announced = rf"{words['hereinafter']} {article}|{words['unmarked_name']} (?=[A-Z](?:\w* ?){{0,4}}+\))"
        self.plain_name = re.compile(rf"\((?:{announced})([^(){_OPENING},]{{2,60}})\)")
        self.scope = re.compile(rf"{words['scope']} ", re.IGNORECASE)
        self.article = re.compile(rf"^{words['article']}(?: |(?<=’))")
        self.cues: list[str] = words.entries["cues"]


@cache
def _patterns(language: str) -> _Patterns:
    return _Patterns(language)


def definitions(document: Tokenized) -> list[Definition]:
    """In reading order. The preamble defines nothing, and what an act quotes is another act's."""
    if document.info.kind != "act" or "definitions" not in get_language(document.info.language).data:
        return []
    return list(_Reader(document).read())


class _Reader:
    def __init__(self, document: Tokenized) -> None:
        self.document = document
        self.patterns = _patterns(document.info.language)
        self.texts = document.sentences.text
        self.starts = np.searchsorted(document.sentences.paragraph, np.arange(len(document.paragraphs) + 1))

    def read(self) -> Iterator[Definition]:
        document, sections, kinds = self.document, self.document.sections, self.document.paragraphs.kind
        is_enacted = ((kinds == "text") | (kinds == "item")) & (sections.kind != "preamble")[
            document.paragraphs.section
        ]
        titled = np.array(
            [bool(title and self.patterns.titles.search(title.lower())) for title in sections.title], bool
        )
        rows = np.flatnonzero(is_enacted[document.sentences.paragraph])
        in_glossary = titled[document.sentence_section[rows]]
        may_define = in_glossary | _holds_any(document, self.patterns.cues)[rows]
        for sentence, is_entry in zip(rows[may_define].tolist(), in_glossary[may_define], strict=True):
            paragraph = int(document.sentences.paragraph[sentence])
            found = dict(self._in_sentence(sentence, paragraph, is_entry))
            yield from (Definition(term, text, paragraph, sentence) for term, text in found.items())

    def _in_sentence(self, sentence: int, paragraph: int, in_glossary: bool) -> Iterator[tuple[str, str]]:
        text, patterns = self.texts[sentence], self.patterns
        at = 0
        if sentence == self.starts[paragraph] and (entry := self._entry(text, paragraph, in_glossary)):
            terms, at = entry
            whole = self._with_sub_points(sentence, paragraph)
            yield from ((term, whole) for term in terms)
        for match in patterns.terms.finditer(text, at):
            before = text[max(0, match.start() - 120) : match.start()]
            if patterns.means.match(text, match.end()) or patterns.means_before.search(before):
                yield from ((term, self._running_text(sentence, match)) for term in _terms(match))
            elif patterns.hereinafter.search(before[-60:]) or self._is_in_brackets(match, paragraph):
                yield from ((patterns.article.sub("", term), _excerpt(match)) for term in _terms(match))
        yield from ((match[1], _excerpt(match)) for match in patterns.plain_name.finditer(text))
        scope = patterns.scope.match(text)
        if scope and (plain := self._plain_term(text, scope.end())) and not plain["colon"]:
            is_lead_in = patterns.lead_in.match(plain["term"])
            yield from () if is_lead_in else [(plain["term"], self._running_text(sentence, plain))]

    def _running_text(self, sentence: int, term: re.Match[str]) -> str:
        if term.string.endswith(":") and len(term.string) <= _REACH:
            return self._with_sub_points(sentence, self.document.sentences.paragraph[sentence])
        return _excerpt(term)

    def _is_in_brackets(self, term: re.Match[str], paragraph: int) -> bool:
        """Not in an annex, where a quoted word in brackets is mostly a translation or a code."""
        text, start = term.string, term.start()
        if not text.startswith(")", term.end()) or not self.patterns.bracket.search(
            text[max(0, start - 6) : start]
        ):
            return False
        return bool(self._annexes[self.document.paragraphs.section[paragraph]] < 0)

    def _entry(self, text: str, paragraph: int, in_glossary: bool) -> tuple[list[str], int] | None:
        """The terms that open an entry in a list of definitions, and where they end."""
        if quoted := self.patterns.opening_terms.match(text):
            is_entry = (
                in_glossary or self.patterns.means.match(text, quoted.end()) or self._is_listed(paragraph)
            )
            return (_terms(quoted), quoted.end()) if is_entry else None
        if not in_glossary or not (plain := self._plain_term(text, 0)):
            return None
        if self.patterns.lead_in.search(text) or (plain["colon"] and not self._is_listed(paragraph)):
            return None
        return [plain["term"].rstrip(_CLOSING)], plain.end("term")

    def _plain_term(self, text: str, start: int) -> re.Match[str] | None:
        """A few words without quotation marks, before "means" or a colon."""
        plain = self.patterns.plain_term.match(text, start)
        is_term = (
            plain and len(plain["term"].split()) <= _LONGEST_PLAIN_TERM and not _TERM.search(plain["term"])
        )
        return plain if is_term else None

    def _is_listed(self, paragraph: int) -> bool:
        """Whether the paragraph is an item under "the following definitions apply:"."""
        lead_in = self.document.paragraphs.lead_in[paragraph]
        return lead_in >= 0 and bool(
            self.patterns.lead_in.search(self.texts[self.starts[lead_in + 1] - 1][-200:])
        )

    @cached_property
    def _annexes(self) -> np.ndarray:
        return self.document.nearest(self.document.sections.kind == "annex")

    def _text(self, paragraph: int) -> str:
        return " ".join(self.texts[self.starts[paragraph] : self.starts[paragraph + 1]])

    def _with_sub_points(self, sentence: int, paragraph: int) -> str:
        paragraphs = self.document.paragraphs
        lines = [" ".join(self.texts[sentence : self.starts[paragraph + 1]])]
        inside = {paragraph}
        for at in range(paragraph + 1, len(paragraphs)):
            if paragraphs.section[at] != paragraphs.section[paragraph]:
                break
            label, text = paragraphs.label[at], self._text(at)
            # A paragraph without a label goes on with a definition that has not ended.
            goes_on = not label and not lines[-1].endswith((".", ";")) and not _TERM.match(text)
            if paragraphs.lead_in[at] not in inside and not goes_on:
                break
            if _TERM.match(text) and self._is_listed(at):
                break
            inside.add(at)
            lines.append(f"{label} {text}" if label else text)
        return "\n".join(lines)


def _terms(match: re.Match[str]) -> list[str]:
    return [term.rstrip(",: ") for term in _TERM.findall(match["terms"])]


def _excerpt(term: re.Match[str]) -> str:
    """The term's sentence. Of one that runs on for pages, only the part around the term."""
    text, start, end = term.string, max(0, term.start() - _REACH), term.end() + _REACH
    return f"{'…' * (start > 0)}{text[start:end]}{'…' * (end < len(text))}"


def _holds_any(document: Tokenized, cues: list[str]) -> np.ndarray:
    """For each sentence, whether it holds a cue. Only those with a cue's first token are searched."""
    vocabulary, texts = document.vocabulary, document.sentences.text
    if "definition cues" not in vocabulary.cache:
        first = re.compile("|".join(re.escape(re.findall(r"\w+|.", cue)[0]) for cue in cues))
        vocabulary.cache["definition cues"] = np.array(list(map(first.search, vocabulary.text)), bool)
    tokens = np.flatnonzero(vocabulary.cache["definition cues"].take(document.tokens))
    holds = np.zeros(len(texts), bool)
    holds[np.searchsorted(document.token_starts, tokens, "right") - 1] = True
    candidates = texts[holds].tolist()
    holds[holds] = [any(map(text.__contains__, cues)) for text in candidates]
    return holds
