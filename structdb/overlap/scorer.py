"""The three ROUGE variants: which words are compared, and whether repeats count."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from structdb.errors import UsageError
from structdb.overlap.ids import Ids, Numbering, Recoding, offsets
from structdb.overlap.ngrams import Pairs, unit_overlap
from structdb.overlap.subsequences import lcs_overlap, union_lcs_overlap
from structdb.text.language import get_language, require_language
from structdb.text.normalize import normalize
from structdb.text.stemmers import stem_words

VARIANTS = ("standard", "set", "rouge-score")
MEASURES = (*(f"rouge{n}" for n in range(1, 10)), "rougeL", "rougeLsum")
DEFAULT_MEASURES = ("rouge1", "rouge2", "rougeL")

_ASCII_WORD = re.compile("[a-z0-9]+")
_BATCH_WORDS = 16_000  # a batch's arrays stay in the processor's cache
_BATCH_CHARACTERS = 20_000_000


@dataclass(frozen=True)
class Scorer:
    """`standard` counts repeats, `set` counts each n-gram once, `rouge-score` gives that package's floats."""

    variant: str = "standard"
    stem: bool = False

    def __post_init__(self) -> None:
        if self.variant not in VARIANTS:
            raise UsageError(f"Unknown ROUGE variant {self.variant!r}. Choose from: {', '.join(VARIANTS)}.")

    def encode(self, vocabulary: Sequence[str], language: str | None) -> Recoding:
        """Prepares scoring ids for distinct lower-cased words. The language matters only for stemming."""
        if self.variant == "rouge-score":
            return self._encode_pieces(vocabulary, _ASCII_WORD.findall, language)
        return Recoding(self._terms(list(vocabulary), language))

    def score(
        self,
        references: Sequence[Ids],
        candidates: Sequence[Ids],
        measures: Sequence[str] = DEFAULT_MEASURES,
    ) -> dict[str, np.ndarray]:
        """For each measure, a row for each pair: precision, recall and F1, from 0 to 1."""
        result = _empty_result(len(references), len(candidates), measures)
        sizes = [len(one.ids) + len(other.ids) + 1 for one, other in zip(references, candidates, strict=True)]
        for batch in _batches(sizes, _BATCH_WORDS):
            pairs = Pairs(references[batch], candidates[batch])
            for measure, rows in result.items():
                if measure == "rougeL":
                    overlap = lcs_overlap(pairs)
                elif measure == "rougeLsum":
                    overlap = union_lcs_overlap(pairs, references[batch], candidates[batch])
                else:
                    overlap = pairs.overlap(int(measure[-1]), as_sets=self.variant == "set")
                rows[batch] = overlap.scores()
        return result

    def _encode_texts(self, texts: Sequence[str], language: str | None) -> list[Ids]:
        """Cuts at white space, so that only the distinct chunks need tokenising."""
        number = Numbering()
        chunked = []
        for text in texts:
            lines = [line.split() for line in text.split("\n")]
            chunked.append((number(chain.from_iterable(lines)), offsets(list(map(len, lines)))))
        split = _ascii_words if self.variant == "rouge-score" else _words
        recoding = self._encode_pieces(list(number.numbers), split, language)
        return [recoding(ids, starts) for ids, starts in chunked]

    def _encode_pieces(
        self, vocabulary: Sequence[str], split: Callable[[str], list[str]], language: str | None
    ) -> Recoding:
        pieces = list(map(split, vocabulary))
        sizes = list(map(len, pieces))
        terms = self._terms(list(chain.from_iterable(pieces)), language)
        return Recoding(terms, None if set(sizes) == {1} else sizes)

    def _terms(self, words: list[str], language: str | None) -> list[str]:
        if not self.stem:
            return words
        if self.variant == "rouge-score":
            stems = stem_words("nltk-porter", words)
            return [stem if len(word) > 3 else word for word, stem in zip(words, stems, strict=True)]
        if language is None:
            raise UsageError("Stemming needs a language. Name it with --language, such as 'en'.")
        return stem_words(get_language(language).stemmer, words)


def unit_scores(units: Ids, reference: Ids, n: int, variant: str = "standard") -> np.ndarray:
    """ROUGE-n of every sentence of `units` against the whole reference: precision, recall and F1."""
    if n < 1:
        raise UsageError(f"ROUGE-n needs an n of 1 or more, not {n}.")
    return unit_overlap(units, reference, n, as_sets=Scorer(variant).variant == "set").scores()


def score_texts(
    references: Sequence[str],
    candidates: Sequence[str],
    *,
    variant: str = "standard",
    stem: bool = False,
    language: str | None = None,
    measures: Sequence[str] = DEFAULT_MEASURES,
) -> dict[str, np.ndarray]:
    """`Scorer.score` for strings. A line is a sentence, which matters only to rougeLsum."""
    scorer = Scorer(variant, stem)
    references, candidates = _strings(references, "references"), _strings(candidates, "candidates")
    result = _empty_result(len(references), len(candidates), measures)
    if language or (stem and variant != "rouge-score" and any(references)):
        step = len(references) // 50 + 1
        language = require_language(" ".join([*references[::step], *candidates[::step]]), language)
    sizes = [len(one) + len(other) + 1 for one, other in zip(references, candidates, strict=True)]
    for batch in _batches(sizes, _BATCH_CHARACTERS):
        texts = scorer._encode_texts([*references[batch], *candidates[batch]], language or "en")
        half = len(texts) // 2
        for measure, rows in scorer.score(texts[:half], texts[half:], measures).items():
            result[measure][batch] = rows
    return result


def _words(chunk: str) -> list[str]:
    from structdb.text.tokens import words

    return words(normalize(chunk))


def _ascii_words(chunk: str) -> list[str]:
    return _ASCII_WORD.findall(chunk.lower())


def _strings(texts: Sequence[str], name: str) -> list[str]:
    if isinstance(texts, str):
        raise UsageError(f"The {name} must be a list of strings, not one string. Put it in a list.")
    texts = list(texts)
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise UsageError(f"{name}[{index}] is of type {type(text).__name__}, but must be a string.")
    return texts


def _empty_result(references: int, candidates: int, measures: Sequence[str]) -> dict[str, np.ndarray]:
    if references != candidates:
        raise UsageError(
            f"The number of references ({references:,}) differs from that of candidates ({candidates:,}). "
            "Give one candidate for each reference."
        )
    for measure in measures:
        if measure not in MEASURES:
            raise UsageError(f"Unknown measure {measure!r}. Choose from: {', '.join(MEASURES)}.")
    return {measure: np.zeros((references, 3)) for measure in measures}


def _batches(sizes: Sequence[int], target: int) -> Iterator[slice]:
    """Runs of items that add up to about `target`."""
    cuts = np.flatnonzero(np.diff(offsets(sizes)[:-1] // target, prepend=-1)).tolist()
    return (slice(start, end) for start, end in pairwise([*cuts, len(sizes)]))
