import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import structdb
from structdb import ragged
from structdb.errors import StructdbError, UsageError
from structdb.measures.fragments import Matcher
from structdb.measures.registry import all_measures
from structdb.overlap import Ids
from tests.documents import add, document


def published_fragments(summary, source):
    """Figure 3 of Grusky et al. (2018), step by step."""
    found, i = [], 0
    while i < len(summary):
        longest = j = 0
        while j < len(source):
            n = 0
            while i + n < len(summary) and j + n < len(source) and summary[i + n] == source[j + n]:
                n += 1
            longest, j = max(longest, n), j + max(n, 1)
        found += [longest] if longest else []
        i += max(longest, 1)
    return found


WORDS = st.lists(st.sampled_from([0, 1, 2, 0xD800 - 1, 70_000]), max_size=30)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(WORDS, max_size=3), WORDS)
def test_fragments_are_those_of_the_published_algorithm(sentences, source):
    summary = [word for sentence in sentences for word in sentence]
    starts = np.cumsum([0, *map(len, sentences)])
    found = Matcher(np.array(source, np.int32)).fragments(Ids(np.array(summary, np.int32), starts))
    assert sorted(found) == sorted(published_fragments(summary, source))


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(WORDS.filter(len), min_size=1, max_size=5), st.sets(st.integers(0, 4)), st.integers(0, 1))
def test_an_extracts_origins_change_no_fragment_even_if_they_are_wrong(sentences, chosen, error):
    source, starts = np.concatenate(sentences).astype(np.int32), np.cumsum([0, *map(len, sentences)])
    rows = np.array([row for row in sorted(chosen) if row < len(sentences)], int)
    origins, own_starts = ragged.gather(np.arange(len(source)), starts, rows)
    found = Matcher(source).fragments(Ids(source[origins], own_starts), origins + error)
    assert sorted(found) == sorted(published_fragments(source[origins], source))


@pytest.fixture
def cats(store):
    body = ("Cats chase mice at night.", "Dogs chase cats by day.")
    add(store, document(*body, abstract="Cats chase mice."))
    return store


def test_each_measure_by_hand(cats):
    # Eight words; the fragments are "cats chase mice" twice and "day".
    summary = [{"key": "doc", "summary": "Cats chase mice all day. Cats chase mice."}]
    expected = {
        "length": 8,
        "compression": 10 / 8,
        "coverage": 7 / 8,
        "density": (9 + 1 + 9) / 8,
        "novel1": 1 / 5,
        "novel2": 3 / 5,
        "novel3": 4 / 5,
        "novel4": 1,
        "redundancy": 1 / 6,
    }
    result = cats.evaluate(summary, name="mine", measures=list(expected))
    found = json.loads(cats.run(result.run).render("json"))["methods"]
    assert {name: found["mine"][name] for name in expected} == pytest.approx(expected)
    assert (found["lead"]["rouge1"], found["lead"]["density"]) == (100, 3)
    empty = cats.evaluate([{"key": "doc", "summary": ""}], name="mine", measures=list(expected))
    assert not empty.table.loc["mine"].any()
    assert cats.check() == []


def test_an_own_measure_gets_the_three_texts_and_is_reused_only_under_a_version(cats):
    calls = []

    def characters(*texts):
        calls.append(texts)
        return len(texts[0])

    for version, count in ((None, 1), (None, 2), (1, 3), (1, 3), (2, 4)):
        structdb.measure("characters", version=version)(characters)
        result = cats.experiment(methods="lead", measures=[characters], words=2)
        assert (len(calls), result.table.loc["lead", "characters"]) == (count, len("Cats chase"))
    assert calls[0] == (
        "Cats chase",
        "Cats chase mice.",
        "Cats chase mice at night.\nDogs chase cats by day.",
    )
    assert result.signature.endswith("|own:characters@2")


@pytest.mark.parametrize("value", [None, "3", float("nan"), [1, 2]])
def test_a_measure_must_give_a_number(duck, value):
    add(duck, document("Cats chase mice at night.", abstract="Cats chase."))
    structdb.measure("odd")(lambda *_: value)
    with pytest.raises(StructdbError, match="odd must return a finite number"):
        duck.experiment(methods="lead", measures="odd")


def test_wrong_names_are_refused(duck):
    for name in ("ROUGE1", "density", "a,b", len):
        with pytest.raises(UsageError):
            structdb.measure(name)
    with pytest.raises(UsageError, match=r"Choose from.*coverage"):
        duck.experiment(measures="covrage")
    with pytest.raises(UsageError, match="density does not apply"):
        duck.curve(measures="density")


def test_the_statistics_of_a_corpus_by_hand(cats):
    add(cats, document("Bees fly far. Bees like old hedges.", abstract="Bees like flowers.", key="bees"))
    (row,) = cats.statistics().to_dict("records")
    assert row == pytest.approx(
        {"collection": "default", "language": "en", "items": 2, "text_words": 8.5, "text_sentences": 2}
        | {"summary_words": 3, "summary_sentences": 1, "compression": 8.5 / 3, "coverage": (1 + 2 / 3) / 2}
        | {"density": (3 + 4 / 3) / 2, "novel1": 1 / 6, "novel2": 1 / 4, "novel3": 1 / 2, "redundancy": 0}
    )


def test_the_manual_names_every_measure(examples):
    page = (examples.parent / "docs" / "research.md").read_text("utf-8")
    assert [
        name for name, one in all_measures().items() if not one.function and f"`{name}`" not in page
    ] == []
