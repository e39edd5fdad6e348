import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from structdb.errors import UsageError
from structdb.summarizers.registry import Settings, all_methods
from structdb.summarizers.selection import Budget, Selection, by_score, first_best
from tests.documents import reference_of, view_of


def taken(lengths, scores, budget, cut=False, skip=True):
    """The chosen units and their words, for sentences of these lengths."""
    lines = (" ".join([f"fee{i}"] * length) for i, length in enumerate(lengths))
    selection = Selection(view_of(*lines), budget, cut)
    selection.take(np.array(scores, float), skip)
    selection.finish()
    return tuple(column.tolist() for column in selection.result())


def test_an_experiment_cuts_the_last_choice_and_restores_reading_order():
    assert taken([6, 4, 5], [2, 1, 3], Budget(words=8), cut=True) == ([0, 2], [3, 5])


def test_a_reader_gets_whole_sentences_within_the_budget():
    assert taken([6, 3, 5], [2, 1, 3], Budget(words=8)) == ([1, 2], [3, 5])
    assert taken([6, 3, 5], [2, 1, 3], Budget(words=8), skip=False) == ([2], [5])


def test_the_last_few_words_are_not_filled_with_a_stray_sentence():
    assert taken([97, 3, 50], [3, 1, 2], Budget(words=100))[0] == [0]
    assert taken([97, 3], [3, 1], Budget(words=100))[0] == [0, 1]


def test_a_ratio_is_a_share_of_the_words():
    assert taken([10, 5, 5], [1, 2, 3], Budget(ratio=0.5))[0] == [1, 2]


def test_a_ratio_of_one_is_every_eligible_sentence():
    assert taken([200, 4, 3, 2], [4, 3, 2, 1], Budget(ratio=1))[0] == [0, 1, 2]


def test_a_budget_below_every_sentence_gives_the_best_one():
    assert taken([6, 7, 2], [1, 2, 3], Budget(words=4))[0] == [1]


def test_short_sentences_only_make_up_a_readers_k():
    assert taken([2, 4, 1], [2, 1, 3], Budget(sentences=2))[0] == [1, 2]
    assert taken([2, 4, 1], [2, 1, 3], Budget(sentences=2), cut=True)[0] == [1]


@pytest.mark.parametrize(
    "name", [n for n, m in all_methods().items() if not (m.train or m.embedding or m.reads_topic)]
)
@pytest.mark.parametrize("budget", [Budget(sentences=2), Budget(sentences=5), Budget(words=40)], ids=str)
@pytest.mark.parametrize("cut", [False, True])
def test_no_method_gives_the_same_sentence_twice(name, budget, cut):
    twice = "Fog closed the old bridge today"
    lines = (f"{twice}.", f"{twice}!", f"{twice}.", "Buses to the bridge stopped.", "Fares will be repaid.")
    view = view_of(*lines, abstract=f"{twice}. {twice}.")
    chosen = all_methods()[name].select(view, budget, Settings(reference=reference_of(view)), cut).chosen
    assert len({0, 1, 2} & set(chosen)) <= 1
    assert len(chosen) == (2 if budget.sentences == 2 else 3)


def test_the_same_item_comes_again_only_under_its_own_lead_in():
    view = view_of("Fees are due for:", "(a) boats of wood;", "No fee is due for:", "(a) boats of wood;")
    for scores, expected in (([4, 3, 2, 1], [0, 1, 2, 3]), ([1, 4, 2, 3], [0, 1, 2])):
        selection = Selection(view, Budget(sentences=4), cut=True)
        selection.take(np.array(scores, float))
        assert sorted(selection.chosen) == expected


def test_the_earlier_wins_a_tie_that_rounding_error_hides():
    assert taken([3, 3], [0.3, 0.1 + 0.2], Budget(sentences=1))[0] == [0]


@given(st.lists(st.floats(-1e9, 1e9) | st.sampled_from([0.3, 0.1 + 0.2, -0.3, -0.1 - 0.2, 0]), min_size=1))
def test_the_best_is_the_first_of_the_ranking(scores):
    assert first_best(np.array(scores, float)) == by_score(np.array(scores, float))[0]


@pytest.mark.parametrize(
    "arguments",
    [{"words": 0}, {"sentences": -1}, {"ratio": 1.5}, {"ratio": np.nan}, {"words": 5, "ratio": 0.1}],
)
def test_a_senseless_budget_is_refused(arguments):
    with pytest.raises(UsageError):
        Budget(**arguments)
