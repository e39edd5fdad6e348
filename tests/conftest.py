import os
import shutil
import signal
import uuid
from contextlib import closing
from pathlib import Path

import psycopg2
import pytest
from click.testing import CliRunner
from hypothesis import settings

import structdb
from structdb.cli import cli
from structdb.measures.registry import all_measures
from structdb.metrics import registry
from structdb.summarizers.registry import all_methods
from tests.postgres_server import find_binaries, throwaway_server

settings.register_profile("structdb", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("structdb")

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)

ENGINES = ["duckdb", pytest.param("postgres", marks=pytest.mark.postgres)]


def unavailable(reason):
    """CI sets STRUCTDB_REQUIRE_ALL, so that nothing is skipped there."""
    (pytest.fail if os.environ.get("STRUCTDB_REQUIRE_ALL") else pytest.skip)(reason)


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch, tmp_path):
    """No test can reach the user's own store or cache."""
    monkeypatch.setenv("STRUCTDB_DB", str(tmp_path / "default.duckdb"))
    monkeypatch.setenv("STRUCTDB_CACHE", str(tmp_path / "cache"))


@pytest.fixture(autouse=True)
def _forget_own():
    """The methods, measures and metrics that a test registers must not reach the next."""
    registry.all_metrics()
    tables = [all_methods(), all_measures(), registry._METRICS]
    before = [dict(table) for table in tables]
    yield
    for table, kept in zip(tables, before, strict=True):
        table.clear()
        table.update(kept)


@pytest.fixture(scope="session")
def corpus():
    folder = os.environ.get("STRUCTDB_CORPUS")
    if not folder or not Path(folder).is_dir():
        unavailable("no corpus: set STRUCTDB_CORPUS to the folder of real documents")
    return Path(folder)


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parent.parent / "examples"


@pytest.fixture(scope="session")
def postgres_server():
    """A superuser's URL: $STRUCTDB_TEST_POSTGRES, else that of a throw-away server."""
    if url := os.environ.get("STRUCTDB_TEST_POSTGRES"):
        yield url
        return
    if not find_binaries():
        unavailable("no PostgreSQL: its initdb and pg_ctl were not found")
    with throwaway_server("fsync=off") as url:
        yield url


@pytest.fixture(scope="session")
def _empty_duckdb(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "empty.duckdb"
    structdb.open(path).load([])
    return path


def administer(url, sql):
    with closing(psycopg2.connect(url)) as connection:
        connection.autocommit = True
        connection.cursor().execute(sql)


@pytest.fixture
def new_target(request, tmp_path):
    """Gives a path or URL at which there is no store yet."""

    def make(engine):
        name = f"structdb_test_{uuid.uuid4().hex[:12]}"
        if engine == "duckdb":
            return str(tmp_path / f"{name}.duckdb")
        server = request.getfixturevalue("postgres_server")
        administer(server, f"CREATE DATABASE {name}")
        request.addfinalizer(lambda: administer(server, f"DROP DATABASE {name} WITH (FORCE)"))
        return f"{server.rpartition('/')[0]}/{name}"

    return make


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture
def target(engine, new_target, _empty_duckdb):
    """The path or URL of an empty store, on each engine."""
    target = new_target(engine)
    shutil.copy(_empty_duckdb, target) if engine == "duckdb" else structdb.open(target).load([])
    return target


@pytest.fixture
def store(target):
    """An empty store, on each engine."""
    return structdb.open(target)


@pytest.fixture
def duck(new_target, _empty_duckdb):
    """An empty DuckDB store, for what does not depend on the engine."""
    return structdb.open(shutil.copy(_empty_duckdb, new_target("duckdb")))


@pytest.fixture
def run():
    """Runs the command line in this process: `run("list", "--db", target)`."""
    return lambda *arguments, **kwargs: CliRunner().invoke(
        cli, list(map(str, arguments)), catch_exceptions=False, **kwargs
    )
