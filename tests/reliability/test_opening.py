"""Where a store may be, and what may go on while it is open."""

import gc
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import duckdb
import pytest
import sqlalchemy as sa

import structdb
from structdb.errors import QueryError, StoreBusy, StoreError, UsageError
from structdb.interrupts import reliable_ctrl_c
from structdb.store.database import Database
from structdb.store.maintenance import migrate
from tests.documents import add, document
from tests.reliability.support import articles, content

COUNT = "SELECT count(*) AS n FROM document"


def test_a_store_in_memory_does_what_a_file_does(duck, tmp_path, small_batches):
    files, store = articles(tmp_path / "files", 6), structdb.open(":memory:")
    assert store.list().empty and repr(store) == "Store(':memory:')"
    for each in (store, duck):
        each.experiment(files, methods="lead", jobs=2 if each is store else 1)
    assert store.sql(COUNT).n[0] == 6 and structdb.open(":memory:").sql(COUNT).n[0] == 0
    assert content(store.copy(tmp_path / "kept.duckdb")) == content(duck) == content(duck.copy(":memory:"))
    assert store.check() == []
    with store.session() as session:
        assert session.scalar(sa.text(COUNT)) == 6


def test_a_store_in_memory_leaves_nothing_behind():
    store = structdb.open(":memory:")
    folder = store.database.path.parent
    assert folder.stat().st_mode & 0o077 == 0
    del store
    gc.collect()
    assert not folder.exists()


def test_a_held_store_connects_once_and_sees_its_own_writes(store, target, monkeypatch):
    add(store, document("Fees are due.", key="a"))
    connect, opened = Database.connect, []
    monkeypatch.setattr(Database, "connect", lambda *a, **k: opened.append(1) or connect(*a, **k))
    with store:
        with store:
            assert [store.sql(COUNT).n[0], len(store.list()), len(store.features("a"))] == [1, 1, 1]
        assert store.sql(COUNT).n[0] == 1 and len(opened) == 1
        add(store, document("Fines are not.", key="b"))
        assert store.sql(COUNT).n[0] == len(store.list()) == 2
        assert structdb.open(target, wait=0).remove("a") == 1
        with pytest.raises(QueryError):
            store.sql("SELECT nothing")
        assert store.sql(COUNT).n[0] == len(store.list()) == 1


def test_a_held_file_is_free_afterwards(duck):
    write = [sys.executable, "-c", "import duckdb, sys; duckdb.connect(sys.argv[1])", duck.database.path]
    with pytest.raises(ZeroDivisionError), duck:
        duck.sql(COUNT)
        assert b"Conflicting lock" in subprocess.run(write, capture_output=True).stderr
        raise ZeroDivisionError
    subprocess.run(write, check=True)


def test_other_calls_work_inside_a_loop_over_features(store, engine):
    add(store, document("Fees are due."))
    store.database.wait = 0
    for _ in store.iter_features():
        assert store.sql(COUNT).n[0] == len(store.list()) == 1
        if engine == "duckdb":
            with pytest.raises(StoreBusy, match="loop over iter_features"):
                store.remove("doc")
    assert store.remove("doc") == 1


def test_sqlalchemy_cannot_write_and_works_beside_other_calls(store):
    add(store, document("Fees are due."))
    with store.database.sqlalchemy() as connection:
        for _ in range(2):
            with pytest.raises(sa.exc.DBAPIError, match="read-only"):
                connection.execute(sa.text("DELETE FROM document"))
            connection.rollback()
            assert connection.scalar(sa.text(COUNT)) == store.sql(COUNT).n[0] == len(store.summarize("doc"))


def test_a_folder_may_have_a_question_mark_in_its_name(tmp_path):
    store = structdb.open(tmp_path / "what?" / "more" / "store.duckdb")
    add(store, document("Fees are due."))
    assert store.sql(COUNT).n[0] == 1 and store.check() == []
    assert [path.name for path in tmp_path.rglob("*")] == ["what?", "more", "store.duckdb"]


@pytest.mark.parametrize(
    "address",
    [
        "me:hunter2@host/corpus",
        "//me:hunter2@host:5432/corpus",
        "me:a/hunter2@host",
        "host/db?password=hunter2",
    ],
)
def test_an_address_without_its_scheme_is_not_taken_for_a_file(address):
    with pytest.raises(UsageError, match="postgresql://USER") as refusal:
        structdb.open(address)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("name", ["me@work.duckdb", "./12:30@work.duckdb", "C:/Users/me@work/store.duckdb"])
def test_a_file_may_have_an_at_sign_in_its_name(name):
    assert structdb.open(name).database.path


@pytest.mark.parametrize(
    ("said", "holder"),
    [
        ('Could not set lock on file "s": Conflicting lock is held in PID 0. See also', "another container"),
        ('Could not set lock on file "s": Conflicting lock is held in PID 41. See also', "by PID 41"),
        ('Cannot open file "s": it is being used by another process.\r\n', "by another process"),
        (
            'Cannot open file "s": Fehler\n\nFile is already open in \nC:\\A (x86)\\b.exe (PID 7)',
            "exe .PID 7",
        ),
    ],
)
def test_a_lock_is_waited_for_and_named_in_any_wording(duck, monkeypatch, said, holder):
    connect, refusals = duckdb.connect, [said] * 3

    def locked(*arguments):
        if refusals:
            raise duckdb.IOException(f"IO Error: {refusals.pop()}")
        return connect(*arguments)

    monkeypatch.setattr(duckdb, "connect", locked)
    with pytest.raises(StoreBusy, match=holder):
        structdb.open(duck.database.path, wait=0).list()
    assert duck.list().empty and not refusals


def test_a_file_of_a_newer_duckdb_gets_advice(duck, monkeypatch):
    def too_new(*arguments):  # as 1.5.6 says it of a file from 2.0.1
        raise duckdb.IOException(
            "IO Error: Trying to read a database file with version number 69, but we can only read versions "
            "between 64 and 68.\nThe database file was created with a newer version of DuckDB."
        )

    monkeypatch.setattr(duckdb, "connect", too_new)
    with pytest.raises(StoreError, match=r"newer DuckDB.*STORAGE_VERSION"):
        duck.list()


@pytest.mark.postgres
def test_libpqs_variables_outrank_our_defaults(new_target, monkeypatch):
    store = structdb.open(new_target("postgres"))
    store.load([])

    def settings():
        with store.database.reading() as db:
            name = store.sql("SELECT current_setting('application_name') AS name").name[0]
            return name, db.value("SHOW application_name"), db.raw.get_dsn_parameters()["connect_timeout"]

    for name in ("PGAPPNAME", "PGCONNECT_TIMEOUT"):
        monkeypatch.delenv(name, raising=False)
    assert settings() == ("structdb", "structdb", "10")
    monkeypatch.setenv("PGAPPNAME", "thesis")
    monkeypatch.setenv("PGCONNECT_TIMEOUT", "77")
    assert settings() == ("thesis", "thesis", "77")


@pytest.fixture
def optional_import(tmp_path, monkeypatch):
    """Ctrl-C falls into an import whose failure is ignored, as DuckDB ignores that of pandas."""
    (tmp_path / "slow_module.py").write_text("import signal\nsignal.raise_signal(signal.SIGINT)\n")
    monkeypatch.syspath_prepend(tmp_path)

    def attempt():
        with suppress(BaseException):
            __import__("slow_module")

    yield attempt
    sys.modules.pop("slow_module", None)


def test_ctrl_c_inside_an_import_stops_what_follows(optional_import):
    never = threading.Event()
    with pytest.raises(KeyboardInterrupt), reliable_ctrl_c():
        optional_import()
        never.wait(60)
        pytest.fail("it went on")
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_ctrl_c_while_a_store_is_created_is_not_lost(optional_import, monkeypatch, run, examples, tmp_path):
    to_head = migrate.to_head
    monkeypatch.setattr(migrate, "to_head", lambda connection: (optional_import(), to_head(connection)))
    assert run("load", examples / "articles", "--db", tmp_path / "new.duckdb").exit_code == 130
    assert not list(tmp_path.glob(".structdb-*"))
    monkeypatch.setattr(migrate, "to_head", to_head)
    assert len(structdb.open(tmp_path / "new.duckdb").load(examples / "articles").loaded) == 6


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_to_a_full_disk_gets_a_message(duck):
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "structdb", "sql", "SELECT 1", "--db", duck.database.path]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "Error: Cannot write the output: No space left on device.\n")
