"""Where a word, stem or phrase occurs: in words that are kept in memory, else by a scan of the store."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from threading import Event
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from structdb import ragged
from structdb.errors import UsageError
from structdb.law.places import places
from structdb.store import catalog
from structdb.store.database import Database
from structdb.store.documents.reader import read_documents, read_outlines
from structdb.store.documents.vocabulary import read_vocabulary
from structdb.store.engines.connection import Connection, in_ranges, integers, strings
from structdb.store.search.matching import DECIMAL_MARKS, Part, Stream, split_phrase
from structdb.store.search.spelling import fold, unfolded_pattern
from structdb.text.normalize import normalize

MAX_PARTS = 50
KEPT_TOKENS = 100_000_000
_WANTED = "IN (SELECT value FROM wanted)"
_IN_QUOTES = re.compile('["“”„]([^"“”„]*)["“”„]')  # as a phrase is given to a search engine
_PAUSE_SECONDS = 0.1  # longer than a waiting writer sleeps


class Text(NamedTuple):
    """A document's place and content. While these are the same, so are its words."""

    language: str
    first_sentence_id: int
    sentences: int
    tokens: int
    content_hash: str


class Phrase:
    """A query's words and punctuation marks, as each language spells or stems them."""

    def __init__(self, query: str, stem: bool, languages: set[str]) -> None:
        text = normalize(catalog.storable(query))
        if quoted := _IN_QUOTES.fullmatch(text):
            text = quoted[1].strip()
        lower = split_phrase(text, "en", False) if text else []
        if not 0 < sum(not part.is_joiner for part in lower) <= MAX_PARTS:
            raise UsageError(f"Give a word or a phrase of up to {MAX_PARTS} words to search for.")
        self.parts = {code: split_phrase(text, code, True) if stem else lower for code in languages}


class Hits(NamedTuple):
    """A row for each occurrence."""

    sentences: np.ndarray
    sections: pa.DictionaryArray  # kinds


@dataclass(frozen=True, eq=False)
class _Batch:
    stream: Stream
    runs: Hits  # where each of the stream's runs is

    @staticmethod
    def read(db: Connection, texts: Sequence[Text]) -> _Batch:
        spans = [text.first_sentence_id for text in texts], [text.sentences for text in texts]
        own = in_ranges("id", *spans)
        rows = db.arrays(f"SELECT id, paragraph_id, tokens FROM sentence WHERE {own} ORDER BY id")
        ids = db.arrays(
            f"SELECT token_id FROM token_sentence WHERE {in_ranges('sentence_id', *spans)} ORDER BY id"
        )
        vocabulary, tokens = read_vocabulary(db, texts[0].language, ids["token_id"])
        stream = Stream.of(vocabulary, tokens, ragged.offsets(rows["tokens"]))
        return _Batch(stream, Hits(rows["id"], _section_kinds(db, rows["paragraph_id"])))

    def find(self, parts: list[Part]) -> Hits:
        runs = self.stream.find(parts)[0]
        return Hits(self.runs.sentences[runs], self.runs.sections.take(runs))


class KeptWords:
    """Documents' words in memory. No engine scans a table of every token quickly enough for a page."""

    def __init__(self) -> None:
        self.batches: dict[Text, _Batch] = {}
        self.is_behind = True  # has a search met a document that is not kept?

    def fill(self, database: Database, stop: Event | None = None, limit: int = KEPT_TOKENS) -> int:
        """Forget what has gone and read what is new. Returns how many documents are kept."""
        self.is_behind = False
        with database.reading() as db:
            texts = _texts(db, "TRUE")
        self.batches = {text: self.batches[text] for text in texts if text in self.batches}
        room = limit - sum(text.tokens for text in self.batches)
        new = [text for text in texts if text not in self.batches]
        for batch in catalog.batches(new, lambda t: t.tokens, catalog.BATCH_TOKENS, lambda t: t.language):
            room -= sum(text.tokens for text in batch)
            if room < 0 or (stop and stop.wait(0 if database.url else _PAUSE_SECONDS)):
                break
            # The store is let go after each batch, so that a writer can get in. It may change the batch.
            with database.reading() as db:
                span = f"BETWEEN {batch[0].first_sentence_id} AND {batch[-1].first_sentence_id}"
                if still := sorted({*batch} & {*_texts(db, f"first_sentence_id {span}")}):
                    self.batches |= dict.fromkeys(still, _Batch.read(db, still))
        return len(self.batches)


def _texts(db: Connection, condition: str) -> list[Text]:
    rows = db.rows(f"SELECT {', '.join(Text._fields)} FROM document WHERE sentences > 0 AND {condition}")
    return sorted(map(Text._make, rows))


def occurrences(
    db: Connection, phrase: Phrase, texts: Sequence[Text], kept: KeptWords
) -> tuple[Hits, np.ndarray]:
    """Those in these documents, in their order, and each document's offset among them."""
    by_batch: dict[_Batch, list[int]] = defaultdict(list)
    by_language: dict[str, list[int]] = defaultdict(list)
    for i, text in enumerate(texts):
        if batch := kept.batches.get(text):
            by_batch[batch].append(i)
        elif text.sentences:
            by_language[text.language].append(i)
            kept.is_behind = True
    firsts = np.array([text.first_sentence_id for text in texts], np.int32)
    ends = firsts + np.array([text.sentences for text in texts], np.int32)
    found = [(own, batch.find(phrase.parts[texts[own[0]].language])) for batch, own in by_batch.items()]
    if rest := [i for own in by_language.values() for i in own]:
        span = f"BETWEEN {firsts[rest].min()} AND {ends[rest].max() - 1}"
        found += [(by_language[code], hits) for code, hits in _scan(db, phrase, list(by_language), span)]

    # A document's sentences have consecutive ids, so its occurrences are one slice of those found.
    starts, counts, done = np.zeros(len(texts), np.int64), np.zeros(len(texts), np.int64), 0
    for own, hits in found:
        before = np.searchsorted(hits.sentences, firsts[own])
        starts[own], counts[own] = done + before, np.searchsorted(hits.sentences, ends[own]) - before
        done += len(hits.sentences)
    rows = ragged.spans(starts, counts)
    sentences = np.concatenate([np.zeros(0, np.int32), *(hits.sentences for _, hits in found)])
    sections = pa.concat_arrays([_encoded([]), *(hits.sections for _, hits in found)])
    return Hits(sentences[rows], sections.take(rows)), ragged.offsets(counts)


def _scan(db: Connection, phrase: Phrase, languages: list[str], span: str) -> Iterator[tuple[str, Hits]]:
    """Reads only the tokens that hold one of the phrase's parts. Neighbours among them form a run."""
    forms = _forms(db, phrase, languages)
    if not forms:
        return
    # Only with the ids written out does PostgreSQL scan in parallel.
    listed = ", ".join(str(id_) for ids in forms.values() for id_ in ids)
    rows = db.arrays(
        f"SELECT sentence_id, position, token_id FROM token_sentence WHERE token_id IN ({listed}) "
        f"AND sentence_id {span} ORDER BY id"
    )
    for language, ids in forms.items():
        own = np.isin(rows["token_id"], ids)
        if not own.any():
            continue
        sentences, positions = rows["sentence_id"][own], rows["position"][own]
        starts = ragged.run_starts((sentences.astype(np.int64) << 32) + positions - np.arange(len(positions)))
        stream = Stream.of(*read_vocabulary(db, language, rows["token_id"][own]), starts)
        found = sentences[starts[stream.find(phrase.parts[language])[0]]]
        paragraphs = _look_up(db, "sentence", "paragraph_id", found)["paragraph_id"]
        yield language, Hits(found, _section_kinds(db, paragraphs))


def _forms(db: Connection, phrase: Phrase, languages: list[str]) -> dict[str, list[int]]:
    """By language, the tokens that are one of the phrase's parts, or hold one."""
    parts = [part for language in languages for part in phrase.parts[language]]
    # A full stop or comma inside a token comes with the words around it, and alone it is everywhere.
    words = {fold(part.text) for part in parts if not (part.is_joiner and part.text in DECIMAL_MARKS)}
    found = _spelt_like(db, "token", "lower", words)
    if inflected := sorted({form for part in parts for form in part.forms}):
        found += db.rows(f"SELECT id, language FROM token WHERE lower {_WANTED}", wanted=strings(inflected))
    if stems := {fold(part.stem) for part in parts if part.stem}:
        stem_language = dict(_spelt_like(db, "stem", "text", stems))
        simple = db.rows(
            f"SELECT token_id, stem_id FROM simple_token WHERE stem_id {_WANTED}",
            wanted=integers(stem_language),
        )
        found += [(id_, stem_language[stem]) for id_, stem in simple]
    language_of = {id_: language for id_, language in found if language in languages}
    composed = db.rows(
        f"SELECT token_id, part_id FROM composed_token WHERE part_id {_WANTED}", wanted=integers(language_of)
    )
    forms = defaultdict(list)
    for id_, language in (language_of | {id_: language_of[part] for id_, part in composed}).items():
        forms[language].append(id_)
    return forms


def _spelt_like(db: Connection, table: str, column: str, folded: set[str]) -> list[tuple[int, str]]:
    """The id and language of each row whose text folds to one of these."""
    pattern = unfolded_pattern(sorted(folded))
    rows = db.rows(f"SELECT id, language, {column} FROM {table} WHERE {column} ~ ?", pattern)
    return [(id_, language) for id_, language, text in rows if fold(text) in folded]


def _encoded(kinds: Sequence[str] | np.ndarray) -> pa.DictionaryArray:
    return strings(kinds).dictionary_encode().cast(pa.dictionary(pa.int8(), pa.string()))


def _look_up(
    db: Connection, table: str, columns: str, ids: np.ndarray, one_by_one: bool = False
) -> dict[str, np.ndarray]:
    """A row for each id. `one_by_one` is slower to plan, but DuckDB then unpacks no other row's text."""
    distinct, row = np.unique(ids, return_inverse=True)
    bounds = f"id BETWEEN {distinct[0]} AND {distinct[-1]}" if len(ids) else "FALSE"
    test = in_ranges("id", distinct) if one_by_one else f"id {_WANTED} AND {bounds}"
    found = db.arrays(f"SELECT {columns} FROM {table} WHERE {test} ORDER BY id", wanted=integers(distinct))
    return {name: values[row] for name, values in found.items()}


def _section_kinds(db: Connection, paragraphs: np.ndarray) -> pa.DictionaryArray:
    """The kind of each paragraph's section. A plain subsection has the kind of what it is in."""
    sections = _look_up(db, "paragraph", "section_id", paragraphs)["section_id"]
    current, section_of = np.unique(sections, return_inverse=True)
    kinds, climbing = np.empty(len(current), object), np.arange(len(current))
    while len(climbing):
        found = _look_up(db, "section", "kind, coalesce(parent_id, 0) AS parent", current)
        kinds[climbing] = found["kind"]
        further = (found["kind"] == "section") & (found["parent"] > 0)
        climbing, current = climbing[further], found["parent"][further]
    return _encoded(kinds).take(section_of)


def read_lines(db: Connection, sentences: np.ndarray) -> dict[str, np.ndarray]:
    """Each sentence's `text`, and as its `path` the place that a reader would cite."""
    rows = _look_up(db, "sentence", "text, paragraph_id", sentences, one_by_one=len(sentences) <= 100)
    paragraphs = _look_up(db, "paragraph", "document_id, section_id, kind", rows["paragraph_id"])
    # The place of quoted text depends on the act's words; all others only on labels.
    quoting = np.unique(paragraphs["document_id"][paragraphs["kind"] == "quote"]).tolist()
    labelled = ~np.isin(paragraphs["document_id"], quoting)
    outlines = read_outlines(db, paragraphs["document_id"][labelled], paragraphs["section_id"][labelled])
    place: dict[int, str] = {}
    for document in chain(outlines, (read_documents(db, [id_])[0] for id_ in quoting)):
        place.update(zip(document.paragraphs.id.tolist(), places(document), strict=True))
    return {
        "text": rows["text"],
        "path": np.array([place[id_] for id_ in rows["paragraph_id"].tolist()], object),
    }
