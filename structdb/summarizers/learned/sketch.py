"""All that the networks see of a document before any training, so that every fold can share it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.learned.grams import Grams, cues, find, heading_keys, pair_keys, word_keys
from structdb.text.tokens import NUMBER

_MARKS = ("([", ",", ";", ":", ".", "%", "=<>±", "‘’“”\"'«»„", "?")


@dataclass(frozen=True)
class Sketch:
    words: Grams
    pairs: Grams
    cues: list[Grams]
    halves: np.ndarray  # each pair's two words
    is_term: np.ndarray  # for each word: the view keeps it
    in_title: np.ndarray  # for each word: its term is in the title
    opening: np.ndarray  # for each unit: in the first top section, such as a preamble or an introduction
    cited: np.ndarray  # for each unit: how often the text names its section
    lead_in: np.ndarray
    section: np.ndarray
    paragraph: np.ndarray
    unit_features: dict[str, np.ndarray]  # by what they tell a reader
    word_features: np.ndarray
    pair_features: np.ndarray

    @property
    def grams(self) -> list[Grams]:
        return [self.words, self.pairs, *self.cues]


def columns(values: Iterable[np.ndarray | float], rows: int, dtype: type = np.float32) -> np.ndarray:
    """Numbers, columns and matrices side by side."""
    parts = [part if np.ndim(part) == 2 else np.reshape(part, (-1, 1)) for part in map(np.asarray, values)]
    ends = np.cumsum([part.shape[1] for part in parts])
    matrix: np.ndarray = np.empty((rows, ends[-1]), dtype, order="F")
    for part, end in zip(parts, ends, strict=True):
        matrix[:, end - part.shape[1] : end] = part
    return matrix


def sketch(view: DocumentView, extra: Sequence[str] = ()) -> Sketch:
    """`extra` names metrics that join the ranker's features."""
    keys = word_keys(view.document.vocabulary)[view.words.ids]
    words = Grams.of(keys, view.word_unit, len(view))
    inside = np.flatnonzero(view.word_unit[:-1] == view.word_unit[1:])
    pairs = Grams.of(pair_keys(keys)[inside], view.word_unit[inside], len(view))
    halves = np.zeros((2, len(pairs)), np.int32)
    halves[:, pairs.gram] = words.gram[inside], words.gram[inside + 1]

    zones = _zones(view)
    named = [_named(view, kind) for kind in ("title", "keyword", "heading")]
    of_words = [_use(view, words, zones), *(np.log1p(words.count_in(k)) for k, _ in named)]
    of_pairs = [_use(view, pairs, zones), *(np.log1p(pairs.count_in(pair_keys(k))) for k, _ in named)]
    term_uses = [words.mean_of(np.log1p(uses)) for _, uses in named]
    is_term = words.mean_of(view.word_term >= 0) > 0.5
    shapes = _shapes(view, words)
    in_brackets = _in_brackets(view)
    family = words.mean_of(np.log1p(np.append(view.frequency, 0)[view.word_term]))
    of_words += [*term_uses, *shapes, is_term, family, words.mean_of(in_brackets)]
    of_pairs += [pairs.mean_of(in_brackets[inside]), *np.log(pairs.count / words.count[halves])]
    of_pairs += [pairs.mean_of(np.diff(_word_token(view))[inside] == step) for step in (0, 1)]

    features = {
        "place": _place(view, zones),
        "form": [np.log1p(view.length), *map(words.unit_mean, shapes), *_punctuation(view)],
        "title": [f(uses > 0) for uses in term_uses for f in (words.unit_mean, lambda v: _share(words, v))],
        "topic": _topic(view, words, pairs, is_term),
        "echo": [*_echo(view, words, is_term), *_echo(view, pairs, is_term[halves[0]] & is_term[halves[1]])],
    }
    cited = _cited(view, pairs)
    features["echo"] += [pairs.unit_mean(pairs.count_in(pair_keys(named[i][0])) > 0) for i in (2, 0)]
    features["echo"] += [*_headings(view, words, is_term), np.log1p(cited), cited / (cited.max() + 1)]
    features["form"].append(view.total(in_brackets) / np.maximum(view.length, 1))
    features |= {f"metric:{name}": _any_scale(view.metric(name)) for name in extra}
    return Sketch(
        words,
        pairs,
        cues(view, keys),
        halves,
        is_term,
        term_uses[0] > 0,
        view.top_section == view.top_section[0],
        cited,
        view.lead_in,
        ragged.owners(ragged.run_starts(view.section)),
        ragged.owners(ragged.run_starts(view.paragraph)),
        {name: columns(values, len(view)) for name, values in features.items()},
        columns(of_words, len(words), np.float16),
        columns(of_pairs, len(pairs), np.float16),
    )


def _any_scale(values: np.ndarray) -> list[np.ndarray]:
    """A user's metric may come in any units: its value, tamed, and its rank in the document."""
    return [np.arcsinh(values), np.searchsorted(np.sort(values), values) / len(values)]


def _share(words: Grams, marked: np.ndarray) -> np.ndarray:
    return np.minimum(words.unit_sum(marked) / max(marked.sum(), 1), 1)


def _named(view: DocumentView, kind: str) -> tuple[np.ndarray, np.ndarray]:
    """The word keys of the title, keywords or headings, and how often they use each body word's term."""
    vocabulary, term_of = view.document.vocabulary, view.lexicon.term_of
    tokens, _ = ragged.gather(*view.document.words, view.sentences_of_kind(kind))
    terms, own = np.sort(term_of[tokens]), term_of[view.word_tokens.ids]
    uses = np.searchsorted(terms, own, "right") - np.searchsorted(terms, own)
    return word_keys(vocabulary)[vocabulary.word_of[tokens]], uses * (view.word_term >= 0)


def _zones(view: DocumentView) -> list[np.ndarray]:
    """Parts of a document whose words pass into summaries at different rates."""
    top = view.top_section
    return [
        *(view.within(kind) >= 0 for kind in ("preamble", "article", "annex")),
        view.kind == "item",
        top == top[0],
        np.diff(view.paragraph, prepend=-1) != 0,
    ]


def _use(view: DocumentView, grams: Grams, zones: list[np.ndarray]) -> np.ndarray:
    """How often, how widely and where each gram is used."""
    order = np.arange(len(view))
    first, last = -grams.gram_max(-order), grams.gram_max(order)
    counts = [grams.count, grams.spread(view.section), grams.spread(view.top_section), first]
    counts += map(grams.gram_sum, zones)
    return columns([*map(np.log1p, counts), first / len(view), last / len(view)], len(grams))


def _shapes(view: DocumentView, words: Grams) -> list[np.ndarray]:
    """For each word: a stop word, a number, capitalised, in capitals, its length."""
    vocabulary, tokens = view.document.vocabulary, view.word_tokens.ids
    if _shapes not in vocabulary.cache:
        shapes = [(text[0].isupper(), text[1:].isupper(), len(text)) for text in vocabulary.text]
        vocabulary.cache[_shapes] = np.array(shapes, np.float32).reshape(-1, 3).T
    capital, capitals, length = vocabulary.cache[_shapes][:, tokens]
    is_number = vocabulary.kind[tokens] == NUMBER
    return [words.mean_of(v) for v in (view.is_stopword, is_number, capital, capitals, np.log(length))]


def _marks(view: DocumentView) -> np.ndarray:
    """For each token of the document: its index in _MARKS, then closing brackets, then all else."""
    vocabulary = view.document.vocabulary
    if _marks not in vocabulary.cache:
        index = {mark: i for i, marks in enumerate((*_MARKS, ")]")) for mark in marks}
        vocabulary.cache[_marks] = np.array([index.get(t, len(_MARKS) + 1) for t in vocabulary.text], np.int8)
    return vocabulary.cache[_marks][view.document.tokens]


def _word_token(view: DocumentView) -> np.ndarray:
    """For each word, the position in the document of the token that it is, or is a piece of."""
    document = view.document
    token = ragged.owners(ragged.offsets(np.diff(document.vocabulary.part_starts)[document.tokens]))
    return ragged.gather(token, document.words[1], view.sentences)[0]


def _in_brackets(view: DocumentView) -> np.ndarray:
    marks, starts = _marks(view), view.document.token_starts
    depth = ragged.offsets((marks == 0).astype(int) - (marks == len(_MARKS)))
    return (depth[1:] > depth[starts[ragged.owners(starts)]])[_word_token(view)]


def _punctuation(view: DocumentView) -> list[np.ndarray]:
    marks, starts = ragged.gather(_marks(view), view.document.token_starts, view.sentences)
    starts = starts[view.sentence_starts]
    unit, last = ragged.owners(starts), marks[starts[1:] - 1]
    counts = [np.log1p(np.bincount(unit[marks == i], minlength=len(view))) for i in range(len(_MARKS))]
    return [*counts, *(last == _MARKS.index(mark) for mark in ".:;")]


def _place(view: DocumentView, zones: list[np.ndarray]) -> list[np.ndarray | float]:
    order = np.arange(len(view))
    found: list[np.ndarray | float] = [*zones, *(view.kind == kind for kind in ("recital", "quote"))]
    paragraph = ragged.owners(ragged.run_starts(view.paragraph))
    for group in (np.zeros(len(view)), view.top_section, view.section, view.paragraph):
        starts = ragged.run_starts(group)
        run = ragged.owners(starts)
        first, last = starts[run], starts[run + 1] - 1
        found += [np.log1p(order - first), np.log1p(last - order), (order - first + 0.5) / (last - first + 1)]
        if group is view.top_section or group is view.section:
            found += [np.log1p(run), np.log1p(run[-1] - run)]
            found += [np.log1p(paragraph - paragraph[first]), np.log1p(paragraph[last] - paragraph)]
    article = view.within("article")
    opens = (np.diff(article, prepend=-1) != 0) & (article >= 0)
    listed = np.bincount(view.lead_in + 1, minlength=len(view) + 1)
    listed[0] = 0
    return [
        *found,
        np.log1p(np.cumsum(opens)),
        np.log1p(opens.sum()),
        *(float(zone.mean()) for zone in zones[:3]),
        view.section == view.top_section,
        np.log1p(listed[1:]),
        np.log1p(listed[view.lead_in + 1]),
        (view.lead_in >= 0) & (view.lead_in[view.lead_in] >= 0),
    ]


def _topic(view: DocumentView, words: Grams, pairs: Grams, is_term: np.ndarray) -> list[np.ndarray]:
    """How much of a unit is said elsewhere in the document, and whether it is said here first."""
    terms = np.maximum(words.unit_sum(is_term), 1)
    found = []
    for value in (words.count, words.spread(view.section), words.spread(view.top_section)):
        found.append(words.unit_sum(np.log(value) * is_term) / terms)
    found.append(words.unit_sum(words.count == 1) / terms)
    found += [pairs.unit_mean(np.log(pairs.count)), pairs.unit_mean(pairs.count > 1)]
    found.append(pairs.unit_mean(pairs.spread(view.top_section) > 1))
    for grams in (words, pairs):
        is_first = -grams.gram_max(-np.arange(len(view)))[grams.gram] == grams.unit
        introduced = np.bincount(grams.unit, is_first * np.log(grams.count)[grams.gram], len(view))
        found.append(introduced / np.maximum(view.length, 1))
    return found


def _echo(view: DocumentView, grams: Grams, telling: np.ndarray) -> list[np.ndarray]:
    """How much of a unit is said again in the opening, after it, and where the purpose is usually stated."""
    opening, article = view.top_section == view.top_section[0], view.within("article")
    purpose = view.paragraph == view.paragraph[opening][-1]
    if article.max() >= 0:
        purpose = article == article[article >= 0][0]
    weight = telling * np.log1p(len(view) / grams.count)
    found = []
    for zone in (opening, ~opening, purpose):
        elsewhere = grams.gram_sum(zone)[grams.gram] > zone[grams.unit]
        found.append(np.bincount(grams.unit, weight[grams.gram] * elsewhere, len(view)))
    return list(found / (grams.unit_sum(weight) + 5))


def _headings(view: DocumentView, words: Grams, is_term: np.ndarray) -> list[np.ndarray]:
    """How much the whole text, and its opening, use the terms of each unit's heading and top heading."""
    keys, starts = heading_keys(view)
    section, word = ragged.owners(starts), find(words.keys, keys)
    telling = np.append(is_term, False)[word]
    found = []
    for uses in (words.count, words.gram_sum(view.top_section == view.top_section[0])):
        share = np.append(np.log1p(uses) / (np.log1p(uses.max()) + 1), 0)[word]
        total, terms = (np.bincount(section, v, len(starts)) for v in (share * telling, telling))
        found += list((total / (terms + 0.5))[[view.section, view.top_section]])
    return found


def _cited(view: DocumentView, pairs: Grams) -> np.ndarray:
    """How often the text has the first two words of each unit's heading, such as "Article 6"."""
    keys, starts = heading_keys(view)
    named = np.flatnonzero(np.diff(starts) >= 2)
    counts = np.zeros(len(starts))
    counts[named] = np.append(pairs.count, [0])[find(pairs.keys, pair_keys(keys)[starts[named]])]
    return counts[view.section]
