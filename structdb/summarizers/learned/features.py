"""All that the networks see of a document before any training, so that every fold can share it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.learned.grams import Grams, cues, find, heading_keys, pair_keys, word_keys
from structdb.summarizers.learned.matrix import FeatureMatrix, Parts
from structdb.text.tokens import NUMBER

_MARKS = {
    "bracket": "([",
    "comma": ",",
    "semicolon": ";",
    "colon": ":",
    "full_stop": ".",
    "percent": "%",
    "comparison": "=<>±",
    "quotation_mark": "‘’“”\"'«»„",
    "question_mark": "?",
}
_MARK = {name: i for i, name in enumerate((*_MARKS, "closing_bracket", "other"))}
_ACT_PARTS = ("preamble", "article", "annex")
Columns = dict[str, np.ndarray]


@dataclass(frozen=True)
class DocumentFeatures:
    words: Grams
    pairs: Grams
    cues: dict[str, Grams]
    halves: np.ndarray  # each pair's two words
    is_term: np.ndarray  # for each word: the view keeps it
    in_title: np.ndarray  # for each word: its term is in the title
    opening: np.ndarray  # for each unit: in the first top section, such as a preamble or an introduction
    cited: np.ndarray  # for each unit: how often the text names its section
    lead_in: np.ndarray
    section: np.ndarray
    paragraph: np.ndarray
    of_units: dict[str, FeatureMatrix]  # by what they tell a reader
    of_words: FeatureMatrix
    of_pairs: FeatureMatrix

    @property
    def grams(self) -> dict[str, Grams]:
        return {"words": self.words, "pairs": self.pairs, **self.cues}


def document_features(view: DocumentView, extra: Sequence[str] = ()) -> DocumentFeatures:
    """`extra` names metrics that join the ranker's features. Saved models rely on the columns' order."""
    keys = word_keys(view.document.vocabulary)[view.words.ids]
    words = Grams.of(keys, view.word_unit, len(view))
    inside = np.flatnonzero(view.word_unit[:-1] == view.word_unit[1:])
    pairs = Grams.of(pair_keys(keys)[inside], view.word_unit[inside], len(view))
    halves = np.zeros((2, len(pairs)), np.int32)
    halves[:, pairs.gram] = words.gram[inside], words.gram[inside + 1]

    zones, shapes, in_brackets = _zones(view), _shapes(view, words), _in_brackets(view)
    named = {kind: _named(view, kind) for kind in ("title", "keyword", "heading")}
    term_uses = {kind: words.mean_of(np.log1p(uses)) for kind, (_, uses) in named.items()}
    pair_uses = {kind: pairs.count_in(pair_keys(own)) for kind, (own, _) in named.items()}
    is_term = words.mean_of(view.word_term >= 0) > 0.5
    token_step, cited = np.diff(_word_token(view))[inside], _cited(view, pairs)

    of_words: Parts = {
        "use": _use(view, words, zones),
        **{f"in_{kind}": np.log1p(words.count_in(own)) for kind, (own, _) in named.items()},
        **{f"term_in_{kind}": uses for kind, uses in term_uses.items()},
        **shapes,
        "is_term": is_term,
        "term_count": words.mean_of(np.log1p(np.append(view.frequency, 0)[view.word_term])),
        "in_brackets": words.mean_of(in_brackets),
    }
    of_pairs: Parts = {
        "use": _use(view, pairs, zones),
        **{f"in_{kind}": np.log1p(uses) for kind, uses in pair_uses.items()},
        "in_brackets": pairs.mean_of(in_brackets[inside]),
        "share_of_first_word": np.log(pairs.count / words.count[halves[0]]),
        "share_of_second_word": np.log(pairs.count / words.count[halves[1]]),
        "is_one_token": pairs.mean_of(token_step == 0),
        "is_unbroken": pairs.mean_of(token_step == 1),
    }
    of_units: dict[str, Parts] = {
        "place": _place(view, zones),
        "form": {
            "length": np.log1p(view.length),
            **{f"word_{name}": words.unit_mean(shape) for name, shape in shapes.items()},
            **_punctuation(view),
            "in_brackets": view.total(in_brackets) / np.maximum(view.length, 1),
        },
        "title": {
            name: column
            for kind, uses in term_uses.items()
            for name, column in (
                (f"words_in_{kind}", words.unit_mean(uses > 0)),
                (f"share_of_{kind}", _share(words, uses > 0)),
            )
        },
        "topic": _topic(view, words, pairs, is_term),
        "echo": {
            "words": _echo(view, words, is_term),
            "pairs": _echo(view, pairs, is_term[halves[0]] & is_term[halves[1]]),
            **{f"pairs_in_{kind}": pairs.unit_mean(pair_uses[kind] > 0) for kind in ("heading", "title")},
            **_headings(view, words, is_term),
            "cited": np.log1p(cited),
            "cited_share": cited / (cited.max() + 1),
        },
        **{f"metric:{name}": _any_scale(view.metric(name)) for name in extra},
    }
    return DocumentFeatures(
        words,
        pairs,
        cues(view, keys),
        halves,
        is_term,
        term_uses["title"] > 0,
        zones["opening"],
        cited,
        view.lead_in,
        ragged.owners(ragged.run_starts(view.section)),
        ragged.owners(ragged.run_starts(view.paragraph)),
        {name: FeatureMatrix.of(parts, len(view)) for name, parts in of_units.items()},
        FeatureMatrix.of(of_words, len(words), np.float16),
        FeatureMatrix.of(of_pairs, len(pairs), np.float16),
    )


def _any_scale(values: np.ndarray) -> Columns:
    """A user's metric may come in any units: its value, tamed, and its rank in the document."""
    return {"value": np.arcsinh(values), "rank": np.searchsorted(np.sort(values), values) / len(values)}


def _share(words: Grams, marked: np.ndarray) -> np.ndarray:
    return np.minimum(words.unit_sum(marked) / max(marked.sum(), 1), 1)


def _named(view: DocumentView, kind: str) -> tuple[np.ndarray, np.ndarray]:
    """The word keys of the title, keywords or headings, and how often they use each body word's term."""
    vocabulary, term_of = view.document.vocabulary, view.lexicon.term_of
    tokens, _ = ragged.gather(*view.document.words, view.sentences_of_kind(kind))
    terms, own = np.sort(term_of[tokens]), term_of[view.word_tokens.ids]
    uses = np.searchsorted(terms, own, "right") - np.searchsorted(terms, own)
    return word_keys(vocabulary)[vocabulary.word_of[tokens]], uses * (view.word_term >= 0)


def _zones(view: DocumentView) -> Columns:
    """Parts of a document whose words pass into summaries at different rates."""
    return {
        **{kind: view.within(kind) >= 0 for kind in _ACT_PARTS},
        "item": view.kind == "item",
        "opening": view.top_section == view.top_section[0],
        "paragraph_start": np.diff(view.paragraph, prepend=-1) != 0,
    }


def _use(view: DocumentView, grams: Grams, zones: Columns) -> FeatureMatrix:
    """How often, how widely and where each gram is used."""
    order = np.arange(len(view))
    first, last = -grams.gram_max(-order), grams.gram_max(order)
    counts = {
        "count": grams.count,
        "sections": grams.spread(view.section),
        "top_sections": grams.spread(view.top_section),
        "units_before": first,
        **{f"in_{name}": grams.gram_sum(zone) for name, zone in zones.items()},
    }
    columns = {name: np.log1p(count) for name, count in counts.items()}
    return FeatureMatrix.of(columns | {"first": first / len(view), "last": last / len(view)}, len(grams))


def _shapes(view: DocumentView, words: Grams) -> Columns:
    vocabulary, tokens = view.document.vocabulary, view.word_tokens.ids
    if _shapes not in vocabulary.cache:
        shapes = [(text[0].isupper(), text[1:].isupper(), len(text)) for text in vocabulary.text]
        vocabulary.cache[_shapes] = np.array(shapes, np.float32).reshape(-1, 3).T
    capital, capitals, length = vocabulary.cache[_shapes][:, tokens]
    return {
        "is_stopword": words.mean_of(view.is_stopword),
        "is_number": words.mean_of(vocabulary.kind[tokens] == NUMBER),
        "is_capitalised": words.mean_of(capital),
        "is_in_capitals": words.mean_of(capitals),
        "letters": words.mean_of(np.log(length)),
    }


def _marks(view: DocumentView) -> np.ndarray:
    """For each token of the document, its number in _MARK."""
    vocabulary = view.document.vocabulary
    if _marks not in vocabulary.cache:
        known = _MARKS | {"closing_bracket": ")]"}
        index = {mark: _MARK[name] for name, marks in known.items() for mark in marks}
        vocabulary.cache[_marks] = np.array([index.get(t, _MARK["other"]) for t in vocabulary.text], np.int8)
    return vocabulary.cache[_marks][view.document.tokens]


def _word_token(view: DocumentView) -> np.ndarray:
    """For each word, the position in the document of the token that it is, or is a piece of."""
    document = view.document
    token = ragged.owners(ragged.offsets(np.diff(document.vocabulary.part_starts)[document.tokens]))
    return ragged.gather(token, document.words[1], view.sentences)[0]


def _in_brackets(view: DocumentView) -> np.ndarray:
    marks, starts = _marks(view), view.document.token_starts
    depth = ragged.offsets((marks == _MARK["bracket"]).astype(int) - (marks == _MARK["closing_bracket"]))
    return (depth[1:] > depth[starts[ragged.owners(starts)]])[_word_token(view)]


def _punctuation(view: DocumentView) -> Columns:
    marks, starts = ragged.gather(_marks(view), view.document.token_starts, view.sentences)
    starts = starts[view.sentence_starts]
    unit, last = ragged.owners(starts), marks[starts[1:] - 1]
    counts = {
        f"{name}s": np.log1p(np.bincount(unit[marks == _MARK[name]], None, len(view))) for name in _MARKS
    }
    return counts | {f"ends_in_{name}": last == _MARK[name] for name in ("full_stop", "colon", "semicolon")}


def _position(view: DocumentView, group: np.ndarray, is_section: bool = False) -> FeatureMatrix:
    """Where each unit stands in its group and, for a section, where that stands among the others."""
    order, starts = np.arange(len(view)), ragged.run_starts(group)
    run = ragged.owners(starts)
    first, last = starts[run], starts[run + 1] - 1
    found = {
        "units_before": np.log1p(order - first),
        "units_after": np.log1p(last - order),
        "share_before": (order - first + 0.5) / (last - first + 1),
    }
    if is_section:
        paragraph = ragged.owners(ragged.run_starts(view.paragraph))
        found |= {
            "sections_before": np.log1p(run),
            "sections_after": np.log1p(run[-1] - run),
            "paragraphs_before": np.log1p(paragraph - paragraph[first]),
            "paragraphs_after": np.log1p(paragraph[last] - paragraph),
        }
    return FeatureMatrix.of(found, len(view))


def _place(view: DocumentView, zones: Columns) -> Parts:
    article = view.within("article")
    opens = (np.diff(article, prepend=-1) != 0) & (article >= 0)
    listed = np.bincount(view.lead_in + 1, minlength=len(view) + 1)
    listed[0] = 0
    return {
        **{f"in_{name}": zone for name, zone in zones.items()},
        **{f"in_{kind}": view.kind == kind for kind in ("recital", "quote")},
        "document": _position(view, np.zeros(len(view))),
        "top_section": _position(view, view.top_section, is_section=True),
        "section": _position(view, view.section, is_section=True),
        "paragraph": _position(view, view.paragraph),
        "article_number": np.log1p(np.cumsum(opens)),
        "articles": np.log1p(opens.sum()),
        **{f"{kind}_share": float(zones[kind].mean()) for kind in _ACT_PARTS},
        "at_top_level": view.section == view.top_section,
        "own_items": np.log1p(listed[1:]),
        "items_in_list": np.log1p(listed[view.lead_in + 1]),
        "in_inner_list": (view.lead_in >= 0) & (view.lead_in[view.lead_in] >= 0),
    }


def _topic(view: DocumentView, words: Grams, pairs: Grams, is_term: np.ndarray) -> Columns:
    """How much of a unit is said elsewhere in the document, and whether it is said here first."""
    terms = np.maximum(words.unit_sum(is_term), 1)

    def mean_log(value: np.ndarray) -> np.ndarray:
        return words.unit_sum(np.log(value) * is_term) / terms

    def introduced(grams: Grams) -> np.ndarray:
        is_first = -grams.gram_max(-np.arange(len(view)))[grams.gram] == grams.unit
        total = np.bincount(grams.unit, is_first * np.log(grams.count)[grams.gram], len(view))
        return total / np.maximum(view.length, 1)

    return {
        "term_count": mean_log(words.count),
        "term_sections": mean_log(words.spread(view.section)),
        "term_top_sections": mean_log(words.spread(view.top_section)),
        "words_used_once": words.unit_sum(words.count == 1) / terms,
        "pair_count": pairs.unit_mean(np.log(pairs.count)),
        "pairs_repeated": pairs.unit_mean(pairs.count > 1),
        "pairs_in_other_parts": pairs.unit_mean(pairs.spread(view.top_section) > 1),
        "words_introduced": introduced(words),
        "pairs_introduced": introduced(pairs),
    }


def _echo(view: DocumentView, grams: Grams, telling: np.ndarray) -> FeatureMatrix:
    """How much of a unit is said again in the opening, after it, and where the purpose is usually stated."""
    opening, article = view.top_section == view.top_section[0], view.within("article")
    purpose = view.paragraph == view.paragraph[opening][-1]
    if article.max() >= 0:
        purpose = article == article[article >= 0][0]
    weight = telling * np.log1p(len(view) / grams.count)
    total, found = grams.unit_sum(weight) + 5, {}
    for name, zone in {"in_opening": opening, "after_opening": ~opening, "in_purpose": purpose}.items():
        elsewhere = grams.gram_sum(zone)[grams.gram] > zone[grams.unit]
        found[name] = np.bincount(grams.unit, weight[grams.gram] * elsewhere, len(view)) / total
    return FeatureMatrix.of(found, len(view))


def _headings(view: DocumentView, words: Grams, is_term: np.ndarray) -> Columns:
    """How much the whole text, and its opening, use the terms of each unit's heading and top heading."""
    keys, starts = heading_keys(view)
    section, word = ragged.owners(starts), find(words.keys, keys)
    telling = np.append(is_term, False)[word]
    in_opening, found = words.gram_sum(view.top_section == view.top_section[0]), {}
    for name, uses in {"text": words.count, "opening": in_opening}.items():
        share = np.append(np.log1p(uses) / (np.log1p(uses.max()) + 1), 0)[word]
        total, terms = (np.bincount(section, v, len(starts)) for v in (share * telling, telling))
        found[f"heading_in_{name}"] = (total / (terms + 0.5))[view.section]
        found[f"top_heading_in_{name}"] = (total / (terms + 0.5))[view.top_section]
    return found


def _cited(view: DocumentView, pairs: Grams) -> np.ndarray:
    """How often the text has the first two words of each unit's heading, such as "Article 6"."""
    keys, starts = heading_keys(view)
    named = np.flatnonzero(np.diff(starts) >= 2)
    counts = np.zeros(len(starts))
    counts[named] = np.append(pairs.count, [0])[find(pairs.keys, pair_keys(keys)[starts[named]])]
    return counts[view.section]
