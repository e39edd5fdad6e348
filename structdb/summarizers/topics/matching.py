"""Where a topic's words stand in a document."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.summarizers.learned.grams import Grams
from structdb.text.language import get_language
from structdb.text.normalize import normalize
from structdb.text.tokens import number_strings, tokenize

K1, B = 1.2, 0.75  # BM25's usual constants
# Stems that differ by a short ending are one word, as "child" and "children" are.
_MIN_STEM, _MAX_ENDING = 5, 3


def key_of(text: str) -> int:
    return zlib.crc32(text.encode())


@dataclass(frozen=True)
class Stems:
    """The stems of the body and its headings, without stop words. No human summary has a part in them."""

    names: list[str]
    keys: np.ndarray  # for each name
    units: Grams  # the keys of these two are indexes into `names`
    headings: Grams  # its units are sections
    title: np.ndarray  # the stems of the document's title


@once_per_view
def stems_of(view: DocumentView) -> Stems:
    document = view.document
    vocabulary, headings = document.vocabulary, view.sentences_of_kind("heading")
    headings = headings[document.sections.is_body[document.sentence_section[headings]]]
    in_headings, starts = ragged.gather(*document.words, headings)
    in_title, _ = ragged.gather(*document.words, view.sentences_of_kind("title"))
    tokens = np.concatenate([view.word_tokens.ids, in_headings, in_title])
    numbered, distinct = ragged.first_seen(tokens)
    stem, names = number_strings([vocabulary.stem[token] for token in distinct.tolist()])
    stems = np.where(vocabulary.is_stopword[tokens], -1, stem[numbered])
    own, headed, title = np.split(stems, np.cumsum([len(view.word_unit), len(in_headings)]))
    section = document.sentence_section[headings][ragged.owners(starts)]
    return Stems(
        names,
        np.array(list(map(key_of, names)), np.uint32),
        Grams.of(own[own >= 0], view.word_unit[own >= 0], len(view)),
        Grams.of(headed[headed >= 0], section[headed >= 0], len(document.sections)),
        title[title >= 0],
    )


@once_per_view
def titled_section(view: DocumentView) -> np.ndarray:
    """For each unit: its article, or else its own section."""
    return np.where((article := view.within("article")) >= 0, article, view.section)


def topic_words(topic: str, language: str) -> dict[str, str]:
    """Each distinct stem of a topic, with its word. Stop words are left out."""
    if not (text := normalize(topic)):
        return {}
    vocabulary, tokens, _, _ = tokenize([text], language)
    words, _ = ragged.gather(vocabulary.parts, vocabulary.part_starts, tokens)
    return {vocabulary.stem[word]: vocabulary.lower[word] for word in words[~vocabulary.is_stopword[words]]}


class Matches:
    """A topic in a document. The matrices have a column for each of the topic's stems.

    Unless the match is `exact`, a stem's longer and shorter forms count too, and so do its synonyms.
    """

    def __init__(self, view: DocumentView, topic: str, exact: bool = False) -> None:
        self.view, self.topic, self.stems = view, topic, stems_of(view)
        self.words = topic_words(topic, view.language)
        self.is_form = np.zeros((len(self.stems.names), len(self.words)), np.float32)  # a row for each stem
        for column, stem in enumerate(self.words):
            same = {stem} if exact else _synonyms(view.language).get(stem, {stem})
            alike = (name in same or (not exact and _is_form(name, stem)) for name in self.stems.names)
            self.is_form[:, column] = np.fromiter(alike, bool, len(self.stems.names))
        self.is_topic = self.is_form.sum(axis=1) > 0
        self.in_unit, self.in_heading = (
            grams.unit_sum(self.is_form[grams.keys]) for grams in (self.stems.units, self.stems.headings)
        )
        self.in_title = self.in_heading[titled_section(view)]
        holders = np.count_nonzero(self.in_unit + self.in_title, axis=0)
        self.idf = np.log(1 + (len(view) - holders + 0.5) / (holders + 0.5))

    @cached_property
    def heading_precision(self) -> np.ndarray:
        """For each section, the share of its heading that is the topic."""
        return self.stems.headings.unit_mean(self.is_topic[self.stems.headings.keys])

    def above(self, min_precision: float = 0) -> np.ndarray:
        """For each unit, the counts in the headings over it."""
        counts = self.in_heading * (self.heading_precision >= min_precision)[:, None]
        for section, parent in enumerate(self.view.document.sections.parent.tolist()):
            if parent >= 0:
                counts[section] += counts[parent]
        return counts[self.view.section]

    @cached_property
    def is_found(self) -> np.ndarray:
        """For each stem of the topic: whether a unit has it, or a heading over one."""
        return (self.in_unit + self.above()).sum(axis=0) > 0

    @cached_property
    def in_lead_in(self) -> np.ndarray:
        lead_in = self.view.lead_in
        return self.in_unit[lead_in] * (lead_in >= 0)[:, None]

    def in_group(self, group: np.ndarray) -> np.ndarray:
        """For each unit, the counts in all the units of its paragraph or section."""
        counts = np.zeros((group.max() + 1, len(self.words)))
        np.add.at(counts, group, self.in_unit)
        return counts[group]

    def share(self, counts: np.ndarray) -> np.ndarray:
        """How much of the topic each row has. A rare word is more of it than a common one."""
        return (counts > 0) @ self.idf / max(self.idf.sum(), 1e-9)

    def bm25(self, counts: np.ndarray, length: np.ndarray) -> np.ndarray:
        """Robertson and Zaragoza (2009), equation 3.15, with Lucene's IDF."""
        norm = K1 * (1 - B + B * length / max(length.mean(), 1e-9))
        return (counts * (K1 + 1) / (counts + norm[:, None])) @ self.idf

    @cached_property
    def with_titles(self) -> np.ndarray:
        """BM25 of each unit, with its article's title as part of its text."""
        length = self.stems.units.size + self.stems.headings.size[titled_section(self.view)]
        return self.bm25(self.in_unit + self.in_title, length)


@cache
def _synonyms(language: str) -> dict[str, set[str]]:
    groups = get_language(language).data.get("topics", {}).get("synonyms", ())
    return {
        stem: stems for group in groups for stems in [set(topic_words(group, language))] for stem in stems
    }


def _is_form(name: str, stem: str) -> bool:
    if name[:_MIN_STEM] != stem[:_MIN_STEM] or abs(len(name) - len(stem)) > _MAX_ENDING:
        return False
    return (name.startswith(stem) or stem.startswith(name)) and stem.isalpha()
