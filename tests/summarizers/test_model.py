"""Model files: saved by `train`, used by `--model`, and refused clearly when they cannot be."""

import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest

from structdb.errors import BadInput, Note
from structdb.summarizers import model as model_module
from structdb.summarizers.methods.learned import shipped_model
from structdb.summarizers.model import FORMAT, Model


@pytest.fixture
def saved(tmp_path):
    arrays = {"weights": np.arange(6, dtype=np.float32).reshape(2, 3).T, "none": np.zeros((2, 0))}
    Model("learned", {"works": ["é"]}, arrays).save(tmp_path / "small.model")
    return tmp_path / "small.model"


def rewrite(path, changes):
    """Replace members of the archive, or remove those that are None."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()} | changes
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            if data is not None:
                archive.writestr(name, data)


def header(path, **changes):
    with zipfile.ZipFile(path) as archive:
        return json.dumps(json.loads(archive.read("model.json")) | changes)


def test_a_model_is_json_and_arrays_that_need_no_structdb_to_read(saved):
    assert json.loads(header(saved))["meta"] == {"works": ["é"]}
    assert np.load(saved, allow_pickle=False)["weights"].tolist() == [[0, 3], [1, 4], [2, 5]]
    Model.load(saved).save(saved.with_name("again"))
    assert saved.with_name("again").read_bytes() == saved.read_bytes()


def test_a_cut_or_changed_file_is_refused_or_still_the_same_model(saved):
    whole, fingerprint, refused = saved.read_bytes(), Model.load(saved).fingerprint(), 0
    for at in range(len(whole)):
        for data in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]):
            saved.write_bytes(data)
            try:
                assert Model.load(saved).fingerprint() == fingerprint
            except BadInput:
                refused += 1
    assert refused > len(whole)


@pytest.mark.parametrize(
    "changes",
    [{"weights.npy": None}, {"weights.npy": b""}, {"model.json": None}, {"model.json": "[]"}, {"meta": 3}],
    ids=str,
)
def test_a_file_with_a_part_missing_or_edited_is_refused(saved, changes):
    rewrite(saved, {"model.json": header(saved, **changes)} if "meta" in changes else changes)
    with pytest.raises(BadInput, match="not a structdb model, or is damaged"):
        Model.load(saved)


def test_a_pickle_is_never_run(saved, tmp_path):
    class Touch:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    array = io.BytesIO()
    np.save(array, np.array([Touch()]), allow_pickle=True)
    rewrite(saved, {"weights.npy": array.getvalue()})
    (tmp_path / "pickled").write_bytes(pickle.dumps(Touch()))
    for path in (saved, tmp_path / "pickled"):
        with pytest.raises(BadInput, match="not a structdb model"):
            Model.load(path)
    assert not (tmp_path / "ran").exists()


def test_a_newer_or_oversized_file_says_so(saved, monkeypatch):
    rewrite(saved, {"model.json": header(saved, structdb_model=FORMAT + 1)})
    with pytest.raises(BadInput, match="saved by a newer structdb"):
        Model.load(saved)
    monkeypatch.setattr(model_module, "MAX_BYTES", 100)
    with pytest.raises(BadInput, match="the limit for a model"):
        Model.load(saved)


def test_a_model_for_another_version_of_the_method_says_so(duck, examples):
    acts = shipped_model("acts")
    with pytest.raises(BadInput, match="version 99 of the learned method"):
        duck.summarize(
            examples / "articles", model=Model("learned", acts.meta | {"version": 99}, acts.arrays)
        )


@pytest.mark.parametrize("method", ["learned", "structextsum"])
def test_train_saves_a_model_that_summarises_files_and_is_kept_from_its_own_works(
    method, duck, run, examples, tmp_path
):
    *known, new = sorted((examples / "articles").iterdir())
    duck.load(known)
    out, db = tmp_path / "mine.model", ["--db", duck.database.path]
    train = ["train", "--method", method, "--out", out, "--jobs", 1, *db]
    assert "trained on 5 items" in run(*train).stdout
    before = out.read_bytes()
    again = run(*train)
    assert (again.exit_code, out.read_bytes()) == (1, before) and "--overwrite" in again.stderr

    (in_memory,) = duck.summarize(new, model=duck.train(method), words=80)
    assert in_memory.method == method
    assert (
        run("summarize", new, "--model", out, "--words", 80, "--format", "text").stdout
        == in_memory.text + "\n"
    )
    explained = run("summarize", new, "--model", out, "--words", 80, "--explain").stdout
    assert explained.count("why: ") == len(in_memory.sentences)
    with pytest.warns(Note, match="trained with unit=sentence"):
        duck.summarize(new, model=out, unit="paragraph")

    duck.load(new)
    result = duck.experiment(methods=["lead", method], model=out)
    assert (result.items, result.skipped) == (1, {"the model was trained on it": 5})


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        (["--method", "learned"], 2, "needs a --model"),
        (["--method", "structextsum", "--model", "small.model"], 2, "is for --method learned"),
        (["--model", "notes.txt"], 1, "not a structdb model"),
    ],
)
def test_a_wrong_model_gets_a_plain_error(options, code, message, saved, run, examples, monkeypatch):
    monkeypatch.chdir(saved.parent)
    Path("notes.txt").write_text("Not a model.")
    done = run("summarize", examples / "articles", *options)
    assert done.exit_code == code and message in done.stderr
