"""The document page's menus, and what a wrong or outdated setting leaves of a page."""

import pytest

from structdb.document import Document, Paragraph, Section
from structdb.web.app import create_app
from tests.documents import add, document
from tests.web.support import MARKUP, Client, said, texts

ACT = {"key": "32099R0001", "language": "en"}


def test_a_topic_replaces_the_default_method_and_stays_text(duck_library):
    get = Client(duck_library)
    page = get("/document", **ACT, method="pretrained", about="rescue boats", budget=1, unit="sentences")
    assert texts(page, "//mark") == ["Rescue boats pay no fees at all."]
    assert page.xpath("//select[@name='method']//option[@selected]/@value") == ["topic"]
    assert "Chosen by topic" in get("/sentence", **ACT, about="rescue boats", s=9).text_content()
    page = get("/document", **ACT, about=MARKUP)
    assert page.xpath("//input[@name='about']/@value") == [MARKUP]
    assert not page.xpath("//body//script | //body//img")


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"budget": 300, "unit": "percent"}, "at most 100 percent"),
        ({"budget": 0}, "above 0"),
        ({"method": "bm25"}, "needs a topic"),
        ({"method": "lead", "about": "fees"}, "No chosen method takes a topic"),
        ({"about": "the"}, "no word to look for"),
        ({"method": "learned"}, "needs a model"),
    ],
)
def test_a_wrong_setting_keeps_the_text_and_the_form(duck_library, wrong, message):
    page = Client(duck_library)("/document", 400, **ACT, **wrong)
    (alert,) = texts(page, "//*[@role='alert']")
    assert message in alert
    assert "--" not in alert
    assert "Rescue boats" in said(page)
    assert page.xpath("//form//select[@name='method']")


def test_a_search_is_widened_again(duck_library):
    get = Client(duck_library)
    own = {"key_collection": "default", "key_language": "bg"}
    assert "Nothing found" in said(get("/search", q="harbour", key="32099R0001", **own))
    assert "2 documents" in said(get("/search", q="harbour", **own))
    page = get("/search", q="bees", key="32099R0001", kind="article", **own)
    assert "does not narrow" in said(page)
    assert page.xpath("//mark")


def test_a_key_in_another_language_is_offered(duck_library):
    page = Client(duck_library)("/document", key="10.1/bees", language="bg")
    assert texts(page, "//main//li/a") == ["10.1/bees"]


def test_a_language_that_the_model_lacks_is_named(duck):
    add(duck, document("Les taxes sont dues.", key="a", language="fr"), document("Fees are due.", key="b"))
    assert "no word statistics for French" in Client(duck)("/document", key="a").text_content()
    assert "no word statistics" not in Client(duck)("/document", key="b").text_content()


def test_rows_are_a_table_of_text(duck):
    rows = [Paragraph(text, "row") for text in ("Land | Bird | Count", f"Peru | | {MARKUP}")]
    add(duck, Document("a", "en", "act", "", [Section("annex", children=[Paragraph("Kites fly."), *rows])]))
    page = Client(duck)("/document", key="a", method="lead")
    assert [texts(row, "td") for row in page.xpath("//main//tr")] == [
        ["Land", "Bird", "Count"],
        ["Peru", "", MARKUP],
    ]
    (hit,) = duck.search("peru").lines["position"]
    assert page.xpath(f"//tr[2]//*[@id='s{hit}']")


def test_a_given_model_is_the_default_method(duck_library):
    client = create_app(duck_library, "127.0.0.1", duck_library.train("structextsum")).test_client()
    assert '<option selected value="structextsum">' in client.get("/document", query_string=ACT).text
    for method in ("structextsum", "lead"):
        assert "<mark" in client.get("/document", query_string=ACT | {"method": method}).text


def test_files_are_served_without_a_store_and_leave_nothing(run, examples, tmp_path, monkeypatch):
    served = []
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr(
        "structdb.web.server.serve",
        lambda store, *_: served.extend([store.database.path, *store.list()["key"]]),
    )
    assert run("serve", examples / "acts" / "32099R0001.html").exit_code == 0
    path, key = served
    assert key == "32099R0001"
    assert not path.parent.exists()
    assert "either paths or --db" in run("serve", examples, "--db", tmp_path / "a.duckdb").stderr
