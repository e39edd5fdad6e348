"""Kills, Ctrl-C, full disks, dead workers and lost connections."""

import signal
import subprocess
import sys

import psutil
import pytest

import structdb
from structdb.store import jobs
from structdb.store.documents.vocabulary import awaits_pruning
from tests.reliability.support import ROOT, articles, content, kill_at_append, python, wait_for


def test_a_short_crash_test(engine, request):
    if engine == "postgres":
        request.getfixturevalue("own_server")
    command = [sys.executable, ROOT / "scripts/crash_test.py", "--engines", engine, "--kills=4", "--others=1"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert f"| {engine} | kill | 4 |" in done.stdout
    assert done.stdout.count(f"| {engine} |") == {"duckdb": 4, "postgres": 6}[engine]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    store = structdb.open(folder / "store.duckdb")
    files = articles(folder / "files", 6)
    return files, store.experiment(files, folds=2).to_dict(), content(store)


def without_run(result):
    return {name: value for name, value in result.items() if name != "run"}


def test_a_killed_experiment_is_finished_by_running_it_again(target, undisturbed):
    files, table, wanted = undisturbed
    kill_at_append("run_sentence", 2, "experiment", files, "--folds=2", "--jobs=1", "--db", target)
    store = structdb.open(target)
    assert store.check() == [] and store.runs().empty
    assert without_run(store.experiment(files, folds=2).to_dict()) == without_run(table)
    assert content(store) == wanted
    assert store.check() == []
    assert len(store.sql("SELECT DISTINCT run_id FROM run_score")) == 1


def test_a_task_that_is_run_twice_stores_nothing_twice(store, undisturbed, monkeypatch, small_batches):
    files, table, wanted = undisturbed
    once = jobs._run
    monkeypatch.setattr(jobs, "_run", lambda *arguments: [once(*arguments), once(*arguments)][1])
    assert without_run(store.experiment(files, folds=2).to_dict()) == without_run(table)
    assert content(store) == wanted
    assert store.check() == []


def test_the_words_that_a_cut_off_replace_left_unused_go_with_the_next_load(store, tmp_path, monkeypatch):
    store.load(articles(tmp_path / "old", 1))
    old_words = set(store.sql("SELECT text FROM token WHERE text LIKE 'w%-x%'").text)
    with monkeypatch.context() as cut_off:
        cut_off.setattr("structdb.store.documents.loading.prune", lambda db: None)
        store.load(new := articles(tmp_path / "new", 1, edition=1), replace=True)
    assert store.check() == []
    assert store.load(new).unchanged
    assert old_words and old_words.isdisjoint(store.sql("SELECT text FROM token").text)
    with store.database.reading() as db:
        assert not awaits_pruning(db)
    assert store.check() == []


def test_workers_do_not_outlive_a_killed_command():
    code = (
        "import time; from structdb.workers import Workers\n"
        "for _ in Workers(2).map(time.sleep, [0, 300, 300]): print(flush=True)"
    )
    with python(code, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as command:
        command.stdout.readline()
        workers = [
            child for child in psutil.Process(command.pid).children() if "Loky" in str(child.cmdline())
        ]
        command.send_signal(signal.SIGKILL)

    def gone(worker):
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert len(workers) == 2
    wait_for(lambda: all(map(gone, workers)))
