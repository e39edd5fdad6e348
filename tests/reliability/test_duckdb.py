"""Ways in which DuckDB's defaults lose data, and its lock.

tests/store shows that the store's own file is never opened as an input, or overwritten by a query.
"""

import multiprocessing
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

import structdb
from structdb.errors import StoreBusy, StoreError
from structdb.models import metadata
from structdb.store.documents.writer import add_documents
from structdb.store.engines import duck as engine
from structdb.text.pipeline import tokenize_documents
from tests.documents import add, document


def as_after_a_crash(store, folder, log_share=1.0):
    """A copy of an open store's files, with only the start of its log."""
    folder.mkdir()
    copy = shutil.copy(store.database.path, folder)
    log = Path(f"{store.database.path}.wal").read_bytes()
    Path(f"{copy}.wal").write_bytes(log[: int(len(log) * log_share)])
    return structdb.open(copy)


@pytest.mark.parametrize("guarded", [True, False])
def test_a_commit_that_is_cut_short_stores_all_or_nothing(duck, tmp_path, monkeypatch, guarded):
    """It takes more tokens than a row group's 122,880. Unguarded, the same cuts must tear the batch."""
    if not guarded:
        monkeypatch.setattr(engine, "WRITER_SETTINGS", "SET enable_optimistic_write = true")
    documents, found = tokenize_documents([document(*["Fees are due in May."] * 22_000)]), set()
    # DuckDB logs the tables in a new order each time, and with the tokens last these cuts miss the tear.
    for attempt in range(6):
        store = structdb.open(shutil.copy(duck.database.path, tmp_path / f"{attempt}.duckdb"))
        with store.database.writing() as db:
            add_documents(db, documents, "c", False)
            cuts = (1, 250, 500, 750, 999, 1000)
            copies = [as_after_a_crash(store, tmp_path / f"{attempt}-{n}", n / 1000) for n in cuts]
        for copy in copies:
            with copy.database.reading() as db:
                counts = (db.value(f"SELECT count(*) FROM {t}") for t in ("document", "token_sentence"))
                found.add(tuple(counts))
    assert (found == {(0, 0), (1, 132_000)}) == guarded, found


def test_a_log_that_adds_a_column_to_any_table_can_be_replayed(duck, tmp_path):
    """It cannot if a column has a generated default, such as an autoincrement key's."""
    add(duck, document("Fees are due."))
    with duck.database.writing() as db:
        assert not db.rows("SELECT column_name FROM duckdb_columns() WHERE column_default IS NOT NULL")
        for table in metadata.tables:
            db.rows(f"ALTER TABLE {table} ADD COLUMN remark TEXT")
        copy = as_after_a_crash(duck, tmp_path / "copy")
    assert copy.sql("SELECT text, remark IS NULL FROM sentence").values.tolist() == [["Fees are due.", True]]


def test_an_error_inside_a_batch_undoes_the_appends_before_it(duck):
    """A registered table may otherwise be committed on its own, and a failed batch "commits" in silence."""
    add(duck, document("Fees are due."))
    with duck.database.writing() as db:
        with pytest.raises(StoreError, match="Duplicate key"), db.transaction():
            db.insert("stem", {"text": ["stray"], "language": ["en"]})
            db.rows("INSERT INTO document SELECT * FROM document")
        assert db.column("SELECT text FROM stem WHERE text = 'stray'") == []
    assert duck.check() == []


def _write_from_a_fork(store):
    with pytest.raises(StoreBusy, match="forked"):
        add(store, document("Behind the lock."))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_cannot_write_behind_its_parents_lock(duck):
    with duck.database.writing():
        child = multiprocessing.get_context("fork").Process(target=_write_from_a_fork, args=(duck,))
        child.start()
        child.join()
    assert child.exitcode == 0
    assert duck.list().empty


@pytest.mark.parametrize("way", ["reading", "writing", "sql", "sql with a limit"])
def test_ctrl_c_stops_a_query(duck, way):
    endless = "SELECT sum(hash(range)) FROM range(1000000000000)"
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.5, 10)
            if way.startswith("sql"):
                duck.sql(endless, limit=None if way == "sql" else 1)
            with getattr(duck.database, way)() as db, db.transaction():
                db.rows(endless)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    assert duck.list().empty


@contextmanager
def another_process_holding(store):
    code = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"
    command = [sys.executable, "-c", code, store.database.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline(), "the file was not free"
        yield holder


def test_a_second_process_waits_and_is_then_told_who_holds_the_file(duck):
    add(duck, document("Fees are due."))
    duck.list()  # neither operation may keep the file
    with another_process_holding(duck) as holder:
        impatient = structdb.open(duck.database.path, wait=0.1)
        for operation in (impatient.list, impatient.score, lambda: impatient.load([]), impatient.upgrade):
            with pytest.raises(StoreBusy, match=rf"in use by .*python.*\(PID {holder.pid}\).*PostgreSQL"):
                operation()
        threading.Timer(0.3, holder.stdin.close).start()
        assert structdb.open(duck.database.path, wait=120).remove("doc") == 1
