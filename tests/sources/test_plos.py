"""Fetching from PLOS, and with it what all downloads share: pauses, retries and resumption."""

import json

import httpx
import pytest

from structdb.errors import UsageError
from structdb.sources import client, fetch_plos
from tests.sources.conftest import Answer

FILE = "/plosmedicine/article/file"
DOIS = [f"10.1371/journal.pmed.{number:07d}" for number in range(1, 8)]
DOI = DOIS[0]


def article(doi=DOI):
    return (
        f'<?xml version="1.0"?><article article-type="research-article" xml:lang="en"><front><article-meta>'
        f'<article-id pub-id-type="doi">{doi}</article-id>'
        "<title-group><article-title>Bees</article-title></title-group>"
        "<abstract><p>We counted the bees in the hives.</p></abstract></article-meta></front>"
        "<body><sec><title>Results</title><p>There were more in the spring.</p></sec></body></article>"
    )


def any_article(request):
    return article(request.query["id"][0])


def search(dois, total=None, page=3):
    def answer(request):
        start, rows = (int(request.query[name][0]) for name in ("start", "rows"))
        docs = [{"id": doi} for doi in dois[start : start + min(rows, page)]]
        return json.dumps({"response": {"numFound": total or len(dois), "docs": docs}})

    return answer


def test_an_article_is_saved_as_sent_however_its_doi_is_written(server, tmp_path):
    server.routes[FILE] = Answer(status=302, headers={"Location": "/storage"})
    server.routes["/storage"] = article()
    report = fetch_plos([f"https://doi.org/{DOI.upper()}", f"doi:{DOI}"], out=tmp_path)
    assert report.ok
    assert report.saved == list(tmp_path.iterdir()) == [tmp_path / "journal.pmed.0000001.xml"]
    assert report.saved[0].read_text() == article()
    assert server.requests[0].query == {"id": [DOI], "type": ["manuscript"]}
    assert len(server.requests) == 2


def test_a_search_is_paged_to_its_end_with_progress(server, tmp_path):
    server.routes |= {FILE: any_article, "/search": search(DOIS)}
    steps = []
    report = fetch_plos(out=tmp_path, query="bees", progress=lambda *step: steps.append(step))
    assert len(report.saved) == 7
    assert steps == [(done, 7) for done in range(1, 8)]
    pages = [request.query for request in server.requests if request.path == "/search"]
    assert [page["start"] for page in pages] == [["0"], ["3"], ["6"]]
    assert all("doc_type:full" in page["fq"] and page["rows"] == ["100"] for page in pages)


def test_the_limit_ends_a_search(server, tmp_path):
    server.routes |= {FILE: any_article, "/search": search(DOIS)}
    assert len(fetch_plos(out=tmp_path, query="bees", limit=4).saved) == 4


def test_a_search_that_ends_short_is_reported(server, tmp_path):
    server.routes |= {FILE: any_article, "/search": search(DOIS[:2], total=9)}
    report = fetch_plos(out=tmp_path, query="bees")
    assert (len(report.saved), report.stopped) == (2, "the search ended after 2 of 9 results")


def test_articles_are_a_second_apart_and_searches_twelve(server, tmp_path, waits):
    server.routes |= {FILE: any_article, "/search": search(DOIS[:4])}
    fetch_plos(out=tmp_path, query="bees")
    assert waits == [1, 1, 10]


@pytest.mark.parametrize(
    ("refusal", "wait"),
    [
        (Answer(status=429, headers={"Retry-After": "30"}), 30),
        (Answer(status=503, headers={"Retry-After": "Thu, 01 Jan 1970 00:00:45 GMT"}), 45),
        (Answer(status=503, headers={"Retry-After": "soon"}), 1),
        (Answer(article()[:200], headers={"Content-Length": 9999}), 1),
        (Answer(article()[:-20]), 1),
    ],
)
def test_a_busy_or_cut_answer_is_asked_for_again(server, tmp_path, waits, refusal, wait):
    server.routes[FILE] = [refusal, article()]
    assert fetch_plos([DOI], out=tmp_path).saved[0].read_text() == article()
    assert waits == [wait]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer(status=404), "HTTP 404"),
        (Answer(status=500), "HTTP 500 Internal Server Error, after 5 attempts"),
        (Answer(status=302, headers={"Location": f"{FILE}?id={DOI}"}), "redirects"),
        ("<html><body><p>Something is broken on our side.</p></body></html>", "not a JATS article"),
        ("", "not a JATS article"),
        (article()[:-20], "cut short"),
        (article(DOIS[5]), "another article"),
    ],
)
def test_a_bad_answer_is_named_not_saved_and_the_rest_go_on(server, tmp_path, answer, cause):
    server.routes[FILE] = lambda request: answer if request.query["id"] == [DOI] else any_article(request)
    report = fetch_plos(DOIS[:2], out=tmp_path)
    assert cause in report.failed[DOI]
    assert [path.name for path in tmp_path.iterdir()] == ["journal.pmed.0000002.xml"]


def test_an_answer_past_the_size_limit_is_refused(server, tmp_path, monkeypatch):
    monkeypatch.setattr(client, "MAX_BYTES", 100)
    server.routes[FILE] = article()
    assert "larger than the limit" in fetch_plos([DOI], out=tmp_path).failed[DOI]


@pytest.mark.parametrize(
    ("answer", "requests", "cause"),
    [
        (Answer(status=503), 50, "in a row"),
        (Answer(status=403), 10, "in a row"),
        (Answer(status=429, headers={"Retry-After": 3600}), 1, "60 minutes"),
    ],
)
def test_a_service_that_is_down_is_left_alone(server, tmp_path, answer, requests, cause):
    server.routes[FILE] = answer
    dois = [f"10.1371/journal.pmed.{number:07d}" for number in range(12)]
    assert cause in fetch_plos(dois, out=tmp_path).stopped
    assert len(server.requests) == requests


def test_without_a_connection_the_run_stops_at_the_first_document(tmp_path, monkeypatch):
    def offline(transport, request):
        raise httpx.ConnectError("no route")

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", offline)
    report = fetch_plos(DOIS, out=tmp_path)
    assert list(report.failed) == [DOI]
    assert "cannot connect" in report.stopped


def test_a_second_run_fetches_only_what_is_lacking_or_damaged(server, tmp_path):
    server.routes[FILE] = any_article
    whole, damaged = fetch_plos(DOIS[:2], out=tmp_path).saved
    damaged.write_text(article(DOIS[1])[:300])
    server.requests.clear()
    report = fetch_plos(DOIS[:3], out=tmp_path)
    assert report.skipped == [whole]
    assert [request.query["id"][0] for request in server.requests] == DOIS[1:3]


@pytest.mark.parametrize("name", ["../../notes", "10.1000/182", f"{DOI}.g001"])
def test_what_is_no_article_doi_is_never_requested(server, tmp_path, name):
    assert "not the DOI" in fetch_plos([name], out=tmp_path).failed[name]
    assert not server.requests


def test_a_mirror_in_the_environment_serves_searches_too(server, tmp_path, monkeypatch):
    monkeypatch.setenv("STRUCTDB_PLOS_URL", f"{server.url}/mirror/")
    server.routes |= {f"/mirror{FILE}": any_article, "/mirror/search": search([DOI])}
    assert len(fetch_plos(out=tmp_path, query="bees").saved) == 1


@pytest.mark.parametrize(
    "call", [{}, {"query": "bees", "base_url": "mirror"}, {"query": "bees", "delay": -1}]
)
def test_a_wrong_call_does_nothing(tmp_path, call):
    with pytest.raises(UsageError):
        fetch_plos(out=tmp_path / "new", **call)
    assert not list(tmp_path.iterdir())
