"""What a name stands for, where requests go, and where files may be written."""

import json

import httpx
import pytest

from structdb.errors import UsageError
from structdb.sources import fetch_eurlex, fetch_plos
from tests.loaders.eurlex.pages import labels
from tests.loaders.test_formex import FILES, zipped
from tests.sources.conftest import Answer
from tests.sources.test_eurlex import HIVES, SPARQL, SUMMARY, act, catalogue, listing, loaded, page

ELI = "http://data.europa.eu/eli/reg/2031/12"


def names(report):
    return [path.name for path in report.saved]


def knows(eli, celex):
    def answer(request):
        query = request.query["query"][0]
        rows = [{"celex": {"value": celex}}] if f'"{eli}"^^xsd:anyURI' in query else []
        return json.dumps({"results": {"bindings": rows}})

    return answer


@pytest.fixture(autouse=True)
def _original(server):
    server.routes[f"/resource/celex/{HIVES}"] = act()


def test_an_eli_with_a_date_gives_that_consolidation_or_nothing(server, tmp_path):
    server.routes["/resource/celex/02031R0012-20330504"] = act()
    report = fetch_eurlex([f"{ELI}/2033-05-04/eng", f"{ELI}/2034-01-01"], out=tmp_path)
    assert (names(report), list(report.failed)) == (["02031R0012-20330504.en.html"], [f"{ELI}/2034-01-01"])


def test_a_corrigendums_eli_gives_the_corrigendum_or_nothing(server, tmp_path):
    known, unknown = (f"{ELI}/corrigendum/{day}/oj" for day in ("2032-05-23", "2033-01-01"))
    server.routes |= {SPARQL: knows(known, f"{HIVES}R(02)"), f"/resource/celex/{HIVES}R%2802%29": act()}
    report = fetch_eurlex([known, unknown], out=tmp_path)
    assert (names(report), list(report.failed)) == ([f"{HIVES}R(02).en.html"], [unknown])


@pytest.mark.parametrize(("suffix", "celex"), [("(1)", f"{HIVES}(03)"), ("(2)", HIVES)])
def test_an_elis_suffix_is_not_taken_for_the_celex_one(server, tmp_path, suffix, celex):
    server.routes |= {
        SPARQL: knows(f"{ELI}(1)/oj", f"{HIVES}%2803%29"),
        f"/resource/celex/{HIVES}%2803%29": act(),
    }
    report = fetch_eurlex(f"{ELI}{suffix}/oj", out=tmp_path)
    assert names(report) == [f"{celex}.en.html"]
    assert bool(report.notes()) == (suffix == "(2)")


def test_a_protocol_is_fetched_by_its_number(server, tmp_path):
    server.routes["/resource/celex/12036E%2FPRO%2F02"] = act()
    assert names(fetch_eurlex("12036E/PRO/02", out=tmp_path)) == ["12036E_PRO_02.en.html"]
    assert list(loaded(tmp_path)) == ["12036E/PRO/02"]


@pytest.mark.parametrize("celex", ["32029R0003", "32029E0003", "42029A0003"])
def test_a_named_act_without_a_text_gives_its_last_consolidation_that_is_no_notice(server, tmp_path, celex):
    text, notice = (f"0{celex[1:]}-{day}" for day in ("20300101", "20350101"))
    server.routes |= {
        SPARQL: catalogue([{"id": "l99001", "celex": celex}], [text, notice]),
        f"/resource/celex/{text}": act(),
        f"/resource/celex/{notice}": page(
            '<p class="title-doc-first">RULES</p><p class="norm">This is the end of the act, repealed by:</p>'
        ),
        "/resource/legissum/l99001": SUMMARY,
    }
    report = fetch_eurlex([celex], out=tmp_path, summaries=True)
    assert (report.failed.get(celex), names(report)[:2]) == (
        None,
        [f"{text}.en.html", "legissum-l99001.en.html"],
    )
    assert text in report.notes()[0]


def test_a_redirect_to_http_stays_on_https_and_so_on_its_proxy(server, tmp_path, monkeypatch):
    asked = []

    def answer(transport, request):  # no socket is opened
        asked.append((str(request.url), type(transport._pool).__name__))
        if len(asked) == 1:
            return httpx.Response(303, headers={"Location": "http://localhost:80/resource/cellar/x"})
        return httpx.Response(200, text=act())

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", answer)
    for name in ("no_proxy", "NO_PROXY", "https_proxy", "http_proxy", "HTTP_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HTTPS_PROXY", server.url)
    assert fetch_eurlex(HIVES, out=tmp_path, base_url="https://localhost").ok
    assert asked[1:] == [("https://localhost/resource/cellar/x", "HTTPProxy")]


def test_a_plain_mirror_may_redirect_within_itself(server, tmp_path):
    server.routes |= {f"/resource/celex/{HIVES}": Answer(status=303, headers={"Location": "/x"}), "/x": act()}
    assert fetch_eurlex(HIVES, out=tmp_path).ok


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"limit": "3"}, "`limit` takes"),
        ({"limit": -1}, "1 or more"),
        ({"limit": 2}, "applies only to"),
        ({"delay": "1"}, "`delay` takes"),
        ({"out": None}, "`out` takes"),
        ({"dalay": 1}, "Did you mean `delay`"),
    ],
)
@pytest.mark.parametrize("fetch", [fetch_eurlex, fetch_plos])
def test_a_wrong_argument_is_named(fetch, options, cause, server, tmp_path):
    with pytest.raises(UsageError, match=cause):
        fetch(HIVES, **{"out": tmp_path, **options})
    assert not server.requests


def test_a_download_never_replaces_a_store_or_the_list(server, tmp_path, duck, run):
    target = tmp_path / f"{HIVES}.en.html"
    target.symlink_to(duck.database.path)
    with pytest.raises(UsageError, match="is a store"):
        fetch_eurlex(HIVES, out=tmp_path)
    assert duck.list().empty

    target.unlink()
    target.write_text(HIVES)
    result = run("fetch", "eurlex", "--list", target, "--out", tmp_path)
    assert "one of this command's inputs" in result.stderr
    assert target.read_text() == HIVES


@pytest.mark.parametrize("form", ["application/zip;mtype=fmx4", "application/xml;type=fmx4"])
def test_formex_is_fetched_where_there_is_no_html(server, tmp_path, form):
    parts = listing(server, *enumerate([*FILES, "map.tif"]))
    answer = zipped(FILES | {"map.tif": "II*"}) if "zip" in form else parts
    server.routes |= {f"/resource/cellar/x/DOC_{at}": xml for at, xml in enumerate(FILES.values())}
    server.routes["/resource/celex/32099R0007"] = lambda request: (
        answer if request.headers["Accept"] == form else Answer(status=406)
    )
    assert names(fetch_eurlex("32099R0007", out=tmp_path)) == ["32099R0007.en.fmx.xml"]
    assert labels(loaded(tmp_path)["32099R0007"], "annex") == ["ANNEX I", "ANNEX II"]
    server.requests.clear()
    assert fetch_eurlex("32099R0007", out=tmp_path).skipped and not server.requests
