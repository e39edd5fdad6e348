import pytest

import structdb
from structdb.errors import Note, StoreError
from structdb.store.search import windows
from tests.conftest import ENGINES
from tests.documents import add, document
from tests.reliability.support import every_row, execute, kill_at_append

AWKWARD = ["NaN", "Infinity", "-Infinity", "5e-324", "0.1", "1.7976931348623157e308"]


@pytest.mark.parametrize("other", ENGINES)
def test_a_copy_has_every_row_and_can_be_written_to(filled, new_target, other, monkeypatch):
    store = structdb.open(filled)
    add(store, document('A "quote", a \\. and \\N.', key="NULL", title=""))
    for id_, value in enumerate(AWKWARD, 1):
        execute(store, f"UPDATE metric_scoring SET value = '{value}' WHERE id = {id_}")
    monkeypatch.setitem(windows._CLUSTERED, "token_sentence", ("sentence_id", 2))
    monkeypatch.setitem(windows._CLUSTERED, "sentence", ("id", 2))
    copy = store.copy(new_target(other))
    assert repr(every_row(copy)) == repr(every_row(store))
    assert str(copy.run(1)) == str(store.run(1))
    add(copy, document("New fees are due."))
    assert copy.check() == []


def test_a_store_is_never_copied_over(filled, duck, run):
    before = every_row(structdb.open(filled))
    for source in (duck.database.path, filled):
        done = run("copy", filled, "--db", source)
        assert done.exit_code == 1 and "holds a store already" in done.stderr
    assert every_row(structdb.open(filled)) == before


def test_another_file_is_never_copied_over(duck, tmp_path):
    (path := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(StoreError, match="not a structdb store"):
        duck.copy(path)
    assert path.read_text() == "mine"


def test_a_killed_copy_leaves_no_store_and_can_be_run_again(_populated, engine, new_target, tmp_path):
    target = new_target(engine)
    kill_at_append("token_sentence", 1, "copy", target, "--db", _populated.database.path)
    assert structdb.open(target).database.revision() is None
    assert every_row(_populated.copy(target)) == every_row(_populated)
    assert list(tmp_path.glob(".structdb*")) == []


def test_a_copy_is_compact_and_names_what_it_leaves_out(duck, tmp_path):
    execute(
        duck,
        "CREATE TABLE big AS SELECT hash(range) FROM range(500000)",
        "CHECKPOINT",
        "CREATE TABLE mine AS SELECT 1",
    )
    add(duck, document("Fees are due."))
    execute(duck, "DROP TABLE big")
    with pytest.warns(Note, match="not copied: mine"):
        copy = duck.copy(tmp_path / "compact.duckdb")
    assert copy.database.path.stat().st_size < duck.database.path.stat().st_size - 3_000_000
