"""`export markdown`, then `load`, gives the same rows. STRUCTDB_SAMPLE=200 takes more real documents."""

import os

import pandas as pd
import pytest

import structdb

SOURCES = {
    "plos": "plos/*",
    "jats": "jats/*",
    "acts": "eurlex/acts/*/*",
    "summaries": "eurlex/summaries/*/*",
    "judgments": "eurlex/judgments/*",
    "languages": "eurlex/languages/act-excerpts/*",
    "eur-lex-sum": "eur-lex-sum/train.jsonl",
}
TREE = """SELECT d.key, d.language, d.kind AS document, s.position, p.position AS parent, s.kind, s.label,
s.title FROM section s JOIN document d ON d.id = s.document_id LEFT JOIN section p ON p.id = s.parent_id"""
# The hash also covers the title, keywords, links to acts and each list item's lead-in.
HASHES = "SELECT key, language, 0 AS position, content_hash, published_on FROM document"
SENTENCES = """SELECT d.key, d.language, s.position, s.text, s.is_body, p.kind, p.label, c.position AS section
FROM sentence s JOIN document d ON d.id = s.document_id JOIN paragraph p ON p.id = s.paragraph_id
JOIN section c ON c.id = p.section_id"""


def spread(things, count):
    return [things[n] for n in sorted({i * len(things) // count for i in range(count)})]


def sample(corpus, source, count, scratch):
    paths = sorted(corpus.glob(SOURCES[source]))
    if source != "eur-lex-sum":
        return spread(paths, count)
    (scratch / "rows.jsonl").write_bytes(b"\n".join(spread(paths[0].read_bytes().splitlines(), count)))
    return [scratch / "rows.jsonl"]


def assert_round_trip(store, run, scratch):
    again = scratch / "again.duckdb"
    assert run("export", "markdown", "--out", scratch / "md", "--db", store.database.path).exit_code == 0
    assert run("load", scratch / "md", "--db", again, "--jobs", 1).exit_code == 0
    for query in (TREE, HASHES, SENTENCES):
        first, second = (
            s.sql(query).sort_values(["key", "language", "position"], ignore_index=True)
            for s in (store, structdb.open(again))
        )
        assert len(first)
        pd.testing.assert_frame_equal(first, second)
    print(store.list()["kind"].value_counts().to_dict(), f"{len(first):,} sentences")


def test_the_examples_come_back_the_same(duck, examples, run, tmp_path):
    duck.load([examples / "articles", examples / "acts"])
    assert_round_trip(duck, run, tmp_path)


@pytest.mark.corpus
@pytest.mark.parametrize("source", SOURCES)
def test_real_documents_come_back_the_same(duck, corpus, run, tmp_path, source):
    duck.load(sample(corpus, source, int(os.environ.get("STRUCTDB_SAMPLE", 4)), tmp_path))
    assert_round_trip(duck, run, tmp_path)
