"""Loading into a store that already holds the file, another version of it, or its key."""

import hashlib
import json

import pytest

import structdb
from structdb.store.documents import loading
from tests.conftest import unavailable
from tests.documents import add, document

BEES = "Bees visit the orchard in April. They stay at home in the cold."
WASPS = "Wasps visit the orchard in August. They like the fruit that has fallen."
ANTS = "Ants visit the orchard in June. They climb the trees that are in flower."


def records(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def note(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


def insects(store):
    return sorted(text.split()[0] for text in store.sql("SELECT text FROM sentences").text if "visit" in text)


def as_an_older_version_stored(store, path, *documents):
    add(store, *documents)
    digest = hashlib.sha1(f"('0.1.0', 1, '{path.name}', None)".encode() + path.read_bytes().strip())
    with store.database.writing() as db, db.transaction():
        db.rows("UPDATE document SET source_hash = ?", digest.hexdigest())


@pytest.mark.parametrize("at_once", [True, False])
def test_a_doi_is_one_key_however_it_is_written(store, tmp_path, at_once):
    spellings = ["10.1/ABC", "10.1/abc", "https://doi.org/10.1/abc", "doi:10.1/Abc"]
    files = [records(tmp_path / f"{n}.jsonl", {"doi": doi, "text": BEES}) for n, doi in enumerate(spellings)]
    reports = [store.load(files)] if at_once else list(map(store.load, files))
    assert sum(len(report.unchanged) for report in reports) == 3
    assert list(store.list().key) == ["10.1/ABC"]

    other = records(tmp_path / "other.jsonl", {"doi": "10.1/abC", "text": WASPS})
    assert len(store.load(other).refused) == 1
    assert len(store.load(other, replace=True).replaced) == 1
    assert insects(store) == ["Wasps"]


@pytest.mark.parametrize("replace", [True, False])
@pytest.mark.parametrize("batch_bytes", [1, 2**20])
def test_a_clash_between_two_inputs_is_refused(store, tmp_path, monkeypatch, batch_bytes, replace):
    monkeypatch.setattr(loading, "BATCH_BYTES", batch_bytes)
    first = records(tmp_path / "a.jsonl", {"id": 0, "text": BEES})
    second = records(tmp_path / "b.jsonl", {"id": 0, "text": WASPS}, {"id": 1, "text": ANTS})
    for _ in range(2):  # the second time, the first input is already stored
        (problem,) = store.load([first, second], replace=replace).refused
        assert problem.name == f"{second}:1"
        assert f"{first}:1" in problem.reason and "--replace" not in problem.reason
        assert insects(store) == ["Ants", "Bees"]


def test_a_clash_is_refused_across_workers(store, tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "BATCH_BYTES", 1)
    path = records(tmp_path / "a.jsonl", *({"id": 0, "text": text} for text in (BEES, WASPS, ANTS)))
    assert len(store.load(path, replace=True, jobs=2).refused) == 2
    assert insects(store) == ["Bees"]


def test_a_later_input_that_is_already_stored_does_not_pass_for_kept(duck, tmp_path):
    first = records(tmp_path / "a.jsonl", {"id": 0, "text": BEES})
    duck.load(first)
    report = duck.load([records(tmp_path / "b.jsonl", {"id": 0, "text": WASPS}), first], replace=True)
    assert (len(report.replaced), len(report.refused), insects(duck)) == (1, 1, ["Wasps"])


def test_an_edited_file_without_an_id_replaces_itself_and_no_namesake(store, tmp_path, monkeypatch):
    own = note(tmp_path / "a/notes.txt", BEES)
    store.load([own, note(tmp_path / "b/notes.txt", ANTS)])
    own.write_text(WASPS)
    monkeypatch.chdir(own.parent)
    report = store.load("notes.txt", replace=True)
    assert (len(report.replaced), report.loaded, insects(store)) == (1, [], ["Ants", "Wasps"])
    assert store.check() == []


def test_without_replace_an_edited_file_removes_nothing(duck, tmp_path):
    for text in (BEES, WASPS):
        duck.load(note(tmp_path / "notes.txt", text))
    assert insects(duck) == ["Bees", "Wasps"]
    duck.load(tmp_path / "notes.txt", replace=True)
    assert insects(duck) == ["Wasps"]


def test_a_file_that_moved_is_followed_once_it_is_loaded_there(duck, tmp_path):
    duck.load(note(tmp_path / "a/notes.txt", BEES))
    assert duck.load(note(tmp_path / "b/notes.txt", BEES)).unchanged
    duck.load(note(tmp_path / "a/notes.txt", ANTS), replace=True)
    duck.load(note(tmp_path / "b/notes.txt", WASPS), replace=True)
    assert insects(duck) == ["Ants", "Wasps"]


@pytest.mark.parametrize("edited", ["a", "b"])
@pytest.mark.parametrize("batch_bytes", [1, 2**20])
def test_editing_one_of_two_copies_keeps_the_other(duck, tmp_path, monkeypatch, edited, batch_bytes):
    monkeypatch.setattr(loading, "BATCH_BYTES", batch_bytes)
    copies = [note(tmp_path / folder / "notes.txt", BEES) for folder in "ab"]
    duck.load(tmp_path / edited)
    note(tmp_path / edited / "notes.txt", WASPS)
    assert not duck.load(copies, replace=True).refused
    assert insects(duck) == ["Bees", "Wasps"]


@pytest.mark.parametrize(
    ("key", "text", "outcome"),
    [
        ("https://doi.org/10.1/A", BEES, "unchanged"),
        ("10.1/A", WASPS, "replaced"),
        ("misread", BEES, "replaced"),
    ],
)
def test_bytes_that_an_older_version_read_are_no_conflict_and_no_second_copy(
    store, tmp_path, key, text, outcome
):
    path = records(tmp_path / "a.jsonl", {"doi": "https://doi.org/10.1/A", "text": BEES})
    as_an_older_version_stored(store, path, document(text, key=key, kind="text", title=""))
    counts = store.load(path).counts()
    assert {name for name in counts if counts[name]} - {"tokens"} == {outcome}
    assert insects(store) == ["Bees"]


def test_a_file_is_read_again_only_once_after_an_upgrade(duck, tmp_path, monkeypatch):
    path = records(tmp_path / "a.jsonl", {"id": "a", "text": BEES})
    as_an_older_version_stored(duck, path, document(BEES, key="a", kind="text", title=""))
    assert duck.load(path).unchanged
    monkeypatch.delattr(loading, "read_parts")
    assert duck.load(path).unchanged


@pytest.mark.postgres
def test_a_clash_is_refused_on_a_cluster(new_target, tmp_path, monkeypatch):
    try:
        from distributed import LocalCluster
    except ImportError:
        unavailable("no Dask: install the cluster extra")
    monkeypatch.setattr(loading, "BATCH_BYTES", 1)
    store = structdb.open(new_target("postgres"))
    path = records(tmp_path / "a.jsonl", *({"id": 0, "text": text} for text in (BEES, WASPS, ANTS)))
    with LocalCluster(
        n_workers=2, processes=False, host="127.0.0.1", protocol="tcp", dashboard_address=None
    ) as cluster:
        assert len(store.load(path, replace=True, cluster=cluster.scheduler_address).refused) == 2
    assert insects(store) == ["Bees"]
