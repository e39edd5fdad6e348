"""The same promises on DuckDB and on PostgreSQL."""

import itertools
import os
import subprocess
import sys
from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import structdb
from structdb.document import Edition
from structdb.errors import NotFound, StoreError, UsageError
from structdb.models import metadata
from structdb.store.documents.reader import read_documents
from structdb.store.documents.writer import Outcome
from structdb.store.engines.connection import Connection
from structdb.text.normalize import normalize
from structdb.text.pipeline import rebuild
from tests.documents import add, document, summary_page

FIFTEEN = (
    "journal edition document section paragraph sentence token simple_token composed_token stem "
    "token_sentence keyword summary_source metric metric_scoring"
)
LAW = document(
    "# CHAPTER I: General",
    "## Article 1: Fees",
    "1. Fees are due. Fees are due.",
    "2. They cover:",
    "(a) well-known cats;",
    key="32099R0001",
    kind="act",
    title="On fees",
    keywords=["Cats", "Public finance"],
    edition=Edition("Official Journal", None, "L", "7", date(2099, 1, 2)),
)


def rows(store, query):
    return [tuple(row) for row in store.sql(query).itertuples(index=False)]


def counts(store):
    with store.database.reading() as db:
        return {
            name: db.value(f"SELECT count(*) FROM {name}")
            for name in metadata.tables
            if name not in ("id_counter", "derivation")
        }


def test_a_document_fills_the_fifteen_tables(store):
    add(store, LAW, summary_page("32099R0001", ["32099R0001"], "Pay fees."))
    store.score("word_count")
    assert [name for name in FIFTEEN.split() if not counts(store)[name]] == []
    assert rows(store, "SELECT section_path, position, text, value FROM scores ORDER BY position") == [
        ("CHAPTER I > Article 1", 5, "Fees are due.", 1.0),
        ("CHAPTER I > Article 1", 6, "Fees are due.", 1.0),
        ("CHAPTER I > Article 1", 7, "They cover:", 2 / 3),
        ("CHAPTER I > Article 1", 8, "well-known cats;", 1.0),
    ]
    assert rows(
        store,
        "SELECT p.text FROM composed_token c JOIN token t ON t.id = c.token_id "
        "JOIN token p ON p.id = c.part_id WHERE t.text = 'well-known' ORDER BY c.position",
    ) == [("well",), ("known",)]
    lead_in = "SELECT i.label, l.label FROM paragraph i JOIN paragraph l ON l.id = i.lead_in_id"
    assert rows(store, lead_in) == [("(a)", "2.")]
    outline = store.show("32099r0001")
    assert (outline.keywords, outline.issue, outline.body_words) == (["Cats", "Public finance"], "7", 11)


def test_any_text_comes_back_unchanged(store):
    keys = map(str, itertools.count())

    @settings(max_examples=12, suppress_health_check=list(HealthCheck))
    @given(st.lists(st.text(st.sampled_from(list("ab ,\"\\.'{}%?Я\0\n😀N")) | st.characters()), max_size=4))
    def round_trip(texts):
        texts, key = ["x" + text for text in (*texts, " \\. NULL \\N")], next(keys)
        add(store, document(*texts, key=key, title=texts[0][1:]))
        with store.database.reading() as db:
            (stored,) = read_documents(db, [db.value("SELECT id FROM document WHERE key = ?", key)])
        assert [p.text for p in rebuild(stored).sections[0].children] == list(map(normalize, texts))
        written = "".join(stored.vocabulary.text[token] for token in stored.tokens)
        assert written == "".join(stored.sentences.text).replace(" ", "")

    round_trip()


def test_documents_without_words_are_stored(store):
    add(store, document(key="empty"), document("...", key="dots"))
    assert store.score().computed > 0
    assert [summary.text for summary in store.summarize(["empty", "dots"], "lead")] == ["", "..."]
    assert store.remove(["empty", "dots"]) == 2


def test_the_same_content_is_skipped_and_other_content_needs_replace(store, tmp_path):
    path = tmp_path / "note.md"
    path.write_text("---\nkey: note\nlanguage: en\n---\n# One\n\nCats pay fees.\n")
    assert store.load(path).loaded == [("note", "en")]
    before = counts(store)
    assert store.load(path).unchanged == store.load(path, replace=True).unchanged == [("note", "en")]

    path.write_text(path.read_text().replace("Cats", "Dogs"))
    (problem,) = store.load(path).refused
    assert "--replace" in problem.reason
    assert counts(store) == before

    store.score("tfidf")
    assert store.load(path, replace=True).replaced == [("note", "en")]
    assert counts(store) == before | {"metric": 1}
    assert rows(store, "SELECT text FROM token WHERE text IN ('Cats', 'Dogs')") == [("Dogs",)]


def test_copies_within_a_batch_behave_as_if_loaded_in_turn(store):
    one, other = document("One.", key="k"), document("Two.", key="k")
    assert add(store, one, one, other) == [Outcome.LOADED, Outcome.UNCHANGED, Outcome.CONFLICT]
    assert rows(store, "SELECT text FROM token ORDER BY id") == [("One",), (".",)]


def test_removing_leaves_nothing_behind(store):
    add(store, document("Known fees.", key="other"))
    before = counts(store)
    add(store, LAW, summary_page("32099R0001", ["32099R0001"], "Pay fees."))
    store.score("tfidf,rouge1_label", "32099R0001")
    with pytest.raises(NotFound):
        store.remove(["32099R0001", "absent"])
    store.remove(["32099R0001", "summary:32099R0001"])
    assert counts(store) == before | {"metric": 2}


def test_an_interrupted_write_leaves_the_store_as_it_was(store, monkeypatch):
    add(store, document("Old text.", key="32099R0001"))
    before, insert = counts(store), Connection.insert
    for step in itertools.count(1):
        calls = itertools.count(1)

        def failing(db, table, columns, step=step, calls=calls):
            if next(calls) == step:
                db.rows("SELECT CAST('fault' AS INTEGER)")
            return insert(db, table, columns)

        monkeypatch.setattr(Connection, "insert", failing)
        try:
            add(store, LAW, replace=True)
            break
        except StoreError:
            assert counts(store) == before
    assert step > 10
    assert store.show("32099R0001").title == "On fees"


def test_an_ambiguous_key_names_its_copies(store):
    add(store, document("Fees.", key="k"), document("Такси.", key="k", language="bg"))
    with pytest.raises(UsageError, match="--language bg"):
        store.show("k")
    assert store.show("k", language="BG").language == "bg"


def test_reading_does_not_create_a_store(engine, new_target):
    store = structdb.open(new_target(engine))
    with pytest.raises(NotFound, match="structdb load"):
        store.list()
    assert store.database.revision() is None


@pytest.mark.parametrize("name", ["corpus.db", "link.txt"])
def test_loading_the_stores_own_folder_keeps_the_lock(tmp_path, name):
    """Opening and closing the file in the writer's process would let a second writer in."""
    from structdb.loaders.columns import Columns
    from structdb.loaders.inputs import open_input
    from structdb.store.documents.loading import load
    from structdb.store.jobs import JobRunner

    store = structdb.open(tmp_path / "corpus.db")
    store.load([])
    os.symlink(tmp_path / "corpus.db", tmp_path / "link.txt")
    with store.database.writing() as db:
        sources, size = open_input([tmp_path, tmp_path / name], store.database.path, Columns())
        load(JobRunner(store.database, db), sources, size, "default", None, Columns(), False)
        intruder = [
            sys.executable,
            "-c",
            "import duckdb, sys; duckdb.connect(sys.argv[1])",
            tmp_path / "corpus.db",
        ]
        assert "Conflicting lock" in subprocess.run(intruder, capture_output=True, text=True).stderr
