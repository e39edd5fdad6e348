"""A number, amount, date or citation means the same however it is written."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from structdb.verification.facts import fact_reader

PIECES = ["Article ", "May ", "ſix ", "İ", "²", "٣", " ", "a", "one", *"10.,()-€%/I"]


def read(text, language="en"):
    return [
        (fact.meaning.value, fact.meaning.unit)
        for fact in fact_reader(language).read(text)
        if fact.is_certain
    ]


@pytest.mark.parametrize(
    ("language", "texts", "value", "unit"),
    [
        ("en", ["20", "twenty", "Twenty", "the 20th"], 20, ""),
        (
            "en",
            ["€20 million", "20 000 000 EUR", "EUR 20,000,000", "€20m", "twenty million euros"],
            20_000_000,
            "EUR",
        ),
        ("en", ["0,5 %", "0.5%", ".5 per cent"], Decimal("0.5"), "%"),
        ("en", ["1,125 %", "1.125%"], Decimal("1.125"), "%"),
        ("en", ["two hundred and fifty", "250"], 250, ""),
        ("en", ["twenty-four hours", "a 24-hour limit"], 24, "hour"),
        ("en", ["two and a half years", "2.5 years"], Decimal("2.5"), "year"),
        ("en", ["a five-year term", "five calendar years"], 5, "year"),
        ("en", ["r = −0.30", "(-.3)"], Decimal("-0.3"), ""),
        (
            "en",
            ["25 May 2018", "May 25, 2018", "25th of May 2018", "25.5.2018", "2018-05-25"],
            (2018, 5, 25),
            "",
        ),
        ("en", ["Article 6(1)(a)", "Art. 6 (1) (a)"], "art_6.1.a", ""),
        ("en", ["Annex IV", "ANNEX 4"], "anx_4", ""),
        ("en", ["Regulation (EU) 2016/679"], "2016/679", ""),
        ("fr", ["quatre-vingt-dix jours", "90 jours"], 90, "day"),
        ("fr", ["vingt et un", "21"], 21, ""),
        ("fr", ["1,5 million d’euros", "1 500 000 EUR"], 1_500_000, "EUR"),
        ("de", ["vierundzwanzig Monate", "24 Monaten"], 24, "month"),
        ("de", ["20 Mio. EUR", "20.000.000 Euro"], 20_000_000, "EUR"),
        ("bg", ["двадесет и четири месеца", "24 месеца"], 24, "month"),
        ("es", ["25 de mayo de 2018"], (2018, 5, 25), ""),
    ],
)
def test_spellings_of_one_value(language, texts, value, unit):
    assert [read(text, language) for text in texts] == [[(value, unit)]] * len(texts)


def test_words_that_are_as_often_no_numbers_are_not_asked_about():
    assert read("One of a third country's firms may, once a year, see https://example.org/2020.") == []


def test_numbers_side_by_side_stay_apart():
    assert read("two and three") == [(2, ""), (3, "")]
    assert read("in 2015 100 died, 10-20 fell ill") == [(2015, ""), (100, ""), (10, ""), (20, "")]
    assert read("Articles 5 and 7, 30 days on") == [("art_5", ""), ("art_7", ""), (30, "day")]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.integers(0, 10**12), st.sampled_from(["", " ", ","]))
def test_any_grouping_of_figures_is_read(number, mark):
    assert read(f"about {number:,} of them".replace(",", mark)) == [(number, "")]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES)))
def test_facts_lie_in_the_text_whatever_it_is(pieces):
    text = "".join(pieces)
    assert all(0 <= fact.start < fact.end <= len(text) for fact in fact_reader("en").read(text))
