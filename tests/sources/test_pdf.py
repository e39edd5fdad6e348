"""`fetch` where Cellar has an act as PDF alone."""

import pytest

from structdb.sources import fetch_eurlex
from tests.loaders.eurlex.pages import labels
from tests.loaders.pdf.typesetting import Paper, annex, pdf, regulation
from tests.sources.conftest import Answer
from tests.sources.test_eurlex import listing, loaded

ACT = "32099R0007"


def serve(server, form, answer):
    server.routes[f"/resource/celex/{ACT}"] = lambda request: (
        answer if request.headers["Accept"] == form else Answer(status=404)
    )


@pytest.mark.parametrize("form", ["application/pdf;type=pdfa1a", "application/pdf"])
def test_a_pdf_is_fetched_last_and_only_once(server, tmp_path, form):
    serve(server, form, pdf(*regulation()))
    assert [path.name for path in fetch_eurlex(ACT, out=tmp_path).saved] == [f"{ACT}.en.pdf"]
    assert "fmx4" in server.requests[3].headers["Accept"]
    server.requests.clear()
    assert fetch_eurlex(ACT, out=tmp_path).skipped and not server.requests


def test_the_parts_are_joined_in_their_order(server, tmp_path):
    serve(server, "application/pdf", listing(server, (2, "annex.pdf"), (1, "act.pdf")))
    server.routes |= {
        "/resource/cellar/x/DOC_1": pdf(*regulation()),
        "/resource/cellar/x/DOC_2": pdf(annex()),
    }
    assert fetch_eurlex(ACT, out=tmp_path).ok
    act = loaded(tmp_path)[ACT]
    assert (labels(act, "article"), labels(act, "annex")) == (["Article 1", "Article 2"], ["ANNEX I"])


def test_a_scan_is_not_saved(server, tmp_path):
    serve(server, "application/pdf", pdf(Paper().picture()))
    assert ACT in fetch_eurlex(ACT, out=tmp_path).failed
    assert not list(tmp_path.iterdir())
