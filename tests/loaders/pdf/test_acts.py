from datetime import date

import pytest

from structdb.document import Paragraph, Section
from structdb.loaders import Source, read
from tests.loaders.pdf.typesetting import Paper, annex, journal_page, pdf, regulation


def load(*pages, name="download.pdf"):
    return read(Source(name, name, pdf(*pages)))[0]


def paragraphs(node):
    return [(p.kind, p.label, p.text) for p in node.walk() if isinstance(p, Paragraph)]


def sections(document, kind):
    return [node for node in document.walk() if isinstance(node, Section) and node.kind == kind]


@pytest.fixture(scope="module")
def act():
    return load(*regulation(), annex())


def test_the_masthead_and_title_give_the_key_and_the_issue(act):
    assert (act.key, act.kind, act.language) == ("32099R0007", "act", "en")
    assert act.title == "COMMISSION REGULATION (EU) 2099/7 of 1 February 2099 on the marking of hives"
    assert (act.edition.issue, act.published_on) == ("L 12", date(2099, 2, 3))


def test_a_sentence_goes_on_in_the_next_column_past_the_footnote(act):
    assert paragraphs(act)[1:5] == [
        ("citation", None, "Having regard to the Treaty on the Functioning of the European Union,"),
        ("formula", None, "Whereas:"),
        (
            "recital",
            "(1)",
            "Beekeepers move their hives across borders, and a well-known mark "
            "helps the authorities to trace them.",
        ),
        ("recital", "(2)", "The mark should be both a well-known one, and be legible to all beekeepers."),
    ]


def test_a_reference_at_the_top_of_a_page_is_no_heading(act):
    first, second = sections(act, "article")
    assert (first.label, first.title, second.label, second.title) == ("Article 1", "Marks", "Article 2", None)
    assert paragraphs(first) == [
        (
            "text",
            "1.",
            "Each hive shall bear a mark of 20 cm², which is the one set out in Annex I to this Regulation.",
        ),
        ("text", "2.", "The mark shall show:"),
        ("item", "(a)", "the keeper; and"),
        ("item", "(b)", "the year."),
    ]


def test_a_ruled_table_is_kept_as_rows(act):
    (found,) = sections(act, "annex")
    assert (found.label, found.title) == ("ANNEX I", "Colours")
    assert [text for kind, _, text in paragraphs(found) if kind == "text"] == [
        "The colour of the mark shall follow the year in which the queen was born."
    ]
    rows = [text for kind, _, text in paragraphs(found) if kind == "row"]
    assert rows == ["Year | Colour", "2099 | Green", "2100 | Blue"]


def test_a_single_page_loses_its_masthead_too():
    page = Paper(y=110).put("Official Journal", 60, 30).put("EN", 520, 30).put("L series", 490, 42)
    page.put("2099/8", 280, 65).put("4.2.2099", 490, 65).heading("COUNCIL DECISION (EU) 2099/8")
    page.text("THE COUNCIL OF THE EUROPEAN UNION,").text("HAS ADOPTED THIS DECISION:").heading("Article 1")
    page.text("The fee is waived.").put("ELI: http://data.europa.eu/eli/dec/2099/8/oj", 60, 800).put(
        "1/1", 520, 800
    )
    act = load(page)
    assert (act.key, act.title, act.edition.issue) == ("32099D0008", "COUNCIL DECISION (EU) 2099/8", "2099/8")
    assert paragraphs(act)[-1] == ("text", None, "The fee is waived.")


def test_articles_at_the_top_of_each_page_are_no_running_head():
    pages = [
        journal_page(n).heading(f"Article {n}").text(f"The {animal} shall be kept in the open air.")
        for n, animal in enumerate(["bees", "hens", "goats"], 1)
    ]
    assert [a.label for a in sections(load(*pages), "article")] == ["Article 1", "Article 2", "Article 3"]


def test_a_proposal_has_its_number_its_memorandum_and_its_articles():
    cover = Paper().text("Brussels, 5.1.2099").text("COM(2099) 14 final").text("2099/0003 (COD)")
    cover.heading("Proposal for a").heading("REGULATION OF THE COUNCIL").heading("on hives").put(
        "EN", 60, 800
    )
    reasons = Paper().heading("EXPLANATORY MEMORANDUM").text("1. CONTEXT", font="bold")
    reasons.text("Hives are moved more often than they were^{1}, and the rules are out of date.")
    reasons.rule(60, 740, 200, 740).put("^{1} See the report on bees.", 60, 755, 8)
    text = Paper().heading("2099/0003 (COD)").heading("Proposal for a").heading("REGULATION OF THE COUNCIL")
    text.text("THE COUNCIL OF THE EUROPEAN UNION,").text("HAS ADOPTED THIS REGULATION:")
    text.heading("Article 1\nSubject matter", font="italic").text("This Regulation applies to hives.")
    act = load(cover, reasons, text)
    assert (act.key, act.published_on) == ("52099PC0014", date(2099, 1, 5))
    assert act.title == "Proposal for a REGULATION OF THE COUNCIL on hives"
    assert act.sections[0].title == "EXPLANATORY MEMORANDUM"
    assert [text for *_, text in paragraphs(act.sections[0])] == [
        "Hives are moved more often than they were, and the rules are out of date."
    ]
    assert [(a.label, a.title) for a in sections(act, "article")] == [("Article 1", "Subject matter")]


def test_text_on_the_page_of_a_proposals_cover_is_kept():
    page = Paper().text("COM(2099) 14 final").text("2099/0003 (COD)").heading("Proposal for a")
    page.heading("COUNCIL DECISION").heading("on hives").heading("EXPLANATORY MEMORANDUM")
    for number in range(20):
        page.text(f"The keepers of region {number} have asked for it.")
    act = load(page)
    assert (act.title, len(paragraphs(act))) == ("Proposal for a COUNCIL DECISION on hives", 20)


def test_a_consolidation_has_its_own_key():
    page = Paper().put("02099R0007 — EN — 01.06.2099 — 001.001 — 1", 280, 40)
    page.heading("COMMISSION REGULATION (EU) 2099/7").heading("Article 1").text(
        "Each hive shall bear a mark."
    )
    act = load(page)
    assert (act.key, act.work_key) == ("02099R0007-20990601", "32099R0007")


def test_columns_are_read_in_turn_though_the_file_draws_them_row_by_row():
    left = [f"the keepers in region number {n} and" for n in range(10, 24)]
    right = [f"the growers in region number {n} and" for n in range(30, 44)]
    page = journal_page(1).heading("COUNCIL DECISION (EU) 2099/8").heading("Article 1")
    for row, (one, other) in enumerate(zip(left, right, strict=True)):
        page.put(one, 60, 140 + 12 * row).put(other, 310, 140 + 12 * row)
    assert [text for *_, text in paragraphs(load(page))] == [" ".join(left + right)]


def test_contents_and_a_footnote_that_runs_over_the_page_are_left_out():
    first, second = regulation()
    second.rule(60, 750, 540, 750).put("and the note goes on here.", 60, 762, 8).put(
        "It ends here.", 60, 790, 8
    )
    contents = journal_page(3).text("Contents")
    for number in ("I", "II", "III"):
        contents.text(f"ANNEX {number} . . . . . . . . . . 4")
    assert paragraphs(load(first, second, contents)) == paragraphs(load(*regulation()))


def test_a_quotation_ends_though_its_closing_mark_follows_a_footnote():
    page = journal_page(1).heading("COUNCIL DECISION (EU) 2099/8").heading("Article 1")
    page.text("(1) paragraph 3 is replaced by the following:").text(
        "‘3. The fee of Decision 2098/1 (*) is due."
    )
    page.rule(60, page.y, 110, page.y).column(60, 540, page.y + 12).text("(*) OJ L 1, 2.1.2098, p. 1.’;")
    page.text("(2) paragraph 4 is deleted.")
    assert [kind == "quote" for kind, *_ in paragraphs(load(page))] == [False, True, False]
