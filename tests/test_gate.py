"""No command writes over a store, its log or its own inputs, whatever they are called."""

import os
import shutil

import pytest

import structdb
from structdb.errors import UsageError

ALIASES = {
    "itself": lambda path, alias: path,
    "another path": lambda path, alias: path.parent / ".." / path.parent.name / path.name,
    "symbolic link": lambda path, alias: alias.symlink_to(path) or alias,
    "hard link": lambda path, alias: os.link(path, alias) or alias,
}
WRITERS = {
    "train": lambda store, out: store.train("structextsum", out, overwrite=True),
    "experiment": lambda store, out: store.experiment(methods="lead", summaries=out, overwrite=True),
    "export": lambda store, out: store.export("cohan", out, overwrite=True),
    "curve": lambda store, out: store.curve("tfidf", plot=out, overwrite=True),
    "plot": lambda store, out: store.plot("lengths", out, overwrite=True),
}


@pytest.fixture(scope="module")
def loaded(tmp_path_factory, examples):
    path = tmp_path_factory.mktemp("gate") / "store.duckdb"
    structdb.open(path).load(examples / "articles")
    return path


@pytest.fixture
def path(loaded, tmp_path):
    """A store whose name would also do for a plot."""
    return shutil.copy(loaded, tmp_path / "store.png")


@pytest.mark.parametrize("alias", ALIASES)
@pytest.mark.parametrize("writer", WRITERS)
def test_the_store_is_refused_under_any_name(path, writer, alias):
    before = path.read_bytes()
    with pytest.raises(UsageError, match="is a store"):
        WRITERS[writer](structdb.open(path), ALIASES[alias](path, path.with_name("alias.png")))
    assert path.read_bytes() == before


@pytest.mark.parametrize("suffix", [".wal", ".tmp/spilled"])
def test_the_log_is_refused_before_it_exists(path, suffix):
    store = structdb.open(path)
    for write in (WRITERS["train"], WRITERS["export"], lambda store, out: store.copy(out)):
        with pytest.raises(UsageError, match="log"):
            write(store, f"{path}{suffix}")
    assert [file.name for file in path.parent.iterdir()] == [path.name]


def test_a_store_that_this_process_never_opened_is_refused_too(path, loaded):
    other = shutil.copy(loaded, path.with_name("other.duckdb"))
    model = structdb.open(path).train("structextsum")
    for target in (other, f"{other}.wal"):
        with pytest.raises(UsageError, match="store"):
            model.save(target, overwrite=True)
    assert other.read_bytes() == loaded.read_bytes()


def test_an_export_into_a_folder_spares_the_store_in_it(loaded, tmp_path):
    path = shutil.copy(loaded, tmp_path / "all.jsonl")
    with pytest.raises(UsageError, match="is a store"):
        structdb.open(path).export("cohan", tmp_path, overwrite=True)
    assert path.read_bytes() == loaded.read_bytes()


@pytest.mark.parametrize("alias", ALIASES)
@pytest.mark.parametrize("given", ["file", "folder", "--stopwords", "--plugin"])
def test_a_commands_inputs_are_refused(run, path, given, alias):
    (source := path.parent / "inputs" / "input.txt").parent.mkdir()
    source.write_text("pass\n")
    arguments = {"file": [source], "folder": [source.parent]}.get(given, [given, source])
    out = ALIASES[alias](source, path.with_name("alias.txt"))
    result = run("experiment", *arguments, "--db", path, "--summaries", out, "--overwrite")
    assert (result.exit_code, source.read_text()) == (2, "pass\n")
    assert "inputs" in result.stderr


def test_a_model_is_an_input_only_of_the_call_that_reads_it(path):
    store, model = structdb.open(path), path.with_name("weights.svg")
    store.train("structextsum", model)
    with pytest.raises(UsageError, match="inputs"):
        store.plot("weights", model, model=model, overwrite=True)
    assert store.train("structextsum", model, overwrite=True).method == "structextsum"
