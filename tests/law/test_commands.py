"""`show`, `diff`, and naming an act wherever a key is taken."""

import json

import pytest
from click.testing import CliRunner

import structdb
from structdb.cli import cli
from structdb.errors import BadInput, Note, NotFound, UsageError
from structdb.evaluation.items import find_items
from structdb.store.catalog import Filter
from tests.documents import add, document, summary_page, view_of
from tests.metrics.generated import Plain
from tests.metrics.judges import JUDGES

KITES = [
    "# CHAPTER I: General",
    "## Article 1: Definitions",
    "The following definitions apply:",
    "(a) ‘kite’ means a tethered craft;",
    "(b) ‘kite party’ means a meeting of flyers;",
    "(c) ‘line’ means a cord.",
    "## Article 2: Height",
    "1. Kite parties shall keep to:",
    "(a) the height in Article 4 of Directive 95/12/EC;",
    "(b) short lines, and the limit.",
    "2. For the purposes of this Article, ‘limit’ means 60 metres.",
    "# CHAPTER II: Final",
    "## Article 3",
    "A breach of Article 2(1) is fined up to a limit.",
    "## Article 4",
    "This Regulation shall enter into force on 1 May 2031. Article 3 shall apply from 1 May 2032.",
]
TITLE = "Regulation (EU) 2031/7 on kites (General Kite Safety Regulation)"


def kites(*lines, key="32031R0007", **fields):
    return document(*(lines or KITES), key=key, work_key="32031R0007", kind="act", title=TITLE, **fields)


def notice():
    return kites("Repealed by:", "Regulation (EU) 2040/1 of 2 May 2040", key="02031R0007-20400601")


def test_a_provision_comes_with_its_terms_and_references(store):
    citing = document(
        "# Article 9", "See Article 2(1)(a) of Regulation (EU) 2031/7.", key="32032R0001", kind="act"
    )
    add(store, kites(), citing)
    shown = store.show("GKSR", "Art. 2(1)").to_dict()
    assert (shown["provision"], shown["path"]) == ("art_2.1", "Article 2(1)")
    assert shown["text"] == "\n".join(KITES[7:10])
    assert [term["term"] for term in shown["terms"]] == ["kite party", "line", "limit"]
    assert [(r["target_work_key"], r["target_provision"]) for r in shown["cites"]] == [
        ("31995L0012", "art_4")
    ]
    assert [(r["key"], r["path"]) for r in shown["cited_by"]] == [
        ("32031R0007", "Article 3"),
        ("32032R0001", "Article 9"),
    ]


def test_a_point_is_shown_under_its_lead_in_and_a_local_term_stays_local(duck):
    add(duck, kites())
    assert "1. Kite parties shall keep to: […]\n    (b) short lines" in str(
        duck.show("2031/7", "Article 2(1)(b)")
    )
    assert duck.show("2031/7", "Article 3").terms == []
    assert duck.show("2031/7", "Chapter II").text.count("Article 4") == 1


def test_a_wrong_place_says_what_to_try(duck):
    add(duck, kites(), document("Plain words.", key="plain"))
    with pytest.raises(NotFound, match=r'no Article 2\(7\). Try "Article 2"'):
        duck.show("2031/7", "Article 2(7)")
    for key, place in (("2031/7", "the end"), ("2031/7", ""), ("plain", "Article 1")):
        with pytest.raises(UsageError):
            duck.show(key, place)


def test_the_outline_has_the_dates(duck):
    add(duck, kites())
    lines = str(duck.show("32031R0007")).splitlines()
    assert "In force:   2031-05-01 [Article 4]" in lines
    assert "Applies:    2032-05-01, in part [Article 4] Article 3 shall apply from 1 May 2032." in lines


def test_files_need_no_store(examples, tmp_path):
    old, new = examples / "acts" / "32099R0001.html", tmp_path / "new.html"
    new.write_text(old.read_text("utf-8").replace("seven years", "ten years"), "utf-8")

    def run(*arguments):
        return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False).stdout

    assert "for [-seven-] {+ten+} years" in run("diff", old, new)
    (change,) = json.loads(run("diff", old, new, "--format", "json"))
    assert list(change) == ["provision", "path", "change", "old", "new"]
    assert (change["provision"], change["path"], change["change"]) == ("art_4.1", "Article 4(1)", "changed")
    assert run("diff", old, old, "--format", "csv").split() == ["provision,path,change,old,new"]
    assert (
        json.loads(run("show", old, "Article 7", "--format", "json"))["cites"][0]["target_provision"]
        == "art_3"
    )
    assert "art_3.2.b" in run("show", old, "Article 3", "--format", "csv")
    assert structdb.open().show(old).dates[0].date == "2099-02-09"
    assert not list(tmp_path.glob("*.duckdb"))


def test_a_file_and_its_stored_copy_have_one_outline(duck, examples):
    path = examples / "acts" / "32099R0001.html"
    duck.load(path)
    assert duck.show("32099R0001").to_dict() == duck.show(path).to_dict() | {"collection": "default"}


def test_diff_refuses_two_languages(duck):
    add(
        duck,
        kites(),
        kites("# Article 1", "Les cerfs-volants volent.", key="02031R0007-20320101", language="fr"),
    )
    with pytest.raises(UsageError, match="one language"):
        duck.diff("32031R0007", "02031R0007-20320101")


def test_a_name_stands_for_the_original_and_an_ambiguous_one_lists_the_choices(store):
    add(store, kites(key="02031R0007-20320101"))
    assert store.show("Regulation (EU) 2031/7").key == "02031R0007-20320101"
    add(store, kites(key="02031R0007-20330101"))
    with pytest.raises(UsageError, match="02031R0007-20320101, 02031R0007-20330101"):
        store.show("GKSR")
    add(
        store,
        kites(),
        document("# Article 1", "Lines are red.", key="32031L0007", kind="act", title="On lines"),
    )
    with pytest.warns(Note, match="Later versions are stored"):
        assert store.show("GKSR").key == "32031R0007"
    with pytest.raises(UsageError, match=r"32031L0007: On lines\s+32031R0007: Regulation"):
        store.remove("2031/7")
    assert len(store.list()) == 4


def test_a_summary_page_is_linked_by_name(duck):
    add(duck, kites(), summary_page("page", [], "Kites fly."))
    with pytest.warns(Note, match="Not loaded yet: 31995L0012"):
        assert duck.link("summary:page", ["GKSR", "Directive 95/12/EC"]) == ["32031R0007", "31995L0012"]


def test_a_notice_of_repeal_never_stands_in_for_the_act(store):
    add(store, notice(), summary_page("page", ["32031R0007"], "Kites."))
    assert "repealed by Regulation (EU) 2040/1" in str(store.show("02031R0007-20400601"))
    with pytest.raises(NotFound, match="only a notice of repeal"):
        store.show("2031/7")
    add(store, kites(key="02031R0007-20320101"))
    with pytest.warns(Note, match="was repealed"):
        assert store.show("2031/7").key == "02031R0007-20320101"
    with pytest.raises(BadInput, match="only a notice"):
        store.diff("02031R0007-20320101", "02031R0007-20400601")
    with store.database.reading() as db:
        assert [item.key for item in find_items(db, Filter()).kept] == ["02031R0007-20320101"]


def test_a_repeal_of_the_article_is_listed_under_its_paragraph(duck):
    repealing = document("# Article 1", "Regulation (EU) 2031/7 is repealed.", key="32040R0001", kind="act")
    add(duck, kites(), repealing)
    assert "32040R0001 (repeals): Article 1" in str(duck.show("32031R0007", "Article 2(2)"))


def test_an_added_article_is_printed_in_one_piece(duck):
    add(
        duck, kites(), kites(*KITES, "## Article 5", "1. Fly low.", "2. Fly slow.", key="02031R0007-20320101")
    )
    differences = duck.diff("32031R0007", "02031R0007-20320101")
    assert [change.provision for change in differences] == ["art_5", "art_5.1", "art_5.2"]
    assert str(differences).endswith("Article 5: added\n    {+Article 5\n    1. Fly low.\n    2. Fly slow.+}")


def test_metrics_count_citations_and_defined_terms():
    view = view_of(*KITES, kind="act", key="32031R0007")
    assert view.metric("times_cited").tolist() == [0, 0, 0, 0, 1, 1, 1, 0, 1, 0, 0]
    assert view.metric("defined_terms").tolist() == [0, 1, 2, 1, 2, 0, 2, 1, 1, 0, 0]
    for name in ("times_cited", "defined_terms"):
        assert view.metric(name).tolist() == JUDGES[name](Plain(view))
