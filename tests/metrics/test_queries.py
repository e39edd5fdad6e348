"""Metrics in SQL: the built-in queries, copies of them, what a query can see, and that none goes stale."""

import json
import math
import pickle
import random
import subprocess
import sys

import pytest

import structdb
from structdb.document import Paragraph, Section
from structdb.errors import Note, QueryError, StructdbError, UsageError
from structdb.metrics import registry
from structdb.metrics.plan import Subject
from structdb.metrics.planning import make_plan
from tests.documents import add, document, summary_page

pytestmark = pytest.mark.filterwarnings("ignore:.*the query gave no value")

QUERIES = {name: m for name, m in registry.all_metrics().items() if m.is_builtin and m.sql}
BASE = "SELECT id AS sentence_id, {} words AS value FROM sentence"
RANK = (
    "SELECT sentence_id, rank() OVER (ORDER BY value) AS value FROM scores WHERE metric = '{}' -- not 'luhn'"
)


@pytest.fixture(autouse=True)
def _forget_metrics(monkeypatch):
    monkeypatch.setattr(registry, "_METRICS", registry.all_metrics())


def act(key="32099R0001"):
    return document(
        *("# Preamble", "Ports need fees, and fees need rules. * * *"),
        *("# CHAPTER I", "## Article 1", "Fees are due. The fees fund the ports.", "Crews pay none."),
        *("## Article 2", "It is so."),
        key=key,
        kind="act",
        title="Port fees",
    )


def paper(key, *lines, **fields):
    return document(*lines, key=key, abstract="Cats chase mice.", **fields)


def values(store, name, keys=None, **view):
    return list(store.features(keys, name, **view)[name])


def test_a_copied_and_edited_query_ranks_paragraphs(store, target, run, tmp_path):
    add(store, paper("p", "Dogs bark all day. They never stop.", "Cats chase mice.", "Birds sing at dawn."))
    query = run("metrics", "word_count", "--db", target).stdout
    assert query.startswith("-- The unit's words divided by")
    (tmp_path / "brevity.sql").write_text(query.replace("SELECT unit_id, words", "SELECT unit_id, 1 - words"))
    options = ("--unit", "paragraph", "--db", target)
    assert run("score", "--sql", tmp_path / "brevity.sql", *options).exit_code == 0
    assert values(store, "brevity", unit="paragraph") == pytest.approx([0, 4 / 7, 3 / 7])
    methods = ("--method", "metric:brevity,metric:word_count", "--format", "json")
    table = json.loads(run("experiment", *methods, *options).stdout)["methods"]
    assert [row["rouge1"] for row in table.values()] == [100, 0]
    listed = {
        row["name"]: row["sql"]
        for row in json.loads(run("metrics", "--format", "json", "--db", target).stdout)
    }
    assert (listed["word_count"], listed["lexrank"]) == (query, None)
    assert "1 - words" in listed["brevity"]


@pytest.mark.parametrize("view", [{}, {"unit": "paragraph", "terms": "word", "sections": "article"}], ids=str)
def test_a_copy_of_each_built_in_query_gives_its_values_on_the_stores_engine(store, view):
    own = paper("p", "# Cats", "Cats chase cats. Mice hide.", "Dogs bark.", keywords=["dogs"])
    add(store, own, act(), summary_page("s", ["32099R0001"], "Fees fund the ports."))
    assert len(QUERIES) >= 12
    expected = store.features(metrics=list(QUERIES), **view)
    for name, metric in QUERIES.items():
        store.score_sql(metric.sql, "copy", label=metric.label, **view)
        stored = store.sql(
            "SELECT value FROM scores WHERE metric = 'copy' ORDER BY document_key = 'p' DESC, position"
        )
        assert list(stored.value) == list(expected[name]), name


def test_a_new_process_can_compute_a_plan_that_it_is_sent(duck):
    add(duck, paper("p", "Cats chase mice. Dogs bark."))
    with duck.database.reading() as db:
        plan, subjects = make_plan(db, ["word_count"], structdb.View(), None, write=False), [Subject((1,))]
        task = pickle.dumps((plan, plan.read(db, subjects), subjects))
    code = (
        "import pickle, sys; plan, *data = pickle.load(sys.stdin.buffer);"
        "print(plan.open(*data)[1][0].values.tolist())"
    )
    assert json.loads(subprocess.check_output([sys.executable, "-c", code], input=task)) == [1, 2 / 3]


def test_the_default_summary_of_a_file_starts_no_engine(examples):
    code = "import sys, structdb; structdb.summarize(sys.argv[1]); print('duckdb' in sys.modules)"
    file = min((examples / "articles").iterdir())
    assert subprocess.check_output([sys.executable, "-c", code, file], text=True).strip() == "False"


def test_slow_metrics_are_computed_only_if_named(duck):
    add(duck, act())
    slow = {"collection_tfidf", "times_cited", "defined_terms", "semantic_title"}
    assert slow < registry.all_metrics().keys()
    assert slow.isdisjoint([*duck.score().metrics, *duck.features()])


def test_a_stored_query_follows_the_view_that_it_is_used_under(duck):
    add(duck, paper("p", "The cats sleep."))
    duck.score_sql("SELECT unit_id, sum(count) AS value FROM unit_terms GROUP BY unit_id", "kept")
    assert (values(duck, "kept"), values(duck, "kept", stopwords="keep")) == ([2], [3])
    duck.score("kept", stopwords="keep")
    duck.score_sql("SELECT unit_id, -words AS value FROM units", "kept")
    assert values(duck, "kept", stopwords="keep") == [-3]


def test_collection_tfidf_follows_the_collection(store, tmp_path):
    add(store, document("Cats chase cats.", "Dogs bark.", key="a"), paper("b", "Dogs sleep on and on."))
    add(store, document("Cats bark.", key="c"), collection="other")
    # Of a's five terms, "cat" is two and stands twice in the first unit. Only "dog" is in both documents.
    alone = pytest.approx([(2 * 2 + 1) / 5 * math.log(2), 1 / 5 * math.log(2)])
    assert [store.score("collection_tfidf").computed for _ in range(2)] == [3, 0]
    assert values(store, "collection_tfidf", "a") == alone
    add(store, document("Cats purr.", key="d"))
    rare, common = math.log(3) / 5, math.log(3 / 2) / 5
    assert values(store, "collection_tfidf", "a") == pytest.approx([4 * common + rare, common + rare])
    first = store.experiment(methods="metric:collection_tfidf").signature
    store.remove("d")
    assert store.experiment(methods="metric:collection_tfidf").signature != first
    assert values(store, "collection_tfidf", "a") == alone
    (tmp_path / "loose.txt").write_text("The cats of this town are known to chase all of the mice.")
    with pytest.raises(StructdbError, match="stored document"):
        store.summarize(tmp_path / "loose.txt", "metric:collection_tfidf")
    assert "cats" in store.summarize(tmp_path / "loose.txt", "metric:keyword_ratio")[0].text


def test_the_version_follows_which_unit_has_which_value(store):
    add(store, paper("p", "Cats chase mice.", "Dogs bark all day long."))
    scores = []
    for sign in ("+", "-"):
        store.score_sql(BASE.format(sign), "base")
        assert store.score_sql(RANK.format("base"), "rank").computed == 1
        assert store.score_sql(RANK.format("base"), "rank").computed == 0
        scores.append(store.experiment(methods="metric:rank").table.rouge1.iloc[0])
    assert scores == [0, 100]


def test_a_query_is_run_again_when_the_store_or_what_it_reads_has_changed(store):
    add(store, paper("a", "One two three.", "One two three four five."))
    store.score_sql(BASE.format("+"), "base")
    store.score_sql(RANK.format("base"), "rank")
    add(store, paper("b", "One two three four."))
    assert store.sql("SELECT * FROM scores").empty
    assert values(store, "rank") == [1, 3, 2]
    assert store.sql("SELECT * FROM scores").empty  # `features` writes nothing
    store.score("rank,base")
    assert len(store.sql("SELECT * FROM scores")) == 6
    store.score_sql(BASE.format("-"), "base")
    assert store.sql("SELECT * FROM scores WHERE metric = 'rank'").empty
    assert list(store.features()["rank"]) == [3, 1, 2]
    add(store, paper("b", "One two three four five six."), replace=True)
    assert values(store, "rank") == [3, 2, 1]
    store.remove("b")
    assert values(store, "rank") == [2, 1]


def test_a_query_reads_current_values_of_python_and_built_in_metrics(duck):
    add(duck, paper("a", "One two three.", "One two three four five."))
    structdb.metric("mine")(lambda view: view.length)
    duck.score("mine,sentence_order")
    for name in ("mine", "sentence_order"):
        duck.score_sql(RANK.format(name), f"by_{name}")
    structdb.metric("mine")(lambda view: -view.length)
    assert values(duck, "by_mine") == [2, 1]
    add(duck, paper("b", "One.", "Two.", "Three."))
    assert values(duck, "by_sentence_order") == [2, 4, 1, 3, 4]
    del registry._METRICS["mine"]
    with pytest.warns(Note, match="by_mine is left out.*--plugin"):
        assert "by_sentence_order" in duck.features()


def test_after_any_sequence_of_commands_the_values_are_a_fresh_stores(store, new_target, engine):
    chance = random.Random(engine)
    animals = ["cats", "dogs", "mice", "owls", "bats"]
    mixed = "SELECT sentence_id, sum(value) FROM scores WHERE metric IN ('rank', 'mine') GROUP BY 1"

    def some_paper(key):
        return paper(key, *(" ".join(chance.choices(animals, k=chance.randint(3, 9))) for _ in range(3)))

    def define(into):
        structdb.metric("mine")(lambda view: view.length * factor)
        into.score("mine")
        for name, query in (("base", BASE.format(sign)), ("rank", RANK.format("base")), ("mixed", mixed)):
            into.score_sql(query, name)

    papers, sign, factor = {key: some_paper(key) for key in "ab"}, "+", 1
    add(store, *papers.values())
    define(store)
    steps = ["load", "replace", "remove", "edit SQL", "edit Python", "score", "experiment"]
    for step in chance.sample(steps, len(steps)):
        if step in ("load", "replace"):
            key = "c" if step == "load" else "a"
            papers[key] = some_paper(key)
            add(store, papers[key], replace=True)
        elif step == "remove":
            store.remove(papers.pop("b").key)
        elif step == "edit SQL":
            store.score_sql(BASE.format(sign := "-"), "base")
        elif step == "edit Python":
            factor = -3
        elif step == "score":
            store.score("mixed,mine,collection_tfidf")
        else:
            store.experiment(methods="metric:mixed")
    fresh = structdb.open(new_target("duckdb"))
    add(fresh, *papers.values())
    define(fresh)
    for name in ("mixed", "collection_tfidf"):
        assert values(store, name, "a") == values(fresh, name, "a")
    ours, theirs = (one.experiment(methods="metric:mixed").table for one in (store, fresh))
    assert ours.equals(theirs)


def test_queries_that_read_each_other_are_refused(duck):
    add(duck, paper("a", "One two three."))
    duck.score_sql(BASE.format("+"), "base")
    duck.score_sql(RANK.format("base"), "rank")
    with pytest.raises(UsageError, match="base and rank read each other"):
        duck.score_sql(RANK.format("rank"), "base")


# What each counts for a feature, and for a label.
COUNTS = {
    "sentence WHERE text LIKE '%Secret%'": (0, 5),
    "sentences WHERE text LIKE '%Secret%'": (0, 5),
    "paragraphs WHERE text LIKE '%Secret%'": (0, 5),
    "occurrences WHERE lower = 'secret'": (0, 5),
    "section WHERE title = 'Secret'": (0, 1),
    "token WHERE lower = 'secret'": (0, 1),
    "stem WHERE text = 'secret'": (0, 1),
    "document WHERE kind = 'summary'": (0, 1),
    "summary_source WHERE work_key = 'p' OR work_key = '32099R0001'": (0, 4),
    "run_item": (0, 2),
    "run": (0, 1),
    "metric WHERE is_label AND name <> 'probe'": (0, 1),
    "sentences WHERE text IN ('Title', 'Heading', 'keyword')": (3, 3),
}


@pytest.mark.parametrize("label", [False, True])
def test_only_a_label_sees_summaries_and_runs(store, label):
    own = document(
        "# Heading", "Fees are due.", key="p", title="Title", keywords=["keyword"], abstract="Secret."
    )
    own.sections += [Section("lay_summary", title="Secret", children=[Paragraph("Secret too.")])]
    own.sections += [Section("teaser", children=[Paragraph("Secret as well.")])]
    add(store, own, act(), summary_page("s", ["32099R0001"], "Secret points."))
    store.experiment(methods="lead")
    store.score("rouge1_f1")
    digits = " + ".join(f"(SELECT count(*) FROM {rows}) * 1e{place}" for place, rows in enumerate(COUNTS))
    store.score_sql(f"SELECT unit_id, {digits} AS value FROM units", "probe", label=label)
    (value,) = values(store, "probe", "p")
    assert dict(zip(COUNTS, map(int, f"{value:.0f}"[::-1]), strict=True)) == {
        rows: counts[label] for rows, counts in COUNTS.items()
    }


def test_a_feature_that_asks_for_the_reference_is_told_what_to_do(store):
    add(store, paper("p", "Cats chase mice."))
    store.score("rouge1_f1,luhn")
    for query, cause in (
        (QUERIES["rouge1_label"].sql, "--label"),
        (RANK.format("rouge1_f1"), "--label"),
        ("SELECT sentence_id, max(value) FROM metric_scoring GROUP BY 1", "names no metric"),
    ):
        with pytest.raises(QueryError, match=cause):
            store.score_sql(query, "leak")
    store.score_sql("SELECT sentence_id, count(*) FROM scores WHERE metric <> 'luhn' GROUP BY 1", "others")
    assert values(store, "others") == [0]


def test_a_table_named_with_its_schema_shows_no_summary_either(store, engine):
    add(store, paper("p", "Dogs bark."))
    table = "main.sentence" if engine == "duckdb" else "public.sentence"
    query = f"SELECT unit_id, (SELECT count(*) FROM {table} WHERE text LIKE 'Cats%') AS value FROM units"
    if engine == "duckdb":
        store.score_sql(query, "probe")
        assert values(store, "probe") == [0]
    else:
        with pytest.raises(QueryError, match="sentence"):
            store.score_sql(query, "probe")


def test_a_querys_own_names_are_not_taken_for_relations(store):
    add(store, paper("p", "Cats chase mice. Dogs bark."))
    query = """WITH terms AS (SELECT paragraph_id, words AS units FROM sentence),
                    scores AS (SELECT paragraph_id, sum(units) AS location FROM terms GROUP BY 1)
               SELECT paragraph_id, location FROM scores;"""
    store.score_sql(query, "own")
    assert values(store, "own", unit="paragraph") == [5]


@pytest.mark.parametrize(
    "option",
    [
        "--unit paragraph",
        "--terms lower",
        "--jobs 2",
        "--reference abstract",
        "--encoder x",
        "--cluster x",
        "p",
    ],
)
def test_score_sql_refuses_an_option_that_it_would_ignore(duck, run, tmp_path, option):
    add(duck, paper("p", "Cats chase mice."))
    (tmp_path / "base.sql").write_text(BASE.format("+"))
    result = run("score", "--sql", tmp_path / "base.sql", *option.split(), "--db", duck.database.path)
    assert result.exit_code == 2
    assert ("keys" if option == "p" else option.split()[0]) in result.stderr
    assert duck.sql("SELECT * FROM metric").empty


def test_a_query_and_other_metrics_are_scored_in_one_command(duck, run, tmp_path):
    add(duck, paper("p", "Cats chase mice."))
    (tmp_path / "base.sql").write_text(BASE.format("+"))
    options = ("--metric", "luhn", "--terms", "lower", "--timeout", 60, "--db", duck.database.path)
    assert run("score", "--sql", tmp_path / "base.sql", *options).exit_code == 0
    assert sorted(duck.sql("SELECT metric FROM scores").metric) == ["base", "luhn"]
    assert "--timeout does not apply" in run("score", *options).stderr
