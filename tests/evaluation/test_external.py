import json

import pandas as pd
import pyarrow as pa
import pytest
from rouge_score.rouge_scorer import RougeScorer

import structdb
from structdb.errors import BadInput, UsageError
from tests.documents import add, document

BODY = "Cats chase mice all day. Dogs sleep in the sun."


@pytest.fixture
def three(duck):
    add(duck, *(document(BODY, key=key, abstract="Dogs sleep a lot.") for key in "abc"))
    return duck


def test_our_own_summaries_score_the_same_from_outside(store, examples, tmp_path):
    options = {"rouge_stem": True, "measures": "rougeLsum"}
    inside = store.experiment(
        examples / "articles", methods="lexrank", summaries=tmp_path / "s.jsonl", **options
    )
    table = store.evaluate(tmp_path / "s.jsonl", methods="lexrank", **options).table
    assert (
        list(table.loc["lexrank (outside)"])
        == list(inside.table.loc["lexrank"])
        == list(table.loc["lexrank"])
    )


def test_missing_and_unknown_items_are_reported(three, run, tmp_path):
    rows = [
        {"key": "A", "summary": "Dogs sleep outdoors."},
        {"item": "b@en", "summary": ""},
        {"key": "z", "summary": "?"},
    ]
    (tmp_path / "llm.jsonl").write_text("\n".join(map(json.dumps, rows)))
    done = run("evaluate", tmp_path / "llm.jsonl", "--format", "json", "--db", three.database)
    result = json.loads(done.stdout)
    assert done.exit_code == 1
    assert result["skipped"] == {"missing from the file": 1, "unknown or ambiguous in the file": 1}
    assert "c@en" in done.stderr and ": z" in done.stderr
    # Precision 2/3 and recall 2/4 on one item, nothing on the other.
    assert result["methods"]["llm"]["rouge1"] == pytest.approx(100 * (4 / 7) / 2)
    assert list(result["methods"]) == ["lead", "llm"]


@pytest.mark.parametrize(
    "content",
    [
        '\ufeff{"Key": "a", "Summary": ["Dogs sleep", "a lot."]}\r\n\r\n',
        '[\n{"id": "a", "summary": "Dogs sleep a lot."}\n]',
        '\ufeffKey;Summary\r\n;\r\na;"Dogs sleep,\r\na lot."\r\n',
        "sep=;\nMy summary, first try;\n\nkey;summary\na;Dogs sleep a lot.\n",
        '```json\n{"key": "a", "summary": "Dogs sleep a lot."}\n```\n',
    ],
)
def test_files_as_people_save_them(three, tmp_path, content):
    (tmp_path / "mine.txt").write_bytes(content.encode())
    assert three.evaluate(tmp_path / "mine.txt").table.loc["mine", "rouge2"] == 100


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"key": "a", "summary": "x"}\n{"key"', "line 2: not valid JSON"),
        ('{"key": "a", "summary": "x"}\n{"key": "a", "summary": "y"}', "second summary"),
        ('{"key": "a", "summary": null}', "`summary` as text"),
        ("key,summary\na,Dogs, cats", "line 2: more cells"),
        ('{"key": "z", "summary": "x"}', "ids such as a@en"),
        ("", "no summaries"),
        ("key,text\na,Dogs", "headings `key` and `summary`"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(three, tmp_path, content, cause):
    (tmp_path / "bad").write_text(content)
    with pytest.raises(BadInput, match=cause):
        three.evaluate(tmp_path / "bad")


def test_rouge_needs_no_store(run, tmp_path):
    assert structdb.rouge(["Член първи е тук."], ["член първи е тук"]).rouge2[0] == 1
    (tmp_path / "r").write_bytes("\ufeffa b c d\r\n\r\ne f\r\n\r\n".encode())
    (tmp_path / "c").write_text("a b\n\n\n")
    rows = json.loads(run("rouge", tmp_path / "r", tmp_path / "c", "--format", "json").stdout)
    assert rows[0] == pytest.approx({"measure": "rouge1", "precision": 50, "recall": 25, "f1": 100 / 3})
    (tmp_path / "c").write_text("a b")
    assert "must align" in run("rouge", tmp_path / "r", tmp_path / "c").stderr


def test_one_row_of_a_dataframe_is_scored_without_an_interval(three):
    result = three.evaluate(pd.DataFrame([{"key": "a", "summary": "Dogs sleep a lot."}]))
    assert result.table.loc["outside", "rouge1"] == 100
    assert "[" not in str(result)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"kind": "acts"}, "Unknown kind 'acts'"),
        ({"language": "English"}, "Unknown language 'English'"),
        ({"methods": [len]}, "is not a method"),
        ({"method": "lead"}, "mean `methods`"),
    ],
)
def test_a_slip_in_an_option_is_named(three, options, cause):
    with pytest.raises(UsageError, match=cause):
        three.experiment(**options)


SENTENCES = ("Dogs sleep a lot.", "Mr. Smith's cats chase mice.")


@pytest.mark.parametrize(
    "form",
    [
        "{} {}",
        "{}<n>{}",
        "{}<q>{}",
        "<S> {} </S> <S> {} </S>",
        "<t> {} </t>\n<t> {} </t>",
        "<pad> {} [X_SEP] {}</s>",
    ],
)
def test_a_summary_scores_the_same_however_its_sentences_are_marked(duck, run, tmp_path, form):
    reference, summary = " ".join(SENTENCES[::-1]), form.format(*SENTENCES)
    add(duck, document(BODY, BODY, abstract=reference))
    # Every word and sentence is there, but the longest subsequence of the whole is 6 of 10 words.
    expected = {"rouge1": 100, "rougeL": 60, "rougeLsum": 100}
    for variant in ("standard", "rouge-score"):
        result = duck.evaluate([{"key": "doc", "summary": summary}], measures="rougeLsum", rouge=variant)
        assert dict(result.table.loc["outside", list(expected)]) == pytest.approx(expected)
    scores = structdb.rouge([reference], [summary], measures=expected)
    assert dict(100 * scores.loc[0, list(expected)]) == pytest.approx(expected)
    assert structdb.rouge([reference], [summary]).rouge1[0] == 1
    (tmp_path / "r").write_text(reference)
    (tmp_path / "c").write_text(summary.replace("\n", " "))
    done = run("rouge", tmp_path / "r", tmp_path / "c", "--measures", "rougeLsum", "--format", "json")
    assert json.loads(done.stdout)[-1] == {"measure": "rougeLsum", "precision": 100, "recall": 100, "f1": 100}


def test_the_rouge_score_variant_reads_strings_as_that_package_does():
    reference, summary = "\n".join(SENTENCES[::-1]), "<n>".join(SENTENCES)
    ours = structdb.rouge([reference], [summary], variant="rouge-score", measures="rouge1,rougeLsum")
    for measure, score in RougeScorer(["rouge1", "rougeLsum"]).score(reference, summary).items():
        assert ours[measure][0] == pytest.approx(score.fmeasure) != 1


def test_our_paragraphs_are_split_into_sentences_too(duck):
    add(
        duck,
        document("Mice run from the dogs. The cats run from mice.", abstract="The cats run from the dogs."),
    )
    options = {"methods": "lead", "measures": "rougeLsum", "words": 10, "statistic": "recall"}
    # "run from the dogs" and "the cats run from" together cover the reference.
    assert duck.experiment(unit="paragraph", **options).table.loc["lead", "rougeLsum"] == 100


def test_predictions_in_memory_meet_their_own_items(duck):
    gists = ["Bees visit orchards.", "Ants dig nests.", "Owls hunt voles."]
    frame = pd.DataFrame({"text": [f"{BODY} {gist}" for gist in gists], "summary": gists})
    duck.load(frame, language="en")
    shuffled = frame.iloc[[2, 0, 1]]
    columns = {"id": [2, 0, 1], "prediction": shuffled.summary.tolist()}
    for given in (
        shuffled,
        shuffled.summary,
        shuffled.summary.to_dict(),
        columns,
        pa.table(columns),
        {"prediction": gists},
        pd.Series(gists, index=[7, 8, 9]),
    ):
        assert duck.evaluate(given, methods=[]).table.loc["outside", "rouge1"] == 100
