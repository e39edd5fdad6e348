"""The three ROUGE variants: which words are compared, and whether repeats count."""

import re
import string
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, pairwise

import numpy as np

from structdb.errors import UsageError
from structdb.overlap.ids import Ids, Recoding
from structdb.overlap.lines import break_at_sentences, break_at_separators
from structdb.overlap.ngrams import Pairs, unit_overlap
from structdb.overlap.subsequences import lcs_overlap, union_lcs_overlap
from structdb.ragged import offsets, run_starts
from structdb.text.language import detect_language, get_language, require_language
from structdb.text.stemmers import stem_words
from structdb.text.tokens import MAX_TOKEN_LENGTH, words

VARIANTS = ("standard", "set", "rouge-score")
MEASURES = (*(f"rouge{n}" for n in range(1, 10)), "rougeL", "rougeLsum")
DEFAULT_MEASURES = ("rouge1", "rouge2", "rougeL")

_ASCII_WORD = re.compile("[a-z0-9]+")
_PUNCTUATION_TO_SPACE = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
_BATCH_WORDS = 32_000  # a batch's arrays stay in the processor's cache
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
            return self._encode_pieces(vocabulary, language, _ascii_words)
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
        """Cuts at ASCII spaces and punctuation, so that only the distinct chunks need tokenising."""
        numbers: dict[bytes, int] = defaultdict(count().__next__)
        chunked = []
        for text in texts:
            spaced = text.encode(errors="surrogatepass").translate(_PUNCTUATION_TO_SPACE)
            lines = list(map(bytes.split, spaced.split(b"\n")))
            ids = np.fromiter(map(numbers.__getitem__, chain.from_iterable(lines)), np.int32)
            chunked.append((ids, offsets(list(map(len, lines)))))
        split = _ascii_words if self.variant == "rouge-score" else words
        chunks = b" ".join(numbers).decode(errors="surrogatepass").split(" ") if numbers else []
        recoding = self._encode_pieces(chunks, language, split)
        return [recoding(ids, starts) for ids, starts in chunked]

    def _encode_pieces(
        self, vocabulary: Sequence[str], language: str | None, split: Callable[[str], list[str]]
    ) -> Recoding:
        forms: list[str] = []
        sizes = np.ones(len(vocabulary), np.int64)
        for index, entry in enumerate(vocabulary):
            if entry.isascii() and entry.isalnum() and len(entry) <= MAX_TOKEN_LENGTH:
                forms.append(entry.lower())
            else:
                pieces = split(entry)
                forms += pieces
                sizes[index] = len(pieces)
        return Recoding(self._terms(forms, language), sizes)

    def _terms(self, forms: list[str], language: str | None) -> list[str]:
        if not self.stem:
            return forms
        if self.variant == "rouge-score":
            stems = stem_words("nltk-porter", forms)
            return [stem if len(word) > 3 else word for word, stem in zip(forms, stems, strict=True)]
        if language is None:
            raise UsageError("Stemming needs a language. Name it with --language, such as 'en'.")
        return stem_words(get_language(language).stemmer, forms)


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
    """`Scorer.score` for strings. Sentences matter only to rougeLsum.

    They end at line breaks, at separator tokens such as <n>, and where those of a stored text would.
    `rouge-score` knows only line breaks, as that package does.
    """
    scorer = Scorer(variant, stem)
    references, candidates = _strings(references, "references"), _strings(candidates, "candidates")
    result = _empty_result(len(references), len(candidates), measures)
    step = len(references) // 50 + 1
    sample = " ".join([*references[::step], *candidates[::step]])
    if language or (stem and variant != "rouge-score" and any(references)):
        language = require_language(sample, language)
    if variant != "rouge-score":
        splitting = (language or detect_language(sample) or "en") if "rougeLsum" in measures else None
        references, candidates = _as_lines(references, splitting), _as_lines(candidates, splitting)
    sizes = [len(one) + len(other) + 1 for one, other in zip(references, candidates, strict=True)]
    for batch in _batches(sizes, _BATCH_CHARACTERS):
        texts = scorer._encode_texts([*references[batch], *candidates[batch]], language or "en")
        half = len(texts) // 2
        for measure, rows in scorer.score(texts[:half], texts[half:], measures).items():
            result[measure][batch] = rows
    return result


def _as_lines(texts: Sequence[str], language: str | None) -> list[str]:
    """Given no language, sentences do not matter, and most texts can stay as they are."""
    if language:
        return [break_at_sentences(break_at_separators(text), language) for text in texts]
    return [break_at_separators(text) if "<" in text or "[" in text else text for text in texts]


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
    return (slice(*edges) for edges in pairwise(run_starts(offsets(sizes)[:-1] // target).tolist()))
