"""Comparing two versions of an act."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from structdb.document import Paragraph, Section
from structdb.law.versions import changes
from structdb.law.wordmarks import changed_words
from structdb.text.pipeline import tokenize_documents
from tests.documents import document


def differences(old, new):
    found = changes(*tokenize_documents([document(*old, kind="act"), document(*new, kind="act")]))
    return [(change.provision, change.change) for change in found]


def test_changes_come_in_reading_order_with_the_removed_where_they_stood():
    old = ["# Article 1", "1. Kites need:", "(a) a line;", "(b) a tail.", "# Article 2", "Fees are due."]
    new = ["# Article 1", "1. Kites need:", "(a) a red line;", "(b) a tail;", "(c) a light."]
    assert differences([*old, "# Article 3", "It applies."], [*new, "# Article 3", "It applies."]) == [
        ("art_1.1.a", "changed"),
        ("art_1.1.c", "added"),
        ("art_2", "removed"),
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            ['A "kite" needs co-operation under Article 3 (1).'],
            ["A ‘kite’ needs cooperation under Article 3(1)."],
        ),
        (["The fee is EUR 1 000 for 2031-2032."], ["The fee is EUR 1000 for 2031–2032."]),
        (["Kites need: (a) a line, (b) a tail."], ["Kites need:", "(a) a line", "(b) a tail."]),
    ],
)
def test_typography_and_layout_are_no_change(old, new):
    assert differences(["# Article 1: SCOPE", *old], ["# Article 1: Scope", *new]) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The limit is 1.5 m.", "The limit is 15 m."),
        ("The limit is 1,5 m.", "The limit is 15 m."),
        ("It is stored at -5 degrees.", "It is stored at 5 degrees."),
        ("Articles 1-5 apply.", "Articles 15 apply."),
        ("The limit is 10⁵ cells.", "The limit is 105 cells."),
        ("The mass is < 5 kg.", "The mass is ≤ 5 kg."),
        ("Kites which are red are banned.", "Kites, which are red, are banned."),
    ],
)
def test_small_marks_that_change_the_sense_are_a_change(old, new):
    assert differences(["# Article 1", old], ["# Article 1", new]) == [("art_1", "changed")]


def test_a_preamble_that_a_consolidation_leaves_out_was_not_removed():
    assert differences(["# Preamble", "Kites matter.", "# Article 1", "Fly."], ["# Article 1", "Fly."]) == []


def test_nor_were_the_signatures():
    old, new = (document("# Article 1", "Fly.", kind="act") for _ in range(2))
    binding = Paragraph("This Regulation shall be binding in its entirety.", "formula")
    old.sections.append(Section("final", children=[binding, Paragraph("Done at Brussels.", "signature")]))
    new.sections.append(Section("final", children=[binding]))
    assert changes(*tokenize_documents([old, new])) == []


def test_only_the_changed_words_are_marked():
    spans = changed_words("Producers report within 30 days.", "Producers report within two months.")
    assert [(span.change, span.text.strip()) for span in spans if span.change != "same"] == [
        ("removed", "30 days"),
        ("added", "two months"),
    ]


TEXTS = st.lists(st.lists(st.sampled_from(["kite", "tethering", "of", "12"]), min_size=1).map(" ".join)).map(
    "\n".join
)


@given(TEXTS, TEXTS)
def test_both_texts_can_be_read_back_from_the_marks(old, new):
    spans = changed_words(old, new)
    for text, left_out in ((old, "added"), (new, "removed")):
        kept = "".join(span.text for span in spans if span.change != left_out)
        assert "".join(kept.split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("old", "new", "is_change"),
    [
        ("See Directive 2031/7/EU of the Council.", "See Directive 2031/7/EU of the Council (12).", False),
        ("See Regulation 2031/7 and point (3).", "See Regulation 2031/7 (4) and point (3).", False),
        ("Note: kites fly.", "Note: (³) kites fly.", False),
        ("See point (3).", "See point (4).", True),
        ("See Article 5.", "See Article 5 (1).", True),
        ("See Article 5 bis.", "See Article 5 bis (1).", True),
        ("See Annex II.", "See Annex II (3).", True),
    ],
)
def test_a_footnote_call_is_no_change_but_a_point_is(old, new, is_change):
    for pair in ((old, new), (new, old)):
        assert bool(differences(*(["# Article 1", text] for text in pair))) == is_change
