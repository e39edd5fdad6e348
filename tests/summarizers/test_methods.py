import math
import re
from collections import Counter
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from structdb.errors import Note
from structdb.metrics.view import View
from structdb.summarizers.registry import Settings, get_method
from structdb.summarizers.selection import Budget, wordings
from tests.documents import document, reference_of, view_of
from tests.metrics import judges
from tests.metrics.generated import VIEWS, WORDS, Plain, long_tree, tagged_view, trees, views

CLASSIC = ("luhn", "edmundson", "lsa", "textrank", "lexrank", "sumbasic", "kl", "hiporank", "oracle")
METHODS = ("lead", "lead-articles", "random", "tfidf", *CLASSIC)
without_repeats = views.filter(lambda view: len(set(wordings(view))) == len(view))
pytestmark = pytest.mark.filterwarnings("ignore:A document with no text")


def select(name, view, cut=False, seed=0, **budget):
    method = get_method(name)
    reference = reference_of(view) if method.reads_reference else None
    return method.select(view, Budget(**budget), Settings(seed, reference=reference, explain=True), cut)


def greedy(doc, pick, k):
    """k choices by `pick(candidates, chosen)`, which may give up by returning None."""
    chosen = []
    while len(chosen) < k:
        candidates = [i for i, unit in enumerate(doc.units) if len(unit.words) >= 3 and i not in chosen]
        if not candidates or (unit := pick(candidates, chosen)) is None:
            break
        chosen.append(unit)
    return chosen


def best(candidates, score):
    scores = {i: score(i) for i in candidates}
    return next((i for i in scores if math.isclose(scores[i], max(scores.values()), rel_tol=1e-11)), None)


@pytest.mark.parametrize("name", CLASSIC)
def test_a_method_cites_its_paper(name):
    assert re.search(r"\b(19|20)\d\d\)", get_method(name).doc)


@given(without_repeats, st.integers(1, 60), st.integers(1, 6))
def test_every_method_keeps_every_budget(view, words, k):
    eligible = view.length[view.length >= 3]
    for name in METHODS:
        units, counted = select(name, view, cut=True, words=words).result()
        assert counted.sum() == min(words, eligible.sum()), name
        assert (np.diff(units) > 0).all() and (view.length[units] >= 3).all()
        assert len(select(name, view, sentences=k).chosen) == min(k, len(view)), name
        selection = select(name, view, words=words)
        assert view.length[selection.chosen].sum() <= words or len(selection.chosen) == 1, name
        assert bool(selection.chosen) == bool(len(view)), name
        assert set(selection.reasons) <= set(selection.chosen)


@pytest.mark.parametrize("view", VIEWS, ids=str)
@pytest.mark.parametrize("lines", [[], ["Fees are due."], ["Tax"], ["* * *"], ["It is so."]], ids=str)
def test_no_or_one_sentence_is_its_own_summary(lines, view):
    viewed = tagged_view(document("# Article 1", *lines, abstract="—"), view)
    for name in METHODS:
        assert select(name, viewed, ratio=0.2).chosen == [0] * len(lines), name


@settings(max_examples=20)
@given(trees, st.sampled_from(VIEWS))
def test_choices_do_not_depend_on_the_batch(tree, view):
    alone, batched = tagged_view(tree, view), tagged_view(tree, view, [document(" ".join(reversed(WORDS)))])
    for name in METHODS:
        assert select(name, alone, sentences=3).chosen == select(name, batched, sentences=3).chosen, name


def test_lead_starts_at_the_top_or_at_the_first_article():
    act = view_of("# Preamble", "Ports need fees.", "# Article 1", "Fees are due.", "Yes.", "All crews pay.")
    assert select("lead", act, sentences=2).chosen == [0, 1]
    assert select("lead-articles", act, sentences=3).chosen == [1, 3, 0]
    assert select("lead-articles", view_of("Ports need fees.", "Fees are due."), sentences=1).chosen == [0]


def test_random_does_not_follow_the_key():
    lines = [f"Boat {n} sails far." for n in range(30)]
    one, other = (select("random", view_of(*lines, key=key), sentences=5).chosen for key in ("a", "b"))
    assert one == other


def test_random_follows_the_seed():
    view = tagged_view(long_tree(40), View())
    first, again, other = (select("random", view, seed=seed, sentences=5).chosen for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("name", ["tfidf", "luhn", "textrank", "lexrank", "hiporank"])
def test_a_ranking_takes_its_judges_best(name):
    view = tagged_view(long_tree(40), View())
    doc = Plain(view)
    scores = judges.JUDGES[name](doc)
    expected = greedy(doc, lambda candidates, _: best(candidates, scores.__getitem__), 5)
    assert select(name, view, sentences=5).chosen == expected


def test_edmundson_adds_up_its_evidence():
    view = view_of(
        "# Crews",
        "Boats sail far. Perhaps boats sink. We conclude that crews pay fees.",
        title="Fees",
        keywords=["boats"],
    )
    selection = select("edmundson", view, sentences=1)
    assert selection.scores.tolist() == [1 + 1, -1 + 1 + 0.5, 1 + 1 + 1 + 1]
    assert selection.reasons == {
        2: "cue_words +1.00, title_overlap +1.00, heading_overlap +1.00, location +1.00"
    }


@pytest.mark.parametrize("sentences", [40, 120])
def test_lsa_gives_each_topic_its_turn(sentences):
    view = tagged_view(long_tree(sentences, seed=1), View())
    doc = Plain(view)
    topics = [topic * np.sign(max(topic, key=abs)) for topic in judges.lsa_topics(doc)]
    expected = greedy(doc, lambda candidates, chosen: best(candidates, topics[len(chosen) % 10].item), 13)
    assert select("lsa", view, sentences=13).chosen == expected


def test_lsa_names_the_topic():
    view = view_of("Fees fund ports.", "Ports ask fees.", "Crews sail boats.", view=View(terms="lower"))
    assert select("lsa", view, sentences=2).reasons == {
        0: "topic 1: fees, ports, fund",
        2: "topic 2: crews, sail, boats",
    }


@given(without_repeats)
def test_sumbasic_follows_its_paper(view):
    doc = Plain(view)
    counts = judges.frequencies(doc)

    def pick(candidates, chosen):
        p = {
            t: (n / counts.total()) ** 2 ** sum(t in doc.units[i].terms for i in chosen)
            for t, n in counts.items()
        }
        term = best([t for t in p if any(t in doc.units[i].terms for i in candidates)], p.get)
        holders = [i for i in candidates if term in doc.units[i].terms]
        return best(holders, lambda i: fmean(map(p.get, doc.units[i].terms)))

    expected = greedy(doc, pick, 5)
    assert select("sumbasic", view, cut=True, sentences=5).chosen[: len(expected)] == expected


@given(without_repeats)
def test_kl_lowers_the_divergence_most_at_each_step(view):
    doc = Plain(view)
    counts = judges.frequencies(doc)

    def divergence(units):
        held = Counter(term for i in units for term in doc.units[i].terms)
        size = held.total() + 0.1 * len(counts)
        return sum(
            n / counts.total() * math.log(n / counts.total() * size / (held[t] + 0.1))
            for t, n in counts.items()
        )

    def pick(candidates, chosen):
        return best([i for i in candidates if doc.units[i].terms], lambda i: 1 - divergence([*chosen, i]))

    expected = greedy(doc, pick, 5)
    assert select("kl", view, cut=True, sentences=5).chosen[: len(expected)] == expected


@given(without_repeats)
def test_the_oracle_gains_most_at_each_step(view):
    doc = Plain(view)
    wanted = judges.ngrams(doc.reference, 1) + judges.ngrams(doc.reference, 2)

    def held(units):
        return sum((judges.ngrams(doc.units[i].words, n) for i in units for n in (1, 2)), Counter())

    def matches(units):
        return (held(units) & wanted).total()

    def per_word(candidates, chosen):
        return best(candidates, lambda i: (matches([*chosen, i]) - matches(chosen)) / len(doc.units[i].words))

    def f1(candidates, chosen):
        return best(candidates, lambda i: matches([*chosen, i]) / (held([*chosen, i]) + wanted).total())

    assert select("oracle", view, cut=True, words=10_000).chosen[:4] == greedy(doc, per_word, 4)
    assert select("oracle", view, cut=True, sentences=4).chosen == greedy(doc, f1, 4)


def test_a_view_that_leaves_no_text_says_so():
    with pytest.warns(Note, match="kind annex"):
        assert not select("lead", view_of("Fees are due.", view=View(sections="annex")), words=9).chosen
