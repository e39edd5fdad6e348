"""Knowing a text by its content: a hash for the very same document, and a MinHash for near copies.

Stores and model files keep both, so a change to what `text_hash` or `minhash` returns needs a migration.
"""

from __future__ import annotations

import hashlib
import zlib

import numpy as np

from structdb.text.columns import Tokenized
from structdb.text.tokens import Vocabulary

SHINGLE_WORDS = 5
BINS = 128
MINHASH_BYTES = 2 * BINS
_BIN_SHIFT = np.uint64(57)  # a hash's top seven bits are its bin
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_NO_HASH = np.uint64(2**64 - 1)


def text_hash(document: Tokenized) -> str:
    """32 hex digits for the document's kind, language, tree and text, and none of its keys."""
    sections, paragraphs, sentences = document.sections, document.paragraphs, document.sentences
    tree = (sections.parent, paragraphs.section, paragraphs.lead_in, sentences.paragraph)
    digest = hashlib.sha256(np.concatenate(tree).astype("<i4").tobytes())
    names = np.concatenate((sections.kind, paragraphs.kind, paragraphs.label)).tolist()
    lines = [document.info.kind, document.info.language, *(name or "" for name in names)]
    digest.update("\n".join(lines + sentences.text.tolist()).encode())
    return digest.hexdigest()[:32]


def minhash(document: Tokenized) -> bytes:
    """256 bytes that stand for the set of runs of five lower-cased words in the body.

    This is one-permutation hashing (Li, Owen and Zhang 2012): each run is hashed once, into one of 128
    bins, and a bin keeps its least hash. That is cut to a 16-bit float (Yu and Weber 2020) and negated,
    so that of two bins the greater holds a run that the other text lacks. An empty bin is 0.
    """
    words, starts = document.words
    hashes = _word_hashes(document.vocabulary)[words[np.repeat(document.is_body, np.diff(starts))]]
    width = min(SHINGLE_WORDS, len(hashes))
    shingles = np.zeros(len(hashes) - max(width - 1, 0), np.uint64)
    for offset in range(width):
        shingles += hashes[offset : offset + len(shingles)]
        shingles *= _MULTIPLIER
    shingles ^= shingles >> np.uint64(32)
    shingles *= _MULTIPLIER
    least = np.full(BINS, _NO_HASH)
    np.minimum.at(least, (shingles >> _BIN_SHIFT).view(np.int64), shingles)
    within_bin = ((least << np.uint64(7) >> np.uint64(12)) + np.uint64(1)).astype(np.float64)
    short_float = (within_bin.view(np.int64) >> 42) - (1023 << 10)  # the exponent, and ten more bits
    return np.where(least == _NO_HASH, 0, 0xFFFF - short_float).astype("<u2").tobytes()


def _word_hashes(vocabulary: Vocabulary) -> np.ndarray:
    if "minhash" not in vocabulary.cache:
        hashes = map(zlib.crc32, map(str.encode, vocabulary.lower))
        vocabulary.cache["minhash"] = np.fromiter(hashes, np.uint64, len(vocabulary))
    return vocabulary.cache["minhash"]
