"""Training and using `learned` and `pretrained`."""

import json
import random
import warnings

import numpy as np
import pytest

import structdb
from structdb.errors import Note
from structdb.store.items import Item
from structdb.summarizers.learned import network, trainer
from structdb.summarizers.learned.coverage import PAIR_WEIGHT, Coverage
from structdb.summarizers.learned.features import document_features
from structdb.summarizers.learned.predictor import LEVELS, Inputs, Prediction, Predictor
from structdb.summarizers.methods.learned import MODELS, shipped_model
from tests.documents import add, document, view_of

NOUNS = [a + b + c for a in ("ba", "ko", "mi", "tu", "ze") for b in "lnrv" for c in ("ax", "op", "um")]


def article(number, marker="zorp", language="en"):
    """Twelve sentences of nonsense. The abstract repeats the two that hold the marker, wherever they are."""
    draw = random.Random(number)
    marked = draw.sample(range(12), 2)
    lines = []
    for i in range(12):
        words = draw.sample(NOUNS, 6)
        words[draw.randrange(1, 6)] = "zorp" if i in marked else "quib" if i % 2 else "flen"
        lines.append(" ".join(words).capitalize() + ".")
    abstract = [line for line in lines if marker in line][:2]
    return document(
        *lines, key=f"doc{number}", kind="article", abstract=" ".join(abstract), language=language
    )


def outcome(path, trained_on, tested_on):
    """The test items' summaries and scores, given the word that each side's abstracts favour."""
    store = structdb.open(path)
    add(store, *(article(n, trained_on) for n in range(20)), collection="train")
    add(store, *(article(n, tested_on) for n in range(20, 25)), collection="test")
    result = store.experiment(methods="learned", train_collection="train", test_collection="test")
    scores = store.sql(
        "SELECT * FROM scores WHERE metric = 'prediction:learned' ORDER BY document_key, position"
    )
    return {row["key"]: row["summary"] for row in store.run_summaries(result.run)}, scores.value.tolist()


@pytest.mark.parametrize("language", ["en", "mt"])
def test_it_learns_which_words_mark_a_summary_sentence_in_any_language(duck, language):
    add(duck, *(article(n, language=language) for n in range(30)))
    scores = duck.experiment(methods="lead,learned", folds=3).to_dict()["methods"]
    assert scores["learned"]["rouge2"] > 90
    assert scores["lead"]["rouge2"] < 40


def test_a_test_items_reference_reaches_nothing_but_the_budget(tmp_path):
    before = outcome(tmp_path / "a.duckdb", "zorp", "zorp")
    assert outcome(tmp_path / "b.duckdb", "zorp", "flen") == before
    assert outcome(tmp_path / "c.duckdb", "flen", "zorp") != before


@pytest.mark.parametrize("view", [{}, {"terms": "word", "unit": "paragraph", "stopwords": "keep"}])
def test_a_model_does_not_depend_on_load_order_or_batches(duck, tmp_path, examples, view):
    paths = sorted((examples / "articles").iterdir())
    duck.load(paths)
    other = structdb.open(tmp_path / "other.duckdb")
    for path in reversed(paths):
        other.load(path)
    assert duck.train(**view).fingerprint() == other.train(**view).fingerprint()


def test_a_users_metric_joins_the_features_and_the_explanation(duck, tmp_path, run):
    plugin = tmp_path / "plugin.py"
    plugin.write_text(
        "from structdb import metric\n"
        "@metric('has_zorp')\n"
        "def has_zorp(view):\n"
        "    'Holds the marker.'\n"
        "    return [float('zorp' in text) for text in view.text]\n"
    )
    add(duck, *map(article, range(4)))
    common = ["--db", duck.database.path, "--plugin", plugin]
    assert (
        run("train", "--out", tmp_path / "m", "--features", "has_zorp", "--jobs", 1, *common).exit_code == 0
    )
    shown = run("summarize", "doc0", "--model", tmp_path / "m", "--words", 12, "--explain", *common).stdout
    assert shown.count("the metric has_zorp") == 2


def test_a_large_corpus_is_sampled_by_content_alone(monkeypatch):
    monkeypatch.setattr(trainer, "MAX_WORDS", 1000)
    items = [Item("", "en", "act", "", (), 100, 10, digest=str(n)) for n in range(50)]
    assert len(trainer.sample(items)) == 10
    assert trainer.sample(items) == trainer.sample(items[::-1])


def test_the_network_learns_what_no_linear_model_can():
    x = np.random.default_rng(0).normal(size=(20_000, 2)).astype(np.float32)
    y = x[:, :1] * x[:, 1:] > [0, 1]
    fitted = network.fit(x[1000:], y[1000:].astype(np.float32), seed=0, logistic=True)
    assert ((fitted(x[:1000]) > 0) == y[:1000]).mean() > 0.95


def test_ctrl_c_stops_training_though_scikit_learn_would_swallow_it(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("sklearn.neural_network.MLPRegressor._backprop", interrupt)
    with pytest.raises(KeyboardInterrupt):
        network.fit(np.eye(3, dtype=np.float32), np.eye(3, dtype=np.float32), seed=0, logistic=False)


def test_every_column_that_a_shipped_network_reads_has_a_name_of_its_own():
    predictor = Predictor.of(shipped_model("acts"))
    inputs = Inputs(
        document_features(view_of("Cats chase mice.", "Dogs chase cats.")), predictor.statistics, 9
    )
    scores, every = np.zeros((2, 2)), slice(None)
    words = inputs.words(scores, every)
    pairs = inputs.pairs(scores, predictor.words(words.values), every)
    for matrix, net in (
        (inputs.units(), predictor.ranker),
        (words, predictor.words),
        (pairs, predictor.pairs),
    ):
        assert len(set(matrix.names)) == net.scaling.shape[1]
    assert inputs.units()["form.length"] == pytest.approx(np.log([4, 4]))


def test_a_word_is_worth_the_chance_that_the_reference_uses_it_once_more(monkeypatch):
    monkeypatch.setattr("structdb.summarizers.learned.coverage.FLATTENING", 1)
    view = view_of("Cats chase cats.", "Dogs chase mice.")
    seen = document_features(view)
    chances = np.zeros(len(LEVELS))
    chances[:2] = 0.5, 0.2  # of at least one use, and two
    words, pairs = (np.tile(chances, (len(grams), 1)) for grams in (seen.words, seen.pairs))
    coverage = Coverage(seen, Prediction(np.zeros(2), np.zeros(2), words, pairs), np.arange(2), np.zeros(2))
    assert coverage.gains() == pytest.approx([0.5 + 0.5 + 0.2 + PAIR_WEIGHT, 3 * 0.5 + PAIR_WEIGHT])
    coverage.change(0, 1)
    assert coverage.gains()[1] == pytest.approx(0.5 + 0.2 + 0.5 + PAIR_WEIGHT)


def test_summarize_defaults_to_pretrained_and_needs_no_store(run, examples, tmp_path):
    act = examples / "acts" / "32099R0001.html"
    shown = run("summarize", act, "--words", 100, "--format", "json")
    assert (
        shown.stdout
        == run("summarize", act, "--words", 100, "--format", "json", "--method", "pretrained").stdout
    )
    assert any(s["path"].startswith("Article 1") for s in json.loads(shown.stdout)[0]["sentences"])
    assert list(tmp_path.iterdir()) == []


def test_explaining_gives_each_sentence_a_reason_and_changes_nothing(duck, examples):
    paths = [examples / "acts" / "32099R0003.html", examples / "articles" / "river-dna.xml"]
    for plain, explained in zip(duck.summarize(paths), duck.summarize(paths, explain=True), strict=True):
        assert explained.text == plain.text
        assert [s.reason for s in plain.sentences] == [None] * len(plain.sentences)
        assert all(s.reason for s in explained.sentences)
        for sentence in explained.sentences:
            added = sentence.reason.partition("; adds ")[2]
            assert all(word.strip("“”") in sentence.text.lower() for word in added.split(", "))
        assert any("; adds “" in s.reason and ", for " in s.reason for s in explained.sentences)


def test_a_language_without_word_statistics_is_said_to_be_so(duck):
    add(duck, article(0, language="mt"), article(1))
    with pytest.warns(Note, match="no word statistics for Maltese, so it uses language-neutral features"):
        assert duck.summarize("doc0", words=12)[0].words == 12
    with warnings.catch_warnings(action="error"):
        duck.summarize("doc1")


def test_an_experiment_with_pretrained_leaves_out_its_works_for_every_method(duck, run):
    known = article(0)
    known.key = known.work_key = shipped_model("articles").meta["works"][0]
    add(duck, known, article(1), article(2))
    assert duck.experiment(methods="lead").items == 3
    result = duck.experiment(methods="lead,pretrained")
    assert result.skipped == {"the model was trained on it": 1}
    assert set(result.per_item.key) == {"doc1", "doc2"}
    assert "the model was trained on it" in result.render()


def test_the_shipped_models_are_small_and_saw_no_set_aside_article():
    sizes = {path.stem: path.stat().st_size for path in MODELS.iterdir()}
    assert sizes.pop("topics") < 2_000_000
    assert sum(sizes.values()) < 10_000_000
    works = shipped_model("articles").meta["works"]
    assert len(works) > 1000
    assert [work for work in works if work.endswith(("0", "1"))] == []


def test_the_acts_model_saw_no_set_aside_act_and_beats_the_baselines_there(duck, corpus, tmp_path):
    with (corpus / "eur-lex-sum" / "validation.jsonl").open("rb") as file:
        rows = file.readlines()
    assert {json.loads(row)["celex_id"] for row in rows}.isdisjoint(shipped_model("acts").meta["works"])
    (tmp_path / "rows.jsonl").write_bytes(b"".join(rows[:40]))
    scores = duck.experiment(tmp_path / "rows.jsonl", methods="lead-articles,pretrained").to_dict()["methods"]
    assert scores["pretrained"]["rouge1"] > scores["lead-articles"]["rouge1"] + 4.5
