"""A server on loopback, and the only one that these tests can reach."""

import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest

from structdb.sources import client, eurlex, plos


@dataclass
class Answer:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        request = SimpleNamespace(path=url.path, query=parse_qs(url.query), headers=self.headers)
        self.server.requests.append(request)
        answer = self.server.routes.get(url.path, Answer(status=404))
        if isinstance(answer, list):  # in turn; the last one stays
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        if callable(answer):
            answer = answer(request)
        if not isinstance(answer, Answer):
            answer = Answer(answer)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        self.send_response(answer.status)
        for name, value in {"Content-Length": len(body), **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.routes, httpd.requests = {}, []
        httpd.url = f"http://127.0.0.1:{httpd.server_port}"
        monkeypatch.setenv("no_proxy", "*")
        for name in ("PLOS", "PLOS_SEARCH", "CELLAR", "SPARQL"):
            monkeypatch.delenv(f"STRUCTDB_{name}_URL", raising=False)
        monkeypatch.setattr(plos, "JOURNALS_URL", httpd.url)
        monkeypatch.setattr(plos, "SEARCH_URL", f"{httpd.url}/search")
        monkeypatch.setattr(eurlex, "CELLAR_URL", httpd.url)
        send = httpx.HTTPTransport.handle_request

        def only_here(transport, request):
            assert (request.url.host, request.url.port) == httpd.server_address, request.url
            return send(transport, request)

        monkeypatch.setattr(httpx.HTTPTransport, "handle_request", only_here)
        thread = threading.Thread(target=httpd.serve_forever, kwargs={"poll_interval": 0.005})
        thread.start()
        yield httpd
        httpd.shutdown()
        thread.join()


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses that the client takes, on a clock that starts at 1970 and moves only in them."""
    taken = []
    clock = SimpleNamespace(
        sleep=lambda seconds: seconds and taken.append(seconds),
        monotonic=lambda: sum(taken),
        time=lambda: sum(taken),
    )
    monkeypatch.setattr(client, "time", clock)
    return taken
