"""Defined terms, and notices of repeal."""

import pytest

from structdb.document import Paragraph
from structdb.law.definitions import definitions
from structdb.law.notices import repeal_notice
from structdb.text.pipeline import tokenize_documents
from tests.documents import document


def tokenized(*lines, **fields):
    return tokenize_documents([document(*lines, kind="act", **fields)])[0]


def terms(*lines, **fields):
    return [row.term for row in definitions(tokenized(*lines, **fields))]


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("‘kite’ means a tethered craft;", ["kite"]),
        ("'kite` shall mean a tethered craft;", ["kite"]),
        ('"kite": any tethered craft;', ["kite"]),
        ("kite means a tethered craft;", ["kite"]),
        ("‘kite’ or ‘glider’ means a craft;", ["kite", "glider"]),
        ("‘flyer’s licence’ means a permit;", ["flyer’s licence"]),
        ("‘flyers’ union’ means a body;", ["flyers’ union"]),
        ("‘flyer’ means a person (‘holder’) who flies;", ["flyer", "holder"]),
        ("anything sent by means of a line;", []),
    ],
)
def test_entries_of_a_definitions_article(entry, expected):
    assert terms("# Article 2: Definitions", "The following definitions apply:", f"(a) {entry}") == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("A Kite Agency (‘the Agency’) is established.", ["Agency"]),
        ("A Kite Office (hereinafter the Office) is established.", ["Office"]),
        ("This applies to kites, hereinafter called 'craft`, in flight.", ["craft"]),
        ("For the purposes of this Article, ‘height’ means height above ground.", ["height"]),
        ("The label shall read ‘keep away from wires’.", []),
        ("The flyer's means of transport and the owner's means are listed.", []),
    ],
)
def test_terms_in_running_text(sentence, expected):
    assert terms("# Article 1", sentence) == expected


def test_a_definition_has_its_sub_points_and_not_the_next_entry():
    tree = document("# Article 2: Definitions", "1. ‘kite’ means:", "(a) a box;", "(b) a delta;", kind="act")
    tree.sections[0].children += [Paragraph("‘line’ means a cord.", label="2.")]
    tree.sections[0].children += [Paragraph("‘reel’ means a spool.", "quote")]
    assert [row.text for row in definitions(tokenize_documents([tree])[0])] == [
        "‘kite’ means:\n(a) a box;\n(b) a delta;",
        "‘line’ means a cord.",
    ]


@pytest.mark.parametrize(
    ("language", "lead_in", "entry", "running", "expected"),
    [
        (
            "fr",
            "On entend par:",
            "«fil», toute corde;",
            "L’agence (ci-après dénommée l’«Agence») agit.",
            ["fil", "Agence"],
        ),
        (
            "de",
            "Im Sinne dieser Verordnung bezeichnet der Ausdruck:",
            "„Leine“ jede Schnur;",
            "Das Amt (im Folgenden „Amt“) handelt.",
            ["Leine", "Amt"],
        ),
        (
            "bg",
            "За целите на настоящия регламент:",
            "„въже“ означава всяка връв;",
            "Агенция (наричана по-долу „Агенцията“) действа.",
            ["въже", "Агенцията"],
        ),
    ],
)
def test_other_languages(language, lead_in, entry, running, expected):
    assert (
        terms("# Article 2", lead_in, f"(a) {entry}", "# Article 3", running, language=language) == expected
    )


def test_a_notice_of_repeal_names_the_repealing_act_and_the_last_text():
    notice = repeal_notice(
        tokenized(
            "Repealed by:",
            "Regulation (EU) 2099/7 of 1 May 2099",
            "The final consolidated version is available at: http://example.org/?uri=CELEX:02098R0001-20990101",
        )
    )
    assert notice.repealed_by == ["Regulation (EU) 2099/7 of 1 May 2099"]
    assert notice.last_version == "02098R0001-20990101"
    assert repeal_notice(tokenized("# Article 1", "Repealed by:")) is None
