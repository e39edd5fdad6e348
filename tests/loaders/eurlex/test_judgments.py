"""Judgments, opinions and orders."""

from datetime import date

import pytest

from structdb.loaders.dates import read_written_date
from tests.loaders.eurlex.pages import load, outline, p


def court_page(celex, *body):
    return load(
        f"<html><head><title>{celex}</title></head><body>{''.join(body)}</body></html>", language="en"
    )


def point(label, text):
    return f"<table><tr><td>{p('coj-count', label)}</td><td>{p('coj-normal', text)}</td></tr></table>"


@pytest.mark.parametrize(
    ("head", "parties"),
    [
        (
            ["REQUEST made on 7 May 2098, in the proceedings", "Kite BV", "v", "Town of Wind,"],
            "Kite BV v Town of Wind, ",
        ),
        (
            [
                "Kite, Inc., established in Ghent, represented by A. Tail,",
                "applicant,",
                "v",
                "Council, represented by B. Line,",
            ],
            "Kite, Inc. v Council, ",
        ),
        (["REQUEST made on 7 May 2098, in the criminal proceedings against", "KL,"], "KL, "),
        ([], ""),
    ],
)
def test_a_judgment_has_its_date_and_parties(head, parties):
    document = court_page(
        "62099CJ0001",
        p("coj-sum-title-1", "JUDGMENT OF THE COURT", "5 December 2099"),
        p("coj-normal", "In Case C‑1/99,", *head, "THE COURT,", "gives the following"),
        p("coj-sum-title-1", "Judgment") + point("1", "Kites fly."),
    )
    assert document.title == f"JUDGMENT OF THE COURT 5 December 2099, {parties}C‑1/99"
    assert document.published_on == date(2099, 12, 5)


def test_an_opinion_has_sections_and_no_contents():
    document = court_page(
        "62099CC0001",
        p("coj-sum-title-1", "OPINION OF ADVOCATE GENERAL", "STRING", "delivered on 1 March 2099"),
        p("coj-subtitle", "Case C‑1/99") + p("coj-sum-title-1", "Table of contents"),
        f"<table><tr><td> </td><td>{p('coj-NTOC2', 'I. Analysis')}</td></tr></table>",
        p("coj-normal", "I. Analysis", "A. Kites", "1. Their tails") + point("1.", "Tails are long."),
        p("coj-normal", "B. Drones") + point("2.", "Drones have none."),
        p("coj-normal", "II. Conclusion") + point("3.", "I propose that the answer is no."),
    )
    assert document.published_on == date(2099, 3, 1)
    assert outline(document)[2:] == [
        "[section] I.: Analysis",
        " [section] A.: Kites",
        "  [section] 1.: Their tails",
        "   text 1. Tails are long.",
        " [section] B.: Drones",
        "  text 2. Drones have none.",
        "[ruling] II.: Conclusion",
        " text 3. I propose that the answer is no.",
    ]


def test_an_order_in_simplified_markup_is_a_judgment():
    def part(anchor, heading, *texts):
        return f'<a name="{anchor}"/><h2 class="rech">{heading}</h2>' + "".join(f"<p>{t}</p>" for t in texts)

    document = court_page(
        "62099TO0001_EN",
        '<div class="texte"><p><a href="#I1">Parties</a><br/><a href="#MO">Grounds</a></p>',
        part("I1", "Parties", "In Case T-1/99,", "Kite BV,", "v", "Council,"),
        part("MO", "Grounds", "Law", "1. The action is late.", "Costs", "2. Kite BV pays."),
        part("DI", "Operative part", "On those grounds,", "THE COURT", "orders:", "1. It is dismissed."),
        "<p>Luxembourg, 22 January 2099</p></div>",
    )
    assert (document.kind, document.key) == ("judgment", "62099TO0001")
    assert (document.title, document.published_on) == ("Kite BV v Council, T-1/99", date(2099, 1, 22))
    assert outline(document)[5:-1] == [
        "[section] Grounds",
        " [section] Law",
        "  text 1. The action is late.",
        " [section] Costs",
        "  text 2. Kite BV pays.",
        "[ruling] Operative part",
        " text On those grounds, THE COURT orders:",
        " item 1. It is dismissed. < On",
    ]


@pytest.mark.parametrize(
    ("language", "text", "month"),
    [
        ("fr", "1er juillet 2020", 7),
        ("es", "de 1 de enero de 2020", 1),
        ("el", "της 1ης Μαΐου 2020", 5),
        ("bg", "1 юни 2020 година", 6),
        ("fi", "1 päivänä marraskuuta 2020", 11),
        ("cs", "1. července 2020", 7),
        ("cs", "1. června 2020", 6),
        ("cs", "1. listopadu 2020", 11),
        ("hr", "1. listopada 2020.", 10),
        ("pl", "z dnia 1 lipca 2020 r.", 7),
        ("lv", "2020. gada 1. jūlijā", 7),
        ("lt", "2020 m. rugsėjo 1 d.", 9),
        ("hu", "2020. március 1.", 3),
        ("mt", "1 ta’ Diċembru 2020", 12),
        ("ga", "1 Deireadh Fómhair 2020", 10),
    ],
)
def test_a_date_is_read_in_any_language(language, text, month):
    assert read_written_date(text, language) == date(2020, month, 1)
