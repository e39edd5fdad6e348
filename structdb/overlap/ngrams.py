"""N-gram overlap, counted by sorting many texts at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from structdb.overlap.ids import Ids
from structdb.ragged import offsets, run_starts


class Overlap(NamedTuple):
    """For each pair: what the two texts share, and how much each of them holds."""

    hits: np.ndarray
    reference: np.ndarray
    candidate: np.ndarray

    def scores(self) -> np.ndarray:
        """Precision, recall and F1 in three columns; 0 where a text is empty."""
        precision = self.hits / np.maximum(self.candidate, 1)
        recall = self.hits / np.maximum(self.reference, 1)
        f1 = 2 * precision * recall / np.where(self.hits > 0, precision + recall, 1)
        return np.column_stack([precision, recall, f1])


class Texts:
    """Texts laid end to end. N-grams run across sentences, never from one text into the next."""

    def __init__(self, ids: np.ndarray, sizes: np.ndarray) -> None:
        self.ids = ids.astype(np.int64, copy=False)
        self.sizes = sizes
        self.text = np.repeat(np.arange(len(sizes)), sizes)

    def ngrams(self, n: int, usable: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The text and the number of each n-gram of usable words. Equal n-grams get equal numbers."""
        count = max(len(self.ids) - n + 1, 0)
        keep = self.text[:count] == self.text[n - 1 : n - 1 + count]
        if usable is not None:
            for step in range(n):
                keep &= usable[step : step + count]
        places = np.flatnonzero(keep)
        base = int(self.ids.max(initial=0)) + 1
        grams = self.ids.take(places)
        for step in range(1, n):
            if (int(grams.max(initial=0)) + 1) * base >= 1 << 62:
                grams = _renumber(grams)
            grams = grams * base + self.ids.take(places + step)
        if (int(grams.max(initial=0)) + 1) * len(self.sizes) >= 1 << 61:
            grams = _renumber(grams)
        return self.text.take(places), grams

    def totals(self, n: int, as_sets: bool) -> np.ndarray:
        """How many n-grams each text holds."""
        if not as_sets:
            return np.maximum(self.sizes - n + 1, 0)
        text, _, _ = _tally(*self.ngrams(n))
        return np.bincount(text, minlength=len(self.sizes))


class Pairs:
    """A batch of references and candidates, with the words that each pair has in common."""

    def __init__(self, references: Sequence[Ids], candidates: Sequence[Ids]) -> None:
        texts = [text.ids for pair in zip(references, candidates, strict=True) for text in pair]
        sizes = np.fromiter(map(len, texts), np.int64, len(texts))
        self.texts = Texts(np.concatenate(texts, dtype=np.int64, casting="unsafe"), sizes)
        self.starts = offsets(sizes)
        # For each word: 0 if the other text lacks it, else a small number, from 1 within its pair.
        self.common, self._word_pair, self._word_hits = self._match_words()

    def _match_words(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """`common`, and for each distinct word of each pair: the pair, and how often both texts have it."""
        ids, text = self.texts.ids, self.texts.text
        common = np.zeros(len(ids), np.int64)
        # Each word's position rides in the low bits, because sorting values is far quicker than argsort.
        id_bits, place_bits = int(ids.max(initial=0)).bit_length(), len(ids).bit_length()
        if len(self.texts.sizes).bit_length() + id_bits + place_bits > 63:
            ids, id_bits = _renumber(ids), place_bits
        keys = ((text >> 1 << id_bits | ids) << place_bits) | np.arange(len(ids))
        keys.sort()
        places = keys & (1 << place_bits) - 1
        edges = run_starts(keys >> place_bits)
        pair, counts = keys.take(edges[:-1]) >> place_bits + id_bits, np.diff(edges)
        in_candidate = np.diff(offsets(text.take(places) & 1).take(edges))
        hits = np.minimum(in_candidate, counts - in_candidate)
        seen = offsets(hits > 0)
        before = seen.take(np.searchsorted(pair, np.arange(len(self.texts.sizes) // 2)))
        common[places] = np.repeat((seen[1:] - before.take(pair)) * (hits > 0), counts)
        return common, pair, hits

    def overlap(self, n: int, as_sets: bool) -> Overlap:
        """Shared n-grams: each as often as the text with fewer of it has it, or once."""
        pair, hits = (self._word_pair, self._word_hits) if n == 1 else self._match_ngrams(n)
        totals = self.texts.totals(n, as_sets)
        shared = np.bincount(pair, hits > 0 if as_sets else hits, len(totals) // 2)
        return Overlap(shared, totals[::2], totals[1::2])

    def _match_ngrams(self, n: int) -> tuple[np.ndarray, np.ndarray]:
        """For each n-gram that a pair shares: the pair, and how often both texts have it."""
        text, grams = self.texts.ngrams(n, self.common > 0)
        bits = int(grams.max(initial=0)).bit_length()
        keys = (text >> 1 << bits | grams) << 1 | text & 1
        keys.sort()
        edges = run_starts(keys)
        keys, counts = keys.take(edges[:-1]) >> 1, np.diff(edges)
        both = np.flatnonzero(keys[1:] == keys[:-1])
        return keys.take(both) >> bits, np.minimum(counts.take(both), counts.take(both + 1))


def unit_overlap(units: Ids, reference: Ids, n: int, as_sets: bool) -> Overlap:
    """The n-grams that each sentence of `units` shares with the whole of `reference`."""
    sizes = np.concatenate([[len(reference.ids)], np.diff(units.starts)]).astype(np.int64)
    texts = Texts(np.concatenate([reference.ids, units.ids]), sizes)
    usable = np.isin(texts.ids, texts.ids[: sizes[0]])
    text, grams, counts = _tally(*texts.ngrams(n, usable))
    hits: np.ndarray = np.zeros(len(sizes))
    if known := np.searchsorted(text, 1):
        found = np.minimum(np.searchsorted(grams[:known], grams), known - 1)
        clipped = 1 if as_sets else np.minimum(counts, counts.take(found))
        hits = np.bincount(text, clipped * (grams.take(found) == grams), len(sizes))
    totals = texts.totals(n, as_sets)
    return Overlap(hits[1:], totals[:1], totals[1:])


def _tally(text: np.ndarray, grams: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct (text, n-gram) pairs in order, and how often each occurs."""
    bits = int(grams.max(initial=0)).bit_length()
    keys = np.sort(text << bits | grams)
    edges = run_starts(keys)
    keys = keys.take(edges[:-1])
    return keys >> bits, keys & (1 << bits) - 1, np.diff(edges)


def _renumber(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_inverse=True)[1]
