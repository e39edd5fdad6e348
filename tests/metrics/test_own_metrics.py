"""Users' metrics in Python and SQL: what they may do, when they are stale, and when they are labels."""

import runpy
import warnings
from functools import partial

import numpy as np
import pytest

import structdb
from structdb.errors import Note, QueryError, StructdbError, UsageError
from structdb.metrics import registry
from tests.documents import add, document, view_of

LINES = ("Cats chase cats all day.", "Dogs bark.")
SCRIPT = """
import functools, re, numpy, structdb

@structdb.metric("mine")
def mine(view):
    return [helper(text) * WEIGHTS[0] + len(WORDS) for text in view.text] + view.metric("other")

@functools.cache
def helper(text):
    return len(PATTERN.findall(text)) + 1

@structdb.metric("other")
def other(view):
    return view.length * 2

WEIGHTS, WORDS, PATTERN, UNUSED = numpy.array([3]), {"cat", "dog"}, re.compile("a+"), 4
"""


@pytest.fixture(autouse=True)
def _forget_metrics(monkeypatch):
    monkeypatch.setattr(registry, "_METRICS", registry.all_metrics())


@pytest.fixture
def filled(duck):
    add(duck, document(*LINES, abstract="Cats chase."))
    duck.score("rouge1_f1,luhn")
    return duck


@pytest.mark.parametrize(
    ("old", "new", "stale"),
    [
        ("+ 1", "+ 9", True),
        ("* 2", "* 9", True),
        ("[3]", "[9]", True),
        ('"dog"', '"ox"', True),
        ("a+", "b+", True),
        (", 4", ", 9", False),
    ],
)
def test_the_version_follows_whatever_the_function_names(tmp_path, old, new, stale):
    versions = []
    for name, text in (("before.py", SCRIPT), ("after.py", SCRIPT.replace(old, new))):
        (tmp_path / name).write_text(text)
        runpy.run_path(str(tmp_path / name))
        versions.append(registry.get_metric("mine").version)
    assert (versions[0] != versions[1]) == stale


class Scaled:
    def __init__(self, factor):
        self.factor = factor

    def __call__(self, view):
        return (self.factor * words for words in view.length)


@pytest.mark.parametrize("make", [Scaled, lambda k: partial(lambda k, view: view.length * k, k)])
def test_any_callable_is_a_metric(make):
    versions = set()
    for factor in (2, 3):
        structdb.metric("scaled")(make(factor))
        versions.add(registry.get_metric("scaled").version)
        assert list(view_of(*LINES).metric("scaled")) == [5 * factor, 2 * factor]
    assert len(versions) == 2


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


def test_a_query_that_may_read_the_reference_is_a_label(filled):
    count = "SELECT id AS sentence_id, (SELECT count(*) FROM section WHERE {}) AS value FROM sentence"
    best = "SELECT sentence_id, max(value) AS value FROM {} GROUP BY sentence_id"
    queries = {
        best.format("scores WHERE metric LIKE 'rouge%'"): "label",
        best.format("METRIC_SCORING"): "label",
        best.format("scores WHERE metric = 'luhn' -- not 'rouge1_f1'\n"): "feature",
        count.format("kind = 'abstract'"): "label",
        count.format("kind IN ('box', 'key_points')"): "label",
        count.format("path LIKE 'Abstract%'"): "label",
        count.format("kind != 'abstract' AND kind NOT\n IN ('summary') AND title <> 'scores'"): "feature",
    }
    for number, (query, kind) in enumerate(queries.items()):
        with warnings.catch_warnings(record=True, action="always", category=Note) as notes:
            filled.score_sql(query, f"q{number}")
        assert filled.metrics().set_index("name").kind[f"q{number}"] == kind, query
        assert any("stored as a label" in str(note.message) for note in notes) == (kind == "label")


def test_a_package_that_is_no_pipeline_is_refused(filled):
    pytest.importorskip("spacy")
    with pytest.raises(UsageError, match="Cannot load numpy as a spaCy pipeline"):
        filled.tag("numpy")
