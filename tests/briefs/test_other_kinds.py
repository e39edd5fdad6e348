"""The briefs of articles, judgments and plain text."""

from structdb.briefs.compose import make_brief
from structdb.document import Paragraph, Section
from structdb.metrics.document_view import DocumentView
from structdb.text.pipeline import tokenize_documents
from tests.documents import document, view_of

BODY = (
    "# Introduction",
    "Bees are declining across Europe. We aimed to learn whether hedges help them.",
    "# Methods",
    "The study was approved by the ethics board. We recorded the bees on forty farms for two years.",
    "# Results",
    "We found twice as many bees on the farms with hedges.",
    "# Discussion",
    "Our study has several limitations. First, all farms lay in one valley. Second, both years were dry.",
    "In conclusion, hedges seem to be good for wild bees.",
)


def texts(brief):
    return {part.name: [sentence.text for sentence in part.sentences] for part in brief.parts}


def test_an_article_without_an_abstract_is_read_by_its_sections():
    assert texts(make_brief(view_of(*BODY, kind="article"))) == {
        "aim": ["We aimed to learn whether hedges help them."],
        "methods": ["We recorded the bees on forty farms for two years."],
        "findings": ["We found twice as many bees on the farms with hedges."],
        "limits": ["First, all farms lay in one valley.", "Second, both years were dry."],
        "conclusion": ["In conclusion, hedges seem to be good for wild bees."],
    }


def test_the_abstract_comes_first_and_its_background_is_no_finding():
    abstract = (
        "Earlier counts showed that bees are declining.",
        "Here we test whether hedges help.",
        "Forty farms were compared over two years.",
        "Farms with hedges had significantly more bees.",
        "These results suggest that hedges should be kept.",
    )
    found = texts(make_brief(view_of(*BODY, kind="article", abstract=" ".join(abstract))))
    assert [found[name][0] for name in ("aim", "methods", "findings", "conclusion")] == list(abstract[1:])


def test_a_text_without_findings_gets_its_main_points():
    brief = make_brief(view_of("The shop opens at nine on weekdays. It stays closed on Sundays."))
    assert texts(brief) == {"points": ["The shop opens at nine on weekdays.", "It stays closed on Sundays."]}


def case(key):
    tree = document(
        "# Judgment", "1. This request for a preliminary ruling concerns kites.", key=key, kind="judgment"
    )
    lead_in = Paragraph("On those grounds, the Court hereby rules:")
    answers = [
        Paragraph(f"Article {n} must be read {'very ' * 300}narrowly.", "item", f"{n}.", lead_in)
        for n in (1, 2, 3)
    ]
    tree.sections.append(Section("ruling", children=[lead_in, *answers]))
    return make_brief(DocumentView(tokenize_documents([tree])[0]))


def test_a_ruling_is_given_whole_however_long():
    brief = case("62030CJ0001")
    assert texts(brief)["subject"] == ["This request for a preliminary ruling concerns kites."]
    assert [sentence.label for sentence in brief["ruling"].sentences] == [None, "1.", "2.", "3."]


def test_an_advocate_generals_opinion_does_not_pass_for_a_ruling():
    brief = case("62030CC0001")
    assert [part.name for part in brief.parts] == ["subject", "closing"]
    assert "does not bind the Court" in brief.notes[0]
