"""Several loaders, or a cluster, give what one process gives on DuckDB."""

import itertools
import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

import structdb
from structdb import workers
from structdb.errors import StructdbError, UsageError
from structdb.store.engines.postgres import PostgresConnection
from tests.conftest import unavailable
from tests.postgres_server import PASSWORD, free_port
from tests.reliability.support import ROOT, articles, content, python

ARTICLES = 24
OPTIONS = {"folds": 3}


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("alone")
    files = sorted(articles(folder / "files", ARTICLES).iterdir())
    store = structdb.open(folder / "store.duckdb")
    store.load(files)
    store.score("lexrank")
    return files, store.experiment(**OPTIONS), content(store)


def assert_same(store, result, alone):
    _, wanted, stored = alone
    assert result.items == ARTICLES
    assert result.signature == wanted.signature
    assert result.per_item.equals(wanted.per_item)
    assert content(store) == stored
    assert store.check() == []


@pytest.mark.postgres
def test_four_loaders_and_scorers_at_once(alone, new_target):
    """They also race to create the store. Each file goes to three of them, in opposite orders."""
    target = new_target("postgres")
    code = (
        "import alembic.command, pandas, structdb.store.maintenance.migrate\n"
        "print(flush=True); sys.stdin.read()\n"
        "store = structdb.open(sys.argv[1]); report = store.load(sys.argv[2:]); store.score('lexrank')\n"
        "print(len(report.loaded), len(report.unchanged))"
    )
    shares = [[f for i, f in enumerate(alone[0]) if i % 4 != n][:: (-1) ** n] for n in range(4)]
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        loaders = [stack.enter_context(python(code, target, *share, **pipes)) for share in shares]
        for loader in loaders:
            loader.stdout.readline()
        for loader in loaders:
            loader.stdin.close()
        counts = [list(map(int, loader.stdout.read().split())) for loader in loaders]
    assert [loader.returncode for loader in loaders] == [0] * 4
    assert list(map(sum, zip(*counts, strict=True))) == [ARTICLES, 2 * ARTICLES]
    store = structdb.open(target)
    assert_same(store, store.experiment(**OPTIONS), alone)


class Cluster(ExitStack):
    """Dask's own commands, listening on loopback only."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.port = folder, free_port()
        self.address = f"tcp://127.0.0.1:{self.port}"
        self.workers = []

    def start(self, *arguments):
        private = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        with (self.folder / "dask.log").open("a") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *private],
                env=os.environ | {"PYTHONPATH": str(ROOT), "DASK_TEMPORARY_DIRECTORY": str(self.folder)},
                stderr=log,
            )
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def add_worker(self):
        self.workers.append(self.start("worker", self.address, "--nthreads", "1", "--no-nanny"))


@pytest.mark.postgres
def test_a_cluster_that_loses_workers_midway(alone, new_target, tmp_path, monkeypatch, small_batches):
    try:
        from distributed import Client
    except ImportError:
        unavailable("no Dask: install the cluster extra")
    store = structdb.open(new_target("postgres"))
    store.load([])
    received = workers._received

    def kill_a_worker_after(count):
        """More batches are then under way on both."""
        results = itertools.count(1)

        def receive(future):
            result = received(future)
            if next(results) == count:
                cluster.workers.pop(0).kill()
            return result

        monkeypatch.setattr(workers, "_received", receive)

    with Cluster(tmp_path) as cluster:
        scheduler = cluster.start("scheduler", "--port", str(cluster.port))
        cluster.add_worker()
        cluster.add_worker()
        with (
            Client(cluster.address, timeout=120, set_as_default=False) as client,
            monkeypatch.context() as here,
        ):
            # The client moves no tokens and no scores.
            here.setattr("structdb.store.documents.writer._append", None)
            here.setattr("structdb.store.documents.reader._ordered", None)
            here.setattr(PostgresConnection, "append", only_to("run_method", PostgresConnection.append))

            client.wait_for_workers(2, timeout=120)
            kill_a_worker_after(3)
            assert not store.load(alone[0], cluster=cluster.address).refused
            assert len(cluster.workers) == 1
            cluster.add_worker()
            assert store.score("lexrank", cluster=cluster.address).computed == ARTICLES
            client.wait_for_workers(2, timeout=120)
            kill_a_worker_after(len(alone[0]) // 2 + 3)
            result = store.experiment(cluster=cluster.address, **OPTIONS)
            assert len(cluster.workers) == 1
        assert_same(store, result, alone)

        cluster.workers = [scheduler]
        kill_a_worker_after(1)
        with pytest.raises(StructdbError, match="The cluster was lost"):
            store.score("tfidf,textrank", cluster=cluster.address)
    assert store.check() == []
    assert PASSWORD not in (tmp_path / "dask.log").read_text()


def only_to(allowed, append):
    def checked(db, table, rows):
        assert table == allowed
        append(db, table, rows)

    return checked


def test_a_cluster_needs_postgresql(duck):
    with pytest.raises(UsageError, match="needs a PostgreSQL store"):
        duck.score(cluster="tcp://127.0.0.1:0")


def test_a_worker_with_another_version_does_no_work():
    with pytest.raises(StructdbError, match="Install the same"):
        workers._work("0.0.1", pytest.fail, "it ran")
