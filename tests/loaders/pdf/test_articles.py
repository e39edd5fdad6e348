import pytest

from structdb.document import Paragraph, Section
from structdb.errors import BadInput
from tests.loaders.pdf.test_acts import load
from tests.loaders.pdf.typesetting import ABSTRACT, FILLER, Paper, paper


@pytest.fixture(scope="module")
def article():
    return load(*paper())


def test_the_front_page_gives_title_doi_abstract_and_keywords(article):
    assert (article.kind, article.key, article.title) == (
        "article",
        "10.9999/hives.12",
        "Hedges and the bees of farms",
    )
    assert (article.sections[0].kind, article.sections[0].children[0].text) == ("abstract", ABSTRACT)
    assert article.keywords == ["bees", "hedges"]


def test_sections_nest_by_their_numbers_and_end_before_the_bibliography(article):
    assert [(s.label, s.title) for s in article.sections[1:]] == [
        ("1.", "Introduction"),
        ("2.", "Methods"),
        ("3.", "Results"),
    ]
    assert article.sections[2].children[0].title == "Farms"
    assert article.left_out["bibliography"] == 13


def test_a_sentence_goes_on_past_a_caption_and_a_running_head(article):
    assert [node.text for node in article.walk() if isinstance(node, Paragraph)][1:] == [
        "Bees are in decline.[1,2] " + FILLER,
        FILLER,
        "We walked along each of the hedges and counted the bees that we saw on every flower within 2 m^2.",
        "Farms with hedges had twice as many bees as the others.",
    ]


def test_a_report_is_a_text_with_all_its_paragraphs():
    report = Paper().text("The state of the hives", 18).text(FILLER).text("Costs", font="bold").text(ABSTRACT)
    document = load(report)
    assert (document.kind, document.title) == ("text", "The state of the hives")
    assert [n.title if isinstance(n, Section) else n.text for n in document.walk()] == [
        None,
        FILLER,
        "Costs",
        ABSTRACT,
    ]


def test_a_table_between_level_rules_is_left_out():
    first = Paper().text("The state of the hives", 18).text(FILLER)
    second = Paper().text("Table 1. Bees by farm.").rule(60, 90, 540, 90).rule(60, 140, 540, 140)
    second.text(
        "The farm by the river, with hedges, 412 bees\nThe farm on the hill, with no hedges, 198 bees"
    )
    document = load(first, second.column(60, 540, 170).text("Results", font="bold").text(ABSTRACT))
    assert [node.text for node in document.walk() if isinstance(node, Paragraph)] == [FILLER, ABSTRACT]


def test_a_form_is_refused_rather_than_summarised_by_its_one_sentence():
    form = Paper().text("Please fill in all of the boxes.")
    for number in range(25):
        form.text(f"Hive number {number}")
    with pytest.raises(BadInput, match="only 7 of its 82 words are running text"):
        load(form)
