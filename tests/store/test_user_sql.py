import json

import pytest

from structdb.errors import Note, QueryError
from tests.documents import add, document


@pytest.fixture
def filled(store):
    add(store, document("=1+1 is a sum.", "Fees are due."))
    return store


def test_nothing_but_one_select_runs(filled, tmp_path):
    for query in (
        "",
        "DELETE FROM sentence",
        "SELECT 1; SELECT 2",
        "SELECT 1; COMMIT; BEGIN READ WRITE; DELETE FROM sentence; COMMIT",
        "WITH gone AS (DELETE FROM sentence RETURNING id) SELECT * FROM gone",
        "WITH one AS (SELECT 1) DELETE FROM sentence RETURNING id",
        "SELECT * INTO other FROM sentence",
        "CREATE TEMP TABLE t AS SELECT 1",
        "EXPLAIN ANALYZE DELETE FROM sentence",
        "SET threads = 1",
        f"COPY (SELECT 1) TO '{tmp_path / 'out.csv'}'",
        "SELECT '\0'",
    ):
        with pytest.raises(QueryError):
            filled.sql(query)
    assert not (tmp_path / "out.csv").exists()
    assert filled.sql("\ufeff-- two; of them\nselect count(*) AS n from sentence; -- end").n[0] == 2


def test_a_query_can_neither_read_files_nor_overwrite_the_duckdb_file(duck, tmp_path):
    add(duck, document("Fees are due."))
    (tmp_path / "secret.csv").write_text("a\n1\n")
    path = duck.database.path
    for query in (
        f"COPY (SELECT 1) TO '{path}' (use_tmp_file false)",
        f"EXPLAIN ANALYZE COPY (SELECT 1) TO '{path}' (use_tmp_file false)",
        f"SELECT * FROM '{tmp_path}/secret.csv'",
        f"SELECT * FROM read_blob('{path}')",
        f"SELECT * FROM glob('{tmp_path}/*')",
        f"ATTACH '{tmp_path}/new.duckdb'",
    ):
        with pytest.raises(QueryError):
            duck.sql(query)
    assert list(duck.list().key) == ["doc"]


def test_values_have_the_same_types_on_both_engines(filled, run, target):
    query = (
        "SELECT sum(id) AS total, avg(words) AS mean, CAST(NULL AS INTEGER) AS nothing, 1.5 AS half, "
        "TRUE AS yes, DATE '2020-01-02' AS day, 'Я%?' AS text, 7 AS text FROM sentence"
    )
    assert json.loads(run("sql", query, "--format", "json", "--db", target).stdout) == [
        {"total": 3, "mean": 4.0, "nothing": None, "half": 1.5, "yes": True, "day": "2020-01-02"}
        | {"text": "Я%?", "text_2": 7}
    ]


def test_a_formula_stays_text_in_csv(filled, run, target):
    query = "SELECT text, -1 AS n FROM sentence WHERE position = 0"
    assert run("sql", query, "--format", "csv", "--db", target).stdout == "text,n\n'=1+1 is a sum.,-1\n"


def test_limits_say_when_they_are_hit(filled):
    with pytest.warns(Note, match="first 1 rows"):
        assert filled.sql("SELECT id FROM sentence", limit=1).attrs["truncated"]
    assert not filled.sql("SELECT id FROM sentence", limit=2).attrs["truncated"]
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n"
    for limit in (None, 5):
        with pytest.raises(QueryError, match="time limit"):
            filled.sql(endless, timeout=0.2, limit=limit)
