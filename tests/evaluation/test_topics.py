"""The headed parts of human summaries are items."""

import pytest

from structdb.document import Paragraph, Section
from structdb.errors import UsageError
from tests.documents import add, document, summary_page

FEES = "Keepers pay a fee for each hive before the first of May."
PENALTIES = "Those who break the rules face penalties of up to 500 euros."
ACT = (
    "# Article 1: Subject matter",
    "This Regulation lays down rules on the keeping of bees in towns and villages.",
    "# Article 2: Fees",
    "A keeper shall pay for each hive before the first of May of each year.",
    "# Article 3: Penalties",
    "Whoever breaks these rules shall be liable to pay up to 500 euros.",
)


def page(key, covers):
    made = summary_page(key, covers, "An opening sentence that stands under no heading of its own at all.")
    for heading, text in (("Fees", FEES), ("Review", "Too short."), ("Penalties", PENALTIES)):
        made.sections[0].children[1].children += [Paragraph(heading, "heading"), Paragraph(text)]
    return made


def references(store, **options):
    result = store.experiment(reference="topics", **{"methods": "lead"} | options)
    return {row["item"]: row["reference"] for row in store.run_summaries(result.run)}, result


def test_each_headed_part_of_the_key_points_is_an_item(store):
    add(store, document(*ACT, key="A", kind="act"), page("A", ["A"]), summary_page("plain", ["A"], FEES))
    found, result = references(store)
    assert found == {"summary:A@en#1": FEES, "summary:A@en#3": PENALTIES}
    assert result.skipped == {"no headed parts": 1}
    assert store.sql("SELECT reference_words FROM run_item").reference_words.tolist() == [12, 12]


def test_each_part_of_a_structured_abstract_is_an_item(store):
    article = document(*ACT, key="a#1", kind="article")
    parts = [
        Section(title=t, children=[Paragraph(p)]) for t, p in (("Methods", FEES), ("Results", PENALTIES))
    ]
    article.sections.insert(0, Section("abstract", title="Abstract", children=parts))
    add(store, article)
    assert references(store)[0] == {"a#1@en#1": FEES, "a#1@en#2": PENALTIES}


def test_the_parts_of_a_work_and_of_its_copy_share_a_fold(store):
    other = document(
        "# Article 1", *(f"Ferries sail at {n} in the morning." for n in range(6)), key="C", kind="act"
    )
    copies = [document(*ACT, key=key, kind="act") for key in "AB"]
    add(store, *copies, other, *(page(key, [key]) for key in "ABC"))
    references(store)
    folds = store.sql("SELECT key, fold FROM run_item").groupby("key").fold.agg(set)
    assert len(folds["A"]) == 1 and folds["A"] == folds["B"] != folds["C"]


def test_what_cannot_use_topics_refuses_them(store, tmp_path):
    add(store, document(*ACT, key="A", kind="act"), page("A", ["A"]))
    for call in (
        lambda: store.experiment(reference="topics", methods="structextsum"),
        lambda: store.curve(reference="topics"),
        lambda: store.export("rouge", tmp_path / "out", reference="topics"),
    ):
        with pytest.raises(UsageError, match="--reference topics does not apply"):
            call()


def test_in_an_experiment_the_topic_finds_its_article(store):
    add(store, document(*ACT, key="A", kind="act"), page("A", ["A"]))
    result = store.experiment(reference="topics", methods="bm25,topic")
    openings = {(row["item"][-1], row["summary"].split()[0]) for row in store.run_summaries(result.run)}
    assert openings == {("1", "A"), ("3", "Whoever")}
