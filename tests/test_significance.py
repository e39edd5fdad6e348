import tracemalloc

import numpy as np
import pytest
from scipy import stats

from structdb.errors import UsageError
from structdb.evaluation import significance
from structdb.evaluation.significance import bootstrap_interval, holm, paired_test


def systems(items, gain, seed):
    random = np.random.default_rng(seed)
    difficulty = random.beta(4, 6, items)
    return difficulty + random.normal(gain, 0.05, items), difficulty + random.normal(0, 0.05, items)


def scipy_p(a, b, resamples):
    return stats.permutation_test(
        (a - b,), np.mean, permutation_type="samples", n_resamples=resamples, vectorized=True, random_state=0
    ).pvalue


@pytest.mark.parametrize("items", [2, 5, 8, 9, 16])
def test_few_items_give_scipys_exact_p_value(items):
    a, b = systems(items, 0.03, items)
    assert paired_test(a, b, seed=0) == pytest.approx(scipy_p(a, b, np.inf), abs=1e-12)


def test_tied_differences_give_the_sign_tests_p_value():
    a, b = [0.3] * 9 + [0.1] * 2 + [0.5] * 30, [0.2] * 11 + [0.5] * 30
    assert paired_test(a, b, seed=0) == pytest.approx(stats.binomtest(9, 11).pvalue)


@pytest.mark.parametrize(("items", "gain"), [(17, 0.02), (100, 0.0), (100, 0.015), (400, 0.005)])
def test_many_items_agree_with_scipy(items, gain):
    a, b = systems(items, gain, 1)
    assert paired_test(a, b, seed=0) == pytest.approx(scipy_p(a, b, 9_999), abs=0.025)
    assert paired_test(a, b, seed=0) == pytest.approx(stats.ttest_rel(a, b).pvalue, abs=0.025)


def test_one_in_twenty_is_rejected_when_there_is_no_difference():
    rejected = [paired_test(*systems(50, 0, trial), seed=trial) <= 0.05 for trial in range(2000)]
    assert 0.035 < np.mean(rejected) < 0.065


def test_identical_systems_do_not_differ():
    a, _ = systems(100, 0, 0)
    assert paired_test(a, a, seed=0) == 1


def test_a_sampled_p_value_is_never_zero():
    assert paired_test(*systems(100, 1, 0), seed=0) == 1 / 10_000


def test_results_depend_on_the_seed_and_not_on_order():
    a, b = systems(100, 0.005, 0)
    assert (
        paired_test(a, b, 1)
        == paired_test(a[::-1], b[::-1], 1)
        == paired_test(b, a, 1)
        != paired_test(a, b, 2)
    )
    assert bootstrap_interval(a, 1) == bootstrap_interval(a[::-1], 1) != bootstrap_interval(a, 2)


def test_the_interval_agrees_with_scipy():
    a, _ = systems(300, 0, 0)
    expected = stats.bootstrap((a,), np.mean, method="percentile", random_state=0).confidence_interval
    assert bootstrap_interval(a, seed=0) == pytest.approx(tuple(expected), abs=0.002)
    assert bootstrap_interval([0.1] * 3, seed=0) == (0.1, 0.1)


def test_holm_by_hand():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.9]) == [1, 1]
    assert holm([]) == []


def test_memory_stays_small_for_a_large_corpus(monkeypatch):
    monkeypatch.setattr(significance, "BOOTSTRAP_SAMPLES", 100)
    monkeypatch.setattr(significance, "PERMUTATIONS", 999)
    a, b = systems(300_000, 0, 0)
    tracemalloc.start()
    bootstrap_interval(a, 0)
    paired_test(a, b, 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6


@pytest.mark.parametrize(("a", "b"), [([], []), ([1, np.nan], [1, 2]), ([1], [1, 2])])
def test_scores_that_cannot_be_compared_are_refused(a, b):
    with pytest.raises(UsageError):
        paired_test(a, b, seed=0)
