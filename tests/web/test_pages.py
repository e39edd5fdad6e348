import csv
import io
import re

import pytest

import structdb
from structdb.web import layout
from structdb.web.pages import console
from tests.documents import add, document
from tests.web.support import Client, said, texts

ACT = {"key": "32099R0001", "language": "en"}
TITLES = "//ol[@class='documents']/li/a"


@pytest.fixture
def get(library):
    return Client(library)


def test_the_library_searches_filters_and_counts(get):
    assert texts(get("/"), "//dl[@class='figures']//dd")[::3] == ["5", "2"]
    assert texts(get("/", q="HEDGES"), TITLES) == ["Bees in hedges"]
    assert texts(get("/", language="bg"), TITLES) == ["Регламент за пристанищата"]
    assert texts(get("/", kind="act", order="longest"), TITLES)[0] == "Regulation on harbour dues"
    assert len(texts(get("/", order="newest"), TITLES)) == 5


def test_lists_come_in_pages_of_fifty(duck):
    add(duck, *(document("Fees are due.", key=f"k{i:02}") for i in range(60)))
    get = Client(duck)
    (following,) = get("/").xpath("//a[@rel='next']/@href")
    last = [f"k{i}" for i in range(50, 60)]
    assert texts(get(following), TITLES) == texts(get("/", page=99), TITLES) == last
    for page in (2, 99):
        assert texts(get("/search", q="due", page=page), "//li[@class='source']/b") == last


def test_two_methods_are_marked_apart(get):
    page = get("/document", **ACT, method="lead", compare="lead-articles", budget=2, unit="sentences")
    assert [(mark.getparent().get("id"), mark.get("class")) for mark in page.xpath("//mark")] == [
        *(("s1", "a"), ("s4", "a b"), ("s5", "b"))
    ]
    assert texts(page, "//nav[@class='outline']//span[@class='name']") == [
        *("Preamble", "CHAPTER I Scope", "Article 1 Fees", "Article 2 Waivers")
    ]
    assert page.xpath("//option[@selected]/@value") == ["lead", "lead-articles", "sentences"]


def test_rouge_stands_beside_the_summary(get):
    page = get("/document", key="10.1/bees", method="lead", budget=1, unit="sentences")
    assert texts(page, "//*[@class='rouge']") == ["ROUGE-1 76.9 ROUGE-2 54.5 ROUGE-L 76.9"]


def test_everything_in_the_menus_works(duck_library):
    get = Client(duck_library)
    menus = get("/document", **ACT)
    offered = "//select[@name=$name]/optgroup[not(contains(@label, 'embeddings'))]/option/@value"
    methods, metrics = (menus.xpath(offered, name=name) for name in ("method", "shade"))
    methods = [name for name in methods if ":" not in name or name == "metric:tfidf"]
    assert {"pretrained", "oracle", "lexrank"} <= set(methods) and len(metrics) > len(methods)
    for i, metric in enumerate(metrics):
        method = methods[i % len(methods)]
        topic = "rescue boats" if method in ("bm25", "topic") else ""
        page = get("/document", **ACT, method=method, about=topic, shade=metric, budget=20)
        assert page.xpath("//mark")
        assert len(page.xpath("//p/span[starts-with(@class, 'v')]")) == 6


def test_a_sentence_has_its_features_and_verdicts(get, library):
    page = get("/sentence", **ACT, method="lead", compare="lead-articles", budget=1, unit="sentences", s=4)
    first, second = texts(page, "//p[@class='verdict']")
    assert first.startswith("A Not chosen by lead") and second.startswith("B Chosen by lead-articles: ")
    value = library.features(ACT["key"], "tfidf", language="en").set_index("position")["tfidf"][4]
    assert float(*texts(page, "//tr[td/a='tfidf']/td[2]")) == pytest.approx(value, rel=0.01)
    assert "not in the body" in said(get("/sentence", 404, **ACT, s=0))


def test_a_long_document_comes_in_parts_that_lose_nothing(duck, monkeypatch):
    monkeypatch.setattr(layout, "PAGE_SENTENCES", 10)
    lines = [f"# Article {i}" if i % 4 == 0 and i < 20 else f"Rule number {i} holds." for i in range(50)]
    add(duck, document(*lines))
    get, url, seen, parts = Client(duck), "/document?key=doc&method=lead", [], 0
    while url:
        page = get(url)
        seen += texts(page, "//div[starts-with(@class, 'text')]/p")
        url, parts = next(iter(page.xpath("//a[@rel='next']/@href")), None), parts + 1
    assert "Article 16, continued" in said(page)
    assert parts > 3 and seen == [line for line in lines if line[0] != "#"]
    for link in page.xpath("//aside//li/a/@href | //nav[@class='outline']//a/@href")[::4]:
        address, _, anchor = link.partition("#")
        assert (get(address) if address else page).get_element_by_id(anchor) is not None
    (hit,) = get("/search", q="number 49").xpath("//ol[@class='kwic']//a/@href")
    address, _, anchor = hit.partition("#")
    assert get(address).get_element_by_id(anchor).text_content() == "Rule number 49 holds."


def test_documents_without_a_body_can_be_read(duck):
    add(duck, document(key="bare", title="Only a title"), document(key="short", abstract="Just this."))
    get = Client(duck)
    assert "Only a title" in said(get("/document", key="bare", compare="lexrank", shade="tfidf"))
    assert "Just this." in said(get("/document", key="short", compare="oracle"))


def test_a_summary_page_links_to_its_act(get):
    (link,) = get("/document", key="summary:fees").xpath("//aside//a/@href")
    assert texts(get(link), "//h1") == ["Regulation on harbour dues"]


def test_the_concordances_counts_narrow_it(get):
    page = get("/search", q="harbour")
    assert texts(page, "//table[@id='by-section']//td[2]") == ["2", "1", "1", "1"]
    assert len(get(page.xpath("//table[@id='by-section']//a/@href")[0]).xpath("//mark")) == 2
    assert len(get(page.xpath("//table[@id='by-document']//a/@href")[0]).xpath("//mark")) == 4
    assert "Nothing found" in said(get("/search", q="absent"))


def test_a_run_leads_down_to_its_items(get, library):
    page = get(get("/runs").xpath(f"{TITLES}/@href")[0])
    table = library.run(1).table
    assert texts(page, "//span[contains(@class, 'mean')]") == [f"{v:.2f}" for v in table.values.flat]
    assert len(page.xpath("//line[@class='interval']")) == table.size
    item = get(get("/runs/1", method="oracle").xpath("//*[@id='won']//a/@href")[0])
    assert texts(item, "//h2")[1:] == ["A oracle", "B lead"]
    own, base = map(float, texts(item, "//*[@class='rouge']/span[1]/b"))
    assert own > base
    assert get.raw.get("/runs/1?format=latex").text.startswith(r"\begin{tabular}")


def test_a_run_with_several_budgets_and_other_measures_is_shown(duck, examples):
    result = duck.experiment(
        examples / "articles", methods="lead,lexrank", words=[20, 40], measures="density"
    )
    get = Client(duck)
    page = get("/runs/1", method="lexrank@words=40", measure="density")
    assert texts(page, "//span[contains(@class, 'mean')]") == [f"{v:.2f}" for v in result.table.values.flat]
    assert "is above lead@words=40" in said(page)
    assert result.command in said(page)
    item = get(page.xpath("//*[@id='lost']//a/@href")[0])
    assert texts(item, "//h2")[1:] == ["A lexrank@words=40", "B lead@words=40"]


def test_runs_of_one_method_and_outdated_runs_are_shown(duck):
    add(duck, *(document("Fees are due in May.", "Ships pay.", key=k, abstract="Fees due.") for k in "ab"))
    duck.experiment(methods=["lead"], folds=2)
    get = Client(duck)
    assert "Item by item" not in said(get("/runs/1"))
    duck.remove("a")
    assert "Outdated" in said(get("/runs/1"))
    gone, kept = (said(get(link)) for link in get("/runs/1").xpath("//*[@id='all-items']//a/@href"))
    assert "has been removed" in gone
    assert "ROUGE-1 50.0" in gone  # "Fees are" against "Fees due"
    assert "Open the document" in kept


def test_the_console_shows_rows_errors_and_the_schema(get):
    page = get("/sql", q="SELECT key, NULL AS nothing, 1.5 AS x FROM document WHERE language = 'bg'")
    assert texts(page, "//table[@class='rows']//td") == ["32099R0001", "NULL", "1.5"]
    assert {"scores", "token_sentence"} <= set(texts(page, "//aside//summary"))
    failed = get("/sql", 400, q="SELECT nope FROM document")
    assert "nope" in texts(failed, "//pre")[0]
    assert texts(failed, "//textarea") == ["SELECT nope FROM document"]
    for example in get("/sql").xpath("//main//li/a/@href"):
        assert get(example).xpath("//table[@class='rows']")


@pytest.mark.filterwarnings("ignore:Only the first")
def test_the_console_names_the_limit_that_was_hit(get, monkeypatch):
    page = get("/sql", q="SELECT * FROM generate_series(1, 1001)")
    assert len(page.xpath("//table[@class='rows']//td")) == 1000
    assert "Only the first 1,000 rows" in said(page)
    many = "SELECT * FROM generate_series(1, 100001)"
    assert "at most 100,000 rows" in said(get("/sql", 400, q=many, format="csv"))
    monkeypatch.setattr(console, "SECONDS", 0.2)
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
    assert "time limit of 0.2 s" in said(get("/sql", 400, q=endless))


def test_downloaded_cells_stay_text(get):
    query = (
        "SELECT text AS \"@name\", -1 AS n FROM sentence WHERE text LIKE '=%' OR text LIKE 'Так%' ORDER BY id"
    )
    body = get.raw.get("/sql", query_string={"q": query, "format": "csv"}).data
    assert list(csv.reader(io.StringIO(body.decode("utf-8-sig")))) == [
        ["'@name", "n"],
        ["'=SUM(A1) is not a formula here.", "-1"],
        ["Таксите се плащат в пристанището.", "-1"],
    ]


@pytest.mark.parametrize(
    ("url", "status", "message"),
    [
        ("/document?key=10.1/beez", 404, "No such document .* 10.1/bees"),
        ("/document?key=32099R0001", 400, "Which one.* bg, default .* en, default"),
        ("/document", 404, "No such document"),
        ("/document?key=10.1/bees&method=nope", 400, "Unknown method"),
        ("/document?key=10.1/bees&shade=nope", 400, "Unknown metric"),
        ("/document?key=10.1/bees&budget=-1", 400, "whole number"),
        ("/document?key=10.1/bees&budget=101&unit=percent", 400, "at most 100 percent"),
        ("/runs/99999999999999999999", 404, "no run"),
        ("/runs/1?measure=nope", 400, "Choose from: rouge1"),
        ("/nowhere", 404, "no page at this address"),
    ],
)
def test_a_wrong_address_gets_a_helpful_page(duck_library, url, status, message):
    assert re.search(message, said(Client(duck_library)(url, status)))


def test_no_odd_parameter_causes_a_fault(get):
    pages = {
        "/?": "q language page order",
        "/search?q=fee&": "key section page kind",
        "/document?key=10.1/bees&": "language compare shade budget reference page s",
        "/sentence?key=10.1/bees&": "s",
        "/runs/1?": "baseline statistic method format",
        "/runs/1/item?": "item",
    }
    for start, names in pages.items():
        for name in names.split():
            for value in ("0", "%00%ff'%22,"):
                assert get.raw.get(f"{start}{name}={value}").status_code in (200, 400, 404), (start, name)


def test_an_empty_store_says_how_to_fill_it(store):
    get = Client(store)
    assert "structdb load PATH" in said(get("/"))
    assert "structdb experiment" in said(get("/runs"))
    assert "Nothing found" in said(get("/search", q="fee"))
    assert "No such document" in said(get("/document", 404, key="a"))


def test_a_missing_store_is_not_created(tmp_path):
    get = Client(structdb.open(tmp_path / "absent.duckdb"))
    for path, status in (("/", 200), ("/search", 404), ("/runs", 404), ("/sql", 404), ("/document", 404)):
        assert "structdb load PATH" in said(get(path, status))
    assert not list(tmp_path.iterdir())
