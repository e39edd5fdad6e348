import shutil

import pytest

import structdb
from structdb.summarizers.registry import all_methods
from tests.conftest import unavailable
from tests.fixtures.dumps import populate
from tests.postgres_server import find_binaries
from tests.reliability.support import use_small_batches


@pytest.fixture(scope="session")
def _populated(tmp_path_factory):
    store = structdb.open(tmp_path_factory.mktemp("populated") / "store.duckdb")
    populate(store)
    del all_methods()["first"]  # it would outlive the test that asked for this store
    return store


@pytest.fixture
def filled(engine, new_target, _populated):
    """The path or URL of a small store with rows in every table, on each engine."""
    target = new_target(engine)
    shutil.copy(_populated.database.path, target) if engine == "duckdb" else _populated.copy(target)
    return target


@pytest.fixture
def small_batches(monkeypatch):
    use_small_batches(monkeypatch.setattr)


@pytest.fixture(scope="session")
def own_server():
    """For tests that start a server of their own, to crash it or to change its roles."""
    if not find_binaries():
        unavailable("no PostgreSQL: its initdb and pg_ctl were not found")
