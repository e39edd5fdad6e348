import pytest

from structdb.document import Paragraph, Section
from structdb.errors import BadInput
from tests.loaders.pdf.test_acts import load
from tests.loaders.pdf.typesetting import Paper

ABSTRACT = "We counted the bees on forty farms, and found that hedges double their number."
FILLER = "The farms lay in one valley, and all of them grew the same crops in that year."


def page(number):
    return Paper(right=290).put("Journal of Hives 12 (2099)", 60, 40, 8).put(str(number), 300, 810, 8)


@pytest.fixture(scope="module")
def article():
    first = (
        page(1)
        .column(60, 540, 80)
        .text("Journal of Hives", 22)
        .text("Hedges and the bees of farms", 18, "bold")
    )
    first.text("A. Writer^{1} and B. Writer^{2}").text("https://doi.org/10.9999/hives.12", 8)
    first.text("Abstract", font="bold").text(ABSTRACT, 9).text("Keywords: bees; hedges", 9)
    first.column(60, 290, 300).text("1. Introduction", 12, "bold").text(
        "Bees are in decline.^{1,2} " + FILLER
    )
    first.text("2. Methods", 12, "bold").text("2.1. Farms", font="italic").text(FILLER)
    first.column(310, 540, 300).text(
        "We walked along each of the hedges and\ncounted the bees that we saw on every"
    )
    second = page(2).text("Figure 1. The valley and the farms that lie in it.").text("flower within 2 m^{2}.")
    second.text("3. Results", 12, "bold").text("Farms with hedges had twice as many bees as the others.")
    second.text("References", 12, "bold").text("1. Writer A. The bees of the valley. Hives 2098; 11: 1-9.")
    return load(first, second)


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
