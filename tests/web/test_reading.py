"""The API behind the pages, the self-contained page, and what a notebook shows."""

import pytest
from lxml import html

from structdb.errors import NotFound, UsageError
from structdb.reading.comparison import Comparison
from tests.web.support import MARKUP, ODD_KEY, texts


def test_blocks_follow_the_source(library):
    marked = library.read("32099R0001", [], language="en")
    assert [(b.kind, b.label, b.depth, list(b.sentences)) for b in marked.blocks if b.section] == [
        ("section", "Preamble", 0, []),
        ("text", None, 0, [1]),
        ("section", "CHAPTER I", 0, [2]),
        ("section", "Article 1", 1, [3]),
        ("text", "1.", 1, [4]),
        ("item", "(a)", 2, [5]),
        ("item", "(b)", 2, [6]),
        ("text", "2.", 1, [7]),
        ("section", "Article 2", 1, [8]),
        ("text", None, 0, [9]),
    ]


def test_marks_are_what_summarize_chooses(library):
    marked = library.read("10.1/bees", ["lead", "oracle"], sentences=2)
    for i, method in enumerate(["lead", "oracle"]):
        (summary,) = library.summarize("10.1/bees", method, sentences=2)
        own = sorted(position for position, holders in marked.marks.items() if i in holders)
        assert [marked.sentences[position] for position in own] == summary.text.split("\n")


def test_rouge_against_the_human_summary(library):
    comparison = library.read("10.1/bees", "lead", sentences=1).comparison
    # "Wild bees visit hedges in spring" and "Wild bees prefer willow hedges in spring"
    assert comparison.scores == [pytest.approx({"rouge1": 10 / 13, "rouge2": 6 / 11, "rougeL": 10 / 13})]
    assert [piece.text for piece in comparison.reference[0] if piece.matched] == [
        *("Wild bees", "hedges in spring")
    ]


def test_a_word_is_matched_only_as_often_as_both_texts_have_it():
    comparison = Comparison.of(["Fee, fee and due."], [["A fee."], ["Due fee fee fee."]], [{}, {}])
    assert [piece for piece in comparison.reference[0] if piece.matched] == [
        *(("Fee", (0, 1)), ("fee", (1,)), ("due", (1,)))
    ]
    assert [piece.text for piece in comparison.summaries[1][0]] == ["", "Due fee fee", " fee."]


def test_an_act_is_compared_with_the_key_points_in_its_language(library):
    assert library.read("32099R0001", "lead", language="en").reference.sentences == [
        "Each ship pays a harbour fee."
    ]
    assert library.read("32099R0001", "lead", language="bg").comparison is None
    with pytest.raises(UsageError, match="needs a human summary"):
        library.read("32099R0001", "oracle", language="bg")


def test_shading_has_the_metrics_value_for_each_body_sentence(library):
    matrix = library.features("10.1/bees", "tfidf")
    values = library.read("10.1/bees", [], shade="tfidf").values
    assert values == dict(zip(matrix["position"], matrix["tfidf"], strict=True))


def test_a_key_is_never_read_as_a_file(duck_library, examples):
    with pytest.raises(NotFound):
        duck_library.read(str(examples / "acts" / "32099R0001.html"))


def test_the_library_finds_words_in_titles_and_keys(library):
    assert library.library("DUES regulation")["language"].tolist() == ["en"]
    assert library.library("регламент 32099r")["language"].tolist() == ["bg"]
    assert library.library("%").empty


def test_a_runs_item_is_as_it_was_scored(library):
    scored = {row["method"]: row for row in library.run_summaries(1) if row["key"] == "10.1/bees"}
    item = library.run_item(1, scored["lead"]["item"], ["lead"])
    (summary,) = item.comparison.summaries
    assert "\n".join("".join(piece.text for piece in line) for line in summary) == scored["lead"]["summary"]
    assert item.comparison.scores[0]["rouge1"] == pytest.approx(5 / 7)
    for run, name in ((1, "absent"), (10**12, scored["lead"]["item"])):
        with pytest.raises(NotFound):
            library.run_item(run, name)


def test_the_html_format_is_one_page_that_fetches_nothing(run, examples):
    files = [examples / "acts" / "32099R0001.html", examples / "articles" / "river-dna.xml"]
    options = ["--method", "lead", "--sentences", 2]
    output = run("summarize", *files, *options, "--format", "html").stdout
    page = html.fromstring(output)
    chosen = run("summarize", *files, *options, "--format", "text").stdout
    assert texts(page, "//mark") == [line for line in chosen.splitlines() if line]
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert {link.removeprefix("#") for link in page.xpath("//a/@href")} <= set(ids)
    assert not page.xpath("//script | //*[@src] | //link[@rel='stylesheet']")
    assert "url(" not in output


def test_a_notebook_shows_summaries_results_and_searches_as_escaped_html(duck_library):
    summaries = duck_library.summarize(ODD_KEY, "lead")
    for shown in (summaries, summaries[0], duck_library.search("payload")):
        page = html.fromstring(shown._repr_html_())
        assert MARKUP in page.text_content()
        assert not page.xpath("//script | //img | //b")
    table = html.fromstring(duck_library.run(1)._repr_html_())
    assert texts(table, "//tbody/tr/*[1]") == ["lead", "tfidf", "oracle"]
