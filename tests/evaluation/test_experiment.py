import json

import numpy as np
import pytest
from rouge_score.rouge_scorer import RougeScorer
from sklearn.linear_model import LinearRegression

import structdb
from structdb.errors import NotFound, StructdbError, UsageError
from structdb.evaluation.batch import BatchEvaluator
from structdb.metrics import scoring
from structdb.store.documents import loading
from structdb.summarizers.methods.structextsum import FEATURES
from structdb.text.tokens import words
from tests.documents import add, document


@pytest.fixture
def articles(examples):
    return sorted((examples / "articles").iterdir())


def test_lead_is_cut_at_the_references_length(store, tmp_path):
    add(
        store,
        document(
            "Too short.",
            "Cats chase mice. Dogs chase well-known cats.",
            abstract="Cats chase big grey dogs and",
        ),
    )
    result = store.experiment(methods="lead", summaries=tmp_path / "out.jsonl")
    # "cats chase mice dogs chase well": 3 of 6 words, 1 of 5 pairs, a common subsequence of 3.
    assert result.to_dict()["methods"] == {"lead": pytest.approx({"rouge1": 50, "rouge2": 20, "rougeL": 50})}
    assert json.loads((tmp_path / "out.jsonl").read_text()) == {
        "item": "doc@en",
        "key": "doc",
        "method": "lead",
        "summary": "Cats chase mice.\nDogs chase well",
        "reference": "Cats chase big grey dogs and",
    }
    with pytest.raises(StructdbError, match="--overwrite"):
        store.experiment(methods="lead", summaries=tmp_path / "out.jsonl")
    with pytest.raises(StructdbError, match="needs items to train on"):
        store.experiment()


@pytest.mark.parametrize("options", [{}, {"rouge_stem": True, "unit": "paragraph"}])
def test_the_table_is_rouge_score_on_the_written_summaries(store, articles, options):
    measures = ["rouge1", "rouge2", "rougeL", "rougeLsum"]
    result = store.experiment(articles, folds=3, rouge="rouge-score", measures=measures, **options)
    judge = RougeScorer(measures, use_stemmer=bool(options))
    ours = result.per_item.set_index(["method", "item", "measure"]).f1
    written = list(store.run_summaries(result.run))
    assert len(written) == 6 * 5
    for row in written:
        assert len(words(row["summary"])) == len(words(row["reference"]))
        for measure, score in judge.score(row["reference"], row["summary"]).items():
            assert ours[row["method"], row["item"], measure] == pytest.approx(score.fmeasure, abs=1e-9)


def test_stored_predictions_are_those_of_a_regression_on_the_other_folds(duck, articles):
    result = duck.experiment(articles, methods="structextsum", folds=3)
    cells = duck.sql("SELECT document_key, position, metric, value FROM scores")
    matrix = cells.pivot(index=["document_key", "position"], columns="metric", values="value")
    x, y = matrix[list(FEATURES)].to_numpy(), matrix["rouge1_label"].to_numpy()
    assert x.min() >= 0 and x.max() <= 1
    fold = matrix.index.get_level_values(0).map(
        dict(zip(result.per_item.key, result.per_item.fold, strict=True))
    )
    for held in range(3):
        expected = LinearRegression().fit(x[fold != held], y[fold != held]).predict(x[fold == held])
        np.testing.assert_allclose(matrix["prediction:structextsum"][fold == held], expected, atol=1e-8)


def test_engine_load_order_batches_and_workers_change_no_number(store, new_target, articles, monkeypatch):
    options = {"methods": "lead,random,structextsum,lexrank,lsa,kl,learned", "folds": 3}
    expected = structdb.open(new_target("duckdb")).experiment(articles, **options)
    monkeypatch.setattr(loading, "BATCH_BYTES", 1)
    monkeypatch.setattr(scoring.subject_batches, "__defaults__", (1,))
    result = store.experiment(articles[::-1], jobs=2, **options)
    assert result.to_dict() == expected.to_dict()
    assert result.per_item.equals(expected.per_item)


def test_each_setting_that_changes_numbers_changes_the_signature(duck, articles):
    duck.load(articles)
    changes = [{}, {"seed": 1}, {"folds": 2}, {"words": 30}, {"rouge": "set"}, {"rouge_stem": True}]
    changes += [{"terms": "lower"}, {"limit": 4}, {"features": "lexrank"}]
    signatures = {duck.experiment(**{"methods": "structextsum", "folds": 3, **c}).signature for c in changes}
    assert len(signatures) == len(changes)


def test_a_second_experiment_recomputes_nothing(store, articles, monkeypatch):
    first = store.experiment(articles, folds=3)
    predictions = "SELECT sentence_id, value FROM metric_scoring WHERE run_id = {} ORDER BY 1"
    with monkeypatch.context() as patch:
        patch.setattr(BatchEvaluator, "__call__", None)
        patch.setattr(loading, "read_parts", None)
        assert store.experiment(articles, folds=3).run == first.run
        part = store.experiment(methods="structextsum,lead", folds=3)
    assert part.table.equals(first.table.loc[["structextsum", "lead"]])
    assert store.sql(predictions.format(part.run)).equals(store.sql(predictions.format(first.run)))
    assert list(store.runs().methods) == ["lead,lead-articles,random,tfidf,structextsum", "structextsum,lead"]
    assert not store.check()


def test_paths_limit_the_items_to_their_own(duck, articles):
    duck.load(articles[:4])
    assert duck.experiment(articles[3:], methods="lead").items == 3
    assert duck.experiment(methods="lead").items == 6


def test_a_run_says_when_its_documents_have_gone(store, articles):
    result = store.experiment(articles, folds=3)
    store.remove(result.per_item.key[0])
    again = store.run(result.run)
    assert again.table.equals(result.table)
    assert "Outdated" in str(again)
    with pytest.raises(NotFound, match="outdated"):
        list(store.run_summaries(result.run))
    assert store.experiment(folds=3).signature != result.signature
    assert not store.check()


def test_fixed_collections_never_train_on_a_test_work(duck, articles):
    duck.load(articles[:4], collection="train")
    duck.load(articles[3:], collection="test")
    result = duck.experiment(methods="structextsum", train_collection="train", test_collection="test")
    assert (result.items, result.skipped) == (3, {"shares a work with a test item": 1})


def test_a_saved_model_is_not_tested_on_what_it_saw(duck, articles, tmp_path):
    duck.load(articles[:4])
    duck.train("structextsum", tmp_path / "mine.model")
    result = duck.experiment(articles, methods="lead,structextsum", model=tmp_path / "mine.model")
    assert (result.items, result.skipped) == (2, {"the model was trained on it": 4})
    (summary,) = structdb.summarize(articles[5], model=tmp_path / "mine.model", sentences=2, explain=True)
    assert [bool(sentence.reason) for sentence in summary.sentences] == [True, True]
    with pytest.raises(UsageError, match="needs a --model"):
        structdb.summarize(articles[5], method="structextsum")


def test_identical_systems_do_not_differ_and_every_format_has_the_signature(duck, articles):
    result = duck.experiment(articles, methods="lead,lead-articles,oracle")
    assert result.to_dict()["p_values"]["lead-articles"] == {"rouge1": 1, "rouge2": 1, "rougeL": 1}
    # The oracle wins on all 6: 2 of the 64 choices of signs are as extreme, and Holm doubles that.
    assert result.to_dict()["p_values"]["oracle"]["rouge1"] == 2 * 2 / 64
    for format in ("table", "json", "csv", "markdown", "latex"):
        assert result.signature in result.render(format)


@pytest.mark.corpus
def test_real_articles_and_acts_give_the_same_table_on_each_engine(store, new_target, corpus, tmp_path):
    with (corpus / "eur-lex-sum" / "train.jsonl").open() as rows:
        (tmp_path / "acts.jsonl").write_text("".join(next(rows) for _ in range(20)))
    paths = [tmp_path / "acts.jsonl", *sorted((corpus / "plos").iterdir())[500::60]]
    result = store.experiment(paths)
    assert result.items > 25
    assert result.to_dict() == structdb.open(new_target("duckdb")).experiment(paths[::-1]).to_dict()
    assert not store.check()
