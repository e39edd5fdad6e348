"""Views, stored scores, users' own metrics and parts of speech."""

import json
import os
import subprocess
import sys

import pytest

import structdb
from structdb.errors import Note, QueryError, StructdbError, UsageError
from structdb.metrics import registry
from tests.documents import add, document, summary_page

PAPER = ("# Intro", "Cats chase cats. The cat sleeps.", "# Article 1", "Dogs bark at the moon.")


@pytest.fixture(autouse=True)
def _forget_metrics(monkeypatch):
    monkeypatch.setattr(registry, "_METRICS", registry.all_metrics())


def papers(count=4):
    return [
        document(
            f"Filler number {n} goes first.",
            "Cats really do chase mice!",
            key=f"p{n}",
            abstract="Cats really do chase mice.",
        )
        for n in range(count)
    ]


def test_views_change_the_values_and_are_stored_side_by_side(store, tmp_path):
    add(store, document(*PAPER))
    (tmp_path / "stop.txt").write_bytes(b"\xef\xbb\xbfCATS\r\n | dogs\r\n\r\ncat | not the moon\r\n")
    # Each is the sum of the kept terms' frequencies, over the highest sum.
    expected = [
        ({}, [1, 4 / 7, 3 / 7]),
        ({"terms": "lower"}, [1, 2 / 5, 3 / 5]),
        ({"terms": "word"}, [1, 2 / 3, 1]),
        ({"stemmer": "none"}, [1, 2 / 5, 3 / 5]),
        ({"stopwords": "keep"}, [1, 6 / 7, 6 / 7]),
        ({"stopwords": tmp_path / "stop.txt"}, [1 / 6, 3 / 6, 1]),
        ({"unit": "paragraph"}, [1, 3 / 11]),
        ({"sections": "article"}, [1]),
    ]
    for view, _ in expected:
        assert store.score("tfidf", **view).computed == 1
    for view, values in expected:
        stored = store.sql(
            f"SELECT value FROM scores WHERE view = '{structdb.View(**view)}' ORDER BY position"
        )
        assert list(stored.value) == pytest.approx(values), view
        assert list(store.features("doc", "tfidf", **view).tfidf) == pytest.approx(values)
    assert (
        store.sql("SELECT text FROM scores WHERE sentence_id IS NULL ORDER BY position").text[0] == PAPER[1]
    )


def test_only_what_is_missing_is_computed_and_a_new_version_replaces_old_values(store):
    calls = []

    def define(factor):
        @structdb.metric("mine", version=factor)
        def mine(view):
            calls.append(view.document.info.key)
            return view.length * factor

    define(1)
    add(store, *papers(1))
    store.score("mine")
    add(store, *papers(2))
    store.score("mine")
    assert calls == ["p0", "p1"]
    define(2)
    store.score("mine")
    assert list(store.sql("SELECT DISTINCT value FROM scores").value) == [10]


def test_a_sql_metric_and_a_python_metric_each_run_an_experiment(store, target, run, tmp_path):
    add(store, *papers())
    (tmp_path / "loud.sql").write_text(
        "SELECT id AS sentence_id, 1 AS value FROM sentence WHERE text LIKE '%!';"
    )
    (tmp_path / "mine.py").write_text(
        "import structdb\n@structdb.metric('mice')\n"
        "def mice(view):\n    return ['mice' in t for t in view.text]\n"
    )
    assert (
        "4 body sentences, which score 0"
        in run("score", "--sql", tmp_path / "loud.sql", "--db", target).stderr
    )
    methods = "lead,metric:loud,metric:mice,structextsum"
    options = ("--features", "loud,mice", "--plugin", tmp_path / "mine.py", "--folds", 2, "--format", "json")
    table = json.loads(run("experiment", "--method", methods, *options, "--db", target).stdout)["methods"]
    assert [row["rouge1"] for row in table.values()] == [0, 100, 100, 100]
    assert list(store.features("p0").loud) == [0, 1]
    assert store.summarize("p0", "metric:loud", sentences=1)[0].text == "Cats really do chase mice!"

    add(store, *papers(5))
    assert store.experiment(methods="metric:loud").table.rouge1.tolist() == [100]


def test_an_installed_plugin_is_found(tmp_path):
    (tmp_path / "shout.py").write_text(
        "import structdb\nstructdb.metric('shout')(lambda view: view.length)\n"
    )
    (info := tmp_path / "shout-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: shout\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[structdb.metrics]\nshout = shout\n")
    command = [sys.executable, "-m", "structdb", "metrics"]
    listed = subprocess.run(
        command, env=os.environ | {"PYTHONPATH": str(tmp_path)}, capture_output=True, text=True
    )
    assert "shout (feature, Python)" in listed.stdout


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("SELECT id, words FROM sentence", "sentence_id or paragraph_id"),
        ("SELECT sentence_id, position AS value FROM token_sentence", "several values"),
        ("SELECT id AS sentence_id, text AS value FROM sentence", "must be numbers"),
        ("SELECT id AS sentence_id, 1 / 0 AS value FROM sentence", "infinite"),
        ("SELECT -id AS sentence_id, 1 AS value FROM sentence", "None of"),
    ],
)
def test_a_bad_metric_query_stores_nothing(duck, query, cause):
    add(duck, *papers(1))
    with pytest.raises(QueryError, match=cause):
        duck.score_sql(query, "bad")
    assert duck.sql("SELECT * FROM metric").empty


def test_a_faulty_python_metric_is_named(duck):
    add(duck, *papers(1))
    structdb.metric("short")(lambda view: [1])
    with pytest.raises(StructdbError, match="short must give one finite number for each of the 2 units"):
        duck.score("short")
    with pytest.raises(UsageError, match="built-in"):
        structdb.metric("tfidf")(lambda view: view.length)


def test_labels_are_never_features(duck):
    add(duck, *papers())
    duck.score("rouge1_label")
    duck.score_sql(
        "SELECT sentence_id, value FROM scores WHERE metric = 'rouge1_label'", "copied", label=True
    )
    structdb.metric("sneaky")(lambda view: view.metric("rouge1_label"))
    for name in ("rouge1_label", "copied"):
        for options in (
            {"methods": f"metric:{name}"},
            {"methods": "structextsum", "features": name, "folds": 2},
        ):
            with pytest.raises(UsageError, match="is a label"):
                duck.experiment(**options)
    with pytest.raises(UsageError, match="is a label"):
        duck.experiment(methods="structextsum", features="sneaky", folds=2)


def test_concatenated_acts_have_scores_of_their_own_which_relinking_drops(store):
    acts = [document(f"Act {n} sets the fees.", key=f"32099R000{n}", kind="act") for n in (1, 2)]
    add(store, *acts, summary_page("s", ["32099R0002", "32099R0001"], "Fees are set."))
    store.score("sentence_order,rouge1_label")
    query = (
        "SELECT document_key, value FROM scores "
        "WHERE metric = 'sentence_order' AND reference_id IS NOT NULL ORDER BY 2"
    )
    assert store.sql(query).values.tolist() == [["32099R0002", 0.5], ["32099R0001", 1.0]]
    store.link("summary:s", ["32099R0001"])
    assert store.sql("SELECT * FROM metric_scoring WHERE reference_id IS NOT NULL").empty
    assert len(store.sql("SELECT * FROM metric_scoring")) == 2


def rule_tagger(folder, nouns, version):
    spacy = pytest.importorskip("spacy")
    pipeline = spacy.blank("en")
    pipeline.add_pipe("attribute_ruler").add([[{"LOWER": {"IN": nouns}}]], {"POS": "NOUN"})
    pipeline.meta["version"] = version
    pipeline.to_disk(folder)
    return folder


def test_a_view_of_nouns_needs_tags_and_retagging_drops_its_scores(store, tmp_path):
    add(store, document(*PAPER), document("Такси.", key="bg", language="bg"))
    with pytest.raises(StructdbError, match="structdb tag"):
        store.score("tfidf", "doc", pos="noun")
    with pytest.warns(Note, match="not in en"):
        assert store.tag(rule_tagger(tmp_path / "a", ["cats", "cat", "moon"], "1")) == 1
    store.score("tfidf", "doc", pos="noun")
    assert list(store.sql("SELECT value FROM scores ORDER BY position").value) == [1, 3 / 6, 1 / 6]
    store.tag(rule_tagger(tmp_path / "b", ["moon"], "2"), "doc")
    assert store.sql("SELECT * FROM scores").empty
    assert list(store.features("doc", "tfidf", pos="NOUN").tfidf) == [0, 0, 1]
