"""The hashes that stores and model files keep, against a slow statement of their format."""

import zlib

import numpy as np
import pytest

from structdb.store.documents.reader import read_documents
from structdb.text.minhash import minhash, text_hash
from structdb.text.pipeline import tokenize_documents
from structdb.text.tokens import words
from tests.documents import add, document

LINES = ("Fees are due on 1.5.2020, in so-called euros.", "Таксите се дължат. Late fees are doubled.")


def tokenized(*lines, **fields):
    return tokenize_documents([document(*lines, **fields)])[0]


def slow_minhash(text):
    found, bins = words(text), {}
    for start in range(max(len(found) - 4, 1) if found else 0):
        value = 0
        for word in found[start : start + 5]:
            value = (value + zlib.crc32(word.encode())) * 0x9E3779B97F4A7C15 % 2**64
        value = (value ^ value >> 32) * 0x9E3779B97F4A7C15 % 2**64
        within = value % 2**57 // 32 + 1
        exponent = within.bit_length() - 1
        bins.setdefault(value >> 57, []).append(65535 - 1024 * (exponent - 1) - within * 1024 // 2**exponent)
    return b"".join(max(bins.get(b, [0])).to_bytes(2, "little") for b in range(128))


@pytest.mark.parametrize("length", [0, 1, 4, 5, 6, 2000])
def test_the_format_is_fixed(length):
    text = " ".join(f"W{n}" for n in np.random.default_rng(length).integers(50, size=length))
    assert minhash(tokenized(text)) == slow_minhash(text)


def test_only_the_words_of_the_body_count():
    marked = tokenized("# Article 1", LINES[0].upper(), f"(a) {LINES[1]}", title="Fees", abstract="Pay.")
    assert minhash(marked) == slow_minhash(" ".join(LINES))


def test_the_text_hash_ignores_keys_and_nothing_else():
    assert text_hash(tokenized(*LINES, key="a")) == text_hash(tokenized(*LINES, key="b", work_key="c"))
    others = [
        tokenized(*LINES),
        tokenized(" ".join(LINES)),
        tokenized(LINES[0], LINES[1].lower()),
        tokenized(LINES[0], f"(a) {LINES[1]}"),
        tokenized(*LINES, title="Fees"),
        tokenized(*LINES, abstract="Pay."),
        tokenized(*LINES, language="bg"),
        tokenized(*LINES, kind="act"),
    ]
    assert len(set(map(text_hash, others))) == len(others)


def test_a_stored_document_hashes_as_a_fresh_one(store):
    lines = ("# Article 1: Fees", LINES[0], f"(a) {LINES[1]}")
    add(store, document("Other words come first.", key="other"), document(*lines, abstract="Pay."))
    with store.database.reading() as db:
        stored = read_documents(db, db.column("SELECT id FROM document ORDER BY id"))[1]
    fresh = tokenized(*lines, abstract="Pay.")
    assert (text_hash(stored), minhash(stored)) == (text_hash(fresh), minhash(fresh))
