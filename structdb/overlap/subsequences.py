"""Longest common subsequences: of whole texts (ROUGE-L) and sentence by sentence (ROUGE-Lsum)."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import LCSseq

from structdb.errors import BadInput
from structdb.overlap.ids import Ids
from structdb.overlap.ngrams import Overlap, Pairs
from structdb.ragged import run_starts

# Tracing a subsequence back takes one bit for each pair of words of the two sentences: 250 MB here.
MAX_SENTENCE_PRODUCT = 2_000_000_000
_BLOCK_WORDS = 16_384
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def lcs_overlap(pairs: Pairs) -> Overlap:
    """The length of each pair's longest common subsequence."""
    # Only common words can be in it. As characters they reach rapidfuzz without being copied or hashed.
    places = np.flatnonzero(pairs.common)
    codes = pairs.common.take(places)
    text: Sequence[object]
    if codes.max(initial=0) < 0xD800:
        text = codes.astype("<u2").tobytes().decode("utf-16-le")
    else:
        text = codes.tolist()
    edges = np.searchsorted(places, pairs.starts).tolist()
    hits = [
        LCSseq.similarity(text[start:middle], text[middle:end])
        for start, middle, end in zip(edges[::2], edges[1::2], edges[2::2], strict=False)
    ]
    return Overlap(np.array(hits), pairs.texts.sizes[::2], pairs.texts.sizes[1::2])


def union_lcs_overlap(pairs: Pairs, references: Sequence[Ids], candidates: Sequence[Ids]) -> Overlap:
    """Summary-level LCS (Lin 2004, section 3.2), with hits clipped as ROUGE-1.5.5 clips them."""
    texts = np.split(pairs.common, pairs.starts[1:-1])
    hits = [
        _union_hits(Ids(texts[2 * i], reference.starts), Ids(texts[2 * i + 1], candidate.starts))
        for i, (reference, candidate) in enumerate(zip(references, candidates, strict=True))
    ]
    return Overlap(np.array(hits), pairs.texts.sizes[::2], pairs.texts.sizes[1::2])


def _union_hits(reference: Ids, candidate: Ids) -> int:
    if not reference.ids.any():
        return 0
    longest = int(np.diff(reference.starts).max()), int(np.diff(candidate.starts).max())
    if longest[0] * longest[1] > MAX_SENTENCE_PRODUCT:
        raise BadInput(
            f"rougeLsum cannot compare a sentence of {longest[0]:,} words with one of {longest[1]:,}. "
            "Put each sentence on a line of its own, or use rougeL."
        )
    places = np.flatnonzero(reference.ids)
    words = reference.ids.take(places)
    flat, edges = words.tolist(), np.searchsorted(places, reference.starts).tolist()
    hit = np.zeros(len(words), bool)
    starts = np.unique(candidate.starts)
    for first, last in pairwise(run_starts(starts[:-1] // _BLOCK_WORDS).tolist()):
        block = Ids(candidate.ids[starts[first] : starts[last]], starts[first : last + 1] - starts[first])
        hit[_trace(flat, edges, block)] = True
    available = np.bincount(candidate.ids)
    return int(np.minimum(np.bincount(words[hit], minlength=len(available)), available).sum())


def _trace(words: list[int], edges: list[int], candidate: Ids) -> list[int]:
    """The places in `words` that lie on the LCS of their sentence with some sentence of `candidate`.

    All the candidate's sentences are the bits of one integer, with a spare bit between them that stops
    carries, so one addition fills a row of every sentence's table (Hyyrö, 2004). The way back needs
    carries in the other direction and runs on mirrored bits. Where there are several longest
    subsequences, it picks the one that ROUGE-1.5.5 and rouge-score pick.
    """
    sizes = np.diff(candidate.starts)
    bits = np.arange(len(candidate.ids)) + np.repeat(np.arange(1, len(sizes) + 1), sizes)
    width = (int(bits[-1]) + 1) // 8 + 1

    def mirror(value: int) -> int:
        return int.from_bytes(value.to_bytes(width, "little").translate(_MIRRORED), "big")

    matches = [0] * (max(words) + 1)
    for word, bit in zip(candidate.ids.tolist(), bits.tolist(), strict=True):
        matches[word] |= 1 << bit
    every = sum(matches)
    matches[0] = 0
    mirrored, inside = [mirror(match) for match in matches], mirror(every)
    ends = inside & ~(inside << 1)
    found = []
    for start, end in pairwise(edges):
        row, steps = every, []
        for place in range(start, end):
            if match := matches[words[place]]:
                taken = row & match
                total, rest = row + taken, row ^ taken
                # A carry out of a cell means that this word lengthens the subsequence that ends there.
                steps.append((place, (total ^ rest) >> 1 | match))
                row = (total | rest) & every
        cursors = ends
        for place, gains in reversed(steps):
            if moving := cursors & mirror(gains):
                found.append(place)
                match = mirrored[words[place]]
                cursors ^= moving | (((inside ^ match) + moving) & match) << 1
    return found
