"""Summaries on a topic, of a part, of several documents, and in the reader's language."""

import csv
import io
import json

import pytest
from click.testing import CliRunner

import structdb
from structdb.cli import cli
from structdb.errors import Note, NotFound, UsageError
from tests.documents import add, document
from tests.summarizers.test_alignment import ENGLISH, FRENCH

pytestmark = pytest.mark.filterwarnings("ignore:The model has no word statistics")
ACT = (
    "# CHAPTER I: General provisions",
    "## Article 1: Subject matter",
    "This Regulation lays down rules on the keeping of bees in towns.",
    "## Article 2: Young keepers",
    "A child may keep a hive only with the consent of a parent.",
    "# CHAPTER II: Inspections, appeals and penalties",
    "## Article 3: Inspections",
    "The authority shall inspect each hive once a year.",
    "## Article 4: Fines",
    "A keeper shall pay up to EUR 500 where:",
    "(a) the hive is not registered in time; and",
    "(b) the keeper has been warned before.",
)
OTHER = (
    "# Article 1: Inspections",
    "The authority shall inspect each hive once a year.",
    "# Article 2: Sheds",
    "The authority shall not inspect each hive once a year.",
)


@pytest.fixture(scope="module")
def acts(tmp_path_factory):
    store = structdb.open(tmp_path_factory.mktemp("focus") / "acts.duckdb")
    add(store, document(*ACT, key="A", kind="act"), document(*OTHER, key="B", kind="act"))
    return store


def provisions(summary):
    return [sentence.provision for sentence in summary.sentences]


@pytest.mark.parametrize("budget", [{}, {"sentences": 6}, {"words": 5}])
def test_a_topic_gets_its_whole_rule_and_nothing_else(acts, budget):
    (summary,) = acts.summarize("A", about="penalties", **budget)
    assert provisions(summary) == ["art_4", "art_4.a", "art_4.b"]
    assert summary.to_dict()["about"] == "penalties"


def test_an_irregular_plural_is_found(acts):
    assert provisions(acts.summarize("A", about="Children")[0]) == ["art_2"]


@pytest.mark.parametrize(
    ("topic", "remark"),
    [("nuclear hives", 'does not have the word "nuclear".'), ("penalites", 'but has "penalties"')],
)
def test_an_absent_topic_is_said_to_be_absent_in_every_form(acts, topic, remark):
    (summary,) = acts.summarize("A", about=topic)
    assert not summary.sentences
    for shown in (str(summary), summary.marked_text, summary.rows()[0]["notes"], " ".join(summary.notes)):
        assert f'Nothing was found on "{topic}".' in shown and remark in shown


def test_one_of_a_list_of_topics_is_enough(acts):
    assert provisions(acts.summarize("A", about="reactors, children")[0]) == ["art_2"]
    assert 'Try "children" alone.' in acts.summarize("A", about="nuclear children")[0].notes


def test_a_topic_elsewhere_is_not_found_within_a_part(acts):
    assert not acts.summarize("A", about="inspections", within="Chapter I")[0].sentences


@pytest.mark.parametrize("method", [None, "lead", "lexrank"])
@pytest.mark.parametrize("place", ["Chapter I", "chapter 1", "general provisions", "General"])
def test_within_keeps_to_its_place(acts, method, place):
    assert provisions(acts.summarize("A", method, within=place)[0]) == ["art_1", "art_2"]


def test_a_missing_place_is_refused_with_the_chapters(acts):
    with pytest.raises(NotFound, match="CHAPTER I: General provisions"):
        acts.summarize("A", within="Chapter IX")


def test_an_article_is_narrowed_by_its_headings(store):
    lines = ("# Methods", "## Sites", "We counted bees at nine sites.", "# Results", "Hedges had more bees.")
    add(store, document(*lines, key="paper", kind="article"))
    assert store.summarize("paper", within="methods")[0].text == lines[2]
    assert [(s.within, s.text) for s in store.summarize("paper", per="chapter")] == [
        ("Methods", lines[2]),
        ("Results", lines[4]),
    ]


def test_per_chapter_passes_over_those_without_the_topic(acts):
    assert [provisions(s)[0] for s in acts.summarize("A", "lead", per="chapter")] == ["art_1", "art_3"]
    assert [s.within for s in acts.summarize("A", about="child", per="chapter")] == [
        "CHAPTER I: General provisions"
    ]
    with pytest.raises(NotFound, match="no chapters"):
        acts.summarize("B", per="chapter")


def test_together_cites_each_document_and_drops_a_repeat_but_not_its_negation(acts):
    (summary,) = acts.summarize(["A", "B"], "lead", together=True)
    assert [s["path"] for s in summary.to_dict()["sentences"] if "inspect" in s["text"]] == [
        "A, Article 3",
        "B, Article 2",
    ]
    assert summary.marked_text.endswith(f"[B] {OTHER[3]}")
    assert [row["key"] for row in summary.rows()] == ["A"] * 6 + ["B"]


def test_together_shares_one_budget_and_names_what_has_no_room(acts):
    assert [s.key for s in acts.summarize(["A", "B"], "lead", together=True, sentences=2)[0].sentences] == [
        *"AB"
    ]
    (summary,) = acts.summarize(["A", "B"], "lead", together=True, sentences=1)
    assert len(summary.sentences) == 1 and "B: The budget has no room for it." in summary.notes


@pytest.mark.parametrize(
    "options",
    [
        {"about": " "},
        {"about": "the"},
        {"about": "?"},
        {"about": "fees", "method": "lead"},
        {"method": "topic"},
        {"per": "page"},
        {"per": "chapter", "together": True},
        {"within": ""},
    ],
)
def test_what_cannot_be_done_is_refused(acts, options):
    with pytest.raises(UsageError):
        acts.summarize("A", **options)


def twins(store, english=ENGLISH):
    add(store, document(*FRENCH, key="T", kind="act", language="fr"), document(*english, key="T", kind="act"))


def test_the_stored_english_text_chooses_for_the_french(store):
    twins(store)
    english, french = (store.summarize("T", language=code, words=30)[0] for code in ("en", "fr"))
    assert set(provisions(french)) == set(provisions(english))
    assert all(sentence.text in " ".join(FRENCH) for sentence in french.sentences)
    assert french.to_dict()["chosen_on"] == "en" and "chosen_on" not in english.to_dict()
    for shown in (str(french), french.marked_text, french.rows()[0]["notes"], french._repr_html_()):
        assert "Chosen on the English text" in shown


def test_a_topic_may_be_given_in_either_language(store):
    twins(store)
    french, english = (store.summarize("T", language="fr", about=t)[0] for t in ("rapports", "reports"))
    assert french.text == english.text == FRENCH[-1]
    assert (french.chosen_on, english.chosen_on) == (None, "en")


def test_an_english_text_with_other_provisions_is_not_used(store):
    twins(store, ENGLISH[-2:])
    with pytest.warns(Note, match="has other provisions"):
        assert "chosen_on" not in store.summarize("T", language="fr")[0].to_dict()


@pytest.mark.parametrize("options", [["--per", "chapter"], ["--together"], ["--about", "<b>hives</b> bees"]])
def test_the_command_prints_each_format(tmp_path, options):
    path = tmp_path / "notes.md"
    path.write_text("## Hives\n\nThe bees of b hives live in the garden.\n\n## Sheds\n\nIt is at the gate.")
    printed = {}
    for format in ("table", "text", "json", "csv", "html"):
        result = CliRunner().invoke(
            cli, ["summarize", str(path), "--language", "en", "--format", format, *options]
        )
        assert result.exit_code == 0 and "in the garden" in result.output, result.output
        printed[format] = result.stdout
    assert "<b>hives" not in printed["html"]
    in_json = [
        sentence["text"] for summary in json.loads(printed["json"]) for sentence in summary["sentences"]
    ]
    assert in_json == [row["text"] for row in csv.DictReader(io.StringIO(printed["csv"]))]
