"""What only a server has: addresses, passwords, roles, statistics and waiting for a turn."""

import os
import signal
import subprocess
from urllib.parse import quote

import psycopg2
import pytest
import yaml

import structdb
from structdb.errors import StoreError
from structdb.store.introspection import role_can_write
from tests.postgres_server import Server, administer, find_binaries
from tests.reliability.support import ROOT, execute, python, wait_for

pytestmark = pytest.mark.postgres
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())
OWNER, READER = "Own3r's @/:?%&pw", "R3ader-pw"


@pytest.fixture(scope="module")
def composed(own_server):
    """A server set up by the compose file's SQL, which is run as the image's entry point runs it."""
    with Server("fsync=off", superuser="postgres") as server:
        subprocess.run(
            [find_binaries() / "psql", "-v", "ON_ERROR_STOP=1", "--no-psqlrc", "--quiet", server.url],
            input=COMPOSE["configs"]["roles"]["content"].encode(),
            env=os.environ | {"POSTGRES_PASSWORD": OWNER, "READER_PASSWORD": READER},
            check=True,
        )
        structdb.open(url(server, "structdb", OWNER)).load(ROOT / "examples/articles")
        yield server


def url(server, role, password):
    return f"postgresql://{role}:{quote(password, safe='')}@127.0.0.1:{server.port}/structdb"


def test_the_compose_file_has_no_fixed_password_and_no_open_port():
    service = COMPOSE["services"]["postgres"]
    assert [port for port in service["ports"] if not port.startswith("127.0.0.1:")] == []
    assert [value for value in service["environment"].values() if ":?" not in value] == []


def test_the_reader_can_only_read_and_the_superuser_cannot_log_in(composed):
    reader = structdb.open(url(composed, "reader", READER))
    assert len(reader.list()) == len(reader.sql("SELECT DISTINCT document_key FROM sentences")) == 6
    assert reader.check() == []
    with reader.database.reading() as db:
        assert not role_can_write(db)
    with pytest.raises(StoreError, match="Connect as a role"):
        reader.score("tfidf")
    for statement in ("DELETE FROM document", "CREATE TABLE t ()", "CREATE TEMPORARY TABLE t ()"):
        with pytest.raises(StoreError, match="permission denied"):
            execute(reader, statement)
    with pytest.raises(psycopg2.OperationalError, match="authentication failed"):
        administer(composed.url, "SELECT 1")


@pytest.mark.parametrize("scheme", ["postgresql", "postgres", "postgresql+psycopg2", "POSTGRESQL"])
def test_the_usual_urls_work(composed, scheme):
    assert len(structdb.open(url(composed, "reader", READER).replace("postgresql", scheme)).list()) == 6


def test_a_right_password_is_in_no_output(composed, run, tmp_path):
    target = url(composed, "structdb", OWNER)
    outputs = [repr(structdb.open(target))]
    for command in ("experiment --folds=2 --jobs=1", "runs", "sql nonsense", "show absent", f"copy {target}"):
        outputs.append(run(*command.split(), "--db", target).output)
    outputs.append(run("list", "--db", f"{target}_absent").output)
    assert all(outputs) and "Own3r" not in "".join(outputs)
    assert "postgresql://structdb:***@127.0.0.1" in outputs[0]


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://reader:hunter2@{server}/structdb",
        "postgresql://reader:hunter2@swordfish@{server}/structdb",
        "postgresql://reader:hunter2/swordfish@{server}/structdb",
        "postgresql://reader:hunter2?swordfish@{server}/structdb",
        "postgresql://reader:hunter2%zzswordfish@{server}/structdb",
        "postgresql://reader:hunter2%ffswordfish@{server}/structdb",
        "postgresql://reader:hunter2 swordfish@{server}/structdb",
        "postgresql://reader:hunter2@[{server}/structdb",
        "postgresql://reader@{server}/structdb?password=hunter2&swordfish",
        "postgresql:/reader:hunter2@{server}/structdb",
        "mysql://reader:hunter2@{server}/structdb",
        "host=127.0.0.1 password=hunter2",
    ],
)
def test_a_wrong_or_unescaped_password_is_in_no_error(composed, run, address, monkeypatch):
    # However the address is misread, no name is looked up and only this server is tried.
    monkeypatch.setenv("PGHOSTADDR", "127.0.0.1")
    monkeypatch.setenv("PGPORT", str(composed.port))
    done = run("list", "--db", address.format(server=f"127.0.0.1:{composed.port}"))
    assert done.exit_code in (1, 2) and "Error: " in done.output
    assert "hunter2" not in done.output and "swordfish" not in done.output


def test_a_load_refreshes_the_statistics(composed):
    store = structdb.open(url(composed, "reader", READER))
    estimate = store.sql("SELECT reltuples FROM pg_class WHERE relname = 'token_sentence'").reltuples[0]
    assert estimate == store.stats().tokens.sum()
    assert len(store.sql("SELECT 1 FROM pg_stats WHERE tablename = 'token_sentence'"))


def test_ctrl_c_stops_a_command_that_waits_for_its_turn(composed):
    target = url(composed, "structdb", OWNER)
    store = structdb.open(target)
    code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); cli()"
    with store.database.writing() as db, db.transaction():
        command = python(code, "score", "--db", target, stderr=subprocess.PIPE, text=True)
        wait_for(lambda: db.value("SELECT count(*) FROM pg_locks WHERE NOT granted"))
        command.send_signal(signal.SIGINT)
        assert command.communicate(timeout=120)[1].startswith("Interrupted.")
    assert command.returncode == 130
