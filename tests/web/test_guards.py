import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
import pytest

import structdb
from tests.postgres_server import administer
from tests.web.support import Client, said

PAGES = ["/", "/search?q=fee", "/document?key=10.1/bees&shade=lexrank", "/sentence?key=10.1/bees&s=3"]
PAGES += ["/runs", "/runs/1", "/sql?q=SELECT+1"]


@contextmanager
def process(*arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, *map(str, arguments)], text=True, **pipes) as child:
        try:
            yield child
        finally:
            child.kill()


@pytest.mark.parametrize(
    ("bound", "header", "status"),
    [
        ("127.0.0.1", "127.0.0.1:8000", 200),
        ("127.0.0.1", "LOCALHOST:9000", 200),
        ("127.0.0.1", "[::1]:8000", 200),
        ("127.0.0.1", "other.example", 400),
        ("127.0.0.1", "localhost.other.example", 400),
        ("127.0.0.1", "192.0.2.1", 400),
        ("0.0.0.0", "192.0.2.1:8000", 200),
        ("0.0.0.0", "other.example", 400),
        ("desk.example", "desk.example:8000", 200),
    ],
)
def test_only_its_own_names_are_answered(duck_library, bound, header, status):
    response = Client(duck_library, bound).raw.get("/runs", headers={"Host": header})
    assert response.status_code == status
    assert ("Run 1" in response.text) == (status == 200)


def test_there_is_no_console_off_loopback(library):
    get = Client(library, "0.0.0.0")
    assert "without --host" in said(get("/sql"))
    assert "42" not in said(get("/sql", 403, q="SELECT 6 * 7", format="csv"))


@pytest.mark.postgres
def test_there_is_no_console_for_a_role_that_can_write(postgres_library):
    owner, reader = postgres_library
    assert "CREATE ROLE reader" in said(Client(structdb.open(owner))("/sql", 403, q="SELECT 1"))
    get, role = Client(structdb.open(reader)), urlsplit(reader).username
    for right in ("UPDATE (title) ON document", "DELETE ON run", "pg_write_all_data"):
        administer(owner, f"GRANT {right} TO {role}")
        try:
            get("/sql", 403, q="SELECT 1")
        finally:
            administer(owner, f"REVOKE {right} FROM {role}")
    assert "1 row" in said(get("/sql", q="SELECT 1"))


def test_the_console_only_reads(library):
    get = Client(library)
    for query in ("DELETE FROM document", "SELECT 1; DROP TABLE run"):
        assert "exactly one SELECT" in said(get("/sql", 400, q=query))
    assert len(library.list()) == 5


def test_a_link_on_another_site_runs_no_query(duck_library):
    page = Client(duck_library)("/sql", headers={"Sec-Fetch-Site": "cross-site"}, q="SELECT 6 * 7")
    assert "was not run" in said(page) and "42" not in said(page)


def test_no_page_writes(duck_library):
    def files():
        return {path.name: path.read_bytes() for path in duck_library.database.path.parent.iterdir()}

    before, get = files(), Client(duck_library)
    for url in PAGES:
        get(url)
        assert get.raw.post(url).status_code == 405
    assert files() == before


def test_a_busy_store_is_reported_until_it_is_free(duck):
    get = Client(structdb.open(duck.database.path, wait=0))
    hold = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    with process("-c", hold, duck.database.path) as writer:
        writer.stdout.readline()
        for url in PAGES:
            page = get(url, 503)
            assert "The store is busy" in said(page) and page.xpath("//meta[@http-equiv='refresh']")
    get("/")


def test_a_load_works_while_the_command_serves(duck, examples):
    duck.load(examples / "acts" / "32099R0001.html")
    with process("-m", "structdb", "serve", "--port", 0, "--db", duck.database) as server:
        url = server.stdout.readline().strip()
        assert url.startswith("http://127.0.0.1:")
        assert "Serving" in server.stderr.readline()
        assert "words of 1 document" in server.stderr.readline()
        assert "river" not in httpx.get(url, trust_env=False, timeout=60).text.lower()
        duck.load(examples / "articles" / "river-dna.xml")
        assert "<mark>" in httpx.get(f"{url}search?q=river", trust_env=False, timeout=60).text
        assert "words of 2 documents" in server.stderr.readline()
        server.send_signal(signal.SIGINT)
        assert (server.communicate(timeout=60)[1], server.returncode) == ("", 0)


def test_a_taken_port_is_explained(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("serve", "--port", taken.getsockname()[1])
    assert result.exit_code == 1 and "Try another --port" in result.stderr
