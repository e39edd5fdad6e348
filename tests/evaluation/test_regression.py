"""Users' estimators, variants and ablations."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import structdb
from structdb.errors import StructdbError, UsageError

FEATURES = ["sentence_order", "tfidf", "word_count"]


@pytest.fixture
def articles(duck, examples):
    duck.load(examples / "articles")
    return duck


def test_predictions_are_scikit_learns_in_our_folds(articles):
    ridge = structdb.regression("ridge", Ridge(3), features=FEATURES, label="rouge1_recall")
    result = articles.experiment(methods=[ridge], folds=3)
    scores = articles.sql("SELECT document_key, sentence_id, metric, value FROM scores")
    table = scores.pivot(index=["document_key", "sentence_id"], columns="metric", values="value")
    fold = dict(zip(result.per_item["key"], result.per_item["fold"], strict=True))
    split = PredefinedSplit([fold[key] for key, _ in table.index])
    expected = cross_val_predict(Ridge(3), table[FEATURES], table["rouge1_recall"], cv=split)
    assert table["prediction:ridge"].to_numpy() == pytest.approx(expected, abs=1e-10)


def test_structextsum_is_the_plainest_case(articles):
    plain, linear = structdb.regression("plain"), structdb.regression("linear", LinearRegression())
    table = articles.experiment(methods=["structextsum", plain, linear], folds=3).table
    assert len(table.drop_duplicates()) == 1


def test_an_estimator_follows_the_seed_and_is_reused_only_under_a_version(articles):
    def run(estimator, **options):
        forest = structdb.regression("forest", estimator, **{"features": FEATURES} | options)
        return articles.experiment(methods=[forest], folds=2)

    forest = RandomForestRegressor(3)
    first, second = run(forest), run(forest)
    assert first.run != second.run
    assert first.table.equals(second.table)
    assert not hasattr(forest, "estimators_")
    kept = run(forest, version=1)
    assert run(forest, version=1).run == kept.run
    for changed in ({"features": FEATURES[:1]}, {"label": "rouge1_precision"}):
        assert not run(forest, version=1, **changed).table.equals(kept.table)


def test_a_label_of_ones_own_is_not_reused_on_a_guess(articles):
    tables = []
    for sign in (1, -1):
        structdb.metric("late", label=True)(lambda view, _, sign=sign: sign * np.arange(len(view)))
        method = structdb.regression("plain", features="sentence_order", label="late")
        tables.append(articles.experiment(methods=["lead", method], folds=2).table)
    assert [table.loc["plain"].equals(table.loc["lead"]) for table in tables] == [False, True]


def test_a_trained_estimator_summarises_but_is_not_saved(articles, tmp_path):
    ridge = structdb.regression("ridge", Ridge(), features=FEATURES)
    model, key = articles.train(ridge), articles.list().key[0]
    assert len(articles.summarize(key, model=model, sentences=2)[0].sentences) == 2
    with pytest.raises(UsageError, match="cannot hold the estimator"):
        model.save(tmp_path / "ridge.model")


def test_slips_are_named(articles):
    for estimator, options in ((Ridge, {}), ("ridge", {}), (None, {"features": []})):
        with pytest.raises(UsageError):
            structdb.regression("mine", estimator, **options)
    with pytest.raises(UsageError, match="is a label"):
        articles.experiment(methods=structdb.regression("peek", features="rouge1_recall"), folds=2)
    with pytest.raises(StructdbError, match="estimator of bad failed in training"):
        articles.experiment(methods=structdb.regression("bad", Ridge(-1)), folds=2)
    with pytest.raises(UsageError, match="Two different methods"):
        articles.experiment(methods=[structdb.regression("twin"), structdb.regression("twin", Ridge())])
    with pytest.raises(UsageError, match="no regression"):
        articles.ablation("lead")


def test_a_variant_has_the_figures_of_an_experiment_under_its_options(articles):
    changes = {
        "words": ("tfidf", {"terms": "word", "stopwords": "keep"}),
        "blocks": ("structextsum", {"unit": "paragraph"}),
        "central": ("structextsum", {"features": "lexrank"}),
    }
    variants = [structdb.variant(name, base, **options) for name, (base, options) in changes.items()]
    table = articles.experiment(methods=["tfidf", "structextsum", *variants], folds=2).table
    for name, (base, options) in changes.items():
        alone = articles.experiment(methods=base, folds=2, **options).table
        assert table.loc[name].equals(alone.loc[base])
        assert not table.loc[name].equals(table.loc[base])
    key = articles.list().key[0]
    assert (
        articles.summarize(key, "words")[0].text
        == articles.summarize(key, "tfidf", **changes["words"][1])[0].text
    )
    assert articles.check() == []


def test_a_variant_may_have_a_model_whose_works_are_then_left_out(articles, examples):
    model = articles.train("structextsum")
    articles.load(examples / "acts")
    result = articles.experiment(methods=[structdb.variant("papers", "structextsum", model=model)])
    alone = articles.experiment(methods="structextsum", model=model)
    assert (result.skipped, result.table.values.tolist()) == (alone.skipped, alone.table.values.tolist())
    assert result.skipped == {"the model was trained on it": 6}


def test_an_ablation_leaves_out_each_feature_in_turn(articles):
    whole = structdb.regression("ridge", Ridge(), features=FEATURES[:2])
    result = articles.ablation(whole, features=FEATURES[2], folds=2)
    assert (result.baseline, result.methods) == ("ridge", ["ridge", *(f"without {f}" for f in FEATURES)])
    by_hand = [
        structdb.regression(f"r{n}", Ridge(), features=[f for f in FEATURES if f != out])
        for n, out in enumerate([None, *FEATURES])
    ]
    assert articles.experiment(methods=by_hand, folds=2).table.values.tolist() == result.table.values.tolist()


def test_other_parameters_are_another_estimator_even_under_one_version(articles):
    def run(alpha, **options):
        estimator = make_pipeline(StandardScaler(), Ridge(alpha))
        return articles.experiment(methods=structdb.regression("ridge", estimator, **options), folds=2)

    weak, strong = (run(alpha, version=1) for alpha in np.array([1, 10**6]))
    assert run(1, version=1).run == weak.run != strong.run
    assert strong.table.equals(run(10**6).table)
