import io
import json
import subprocess
import sys

import pandas as pd
import pytest
from rouge_score.rouge_scorer import RougeScorer

from structdb import tables
from structdb.errors import StructdbError, UsageError
from tests.documents import add, document

# sentence_order ranks the last sentence first.
FIRST = document(
    "Ants dig deep nests. Cows eat grass. Bees make honey.", abstract="Bees make wax ants dig.", key="a"
)
SECOND = document("Owls hunt mice. Cats sleep often.", abstract="Mice flee owls.", key="b")


def test_each_recall_is_divided_by_the_whole_texts_before_averaging(store):
    add(store, FIRST, SECOND)
    curve = store.curve("sentence_order", sentences=[1, 2, 3])
    # The first text holds 4 of its summary's words: 2 in its last sentence and 2 in its first.
    # The second holds 2, both in its first sentence.
    assert curve.table.loc["rouge1", "sentence_order"].tolist() == pytest.approx([25, 75, 100, 200 / 3])
    assert curve.per_item.query("measure == 'rouge1'")["ceiling"].unique() == pytest.approx([4 / 5, 2 / 3])
    # The second shares no word pair, so it has no ROUGE-2 to be divided by.
    pairs = curve.details.query("measure == 'rouge2'")
    assert (pairs["normalised"].tolist(), pairs["items"].tolist()) == ([50, 50, 100], [1, 1, 1])


@pytest.mark.parametrize("budget", [{"words": 45}, {"sentences": 3}, {"ratio": 0.2, "unit": "paragraph"}])
def test_a_point_is_the_recall_of_an_experiments_summary_by_rouge_score(duck, examples, budget):
    duck.load(sorted((examples / "articles").iterdir())[:2])
    found = duck.curve("luhn", rouge="rouge-score", rouge_stem=True, **budget).per_item
    found = found.set_index(["item", "measure"])
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)
    for row in list(duck.run_summaries(duck.experiment(methods="metric:luhn", **budget).run)):
        whole = " ".join(duck.features(row["key"], "luhn")["text"])
        for measure, score in scorer.score(row["reference"], row["summary"]).items():
            ceiling = scorer.score(row["reference"], whole)[measure].recall
            assert found.loc[row["item"], measure]["normalised"] == pytest.approx(score.recall / ceiling)


@pytest.mark.parametrize("baseline", ["lead", "lead-articles", "random"])
def test_a_baseline_has_the_recall_that_an_experiment_gives_it(duck, examples, baseline):
    duck.load(sorted((examples / "acts").iterdir())[:4])
    ours = duck.curve(baseline, ratio="10%", seed=3).per_item
    theirs = duck.experiment(methods=baseline, ratio=0.1, seed=3).per_item
    both = ours.merge(theirs, on=["item", "measure"])
    assert len(both) == 6 and set(both["metric"]) == {baseline}
    assert both["recall_x"].tolist() == pytest.approx(both["recall_y"].tolist())


def test_the_papers_script_runs_on_a_local_folder(examples, tmp_path):
    script = examples.parent / "scripts" / "reproduce_villa_monte.py"
    call = [sys.executable, script, "--no-fetch", "--folder", examples / "articles", "--metric", "luhn"]
    printed = subprocess.check_output(call, cwd=tmp_path, text=True)
    assert "over 6 items, by sentences" in printed and "|rouge:set|" in printed


def test_the_same_numbers_and_signature_whatever_the_engine_and_load_order(store, duck):
    add(store, FIRST, SECOND)
    add(duck, SECOND)
    add(duck, FIRST)
    assert store.curve(words="3,5").render("json") == duck.curve(words=[5, 3]).render("json")
    others = ({"words": "3,6"}, {"words": "3,5", "rouge": "set"}, {"words": "3,5"}, {"sentences": "3,5"})
    assert len({duck.curve("tfidf", **options).signature for options in others}) == len(others)


def test_an_item_with_no_ceiling_is_skipped_by_name(duck):
    add(duck, document("Nothing in common here.", abstract="Other words.", key="c"))
    with pytest.raises(StructdbError, match="shares a word"):
        duck.curve()
    add(duck, FIRST)
    curve = duck.curve()
    assert (curve.items, curve.skipped_items) == (1, {"the text shares no word with the summary": ["c@en"]})


def test_every_format_has_the_numbers_and_the_signature(duck, run):
    add(duck, FIRST, SECOND)
    call = ("curve", "--metric", "sentence_order", "--sentences", "1,2", "--db", duck.database, "--format")
    printed = {format: run(*call, format).stdout for format in tables.FORMATS}
    assert all(
        "|budget:sentences=1,2|normalised:recall|" in text and "75" in text for text in printed.values()
    )
    result = json.loads(printed["json"])
    assert (result["sizes"], result["metrics"]["sentence_order"]["rouge1"]) == ([1, 2], [25, 75])
    assert pd.read_csv(io.StringIO(printed["csv"]))["normalised"].tolist()[:2] == [25, 75]


def test_a_measure_that_no_item_attains_is_blank(duck):
    add(duck, SECOND)
    curve = duck.curve("tfidf", sentences=1)
    assert curve.to_dict()["metrics"]["tfidf"]["rouge2"] == [None]
    assert "ROUGE-2  tfidf\n" in str(curve)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metrics": "rouge1_f1"}, "is a label"),
        ({"metrics": "nothing"}, "Unknown metric"),
        ({"words": 5, "ratio": 0.1}, "only one of"),
        ({"words": "5,x"}, "takes sizes"),
        ({"sentences": [1.5]}, "takes sizes"),
        ({"ratio": "10,20"}, "at most 1"),
        ({"words": "0"}, "above 0"),
        ({"folds": 3}, "does not apply"),
        ({"plot": "curve.gif"}, "must end in"),
    ],
)
def test_a_wrong_call_says_why(duck, options, message):
    add(duck, FIRST)
    with pytest.raises(UsageError, match=message):
        duck.curve(**options)
