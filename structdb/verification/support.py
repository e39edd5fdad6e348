"""The sentences of a source that best support a sentence, and the facts that those do not hold."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from structdb.law.dates import dates
from structdb.law.places import places
from structdb.law.references import cross_references
from structdb.text.columns import Tokenized
from structdb.text.language import get_language
from structdb.text.stemmers import stem_words
from structdb.verification.facts import Fact, Meaning, fact_reader, implied

_WORD = re.compile(r"[^\W\d_]+")
_PAIR_WEIGHT = 0.3  # of two words in a row, beside one word
_MOST_BY_WORDS = 3
_LEAST_GAIN = 0.12  # the share of a sentence's words that a further source sentence must add
_QUOTED = 0.9  # a sentence that shares this much with one of the source is a quotation of it
_QUOTED_WORDS = 12
_WEAK = 0.35  # a best match below this says little about where a sentence is from
_RELEVANT = 0.5  # of the best match, for a source sentence to vouch for a bare number
_RELEVANT_TO_SPECIFIC = 0.2  # for a date, an amount or a citation, which seldom agree by chance
_MOST_CANDIDATES = 200


class Support(NamedTuple):
    text: str
    path: str


@dataclass(frozen=True)
class CheckedSentence:
    """A sentence of the summary. `spans` are the places in `text` of what its support does not hold."""

    text: str
    support: list[Support]
    spans: list[tuple[int, int]]
    facts: int  # how many were checked

    @property
    def unsupported(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]


class SourceIndex:
    """A document's title and body, but no abstract, since a summary cannot vouch for itself."""

    def __init__(self, document: Tokenized) -> None:
        self._document, self._language = document, get_language(document.info.language)
        self._reader = fact_reader(document.info.language)
        self._is_title = (document.paragraphs.kind == "title")[document.sentences.paragraph]
        self._held: dict[int, set[Meaning]] = {}
        rows = np.flatnonzero(document.is_body | self._is_title).tolist()
        self._rows_of: dict[str, list[int]] = defaultdict(list)
        for row, terms in zip(rows, self._terms(document.sentences.text[rows].tolist()), strict=True):
            for term in terms:
                self._rows_of[term].append(row)
        self._size = len(rows)

    def check(self, sentence: str) -> CheckedSentence:
        facts = [fact for fact in self._reader.read(sentence) if fact.is_certain]
        (terms,) = self._terms([_without(sentence, facts)])
        shares = self._shares(terms)
        ranked = self._ranked(shares, sentence, facts)
        chosen = self._cover(terms, ranked)
        changed = self._changed(sentence, ranked[0]) if ranked else []
        spans = []
        for fact in facts:
            if fact in changed:
                spans.append((fact.start, fact.end))
                continue
            if any(self._holds(row, fact) for row in chosen):
                continue
            holder = next(
                (r for r in self._may_vouch(fact, sentence, shares, ranked, chosen) if self._holds(r, fact)),
                None,
            )
            if holder is None:
                spans.append((fact.start, fact.end))
            else:
                chosen.append(holder)
        sentences = self._document.sentences
        support = [Support(sentences.text[row], self._place(row)) for row in chosen]
        return CheckedSentence(
            sentence, support, list(dict.fromkeys(spans)), len({fact[:2] for fact in facts})
        )

    def _terms(self, texts: list[str]) -> list[list[str]]:
        """Each text's distinct stems and pairs of stems. Figures have no say in what matches."""
        stopwords = self._language.stopwords
        split = [[word for word in _WORD.findall(text.lower()) if word not in stopwords] for text in texts]
        distinct = list(set(chain.from_iterable(split)))
        stem = dict(zip(distinct, stem_words(self._language.stemmer, distinct), strict=True))
        stems = ([stem[word] for word in words] for words in split)
        return [list(dict.fromkeys([*own, *map(" ".join, pairwise(own))])) for own in stems]

    def _weight(self, term: str) -> float:
        rarity = math.log(1 + self._size / max(len(self._rows_of.get(term, ())), 1))
        return rarity * (_PAIR_WEIGHT if " " in term else 1)

    def _shares(self, terms: list[str], among: Iterable[str] | None = None) -> np.ndarray:
        """For each sentence of the document, the share of the terms' weight that it has."""
        shares = np.zeros(len(self._document.sentences))
        for term in terms if among is None else among:
            shares[self._rows_of.get(term, [])] += self._weight(term)
        return shares / (sum(map(self._weight, terms)) or 1)

    def _ranked(self, shares: np.ndarray, sentence: str, facts: list[Fact]) -> list[int]:
        """The best matches first. Among equals: the sentence itself, then more of its facts, then shorter."""
        document = self._document
        order = np.lexsort((document.sentence_words, -shares.round(6)))[:_MOST_CANDIDATES]
        found = [row for row in order.tolist() if shares[row] > 0]
        equal = [row for row in found if shares[row] > shares[found[0]] - 1e-6]
        equal.sort(key=lambda r: (-sum(self._holds(r, f) for f in facts), len(self._changed(sentence, r))))
        same = self._rows_by_text.get(sentence, [])[:1]
        return list(dict.fromkeys([*same, *equal, *found]))

    def _cover(self, terms: list[str], ranked: list[int]) -> list[int]:
        """The best match, and those that add most of the words that it lacks."""
        chosen, left = ranked[:1], terms
        while chosen and len(chosen) < _MOST_BY_WORDS:
            left = [term for term in left if chosen[-1] not in self._rows_of.get(term, ())]
            gains = self._shares(terms, left)[ranked]
            if gains.max() < _LEAST_GAIN:
                break
            chosen.append(ranked[int(gains.argmax())])
        return chosen

    def _changed(self, sentence: str, row: int) -> list[Fact]:
        """Where a sentence is the source's but for its figures, each must be the one that stood there."""
        original = self._document.sentences.text[row]
        ours, theirs = ([f for f in self._reader.read(text) if f.is_certain] for text in (sentence, original))
        if len(ours) != len(theirs) or _wording(sentence, ours) != _wording(original, theirs):
            return []
        return [
            one
            for one, other in zip(ours, theirs, strict=True)
            if one.meaning not in implied(other.meaning) and one.meaning._replace(unit="") != other.meaning
        ]

    def _may_vouch(
        self, fact: Fact, sentence: str, shares: np.ndarray, ranked: list[int], chosen: list[int]
    ) -> list[int]:
        """Where else a fact may come from. That an act has a plain number somewhere proves nothing."""
        texts = self._document.sentences.text
        best = shares[ranked[0]] if ranked else 0
        quoted = [row for row in ranked if texts[row].rstrip(".;:,") in sentence]
        if best >= _QUOTED and len(_WORD.findall(sentence)) >= _QUOTED_WORDS:
            return quoted
        is_bare = fact.meaning.kind == "number" and not fact.meaning.unit
        least = max(best * _RELEVANT, _LEAST_GAIN) if is_bare else best * _RELEVANT_TO_SPECIFIC
        paragraph, lead_in = self._document.sentences.paragraph, self._document.paragraphs.lead_in
        own = paragraph[chosen]
        is_near = np.isin(paragraph, [*own, *lead_in[own]]) | np.isin(lead_in[paragraph], own)
        near = np.flatnonzero(is_near & self._document.is_body)[:_MOST_CANDIDATES].tolist()
        title = np.flatnonzero(self._is_title).tolist() if fact.meaning.kind in ("code", "date") else []
        found = [*quoted, *(row for row in ranked if shares[row] >= least), *near, *title]
        if _is_distinctive(fact.meaning) and (fact.meaning.kind != "date" or best < _WEAK):
            found += sorted(self._rows_with_figures, key=lambda row: -shares[row])
        return found

    def _holds(self, row: int, fact: Fact) -> bool:
        if row not in self._held:
            self._held[row] = set(chain.from_iterable(map(implied, self._stated(row))))
            # The unit of "between 5 and 10 %" is written once.
            self._held[row].update(m._replace(unit="?") for m in self._stated(row) if not m.unit)
        held, meaning = self._held[row], fact.meaning
        if meaning in held:
            return True
        return meaning._replace(unit="?") in held and any(other.unit == meaning.unit for other in held)

    def _stated(self, row: int) -> list[Meaning]:
        """In the sentence, in its label, by its place, and by what is worked out from it."""
        document = self._document
        label = document.paragraphs.label[document.sentences.paragraph[row]] or ""
        path = document.sections.path[document.sentence_section[row]]
        texts = (document.sentences.text[row], label, self._place(row), path)
        facts = [fact for text in texts[:2] for fact in self._reader.read(text)]
        facts += (f for text in texts[2:] for f in self._reader.read(text) if f.meaning.kind == "provision")
        return [*(fact.meaning for fact in facts), *self._worked_out[row]]

    def _place(self, row: int) -> str:
        return "Title" if self._is_title[row] else self._places[self._document.sentences.paragraph[row]]

    @cached_property
    def _places(self) -> list[str]:
        return places(self._document)

    @cached_property
    def _worked_out(self) -> dict[int, list[Meaning]]:
        """By sentence: what "paragraph 2" and "the twentieth day after publication" come to."""
        cited = defaultdict(list)
        for reference in cross_references(self._document):
            if reference.target_provision:
                cited[reference.sentence].append(Meaning("provision", reference.target_provision))
        for found in dates(self._document):
            if day := found.date:
                cited[found.sentence].append(Meaning("date", (day.year, day.month, day.day)))
        for row in np.flatnonzero(self._is_title).tolist():
            cited[row].append(Meaning("code", self._document.info.key.lower()))
        return cited

    @cached_property
    def _rows_with_figures(self) -> list[int]:
        return [rows[0] for text, rows in self._rows_by_text.items() if re.search("[0-9]{3}", text)]

    @cached_property
    def _rows_by_text(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row in np.flatnonzero(self._document.is_body).tolist():
            rows[self._document.sentences.text[row]].append(row)
        return rows


def _is_distinctive(meaning: Meaning) -> bool:
    """A whole date, a large amount or an act's number, which one document seldom has for two things."""
    kind, value, unit = meaning
    if isinstance(value, tuple):
        return all(value)
    return kind == "code" if isinstance(value, str) else bool(unit) and value >= 100_000


def _wording(text: str, facts: list[Fact]) -> list[str]:
    return _WORD.findall(_without(text, facts).lower())


def _without(text: str, facts: list[Fact]) -> str:
    """So that a changed month or number word does not lead to another sentence."""
    edges = [0, *chain.from_iterable(sorted({(fact.start, fact.end) for fact in facts})), len(text)]
    return " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
