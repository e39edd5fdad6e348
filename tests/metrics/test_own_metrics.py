"""Users' metrics in Python and SQL: what they may do, when they are stale, and when they are labels."""

import json
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings

import structdb
from structdb.document import Paragraph, Section
from structdb.errors import QueryError, StructdbError, UsageError
from structdb.metrics import registry
from tests.documents import add, document, view_of
from tests.metrics.generated import views

LINES = ("Cats chase cats all day.", "Dogs bark.")
SCRIPT = """
import structdb

class Scorer:
    def score(self, view):
        return {sign} * view.length

@structdb.metric("mine")
def mine(view):
    return Scorer().score(view)
"""


@pytest.fixture(autouse=True)
def _forget_metrics(monkeypatch):
    monkeypatch.setattr(registry, "_METRICS", registry.all_metrics())


@pytest.fixture
def filled(duck):
    add(duck, document(*LINES, abstract="Cats chase."))
    duck.score("rouge1_f1,luhn")
    return duck


def test_a_metric_without_a_version_is_never_reused(duck, run, tmp_path):
    add(duck, document(LINES[0], "Dogs bark loudly.", abstract="Cats chase."))
    plugin, db = tmp_path / "mine.py", duck.database.path
    results = []
    for sign in ("1.0", "-1.0", "-1.0"):
        plugin.write_text(SCRIPT.format(sign=sign))
        options = ("--method", "metric:mine", "--sentences", 1, "--format", "json", "--jobs", 1)
        results.append(json.loads(run("experiment", "--plugin", plugin, *options, "--db", db).stdout))
    # The longer sentence has both words of the abstract among its five; the shorter has none.
    assert [r["methods"]["metric:mine"]["rouge1"] for r in results] == pytest.approx(
        [400 / 7, 0, 0], abs=0.01
    )
    assert duck.runs().signature.nunique() == 3
    del registry._METRICS["mine"]
    with pytest.raises(UsageError, match=r"mine has no version.*--plugin"):
        duck.features("doc", "mine")


def test_a_python_feature_sees_no_summary_and_a_label_does(duck):
    seen = {}

    def look(name, view, reference=None):
        seen[name] = set(view.document.sentences.text), set(view.document.vocabulary.words), set(view.values)
        return view.metric("title_overlap")

    structdb.metric("feature")(partial(look, "feature"))
    structdb.metric("label", label=True)(partial(look, "label"))
    paper = document("# Pets", "Well-fed dogs bark.", title="Dogs", keywords=["noise"], abstract="Secret.")
    for kind in ("lay_summary", "teaser"):
        inner = Section(title="Hidden", children=[Paragraph("Also hidden.")])
        paper.sections.insert(0, Section(kind, children=[inner]))
    add(duck, paper, document("Another paper.", key="other"))
    assert list(duck.features(metrics="rouge1_f1,label,feature").feature) == [1, 0]
    duck.features("doc", "rouge1_f1,label,feature")
    assert seen["feature"] == (
        {"Dogs", "noise", "Pets", "Well-fed dogs bark."},
        {"dogs", "noise", "pets", "well-fed", "well", "fed", "bark", "."},
        set(),
    )
    assert {"Secret.", "Also hidden."} < seen["label"][0]


@settings(max_examples=15)
@given(views)
def test_hiding_the_summaries_changes_no_feature(view):
    hidden = view.copy()
    assert (hidden.text, hidden.path, hidden.terms) == (view.text, view.path, view.terms)
    np.testing.assert_equal(hidden.lead_in, view.lead_in)
    for name in ("title_overlap", "keyword_ratio", "heading_overlap", "cue_words", "chapter_order"):
        np.testing.assert_equal(hidden.metric(name), view.metric(name))


class Scaled:
    def __init__(self, factor):
        self.factor = factor

    def __call__(self, view):
        return (self.factor * words for words in view.length)


@pytest.mark.parametrize("make", [Scaled, lambda k: partial(lambda k, view: view.length * k, k)])
def test_any_callable_is_a_metric(make):
    for factor in (2, 3):
        structdb.metric("scaled")(make(factor))
        assert list(view_of(*LINES).metric("scaled")) == [5 * factor, 2 * factor]


def test_changing_arrays_in_place_spoils_no_other_metric():
    @structdb.metric("careless")
    def careless(view):
        view.counts.data[:] = view.length[:] = view.metric("word_count")[:] = 0
        return np.zeros(len(view))

    view = view_of(*LINES)
    view.metric("word_count")
    view.metric("careless")
    assert list(view.metric("word_count")) == [1, 2 / 5]
    assert view.counts[0, 0] == 2


def test_slips_are_explained():
    with pytest.raises(UsageError, match="needs a name"):
        structdb.metric(lambda view: view.length)
    with pytest.raises(UsageError, match="built-in"):
        structdb.metric("Luhn")(lambda view: view.length)
    for result, cause in ((None, "gave None"), ([1, np.nan], "1 that are NaN"), ([[1], [2]], r"\(2, 1\)")):
        structdb.metric("slip")(lambda view, result=result: result)
        with pytest.raises(StructdbError, match=cause):
            view_of(*LINES).metric("slip")


def test_a_built_in_name_may_have_capitals(filled):
    assert list(filled.features("doc", "Word_Count").word_count) == [1, 2 / 5]
    assert filled.summarize("doc", "Metric:Word_Count", sentences=1)[0].text == LINES[0]


def test_a_metric_named_like_a_column_replaces_none(filled):
    filled.score_sql("SELECT paragraph_id, id AS sentence_id, words FROM sentence", "text")
    matrix = filled.features("doc", "text")
    assert (tuple(matrix.text), list(matrix["metric:text"])) == (LINES, [5, 2])
    with pytest.raises(UsageError, match="--unit sentence"):
        filled.features("doc", "text", unit="paragraph")


def test_ids_are_not_rounded(filled):
    with pytest.raises(QueryError, match="whole numbers"):
        filled.score_sql("SELECT id + 0.5 AS sentence_id, 1 AS value FROM sentence", "halves")


def test_a_package_that_is_no_pipeline_is_refused(filled):
    pytest.importorskip("spacy")
    with pytest.raises(UsageError, match="Cannot load numpy as a spaCy pipeline"):
        filled.tag("numpy")
