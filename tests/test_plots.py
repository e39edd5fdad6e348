import numpy as np
import pandas as pd
import pytest
from lxml import etree
from matplotlib.image import imread
from scipy import stats

from structdb.errors import StructdbError, UsageError
from structdb.evaluation.plots import plot_lengths, regression
from structdb.summarizers.model import Model
from tests.documents import add, document


@pytest.fixture
def items(duck):
    texts = ["Bees make honey. Ants dig nests. " * n + "Cows eat grass all day." for n in (1, 2, 5)]
    add(
        duck,
        *(document(text, abstract="Bees make wax. " * n, key=f"d{n}") for n, text in enumerate(texts, 1)),
    )
    return duck


def labels(path):
    return {"".join(text.itertext()) for text in etree.parse(path).iter("{*}text")}


def test_the_line_and_its_interval_are_scipys():
    x, y = np.random.default_rng(0).normal(3, 2, (2, 12))
    at = np.array([0.0, 5.0])
    line, margin = regression(x, y, at)
    for point, value, half in zip(at, line, margin, strict=True):
        fit = stats.linregress(x - point, y)  # its intercept is the line at this point
        assert (value, half) == pytest.approx((fit.intercept, fit.intercept_stderr * stats.t.ppf(0.975, 10)))


def test_lengths_has_a_point_for_each_item_and_the_same_file_each_time(items, tmp_path):
    numbers = items.plot("lengths", tmp_path / "a.svg")
    assert numbers.to_numpy().tolist() == [["d1@en", 3, 11], ["d2@en", 6, 17], ["d3@en", 9, 35]]
    assert {"Words in the summary", "Least squares (r = 0.96)"} <= labels(tmp_path / "a.svg")
    items.plot("lengths", tmp_path / "b.svg")
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()


def test_a_giant_text_is_marked_at_the_edge_and_does_not_flatten_the_rest(tmp_path):
    lengths = pd.DataFrame({"summary_words": range(201), "text_words": [*range(800, 1000), 90_000]})
    plot_lengths(lengths, tmp_path / "a.svg")
    assert {"1 off the scale, up to 90,000 words", "1,000"} <= labels(tmp_path / "a.svg")


def test_one_item_has_no_line(duck, run, tmp_path):
    add(duck, document("Bees make honey.", abstract="Bees."))
    assert run("plot", "lengths", "--out", tmp_path / "one.svg", "--db", duck.database).exit_code == 0
    assert "95% confidence interval" not in labels(tmp_path / "one.svg")


def test_a_models_weights_are_drawn_without_a_store_and_its_names_stay_text(run, tmp_path):
    meta = {"features": ["tfidf", r"$\bad$ <b>"], "weights": [0.25, -1.5], "intercept": 0.125}
    Model("structextsum", meta).save(tmp_path / "m.model")
    assert run("plot", "weights", "--model", tmp_path / "m.model", "--out", tmp_path / "w.svg").exit_code == 0
    drawn = labels(tmp_path / "w.svg")
    assert {*meta["features"], "+0.25", "-1.5", "StructExtSum's weights (intercept 0.125)"} <= drawn


def test_weights_are_trained_on_the_store_with_added_features(items, tmp_path):
    numbers = items.plot("weights", tmp_path / "w.PNG", features="luhn")
    meta = items.train("structextsum", features="luhn").meta
    assert numbers["weight"].tolist() == [meta["intercept"], *meta["weights"]]
    assert numbers["feature"].iloc[-1] == "luhn"
    assert imread(tmp_path / "w.PNG").std() > 0


def test_a_curve_names_its_measures_and_metrics_and_carries_its_signature(items, tmp_path):
    curve = items.curve("luhn,tfidf", sentences="1,2", measures="rougeLsum", plot=tmp_path / "c.svg")
    assert {"ROUGE-1", "ROUGE-Lsum", "luhn", "tfidf", "Summary size (sentences)"} <= labels(
        tmp_path / "c.svg"
    )
    assert curve.signature in (tmp_path / "c.svg").read_text("utf-8")


def test_a_plot_overwrites_nothing_unasked(items, tmp_path):
    (tmp_path / "mine.svg").write_text("mine")
    with pytest.raises(StructdbError, match="--overwrite"):
        items.plot("lengths", tmp_path / "mine.svg")
    assert (tmp_path / "mine.svg").read_text() == "mine"


@pytest.mark.parametrize(
    ("figure", "options", "message"),
    [
        ("pie", {}, "Choose from: lengths, weights"),
        ("lengths", {"features": "luhn"}, "--features does not apply"),
        ("weights", {"model": Model("learned")}, "no weights to plot"),
        ("weights", {"model": Model("structextsum"), "features": "luhn"}, "already trained"),
    ],
)
def test_a_wrong_call_says_why(duck, tmp_path, figure, options, message):
    with pytest.raises(UsageError, match=message):
        duck.plot(figure, tmp_path / "out.png", **options)
