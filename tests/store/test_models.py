"""Reading a store through `structdb.models` and `store.session()`."""

import subprocess
import sys
from datetime import date

import pandas as pd
import pytest
import sqlalchemy as sa

import structdb
from structdb import models
from structdb.document import Edition
from structdb.errors import NotFound, UsageError
from tests.documents import add, document

ACT = document(
    "# CHAPTER I: General",
    "## Article 1: Fees",
    "1. Fees are due in May. They cover:",
    "(a) well-known cats.",
    key="32099R0001",
    kind="act",
    keywords=["Cats"],
    edition=Edition("Official Journal", None, "L", "7", date(2099, 1, 2)),
)


def test_a_walk_from_a_journal_to_a_word_and_back(store):
    add(store, document("Another text comes first."), ACT)
    store.score("word_count")
    with store.session() as session:
        journal = session.scalars(sa.select(structdb.models.Journal)).one()
        (act,) = journal.editions[0].documents
        assert (act.key, act.edition.published_on) == ("32099R0001", date(2099, 1, 2))
        assert [keyword.sentence.text for keyword in act.keywords] == ["Cats"]

        (article,) = act.sections[1].children
        assert (article.path, article.parent.title) == ("CHAPTER I > Article 1", "General")
        _, lead_in, point = article.paragraphs
        assert [sentence.text for sentence in lead_in.sentences] == ["Fees are due in May.", "They cover:"]
        (score,) = lead_in.sentences[1].scores
        assert (score.metric.name, score.value) == ("word_count", 2 / 5)  # of the longest sentence's
        assert point.lead_in is lead_in

        composed, cats, stop = (occurrence.token for occurrence in point.sentences[0].occurrences)
        assert [piece.part.text for piece in composed.pieces] == ["well", "known"]
        assert (cats.text, cats.simple.stem.text, stop.simple) == ("cats", "cat", None)
        assert cats.occurrences[0].sentence.paragraph.section.document.edition.journal is journal


def test_pandas_reads_through_a_session_beside_other_calls(store):
    add(store, ACT)
    query = sa.select(models.Sentence.text).where(models.Sentence.is_body).order_by(models.Sentence.id)
    with store.session() as session:
        first = pd.read_sql(query, session.connection())
        assert store.sql("SELECT count(*) AS n FROM document").n[0] == len(store.list()) == 1
        assert store.summarize("32099R0001", "lead", sentences=1)[0].text.endswith("Fees are due in May.")
        again = pd.read_sql(
            "SELECT text FROM sentences WHERE is_body ORDER BY position", session.connection()
        )
    assert (
        first.text.tolist()
        == again.text.tolist()
        == ["Fees are due in May.", "They cover:", "well-known cats."]
    )
    assert store.remove("32099R0001") == 1


def test_a_session_cannot_write(store):
    add(store, ACT)
    with store.session() as session:
        session.scalars(sa.select(models.Document)).one().title = "Changed"
        with pytest.raises(UsageError, match="only reads"):
            session.commit()
        session.rollback()
        for statement in (sa.delete(models.Document), sa.text("DROP TABLE keyword")):
            with pytest.raises(sa.exc.DBAPIError, match=r"(?i)read.only"):
                session.execute(statement)
            session.rollback()
        assert session.scalars(sa.select(models.Document.title)).all() == [""]
    assert store.check() == []


def test_a_session_needs_a_store(tmp_path):
    with pytest.raises(NotFound), structdb.open(tmp_path / "absent.duckdb").session():
        pass


def test_ordinary_commands_do_without_sqlalchemy(target, examples):
    code = """
import sys, structdb
store = structdb.open(sys.argv[1])
store.load(sys.argv[2])
store.experiment(methods="lead")
store.experiment(methods="lead,tfidf")
store.remove("32099R0001")
assert "sqlalchemy" not in sys.modules
assert structdb.models.Document.__tablename__ == "document"
"""
    subprocess.run([sys.executable, "-c", code, target, examples / "acts"], check=True)
