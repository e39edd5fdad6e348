import json
import random
from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from structdb.errors import BadInput, UsageError
from structdb.overlap import MEASURES, VARIANTS, Ids, Scorer, score_texts, subsequences, unit_scores
from structdb.text.tokens import number_strings, words

PIECES = ["a", "b", "c", "The", "runs", "running", "dying", "was", "wa", "naïve", "5-HT", "закон", "\n", "."]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map(" ".join)
pairs = st.lists(st.tuples(texts, texts), min_size=1, max_size=5)
sentences = st.lists(st.lists(st.integers(0, 4), max_size=12), max_size=5)


def ids(*lines):
    return Ids(np.array([i for line in lines for i in line], np.int64), np.cumsum([0, *map(len, lines)]))


def assert_equals_rouge_score(scores, references, candidates, stem):
    peer = RougeScorer(list(scores), use_stemmer=stem)
    expected = [peer.score(*pair) for pair in zip(references, candidates, strict=True)]
    for measure, rows in scores.items():
        np.testing.assert_allclose(rows, [row[measure] for row in expected], rtol=0, atol=1e-12)


@given(pairs, st.booleans())
def test_the_rouge_score_variant_gives_that_packages_floats(pairs, stem):
    references, candidates = zip(*pairs, strict=True)
    scores = score_texts(references, candidates, variant="rouge-score", stem=stem, measures=MEASURES)
    assert_equals_rouge_score(scores, references, candidates, stem)


@given(st.text(), st.text())
def test_any_characters_are_split_as_rouge_score_splits_them(one, other):
    references, candidates = [one + other], [f"{other} İK{one}"]
    scores = score_texts(references, candidates, variant="rouge-score", measures=["rouge1", "rougeLsum"])
    assert_equals_rouge_score(scores, references, candidates, stem=False)


@given(texts | st.text(), texts | st.text(), st.sampled_from(VARIANTS), st.booleans())
def test_stored_words_score_as_their_text_does(one, other, variant, stem):
    lines = [[words(line) for line in text.split("\n")] for text in (one, one + other)]
    strings = [one, one + other]
    if variant == "rouge-score":  # the store holds normalised text, whereas that package takes it raw
        strings = ["\n".join(map(" ".join, text)) for text in lines]
    _, vocabulary = number_strings([word for text in lines for line in text for word in line])
    scorer = Scorer(variant, stem)
    recoding = scorer.encode(vocabulary, "en")
    stored = [recoding(*ids(*[list(map(vocabulary.index, line)) for line in text])) for text in lines]

    scores = scorer.score(stored[:1], stored[1:], MEASURES)

    raw = score_texts(strings[:1], strings[1:], variant=variant, stem=stem, language="en", measures=MEASURES)
    assert {m: rows.tolist() for m, rows in scores.items()} == {m: rows.tolist() for m, rows in raw.items()}


@given(sentences, sentences, st.integers(1, 4))
def test_the_set_variant_counts_each_ngram_once(one, other, n):
    reference, candidate = ids(*one), ids(*other)
    wanted, offered = (
        {tuple(text.ids[i : i + n]) for i in range(len(text.ids) - n + 1)} for text in (reference, candidate)
    )
    precision, recall, _ = Scorer("set").score([reference], [candidate], [f"rouge{n}"])[f"rouge{n}"][0]
    assert precision == len(wanted & offered) / max(len(offered), 1)
    assert recall == len(wanted & offered) / max(len(wanted), 1)


@given(sentences, sentences, st.integers(1, 4), st.sampled_from(VARIANTS))
def test_unit_scores_equal_scoring_each_sentence_alone(units, summary, n, variant):
    reference = ids(*summary)
    alone = Scorer(variant).score([reference] * len(units), list(map(ids, units)), [f"rouge{n}"])
    assert unit_scores(ids(*units), reference, n, variant).tolist() == alone[f"rouge{n}"].tolist()


def test_lins_worked_examples():
    scores = score_texts(
        ["police killed the gunman"] * 2, ["police kill the gunman", "the gunman kill police"]
    )
    assert scores["rougeL"][:, 2].tolist() == [0.75, 0.5]
    union = score_texts(["w1 w2 w3 w4 w5"], ["w1 w2 w6 w7 w8\nw1 w3 w8 w9 w5"], measures=["rougeLsum"])
    assert union["rougeLsum"][0, 1] == 4 / 5


def test_bulgarian_is_scored_by_its_words():
    text = "Регламентът се прилага от 2016 г."
    scores = score_texts([text, text], [text.upper(), "Котката спи през 2016"], measures=["rouge1", "rougeL"])
    assert scores["rouge1"][0].tolist() == scores["rougeL"][0].tolist() == [1, 1, 1]
    assert scores["rouge1"][1, :2].tolist() == [1 / 4, 1 / 6]


def test_stemming_follows_the_detected_language():
    reference, candidate = ["Това са законите на държавата"], ["Това са закони на държави"]
    assert score_texts(reference, candidate)["rouge1"][0, 2] == pytest.approx(0.6)
    assert score_texts(reference, candidate, stem=True)["rouge1"][0, 2] == 1
    with pytest.raises(BadInput, match="--language"):
        score_texts(["xyzzy"], ["plugh"], stem=True)


@pytest.mark.parametrize("variant", VARIANTS)
def test_empty_text_scores_zero(variant):
    scores = score_texts(["", "cat", "."], ["cat", "", "."], variant=variant, measures=MEASURES)
    assert all(rows.shape == (3, 3) and not rows.any() for rows in scores.values())
    assert score_texts([], [], variant=variant, stem=True)["rouge1"].shape == (0, 3)


def test_a_pairs_score_does_not_depend_on_its_batch():
    draw = np.random.default_rng(0).integers
    texts = [ids(draw(300, size=draw(900)), draw(300, size=20)) for _ in range(200)]
    measures = ["rouge1", "rouge2", "rougeL", "rougeLsum"]
    together = Scorer().score(texts[:-1], texts[1:], measures)
    for row, (reference, candidate) in enumerate(pairwise(texts)):
        for measure, alone in Scorer().score([reference], [candidate], measures).items():
            assert together[measure][row].tolist() == alone[0].tolist()


def test_a_whole_document_can_be_the_candidate():
    draw = random.Random(0)
    reference = "\n".join(" ".join(f"w{draw.randrange(3000)}" for _ in range(5)) for _ in range(2))
    document = "\n".join(" ".join(f"w{draw.randrange(40_000)}" for _ in range(25)) for _ in range(2000))
    scores = score_texts([reference], [document], measures=["rouge1", "rougeL", "rougeLsum"])
    assert 0 < scores["rougeLsum"][0, 1] < 1
    assert_equals_rouge_score(scores, [reference], [document], stem=False)


def test_many_distinct_words_and_large_ids_do_not_overflow():
    text = np.arange(60_000) << 40
    scores = Scorer().score([ids(text)], [ids(np.roll(text, 1))], ["rouge1", "rouge9", "rougeL"])
    assert [rows[0, 1] for rows in scores.values()] == [1, 59_991 / 59_992, 59_999 / 60_000]


def test_lsum_refuses_two_endless_lines():
    line = ids(np.zeros(int(subsequences.MAX_SENTENCE_PRODUCT**0.5) + 1))
    with pytest.raises(BadInput, match="line of its own"):
        Scorer().score([line], [line], ["rougeLsum"])


@pytest.mark.parametrize(
    ("references", "options", "message"),
    [
        (["a", "b"], {}, "one candidate for each"),
        ("a", {}, "list of strings"),
        ([None], {}, r"references\[0\]"),
        (["a"], {"variant": "perl"}, "standard, set, rouge-score"),
        (["a"], {"measures": ["rougeW"]}, "rougeLsum"),
        (["a"], {"language": "xx"}, "Unknown language"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(references, options, message):
    with pytest.raises(UsageError, match=message):
        score_texts(references, ["a"], **options)


@pytest.mark.corpus
@pytest.mark.parametrize("stem", [False, True])
def test_real_pairs_equal_rouge_score(corpus, stem):
    with (corpus / "eur-lex-sum" / "validation.jsonl").open(encoding="utf-8") as file:
        rows = list(map(json.loads, islice(file, 15)))
    references, candidates = ([row[field][:2500] for row in rows] for field in ("summary", "reference"))
    measures = ["rouge1", "rouge2", "rougeL", "rougeLsum"]
    scores = score_texts(references, candidates, variant="rouge-score", stem=stem, measures=measures)
    assert_equals_rouge_score(scores, references, candidates, stem)
