import json
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pyarrow as pa
import pytest

import structdb
from structdb.errors import Note, QueryError, UsageError
from structdb.web.pages import console
from tests.documents import add, document
from tests.reliability.support import python, wait_for
from tests.web.support import Client

# One call, which no interrupt reaches.
LONG_CALL = "SELECT levenshtein(repeat('ab', 1000000), repeat('ba', 1000000))"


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


def is_free(store):
    return structdb.open(store.database.url or store.database.path, wait=0).load([]) is not None


def test_the_time_limit_holds_inside_one_long_call(duck):
    with pytest.raises(QueryError, match=r"time limit of 0\.2 s"):
        duck.sql(LONG_CALL, timeout=0.2)
    assert is_free(duck)


@pytest.mark.postgres
def test_the_server_stops_a_query_that_ran_out_of_time(new_target):
    store = structdb.open(new_target("postgres"))
    store.load([])
    with pytest.raises(QueryError, match="time limit"):
        store.sql("SELECT set_config('statement_timeout', '0', false), pg_sleep(600)", timeout=0.2)
    sleeping = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'"
    wait_for(lambda: store.sql(sleeping).empty)


def test_the_memory_limit_holds_for_long_texts_and_lists(filled, engine):
    queries = ["SELECT repeat('x', 10000 + CAST(n % 2 AS int)) FROM generate_series(1, 200000) AS s(n)"]
    if engine == "duckdb":
        queries += ["SELECT length(repeat('x', 2000000000))", "SELECT len(range(300000000))"]
        queries += ["SELECT range(5000000)"]
    for query in queries:
        with pytest.raises(QueryError, match="memory limit of 250 MB"):
            filled.sql(query, memory=250)
    assert is_free(filled)
    assert filled.sql("SELECT count(*) AS n FROM sentence", memory=250).n[0] == 2


@pytest.mark.parametrize("limits", [{"timeout": 0}, {"timeout": float("nan")}, {"memory": 4}, {"limit": -1}])
def test_a_limit_that_nothing_could_meet_is_refused(duck, limits):
    with pytest.raises(UsageError):
        duck.sql("SELECT 1", **limits)


def has_open(parent, store):
    """The child process that has the store's file open, if there is one."""
    for child in psutil.Process(parent).children():
        with suppress(psutil.Error):
            if str(store.database.path) in (file.path for file in child.open_files()):
                return child
    return None


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_long_call_ends_with_its_command(duck, how):
    code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); cli()"
    with python(code, "sql", LONG_CALL, "--db", duck.database.path, stderr=subprocess.DEVNULL) as command:
        child = wait_for(lambda: has_open(command.pid, duck))
        spent = child.cpu_times().user
        wait_for(lambda: child.cpu_times().user > spent + 0.2)
        command.send_signal(how)
    assert command.returncode == (130 if how == signal.SIGINT else -how)
    assert structdb.open(duck.database.path, wait=0 if how == signal.SIGINT else 60).load([]) is not None


def test_a_query_neither_waits_for_another_nor_outlives_its_process(duck):
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(duck.sql, LONG_CALL, timeout=120)
        child = wait_for(lambda: has_open(os.getpid(), duck))
        try:
            impatient = structdb.open(duck.database.path, wait=0)
            assert impatient.list().empty and impatient.sql("SELECT 7 AS n").n[0] == 7
        finally:
            child.kill()
        with pytest.raises(QueryError, match="died"):
            slow.result()
    assert is_free(duck)


def query_of(store, sql, **relations):
    with store.database.reading() as db:
        return db.query(sql, **relations)


def test_a_query_sees_given_tables_and_views_in_place_of_the_stored(filled):
    tables = {"extra": pa.table({"position": [0, 1], "weight": [0.1, None], "note": ['"a",\\;%s', None]})}
    views = {
        "sentence": "SELECT * FROM {stored}.sentence WHERE text LIKE '=%'",
        "joined": "SELECT text, weight, note FROM sentence JOIN extra USING (position)",
    }
    query = "WITH extra AS (SELECT ';' AS mark) SELECT * FROM joined, extra; -- it's over"
    wanted = [{"text": "=1+1 is a sum.", "weight": 0.1, "note": '"a",\\;%s', "mark": ";"}]
    with filled:
        assert query_of(filled, query, tables=tables, views=views).to_pylist() == wanted
        with filled.database.writing() as db:
            assert db.query(query, tables=tables, views=views).to_pylist() == wanted
            with db.transaction():
                assert db.allocate("run", 1) == 1
        nulls = query_of(filled, "SELECT * FROM extra WHERE position = 1", tables=tables)
        assert nulls.to_pylist() == [{"position": 1, "weight": None, "note": None}]
        assert len(filled.sql("SELECT * FROM sentence")) == 2


def test_a_hidden_table_is_not_reached_by_its_full_name(filled):
    views = {"sentence": "SELECT * FROM {stored}.sentence WHERE FALSE"}
    path = filled.database.path
    for prefix in (f'"{path.stem}".main', path.stem) if path else ("public", '"public" '):
        with pytest.raises(QueryError, match="write sentence in place of"):
            query_of(filled, f"SELECT * FROM {prefix}.sentence", views=views)
    for name in ("main.sentence", "query_table('sentence')") if path else ("SENTENCE",):
        assert len(query_of(filled, f"SELECT * FROM {name}", views=views)) == 0


def test_every_type_of_duckdb_can_be_printed(duck, run):
    for format in ("table", "json", "csv"):
        done = run("sql", "FROM test_all_types()", "--format", format, "--db", duck.database.path)
        assert done.exit_code == 0 and "24:00:00" in done.stdout


def test_what_python_has_no_type_for_comes_as_text(filled, engine):
    frame = filled.sql(
        "SELECT age(TIMESTAMP '2020-01-03', TIMESTAMP '2019-01-01') AS a, 'infinity'::date AS b, "
        "'-infinity'::timestamp AS c, DATE '12000-01-01' AS d, ARRAY['infinity'::date] AS e"
    )
    in_a_list = "[infinity]" if engine == "duckdb" else ["infinity"]
    assert list(frame.iloc[0]) == ["1 year 2 days", "infinity", "-infinity", "12000-01-01", in_a_list]


def test_a_typo_is_named(filled, engine):
    with pytest.raises(QueryError, match=r'syntax error at or near "(SELEC|1)"'):
        filled.sql("SELEC 1")
    if engine == "postgres":
        assert len(filled.sql("SELECT FROM sentence")) == 2


def test_the_limits_hold_for_a_metric_and_in_the_console(duck, run, tmp_path, monkeypatch):
    add(duck, document("Fees are due."))
    monkeypatch.setattr(console, "SECONDS", 0.2)
    page = Client(duck).raw.get("/sql", query_string={"q": LONG_CALL})
    assert page.status_code == 400 and "time limit of 0.2 s" in page.text
    for value, option, said in (
        (LONG_CALL, "--timeout=0.2", "time limit"),
        ("SELECT len(range(300000000))", "--memory=250", "memory limit"),
    ):
        (tmp_path / "m.sql").write_text(f"SELECT id AS sentence_id, ({value}) AS value FROM sentence")
        done = run("score", "--sql", tmp_path / "m.sql", option, "--db", duck.database.path)
        assert done.exit_code == 1 and said in done.output
    assert is_free(duck) and duck.sql("SELECT * FROM scores").empty


def test_threads_share_a_held_store_with_a_writer(filled):
    filled.database.wait = 60

    def work(number):
        if number % 4 == 0:
            add(filled, document(f"Fee {number} is due.", key=f"d{number}"))
        return filled.sql(f"SELECT {number} AS n FROM sentence").n[0]

    with filled, ThreadPoolExecutor(2) as threads:
        assert list(threads.map(work, range(8))) == list(range(8))
        assert len(filled.list()) == 3
