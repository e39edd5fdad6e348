"""Fetching acts and summaries from Cellar."""

import json
import re

import pytest

from structdb.document import Paragraph
from structdb.loaders import read, walk
from structdb.sources import fetch_eurlex
from tests.loaders.test_summaries_html import BODY
from tests.sources.conftest import Answer

SPARQL = "/webapi/rdf/sparql"
HIVES, HONEY, WAX = "32031R0012", "32030L0007", "32029R0003"
RULE = "The owners of all hives shall register them with the authority of the region in which they are kept."
FRENCH = (
    "Les propriétaires des ruches les déclarent à l’autorité de la région dans laquelle elles se trouvent."
)
SUMMARY = f"<html><head><title>Bees</title></head><body>{BODY}</body></html>"


def page(body):
    return f'<?xml version="1.0"?><html><head><title>L_1.xml</title></head><body>{body}</body></html>'


def act(text=RULE):
    return page(f'<p class="doc-ti">RULES</p><p class="ti-art">Article 1</p><p class="normal">{text}</p>')


def catalogue(links, consolidations=(), most=2):
    """Answers with at most `most` rows, whatever the query's LIMIT."""

    def answer(request):
        query = request.query["query"][0]
        rows = links if "id_legissum" in query else [{"celex": celex} for celex in consolidations]
        offset = int(re.search(r"OFFSET (\d+)", query)[1])
        bindings = [{name: {"value": value} for name, value in row.items()} for row in rows[offset:][:most]]
        return json.dumps({"results": {"bindings": bindings}})

    return answer


def listing(server, *parts):
    items = "".join(
        f'<li title="item"><a href="{server.url}/elsewhere/resource/cellar/x/DOC_{order}">part</a>'
        f'<ul><li title="stream_name">{name}</li><li title="stream_order">{order}</li></ul></li>'
        for order, name in parts
    )
    return Answer(f'<html><body><ul><li title="manifestation"><ul>{items}</ul></li></ul></body></html>', 300)


def loaded(folder):
    return {document.key: document for source in walk([folder]) for document in read(source)}


def test_an_act_is_asked_for_in_cellars_language_code(server, tmp_path):
    server.routes["/resource/celex/32031R0012%2801%29"] = act(FRENCH)
    report = fetch_eurlex(["CELEX:32031r0012(01)"], out=tmp_path, language="FR")
    assert [path.name for path in report.saved] == ["32031R0012(01).fr.html"]
    assert server.requests[0].headers["Accept-Language"] == "fra"
    assert loaded(tmp_path)["32031R0012(01)"].language == "fr"


def test_the_parts_of_a_300_reply_are_joined_in_their_order(server, tmp_path):
    server.routes |= {
        f"/resource/celex/{HIVES}": listing(server, (3, "annex.html"), (1, "a.doc.xml"), (2, "act.html")),
        "/resource/cellar/x/DOC_2": act(),
        "/resource/cellar/x/DOC_3": page('<p class="doc-ti">ANNEX</p><p class="normal">The fee is €5.</p>'),
    }
    assert fetch_eurlex([HIVES], out=tmp_path).ok
    texts = [node.text for node in loaded(tmp_path)[HIVES].walk() if isinstance(node, Paragraph)]
    assert texts == [RULE, "The fee is €5."]


@pytest.mark.parametrize(
    "annex", [Answer(status=404), page("<p>The requested document does not exist.</p>"), act()[:-30], ""]
)
def test_an_act_with_a_bad_part_is_not_saved(server, tmp_path, annex):
    server.routes |= {
        f"/resource/celex/{HIVES}": listing(server, (1, "act.html"), (2, "annex.html")),
        "/resource/cellar/x/DOC_1": act(),
        "/resource/cellar/x/DOC_2": annex,
    }
    assert "part 2 of 2" in fetch_eurlex([HIVES], out=tmp_path).failed[HIVES]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer(status=406), "no HTML text in 'en'"),
        (page('<div id="MainContent"><div id="errorDocumentView">No.</div></div>'), "does not exist"),
        (
            page("<h1>Maintenance</h1><p>The service is down for the night, and we are sorry for it.</p>"),
            "web page",
        ),
        ("The service is down for the night, and we are sorry for it.", "no act"),
        (act()[:-30], "cut short"),
        (act(FRENCH), "answered in 'fr'"),
        (Answer(status=202, headers={"x-amzn-waf-action": "challenge"}), "bot challenge"),
        (b"%PDF-1.7", "PDF"),
    ],
)
def test_what_is_not_the_act_is_not_saved(server, tmp_path, answer, cause):
    server.routes[f"/resource/celex/{HIVES}"] = answer
    assert cause in fetch_eurlex([HIVES], out=tmp_path).failed[HIVES]
    assert not list(tmp_path.iterdir())


@pytest.fixture
def cellar(server):
    """One current summary. Its page links two acts, and the catalogue knows of a third."""
    links = [{"id": "l99001", "celex": celex} for celex in (WAX, HONEY, HIVES)]
    server.routes |= {f"/resource/celex/{celex}": act() for celex in (HIVES, HONEY, WAX)}
    server.routes[SPARQL] = catalogue(
        [{"id": "l00001", "celex": HIVES, "obsolete": "1"}, *links],
        ["02029R0003-20300101", "02029R0003-20320101", "02029R0003-20310101"],
    )
    server.routes["/resource/legissum/l99001"] = lambda request: (
        SUMMARY if request.headers["Accept"] == "text/html" else Answer(status=406)
    )
    return server


def test_the_catalogues_links_survive_into_the_loaded_summary(cellar, tmp_path):
    assert fetch_eurlex(out=tmp_path, summaries=True).ok
    documents = loaded(tmp_path)
    assert documents.keys() == {"summary:l99001", HIVES, HONEY, WAX}
    assert documents["summary:l99001"].covers == [HIVES, HONEY, WAX]
    assert "language/ENG>" in cellar.requests[0].query["query"][0]


def test_a_named_act_brings_its_summary_and_that_summarys_other_acts(cellar, tmp_path):
    report = fetch_eurlex([HONEY], out=tmp_path, summaries=True)
    assert (len(report.saved), report.skipped) == (4, [])
    assert f'"{HONEY}"^^xsd:string' in cellar.requests[1].query["query"][0]


def test_resuming_fetches_the_acts_of_a_summary_that_is_already_there(cellar, tmp_path):
    fetch_eurlex(out=tmp_path, summaries=True)
    (tmp_path / f"{WAX}.en.html").unlink()
    cellar.requests.clear()
    assert len(fetch_eurlex(out=tmp_path, summaries=True).skipped) == 3
    assert [request.path for request in cellar.requests if request.path != SPARQL] == [
        f"/resource/celex/{WAX}"
    ]


def test_the_latest_consolidation_with_a_text_stands_in_for_an_absent_act(cellar, tmp_path):
    del cellar.routes[f"/resource/celex/{WAX}"]
    cellar.routes |= {f"/resource/celex/02029R0003-{day}": act() for day in ("20300101", "20310101")}
    assert fetch_eurlex(out=tmp_path, summaries=True).ok
    assert loaded(tmp_path)["02029R0003-20310101"].work_key == WAX


def test_a_listed_act_without_any_text_is_no_failure(cellar, tmp_path):
    cellar.routes[f"/resource/celex/{WAX}"] = Answer(status=406)
    report = fetch_eurlex(out=tmp_path, summaries=True)
    assert (report.ok, list(report.missing)) == (True, [WAX])


@pytest.mark.parametrize(
    "cut",
    [
        '{"results": {"bindings": [{"id"',
        Answer('{"results": {"bindings": []}}', 200, {"X-SQL-State": "S1TAT"}),
    ],
)
def test_a_cut_sparql_answer_is_asked_for_again(cellar, tmp_path, cut):
    cellar.routes[SPARQL] = [cut, cellar.routes[SPARQL]]
    assert len(fetch_eurlex(out=tmp_path, summaries=True).saved) == 4


def test_a_failing_catalogue_stops_the_run(server, tmp_path):
    assert "SPARQL catalogue failed: HTTP 404" in fetch_eurlex(out=tmp_path, summaries=True).stopped


def test_an_id_from_the_catalogue_cannot_name_another_folder(server, tmp_path):
    server.routes[SPARQL] = catalogue([{"id": "../x", "celex": HIVES}])
    assert list(fetch_eurlex(out=tmp_path / "out", summaries=True).failed) == ["summary:../x"]
    assert list(tmp_path.rglob("*")) == [tmp_path / "out"]
