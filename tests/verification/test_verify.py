"""`verify` as a method, a command, a page and a measure."""

import json

import pytest
from click.testing import CliRunner

import structdb
from structdb.cli import cli
from structdb.errors import BadInput, NotFound

ACT = "examples/acts/32099R0001.html"
SOURCE = """Firms that dump waste in a river shall pay a fine of up to 20 000 000 EUR.
A firm shall report each spill to the agency within twenty days.
Inspectors shall visit 30 sites in 2030 and 40 sites in 2031.
These rules apply from 25 May 2030."""


def flagged(summary, source=SOURCE):
    found = structdb.open(":memory:").verify(summary, source, language="en")
    return [text for sentence in found for text in sentence.unsupported]


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        (SOURCE, []),
        (
            "Dumping waste costs up to €20 million. Spills are reported in 20 days, from May 2030.",
            ["May 2030"],
        ),
        ("Dumping waste costs up to €2 million, or $20 million.", ["€2 million", "$20 million"]),
        ("Spills are reported within 30 days.", ["30 days"]),  # 30 stands elsewhere
        ("Spills are reported within 20 months.", ["20 months"]),
        ("Inspectors shall visit 40 sites in 2030 and 30 sites in 2031.", ["40", "30"]),
        ("The rules apply from May 2030.", []),
        ("The rules apply from 25 June 2030.", ["25 June 2030"]),
    ],
)
def test_what_the_support_does_not_hold(summary, expected):
    assert flagged(summary) == expected


def test_a_cited_article_is_held_by_the_place_of_the_support():
    sentence = "Under Article {}, producers must supply spare cells to repairers for 7 years."
    assert flagged(sentence.format(4), ACT) == []
    assert flagged(sentence.format(7), ACT) == ["Article 7"]


def test_a_date_that_the_act_counts_from_its_publication_is_held():
    # Published on 20 January, and in force on the twentieth day after.
    assert flagged("It entered into force on 9 February 2099.", ACT) == []
    assert flagged("It entered into force on 8 February 2099.", ACT) == ["8 February 2099"]


def test_an_abstract_does_not_vouch_for_itself():
    store = structdb.open(":memory:")
    store.load(
        [{"id": "a", "text": "We counted 12 bees in the hive.", "summary": "We saw 13 bees."}], language="en"
    )
    assert store.verify("a", "a")[0].unsupported == ["13"]
    result = store.evaluate(["We saw 13 bees and 12 bees."], name="mine", measures="unsupported")
    assert result.table.unsupported.to_dict() == {"lead": 0, "mine": 1}


def test_the_command_gives_json_and_a_page_in_which_text_stays_text(tmp_path):
    path = tmp_path / "summary.md"
    path.write_text("\ufeffProducers supply <script> spare cells for **nine years**.\r\n", "utf-8")
    found = json.loads(CliRunner().invoke(cli, ["verify", str(path), ACT, "--format", "json"]).stdout)
    assert (found[0]["support"][0]["path"], found[0]["unsupported"]) == ("Article 4(1)", ["nine years"])
    page = CliRunner().invoke(cli, ["verify", str(path), ACT, "--format", "html"]).stdout
    assert "<mark>nine years</mark>" in page and "<script>" not in page and "not meaning" in page


def test_a_missing_or_empty_summary_is_refused():
    with pytest.raises(NotFound, match="not a file"):
        flagged("my summary.txt")
    with pytest.raises(BadInput, match="empty"):
        flagged("")
