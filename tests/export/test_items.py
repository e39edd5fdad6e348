"""The formats that pair a text with its summary."""

import json

import pytest
from rouge_score.rouge_scorer import RougeScorer

from structdb.export.formats import presumm
from tests.documents import add, document, summary_page
from tests.export.conftest import files, json_lines
from tests.export.test_documents import ACT, ARTICLE, BODY

ABSTRACT = ["Orchards with bees set more fruit.", "Bees visit flowers."]


def test_cohan_has_exactly_the_data_sets_fields(small, tmp_path):
    report = small.export("cohan", tmp_path / "out.jsonl")
    article, act = json_lines(report.path)
    assert article == {
        "article_id": ARTICLE,
        "article_text": BODY,
        "abstract_text": ABSTRACT,
        "labels": None,
        "section_names": ["Introduction", "Results"],
        "sections": [BODY[:2], BODY[2:]],
    }
    assert act["section_names"] == ["Preamble", "CHAPTER I Fees", "ANNEX"]
    assert act["abstract_text"] == ["Members pay a yearly fee."]
    assert report.skipped == {"no summary": ["32030R0002@en"]}


def test_an_item_is_chosen_by_its_act_or_its_summary_and_takes_another_reference(small, tmp_path):
    for number, key in enumerate((ACT, "summary:fees")):
        report = small.export("cohan", tmp_path / f"{number}.jsonl", key, reference="summary")
        (row,) = json_lines(report.path)
        assert row["abstract_text"] == ["What this is about.", "Members pay a yearly fee."]


def test_acts_are_concatenated_and_items_that_share_a_key_go_by_their_ids(duck, tmp_path):
    acts = [document(f"Act {name} says much.", key=name, kind="act") for name in "AB"]
    add(duck, *acts, summary_page("both", "AB", "Both say."), summary_page("one", "A", "One says."))
    rows = json_lines(duck.export("cohan", tmp_path / "out.jsonl").path)
    assert [(row["article_id"], row["article_text"]) for row in rows] == [
        ("summary:both@en", ["Act A says much.", "Act B says much."]),
        ("summary:one@en", ["Act A says much."]),
    ]


def unspaced(sentences):
    return [sentence.replace(" ", "") for sentence in sentences]


def test_memsums_indices_name_the_best_sentences_and_its_score_is_theirs(small, tmp_path):
    (row,) = json_lines(small.export("memsum", tmp_path / "out.jsonl", ARTICLE).path)
    assert row["text"][:2] == ["Bees visit flowers in spring .", "Well-known hives ( p < 0.05 ) thrive ."]
    assert unspaced(row["text"] + row["summary"]) == unspaced(BODY + ABSTRACT)
    assert row["indices"] == [[0, 3]]
    scores = RougeScorer(["rouge1", "rouge2"]).score(" ".join(ABSTRACT), f"{BODY[0]} {BODY[3]}")
    assert row["score"] == [pytest.approx(sum(s.fmeasure for s in scores.values()) / 2, abs=1e-6)]


def test_memsums_indices_hold_when_a_view_empties_a_sentence(duck, tmp_path):
    add(duck, document("It is as it was. Bees make sweet honey.", abstract="Bees make honey."))
    (row,) = json_lines(duck.export("memsum", tmp_path / "out.jsonl", stopwords="drop").path)
    assert [row["text"][index] for index in row["indices"][0]] == ["Bees make sweet honey"]


def test_presumm_has_shards_of_tokens(small, tmp_path, monkeypatch):
    whole = files(small.export("presumm", tmp_path / "whole").path)
    article, act = json.loads(whole["structdb.test.0.json"])
    assert article["src"][0] == ["bees", "visit", "flowers", "in", "spring", "."]
    assert act["tgt"] == [["members", "pay", "a", "yearly", "fee", "."]]
    monkeypatch.setattr(presumm, "SHARD", 1)
    shards = files(small.export("presumm", tmp_path / "shards", split="0,100,0").path)
    assert {name: json.loads(data) for name, data in shards.items()} == {
        "structdb.valid.0.json": [article],
        "structdb.valid.1.json": [act],
    }


def test_presumm_keeps_letter_case_only_if_asked(duck, tmp_path):
    add(duck, document("It is as it was. Bees make HONEY.", abstract="Honey is made by bees."))

    def source(name, **options):
        return json.loads(files(duck.export("presumm", tmp_path / name, **options).path).popitem()[1])[0][
            "src"
        ]

    assert source("dropped", stopwords="drop") == [["bees", "make", "honey"]]
    assert source("words", terms="word")[1] == ["Bees", "make", "HONEY"]


def test_a_story_marks_only_the_summary_as_highlights(duck, tmp_path):
    add(duck, document("Bees fly far from home.", "@Highlight is a word.", abstract="Bees fly. They do."))
    story = duck.export("story", tmp_path / "doc.story").path.read_text()
    assert story.split("\n\n") == [
        *("Bees fly far from home.", "@ Highlight is a word."),
        *("@highlight", "Bees fly.", "@highlight", "They do.\n"),
    ]


@pytest.fixture
def load_dataset(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_DATASETS_OFFLINE", "1")
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    return lambda folder: datasets.load_dataset(str(folder), cache_dir=str(tmp_path / "datasets"))


def test_hugging_face_datasets_finds_the_parts_of_a_split(small, tmp_path, load_dataset):
    parts = load_dataset(small.export("eur-lex-sum", tmp_path / "pairs", split="50,50").path)
    assert {name: len(part) for name, part in parts.items()} == {"train": 1, "test": 1}
    rows = {row["celex_id"]: row for part in parts.values() for row in part}
    assert rows[ACT]["summary"] == "What this is about.\nKey points\nMembers pay a yearly fee."
    assert "\nArticle 1 Payment\n1. Members shall pay the following:\n" in rows[ACT]["reference"]
    assert rows[ARTICLE]["summary"] == " ".join(ABSTRACT)
    assert ABSTRACT[1] not in rows[ARTICLE]["reference"]


@pytest.mark.parametrize(("format", "column"), [("cohan", "article_text"), ("memsum", "text")])
def test_hugging_face_datasets_reads_the_other_json_lines(small, tmp_path, load_dataset, format, column):
    small.export(format, tmp_path / "data" / "train.jsonl")
    assert unspaced(load_dataset(tmp_path / "data")["train"][0][column]) == unspaced(BODY)


def test_hugging_face_datasets_reads_parquet(small, tmp_path, load_dataset):
    small.export("parquet", tmp_path / "data" / "train.parquet", ARTICLE, metrics="tfidf")
    assert list(load_dataset(tmp_path / "data")["train"]["text"]) == BODY
