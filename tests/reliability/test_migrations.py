"""Creating and upgrading a schema, and stores that are too old, too new or no stores."""

import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import duckdb
import pytest
import sqlalchemy as sa
from alembic.script import ScriptDirectory

import structdb
from structdb.errors import Note, NotFound, StoreError
from structdb.models import metadata
from structdb.store import database
from structdb.store.maintenance import migrate
from structdb.version import PIPELINE_VERSION, SCHEMA_REVISION
from tests.documents import add, document
from tests.fixtures import dumps
from tests.reliability.support import ROOT, alembic, content, every_row, execute, kill_at_append, python

NEXT = f"{int(SCHEMA_REVISION) + 1:04}"
SPELLINGS = {"varchar": "text", "double precision": "double", "timestamp without time zone": "datetime"}
SPELLINGS["timestamp"] = "datetime"
WITHOUT_FOREIGN_KEYS = ("paragraph", "sentence", "token_sentence", "simple_token", "composed_token")
WITHOUT_FOREIGN_KEYS += (
    "metric_scoring",
    "run_sentence",
    "provision",
    "cross_reference",
    "definition",
    "key_date",
)


def columns(store):
    rows = execute(
        store,
        "SELECT table_name, column_name, lower(data_type), is_nullable, column_default "
        "FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name) "
        "WHERE table_schema = current_schema() AND table_type = 'BASE TABLE' "
        "AND table_name <> 'alembic_version' ORDER BY ordinal_position",
    )
    found = {}
    for table, name, kind, nullable, default in rows:
        found.setdefault(table, []).append((name, SPELLINGS.get(kind, kind), nullable == "YES", default))
    return found


@pytest.mark.parametrize("way", ["load", "alembic"])
def test_the_migrations_build_exactly_the_schema_in_the_code(engine, new_target, way):
    store = structdb.open(target := new_target(engine))
    store.load([]) if way == "load" else alembic(target, "upgrade", "head")
    assert columns(store) == {
        table.name: [(c.name, str(c.type).lower(), c.nullable, None) for c in table.columns]
        for table in metadata.tables.values()
    }
    alembic(target, "check")
    add(store, document("Fees are due."))
    copied = ", ".join("id + 1" if c.name == "id" else c.name for c in metadata.tables["document"].columns)
    with pytest.raises(StoreError, match=r"(?i)duplicate key"):
        execute(store, f"INSERT INTO document SELECT {copied} FROM document")
    assert str(store.upgrade()) == f"Schema {SCHEMA_REVISION} is current."


@pytest.mark.postgres
def test_postgresql_holds_the_keys_that_are_cheap_to_keep(new_target):
    store = structdb.open(new_target("postgres"))
    store.load([])
    with store.session() as session:
        inspector = sa.inspect(session.connection())
        primary, foreign = inspector.get_multi_pk_constraint(), inspector.get_multi_foreign_keys()
    for name, table in metadata.tables.items():
        modelled = {(key.parent.name, key.column.table.name) for key in table.foreign_keys}
        held = {(*key["constrained_columns"], key["referred_table"]) for key in foreign[None, name]}
        assert held == (set() if name in WITHOUT_FOREIGN_KEYS else modelled), name
        key = [] if name == "token_sentence" else table.primary_key.columns.keys()
        assert primary[None, name]["constrained_columns"] == key


@pytest.mark.postgres
def test_whoever_could_read_a_store_can_read_it_after_an_upgrade(new_target):
    store = dumps.restore("0001", new_target("postgres"))
    execute(store, "GRANT SELECT ON ALL TABLES IN SCHEMA public TO PUBLIC")
    store.upgrade()
    rights = execute(
        store,
        "SELECT DISTINCT has_table_privilege('public', table_name, 'SELECT'), "
        "has_table_privilege('public', table_name, 'INSERT') "
        "FROM information_schema.tables WHERE table_schema = 'public'",
    )
    assert rights == [(True, False)]


def test_the_newest_revision_is_the_codes_and_has_a_dump():
    assert ScriptDirectory(str(ROOT / "migrations")).get_heads() == [SCHEMA_REVISION] == dumps.REVISIONS[-1:]


@pytest.mark.filterwarnings("ignore::structdb.errors.Note")
@pytest.mark.parametrize("revision", dumps.REVISIONS)
def test_each_released_schema_is_upgraded_then_read_and_written(engine, new_target, revision):
    dump = dumps.read(revision)
    assert all(values for table in dump.values() for values in table.values())
    store = dumps.restore(revision, new_target(engine))
    store.upgrade()
    assert store.check() == []
    assert " ".join(store.sql("SELECT text FROM sentence ORDER BY id").text) == " ".join(
        dump["sentence"]["text"]
    )
    assert store.sql("SELECT f1 FROM run_score ORDER BY id").f1.tolist() == dump["run_score"]["f1"]
    assert list(store.run(1).table.index) == ["lead", "structextsum"]
    point = store.sql("SELECT provision FROM sentences WHERE label = '(a)'")
    assert point.provision.tolist() == ["art_1.2.a"]
    add(store, document("New fees are due."))
    assert store.score("tfidf").computed
    assert store.remove("10.5555/bees") == 1
    assert store.check() == []


def test_a_first_release_run_stays_readable_and_is_never_reused(new_target):
    """Its folds were drawn by other rules."""
    store = dumps.restore("0001", new_target("duckdb"))
    execute(store, "UPDATE run_score SET f1 = 0.123")
    store.upgrade()
    again = store.experiment(methods="lead,structextsum", folds=2)
    assert set(store.sql("SELECT f1 FROM run_score WHERE run_id = 1").f1) == {0.123}
    assert store.run(1).table.loc["lead"].iloc[0] == pytest.approx(12.3)
    assert 0.123 not in set(store.sql(f"SELECT f1 FROM run_score WHERE run_id = {again.run}").f1)


def test_a_users_own_tables_and_views_survive_an_upgrade(engine, new_target):
    store = dumps.restore("0001", new_target(engine))
    execute(
        store,
        "CREATE TABLE notes AS SELECT 'mine' AS note",
        "CREATE VIEW body AS SELECT * FROM sentences WHERE is_body",
        "CREATE VIEW past AS SELECT * FROM run",
    )
    query = "SELECT note, text, seed FROM notes, body, past ORDER BY sentence_id, past.id"
    before = execute(store, query)
    store.upgrade()
    assert before and execute(store, query) == before


def test_a_schema_that_alembic_alone_upgraded_is_refused_until_its_tables_are_filled(new_target, run):
    store = dumps.restore("0001", target := new_target("duckdb"))
    alembic(target, "upgrade", "head")
    assert_refused(run, target, "run: structdb upgrade")
    assert store.upgrade().rederived == 4
    assert store.check() == []


def assert_refused(run, target, advice, commands=("list", "score", "check", f"load {ROOT / 'examples'}")):
    for command in commands:
        done = run(*command.split(" ", 1), "--db", target)
        assert done.exit_code == 1 and advice in done.stderr, (command, done.stderr)


@pytest.mark.parametrize(
    "change",
    ["alembic_version SET version_num = '9999'", "document SET pipeline_version = 9999 WHERE id = 1"],
)
def test_a_store_that_is_too_new_is_left_alone(filled, run, change):
    execute(store := structdb.open(filled), f"UPDATE {change}")
    before = every_row(store)
    assert_refused(run, filled, "Upgrade structdb")
    assert_refused(run, filled, "Upgrade structdb", ["upgrade"])
    if "alembic" in change:
        with pytest.raises(SystemExit):
            alembic(filled, "upgrade", "head")
    assert every_row(store) == before


@pytest.mark.parametrize("kind", ["text", "csv", "sqlite", "duckdb"])
def test_a_file_that_is_no_store_is_left_alone(tmp_path, run, kind):
    (folder := tmp_path / "mine").mkdir()
    path = folder / f"file.{kind}"
    if kind in ("text", "csv"):
        path.write_text("a,b\n1,2\n")
    else:
        with closing((sqlite3 if kind == "sqlite" else duckdb).connect(path)) as connection:
            connection.execute("CREATE TABLE mine (a INTEGER)")
    before = path.read_bytes()
    assert_refused(run, path, "not a structdb store")
    assert_refused(run, path, "not a structdb store", ["upgrade"])
    with pytest.raises(SystemExit):
        alembic(path, "upgrade", "head")
    assert (path.read_bytes(), list(folder.iterdir())) == (before, [path])


@pytest.mark.postgres
@pytest.mark.parametrize("table", ["document", "alembic_version"])
def test_another_programs_database_is_left_alone(new_target, table):
    store = structdb.open(new_target("postgres"))
    execute(store, f"CREATE TABLE {table} (version_num TEXT)")
    with pytest.raises(StoreError, match=r"(Nothing was|It was not) changed"):
        store.load([])
    assert execute(store, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == [(table,)]


def test_upgrade_creates_nothing(engine, new_target):
    store = structdb.open(new_target(engine))
    with pytest.raises(NotFound):
        store.upgrade()
    assert store.database.revision() is None


def next_migrations(folder, last_step):
    shutil.copytree(ROOT / "migrations", folder, dirs_exist_ok=True)
    (folder / "versions/next.py").write_text(
        f"import os\nfrom alembic import op\nrevision, down_revision = {NEXT!r}, {SCHEMA_REVISION!r}\n"
        "def upgrade():\n"
        "    op.execute('ALTER TABLE document ADD COLUMN remark TEXT')\n"
        "    op.execute(\"UPDATE document SET title = 'changed'\")\n"
        f"    {last_step}\n"
    )
    return folder


def test_a_failed_or_killed_upgrade_leaves_the_old_store_usable(filled, tmp_path, monkeypatch, run):
    store = structdb.open(filled)
    before = every_row(store)
    code = (
        "from pathlib import Path; from structdb.store import database\n"
        "from structdb.store.maintenance import migrate\n"
        f"database.SCHEMA_REVISION, migrate.MIGRATIONS = {NEXT!r}, Path(sys.argv.pop()); cli()"
    )
    deadly = next_migrations(tmp_path / "deadly", "os.kill(os.getpid(), 9)")
    assert python(code, "upgrade", "--db", filled, deadly).wait() == -signal.SIGKILL
    assert every_row(store) == before

    # DuckDB itself would let the second through, and leave the views broken.
    for number, sql in enumerate(["SELECT nonsense", "ALTER TABLE paragraph DROP COLUMN label"]):
        with monkeypatch.context() as newer:
            newer.setattr(database, "SCHEMA_REVISION", NEXT)
            newer.setattr(
                migrate, "MIGRATIONS", next_migrations(tmp_path / str(number), f"op.execute({sql!r})")
            )
            assert_refused(run, filled, "run: structdb upgrade")
            assert_refused(run, filled, "Nothing was changed", ["upgrade"])
        assert every_row(store) == before
    assert store.score("tfidf").computed and store.check() == []

    monkeypatch.setattr(database, "SCHEMA_REVISION", NEXT)
    monkeypatch.setattr(migrate, "MIGRATIONS", next_migrations(tmp_path / "sound", "pass"))
    assert run("upgrade", "--db", filled).stdout == f"Schema {SCHEMA_REVISION} upgraded to {NEXT}.\n"
    assert set(store.list().title) == {"changed"}
    assert list(tmp_path.glob(".structdb*")) == []


def apply(diff, folder):
    path, *lines = diff.splitlines()
    old, new = ("".join(f"{line[1:]}\n" for line in lines if line[0] in keep) for keep in (" -", " +"))
    text = (file := folder / path.removeprefix("--- ")).read_text("utf-8")
    assert text.count(old) == 1, diff
    file.write_text(text.replace(old, new), "utf-8")


def test_the_manuals_schema_change_works(filled, tmp_path):
    """Its steps are performed in a copy of the checkout."""
    for folder in ("structdb", "migrations"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "alembic.ini", tmp_path)
    page = (
        (ROOT / "docs/reliability.md").read_text("utf-8").split("## Changing the schema")[1].split("\n## ")[0]
    )
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"STRUCTDB_DB": filled, "PYTHONPATH": str(tmp_path), "PATH": path}
    before = content(structdb.open(filled))

    for language, block in re.findall(r"^```(diff|console)\n(.*?)^```", page, re.M | re.S):
        if language == "diff":
            apply(block, tmp_path)
        for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.M):
            done = subprocess.run(command, shell=True, cwd=tmp_path, env=environment, capture_output=True)
            assert done.returncode == 0 and shown in done.stdout.decode(), (command, done)

    with pytest.MonkeyPatch.context() as newer:
        newer.setattr(database, "SCHEMA_REVISION", NEXT)
        store = structdb.open(filled)
        assert content(store) == before
        assert columns(store)["document"][-1] == ("licence", "text", True, None)
        add(store, document("New fees are due."))
        assert store.check() == []


def test_plain_alembic_upgrades_a_populated_store(filled, tmp_path):
    from alembic.config import main

    next_migrations(tmp_path / "migrations", "pass")
    main(["-c", shutil.copy(ROOT / "alembic.ini", tmp_path), "-x", f"db={filled}", "upgrade", "head"])
    store = structdb.open(filled)
    assert store.database.revision() == NEXT
    assert execute(store, "SELECT title, count(*) FROM document GROUP BY 1") == [("changed", 5)]


def test_documents_of_an_older_pipeline_are_never_mixed_with_newer_ones(filled, run):
    store = structdb.open(filled)
    wanted = {part: digest for part, digest in content(store).items() if part[0] != "scores"}
    execute(
        store,
        f"UPDATE document SET pipeline_version = {PIPELINE_VERSION - 1} WHERE id = 1",
        "UPDATE stem SET text = 'ca' WHERE text = 'cat'",
    )
    before = every_row(store)
    assert_refused(run, filled, f"text pipeline {PIPELINE_VERSION - 1}")
    kill_at_append("token_sentence", 2, "upgrade", "--db", filled)
    assert every_row(store) == before

    with pytest.warns(Note) as notes:
        assert store.upgrade().retokenized == 5
    assert [str(note.message).split(". ")[1] for note in notes] == ["Run score again.", "Run tag again."]
    assert content(store) == wanted
    assert store.check() == []
    assert set(store.runs().status) == {"outdated"}
