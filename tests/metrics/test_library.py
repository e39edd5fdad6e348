import math
import re
import tracemalloc
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

from structdb.errors import StructdbError, UsageError
from structdb.metrics.library.cues import cue_table
from structdb.metrics.library.lsa import topics
from structdb.metrics.registry import all_metrics
from structdb.metrics.view import View
from structdb.text.language import LANGUAGES
from structdb.text.tokens import words
from tests.documents import document, reference_of, view_of
from tests.metrics.generated import VIEWS, WORDS, Plain, long_tree, tagged_view, trees, views
from tests.metrics.judges import JUDGES

BUILT_IN = {name: metric for name, metric in all_metrics().items() if metric.is_builtin}
# How far an iterative solver may be from its judge.
TOLERANCE = {"lsa": 1e-3, "textrank": 1e-5, "lexrank": 1e-5}


def values_of(view):
    reference = reference_of(view)
    return {name: view.evaluate(BUILT_IN[name], reference) for name in JUDGES}


def judged(view):
    """Check each metric against its judge, and return the names of those that had a verdict."""
    plain = Plain(view)
    assert len(view) == len(plain.units)
    verdicts = {name: judge(plain) if plain.units else [] for name, judge in JUDGES.items()}
    verdicts = {name: verdict for name, verdict in verdicts.items() if verdict is not None}
    values = values_of(view)
    for name, verdict in verdicts.items():
        assert values[name] == pytest.approx(verdict, abs=TOLERANCE.get(name, 1e-8)), name
    return set(verdicts)


@pytest.mark.parametrize("name", BUILT_IN)
def test_no_metric_ships_without_a_source_and_a_judge(name):
    metric = BUILT_IN[name]
    assert re.search(r"\b(19|20)\d\d\)", metric.doc)
    assert name in JUDGES or metric.embedding or not metric.function  # see test_embeddings and test_queries
    assert metric.label == name.startswith("rouge")


@settings(max_examples=150)
@given(views)
def test_metrics_agree_with_their_judges(view):
    judged(view)


def test_metrics_agree_with_their_judges_on_a_long_document():
    assert judged(tagged_view(long_tree(120, seed=1), View())) == set(JUDGES)


@pytest.mark.parametrize("view", VIEWS, ids=str)
@pytest.mark.parametrize(
    "lines",
    [[], ["Fees are due."], ["* * *"], ["It is so. And so is it."], ["Fees are due."] * 110, ["Tax", "Fee"]],
    ids=["empty", "one", "no words", "no terms", "all alike", "one word each"],
)
def test_degenerate_documents_are_scored(lines, view):
    judged(tagged_view(document("# Article 1", *lines, abstract="Fees are due."), view))


@settings(max_examples=25)
@given(trees, st.sampled_from(VIEWS))
def test_values_do_not_depend_on_the_batch(tree, view):
    other = document(" ".join(["Zebra", *reversed(WORDS)]))
    np.testing.assert_equal(values_of(tagged_view(tree, view, [other])), values_of(tagged_view(tree, view)))


def test_a_long_document_needs_no_square_matrix_and_repeats_on_any_threads():
    tree = long_tree(12_000)
    first, second = tagged_view(tree, View()), tagged_view(tree, View())
    with threadpool_limits(2):
        values = values_of(first)
    tracemalloc.start()
    with threadpool_limits(1):
        np.testing.assert_equal(values_of(second), values)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(first) ** 2 / 2  # half a byte for each pair of units


def test_topics_of_equal_strength_go_to_the_earlier_units():
    view = view_of(*(f"w{i} x{i}" for i in range(12)))
    assert view.metric("lsa") == pytest.approx([1] * 10 + [0] * 2, abs=1e-5)


def test_topics_that_cannot_be_told_apart_still_give_scores():
    view = view_of(*(f"w{i} w{i + 1} w{i + 2}" for i in range(3000)))
    # Such a chain's strongest singular values are all just under the root of 3.
    assert np.linalg.norm(topics(view), axis=0) == pytest.approx([math.sqrt(3)] * 10, rel=0.05)


def test_structextsum_features_by_hand():
    view = view_of(
        *("# Preamble", "Ports need fees."),
        *(
            "# CHAPTER I",
            "## Article 1",
            "Fees are due. The fees fund the ports.",
            "## Article 2",
            "Crews pay.",
        ),
        abstract="Fees fund ports.",
    )
    expected = {
        "sentence_order": [1 / 4, 2 / 4, 3 / 4, 1],
        "article_order": [1 / 3, 2 / 3, 2 / 3, 1],
        "order_in_article": [1, 1 / 2, 1, 1],
        "chapter_order": [1 / 2, 1, 1, 1],
        "order_in_chapter": [1, 1 / 3, 2 / 3, 1],
        "stopword_ratio": [0, 1 / 3, 2 / 5, 0],
        "tfidf": [1, 4 / 6, 1, 2 / 6],  # fee 3, port 2, the rest 1
        "word_count": [3 / 5, 3 / 5, 1, 2 / 5],
        "rouge1_label": [8 / 9, 4 / 9, 1, 0],  # F1 of 2/3, 1/3, 3/4 and 0
    }
    values = values_of(view)
    for name, row in expected.items():
        assert values[name] == pytest.approx(row), name


def test_word_metrics_by_hand():
    view = view_of(
        *(
            "# Port dues",
            "Fees on 12 boats are fees.",
            "Fees that a port has had to ask are fees.",
            "Crews pay.",
        ),
        title="Boat fees in Ruritania",
        keywords=["crew pay", "port"],
    )
    assert view.metric("luhn") == pytest.approx(
        [2**2 / 6, 1, 0]
    )  # a gap of four joins, one of eight does not
    assert view.metric("average_frequency") == pytest.approx([0.25, 0.25, 0.1])
    assert view.metric("tf_isf")[0] == pytest.approx((2 * math.log(3 / 2) + 2 * math.log(3)) / 3)
    assert view.metric("numeric_share") == pytest.approx([1 / 6, 0, 0])
    assert view.metric("title_overlap") == pytest.approx([1, 1 / 2, 0])
    assert view.metric("heading_overlap") == pytest.approx([0, 1, 0])
    assert view.metric("keyword_ratio") == pytest.approx([0, 1 / 3, 2 / 3])
    assert view.metric("textrank") == pytest.approx([1, 1, 0.15])
    assert view.metric("lexrank") == pytest.approx([1, 1, 0.15])


def test_cues_are_phrases_within_a_unit():
    view = view_of("Here we show an important effect.", "Perhaps, for example.", "So did we", "show it.")
    assert view.metric("cue_words").tolist() == [3, -2, 0, 0]
    view = view_of("Целта е важна.", "Вж. например член 5.", language="bg", view=View(unit="paragraph"))
    assert view.metric("cue_words").tolist() == [2, -2]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_cue_can_be_found(language):
    cues = {cue.strip() for text in cue_table(language).values() for cue in text.split(",")}
    parts = {part for cue in cues for part in cue.split()}
    assert all(words(part) == [part.removesuffix("*")] for part in parts)
    assert not [(a, b) for a, b in permutations(parts, 2) if a.endswith("*") and b.startswith(a[:-1])]
    view = view_of(*(cue.replace("*", "a") for cue in sorted(cues)), language=language)
    assert view.metric("cue_words").all()


def test_a_label_is_never_a_feature():
    with pytest.raises(UsageError, match="label"):
        view_of("Fees are due.").metric("rouge1_f1")


def test_missing_tags_are_a_clear_error():
    with pytest.raises(StructdbError, match="structdb tag"):
        view_of("Fees are due.", view=View(pos="NOUN")).metric("tf_isf")
