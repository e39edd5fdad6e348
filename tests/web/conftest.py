import shutil
import uuid

import pytest

import structdb
from tests.conftest import ENGINES
from tests.postgres_server import PASSWORD, administer
from tests.web.support import fill


@pytest.fixture(scope="session")
def duck_library(tmp_path_factory, _empty_duckdb):
    """A filled store that tests only read."""
    return fill(structdb.open(shutil.copy(_empty_duckdb, tmp_path_factory.mktemp("web") / "web.duckdb")))


@pytest.fixture(scope="session")
def postgres_library(postgres_server):
    """The same on PostgreSQL: the owner's URL, and that of a role which can only read."""
    name = f"structdb_test_{uuid.uuid4().hex[:12]}"
    server = postgres_server.rpartition("/")[0]
    administer(postgres_server, f"CREATE DATABASE {name}")
    administer(postgres_server, f"CREATE ROLE {name} LOGIN PASSWORD '{PASSWORD}'")
    try:
        fill(structdb.open(owner := f"{server}/{name}"))
        administer(owner, f"GRANT SELECT ON ALL TABLES IN SCHEMA public TO {name}")
        yield owner, f"postgresql://{name}:{PASSWORD}@{server.rpartition('@')[2]}/{name}"
    finally:
        administer(postgres_server, f"DROP DATABASE {name} WITH (FORCE)")
        administer(postgres_server, f"DROP ROLE {name}")


@pytest.fixture(params=ENGINES)
def library(request):
    if request.param == "duckdb":
        return structdb.open(request.getfixturevalue("duck_library").database.path)
    return structdb.open(request.getfixturevalue("postgres_library")[1])
