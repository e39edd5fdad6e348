"""Behind PgBouncer in transaction mode, clients share a server session: nothing may be left in it."""

import os
import shutil
import subprocess
from contextlib import suppress

import psycopg2
import pytest

import structdb
from structdb.errors import StoreError
from structdb.store import runs
from tests.conftest import unavailable
from tests.postgres_server import administer, free_port
from tests.reliability.support import execute, wait_for

pytestmark = pytest.mark.postgres
# One query, so that it runs in the pool's one session.
STATE = """
SELECT (SELECT string_agg(name, ', ') FROM pg_settings WHERE source = 'session'
        AND name NOT IN ('application_name', 'client_encoding') AND name NOT LIKE 'transaction%'),
       (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()),
       (SELECT count(*) FROM pg_cursors), current_setting('transaction_read_only')"""


@pytest.fixture
def addresses(new_target, tmp_path):
    """Of a new database: the direct one, and one through a pool of one session."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        unavailable("no PgBouncer")
    direct, port = new_target("postgres"), free_port()
    server = psycopg2.extensions.parse_dsn(direct)
    (tmp_path / "pool.ini").write_text(
        f"[databases]\nstore = {' '.join(f'{name}={value}' for name, value in server.items())}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
        "pool_mode = transaction\ndefault_pool_size = 1\nquery_wait_timeout = 30\n"
        + "user = nobody\n"
        * (os.geteuid() == 0)
    )
    pooled = f"postgresql://someone@127.0.0.1:{port}/store"

    def answers():
        with suppress(psycopg2.OperationalError):
            return administer(pooled, "SELECT 1")
        return None

    with subprocess.Popen([program, "--quiet", tmp_path / "pool.ini"]) as pooler:
        try:
            wait_for(answers, 30)
            yield direct, pooled
        finally:
            pooler.kill()


def test_no_command_leaves_a_trace_in_the_pool(addresses, examples):
    _, pooled = addresses
    store = structdb.open(pooled)

    def in_a_session():
        with store.database.sqlalchemy() as connection:
            connection.exec_driver_sql("SELECT * FROM document")

    for command in (
        lambda: store.load(examples / "articles"),
        store.list,
        lambda: store.sql("SELECT set_config('work_mem', '1MB', false)"),
        lambda: store.experiment(methods="lead"),
        in_a_session,
    ):
        command()
        assert administer(pooled, STATE) == [(None, 0, 0, "off")]
    assert store.check() == []
    with pytest.raises(StoreError, match="read-only"), store.database.reading() as db:
        db.rows("DELETE FROM document")


def test_a_run_behind_a_pooler_counts_as_abandoned_only_after_a_week(addresses):
    direct, pooled = map(structdb.open, addresses)
    direct.load([])

    def start(store):
        with store.database.writing() as db:
            return runs.start(db, runs.Run("signature", 0, None, None, {}, {"lead": None}), {})

    first = start(pooled)
    others = [start(direct), start(pooled)]
    assert list(direct.sql("SELECT id FROM run ORDER BY id").id) == [first, *others]
    execute(direct, "UPDATE run SET started_at = started_at - interval '9 days'")
    last = start(pooled)
    assert list(direct.sql("SELECT id FROM run").id) == [last]
