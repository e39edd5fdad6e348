"""Several references for an item, and summaries that come in row order."""

import json
import random
from xml.etree import ElementTree

import pandas as pd
import pytest

import structdb
from structdb.errors import BadInput, UsageError

ROW = {
    "paper_id": "p1",
    "source": ["Bees visit the orchard.", "Ants dig deep nests.", "Wasps come late in summer."],
    "target": ["Wasps come early.", "Bees visit two fields.", "Ants dig deep nests."],
}
ROWS = [
    {"doc_id": 3, "text": "Bees fly far away. They rest.", "summary": "Bees fly."},
    {"doc_id": 1, "text": "", "summary": "Refused."},
    {"doc_id": 2, "text": "Ants dig deep nests. They work.", "summary": "Ants dig."},
]
PERFECT = ["Bees fly.", "", "Ants dig."]


def loaded(rows):
    store = structdb.open(":memory:")
    store.load(rows, language="en")
    return store


def rouge1(result):
    return result.table.rouge1.to_dict()


def test_the_best_reference_is_rouge_scores():
    outside = pytest.importorskip("rouge_score.rouge_scorer").RougeScorer(
        ["rouge1", "rouge2", "rougeL"], True
    )
    chance = random.Random(0)

    def text():
        return " ".join(chance.choices(["bees", "bee", "fly", "flying", "the"], k=chance.randint(0, 6)))

    candidates = [text() for _ in range(100)]
    references = [[text() for _ in range(chance.randint(1, 4))] for _ in candidates]
    ours = structdb.rouge(references, candidates, variant="rouge-score", stem=True)
    for row, own, candidate in zip(ours.to_dict("records"), references, candidates, strict=True):
        for name, score in outside.score_multi(own, candidate).items():
            assert (row[f"{name}_precision"], row[f"{name}_recall"], row[name]) == tuple(score)


def test_the_mean_of_references():
    scores = structdb.rouge([["a b", "a c", "c d"], "a b"], ["a b", "a b"], combine="mean")
    assert scores.rouge1.tolist() == [0.5, 1]
    with pytest.raises(UsageError, match="empty list"):
        structdb.rouge([[]], ["a"])


def test_an_experiment_scores_against_every_reference():
    store, options = loaded([ROW]), {"methods": "lead,oracle", "sentences": 1}
    # The first sentence shares two of four words with the second reference, and none with the others.
    assert rouge1(store.experiment(**options)) == pytest.approx({"lead": 50, "oracle": 100})
    assert rouge1(store.experiment(**options, combine="mean"))["lead"] == pytest.approx(50 / 3)


@pytest.mark.parametrize("from_run", [False, True])
def test_the_rouge_export_has_every_reference(tmp_path, from_run):
    store = loaded([ROW])
    store.experiment(methods="lead")
    store.export("rouge", tmp_path / "out", **({"run": 1} if from_run else {"methods": "lead"}))
    files = [model.text for model in ElementTree.parse(tmp_path / "out/config.xml").iter("M")]
    assert [(tmp_path / "out/references" / name).read_text().strip() for name in files] == ROW["target"]


def test_no_reference_reaches_a_feature():
    seen = []

    @structdb.method("peeks")
    def peeks(view):
        seen.extend(view.document.sentences.text)
        return [0] * len(view)

    loaded([ROW]).experiment(methods="peeks")
    assert seen == ROW["source"]


@pytest.mark.parametrize(
    "summaries",
    [
        PERFECT,
        pd.Series(PERFECT),
        pd.DataFrame({"summary": "the reference", "prediction": PERFECT}),
        [{"Doc ID": 2.0, "summary": "Ants dig."}, {"Doc ID": 3, "summary": "Bees fly."}],
    ],
)
def test_summaries_match_by_row_or_by_any_id_that_load_takes(summaries):
    assert rouge1(loaded(ROWS).evaluate(summaries, name="mine"))["mine"] == 100


def test_row_order_is_that_of_the_file_as_last_loaded(tmp_path):
    store, data, lines = structdb.open(":memory:"), tmp_path / "a.jsonl", tmp_path / "mine.txt"
    for step in (1, -1):
        data.write_text("".join(json.dumps(row) + "\n" for row in ROWS[::step]))
        lines.write_text("\r\n".join(PERFECT[::step]) + "\r\n\r\n")
        store.load(data, language="en")
        assert rouge1(store.evaluate(lines))["mine"] == 100
    with pytest.raises(BadInput, match="2 summaries without ids for 3 rows"):
        store.evaluate(["Bees fly.", "Ants dig."])


def test_strings_are_summarised():
    texts = [row["text"] for row in ROWS[::2]]
    found = structdb.summarize(text=texts, method="lead", sentences=1, language="en")
    assert [summary.sentences[0].text for summary in found] == ["Bees fly far away.", "Ants dig deep nests."]
    with pytest.raises(UsageError, match="either"):
        structdb.summarize("a.txt", text="Bees fly.")
