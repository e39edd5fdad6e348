"""A user's function as a method."""

import json
import shlex

import numpy as np
import pytest

import structdb
from structdb.errors import StructdbError, UsageError
from structdb.text.tokens import words
from tests.documents import add, document
from tests.evaluation.records import text

ITEMS = 6


def fill(store):
    add(store, *(document(*text(n), abstract=f"{text(n)[3]} Secret.", key=f"d{n}") for n in range(ITEMS)))
    return store


def test_scores_rank_as_a_built_in_methods_do_and_the_reference_is_hidden(duck):
    @structdb.method("mine")
    def mine(view):
        assert "Secret" not in " ".join([*view.document.sentences.text, *view.document.vocabulary.text])
        return -np.arange(len(view))

    table = fill(duck).experiment(methods=["lead", mine]).table
    assert table.loc["mine"].equals(table.loc["lead"])
    assert duck.summarize("d1", mine, sentences=2)[0].text == "\n".join(text(1)[:2])


def test_a_string_is_scored_as_another_systems_summary(duck):
    structdb.method("writer")(lambda view: f"Novel words here.<n>{' '.join(view.text[2:6])}")
    records = [
        {"key": f"d{n}", "summary": f"Novel words here. {' '.join(text(n)[2:6])}"} for n in range(ITEMS)
    ]
    fill(duck)
    for options in ({}, {"words": 12}):
        options |= {"measures": "rougeLsum,coverage"}
        result = duck.experiment(methods="writer", **options)
        assert result.table.equals(duck.evaluate(records, name="writer", methods=[], **options).table)
        assert ("Scored whole" in str(result)) == ("words" not in options)
    first = next(duck.run_summaries(duck.experiment(methods="writer", sentences=2).run))
    assert first["summary"] == f"Novel words here.\n{text(0)[2]}"
    (summary,) = duck.summarize("d0", "writer", sentences=2)
    assert summary.text == first["summary"]
    assert "not quoted" in str(summary)
    assert "first 2 of its 5" in str(summary)
    with pytest.raises(UsageError, match="writes its own"):
        duck.highlight("d0", "writer")
    with pytest.raises(UsageError, match="writes its own"):
        duck.summarize(["d0", "d1"], "writer", together=True)


def test_scores_may_be_for_one_part_of_a_document(duck):
    add(duck, document("# Article 1", *text(0), "# Article 2", *text(1), kind="act"))
    structdb.method("mine")(lambda view: -np.arange(len(view)))
    assert duck.summarize("doc", "mine", within="Article 2", sentences=1)[0].text == text(1)[0]


def test_without_a_version_nothing_is_reused_or_kept(duck):
    asked = []
    structdb.method("writer")(lambda view: asked.append(1) or "Some words.")
    first, second = (store.experiment(methods="lead,writer") for store in (fill(duck), duck))
    assert (len(asked), len(duck.sql("SELECT * FROM answer"))) == (2 * ITEMS, 0)
    assert first.run != second.run
    assert first.signature != second.signature


@pytest.mark.parametrize("failure", [TimeoutError, KeyboardInterrupt])
def test_a_failed_run_resumes_without_asking_again(store, failure):
    asked = []

    def model(view):
        asked.append(view.document.info.key)
        if len(asked) == 4:
            raise failure
        return view.text[0] + "\0\ud800"

    structdb.method("model", version=1)(model)
    with pytest.raises((StructdbError, KeyboardInterrupt)) as caught:
        fill(store).experiment(methods="model")
    assert failure is KeyboardInterrupt or "3 of 6 items are stored" in str(caught.value)
    result = store.experiment(methods="model")
    assert asked == ["d0", "d1", "d2", "d3", "d3", "d4", "d5"]
    written = [words(row["summary"]) for row in store.run_summaries(result.run)]
    assert written == [words(text(n)[0]) for n in range(ITEMS)]
    store.experiment(methods="lead,model", measures="density", words=[3, 5], seed=4)
    copied = store.experiment(methods="lead,model")
    assert (len(asked), len(list(store.run_summaries(copied.run)))) == (7, 2 * ITEMS)
    assert copied.table.loc["model"].equals(result.table.loc["model"])
    structdb.method("model", version=2)(model)
    store.experiment(methods="model")
    assert len(asked) == 7 + ITEMS
    store.remove("d0")
    assert len(store.sql("SELECT * FROM answer")) == 2 * (ITEMS - 1)
    assert store.check() == []


def test_an_answer_holds_only_for_the_view_and_budget_that_it_saw(duck):
    asked = []

    @structdb.method("model", version=1, extract="lead")
    def model(view):
        asked.append(view.budget.sentences)
        return view.extract()

    table = fill(duck).experiment(methods="lead,model", sentences=[1, 2]).table
    assert table.loc["model@sentences=2"].equals(table.loc["lead@sentences=2"])
    duck.experiment(methods="model", sentences=2)
    assert asked == [1] * ITEMS + [2] * ITEMS
    duck.experiment(methods="model", sentences=2, unit="paragraph")
    assert len(asked) == 3 * ITEMS


def test_versioned_scores_are_stored_to_the_last_digit(duck):
    asked = []
    structdb.method("mine", version=1)(lambda view: asked.append(1) or view.metric("tfidf"))
    fill(duck).experiment(methods="mine")
    table = duck.experiment(methods="mine,metric:tfidf", words=9).table
    assert len(asked) == ITEMS
    assert table.loc["mine"].equals(table.loc["metric:tfidf"])


@pytest.mark.parametrize("answer", [None, 3, [1.0], [np.nan] * 12, {"text": "x"}, b"bytes"])
def test_a_wrong_answer_is_named(duck, answer):
    structdb.method("odd")(lambda view: answer)
    with pytest.raises(StructdbError, match=r"odd must return .* 12 units of d0"):
        fill(duck).experiment(methods="odd")


def test_wrong_declarations_are_refused():
    for name, options in (("Lead", {}), ("a,b", {}), (len, {}), ("peek", {"extract": "oracle"})):
        with pytest.raises(UsageError):
            structdb.method(name, **options)(len)


PLUGIN = """
import os, pathlib, structdb
from sklearn.linear_model import Ridge

folder = pathlib.Path(__file__).parent
structdb.regression("ridge", Ridge(), features="tfidf,sentence_order")
structdb.measure("characters")(lambda summary, reference, source: len(summary))

@structdb.method("model", version=1)
def model(view):
    key = view.document.info.key
    if key == "d2" and (folder / "broken").exists():
        raise TimeoutError("rate limit")
    with open(folder / "asked", "a") as log:
        print(key, os.getpid(), file=log)
    return view.text[1]
"""


def test_a_plugin_runs_in_workers_and_its_run_prints_the_command_that_repeats_it(duck, run, tmp_path):
    (plugin := tmp_path / "my plugin.py").write_text(PLUGIN)
    (tmp_path / "broken").touch()
    rest = ("--db", fill(duck).database.path, "--format", "json")
    options = ("--method", "ridge,model", "--measures", "characters", "--folds", 2, "--rouge-stem")
    failed = run("experiment", *options, "--plugin", plugin, "--jobs", 2, *rest)
    assert (failed.exit_code, "rate limit" in failed.stderr) == (1, True)
    (tmp_path / "broken").unlink()
    done = run("experiment", *options, "--plugin", plugin, "--jobs", 1, *rest)
    keys, processes = zip(*map(str.split, (tmp_path / "asked").read_text().splitlines()), strict=True)
    assert sorted(keys) == [f"d{n}" for n in range(ITEMS)]
    assert len(set(processes)) > 1
    command = run("runs", duck.runs().run.max(), *rest[:2]).stdout.splitlines()[-1]
    again = run(*shlex.split(command)[1:], "--jobs", 1, *rest)
    assert json.loads(again.stdout)["methods"] == json.loads(done.stdout)["methods"]
    shown = run("summarize", "d1", "--method", "model", "--plugin", plugin, *rest)
    assert [words(s["text"]) for s in json.loads(shown.stdout)[0]["sentences"]] == [words(text(1)[1])]


def test_stored_answers_follow_the_users_metrics_that_they_read(duck):
    structdb.metric("place")(lambda view: np.arange(len(view)))
    structdb.method("mine", version=1)(lambda view: view.metric("place"))
    with pytest.raises(StructdbError, match=r"List it.*metrics=\['place'\]"):
        fill(duck).experiment(methods="mine")
    structdb.method("mine", version=1, metrics="place")(lambda view: view.metric("place"))
    before = duck.experiment(methods="lead,mine").table
    structdb.metric("place")(lambda view: -np.arange(len(view)))
    after = duck.experiment(methods="lead,mine").table
    assert not before.loc["mine"].equals(before.loc["lead"])
    assert after.loc["mine"].equals(after.loc["lead"])
