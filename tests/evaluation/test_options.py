"""Each option of an experiment has its effect, or is refused; and a run shows later what it printed."""

import json

import pytest

import structdb
from structdb.errors import UsageError
from structdb.store import runs
from structdb.store.documents import edits
from structdb.web.app import create_app
from tests.documents import add, document, summary_page
from tests.evaluation.records import record, text, write


@pytest.fixture
def splits(duck, tmp_path):
    for name, numbers in {"a": range(20), "b": range(20, 24), "test": range(24, 30)}.items():
        duck.load(write(tmp_path / f"{name}.jsonl", [record(n, id=n) for n in numbers]), collection=name)
    return duck


def test_a_limit_counts_test_items_and_leaves_the_training_whole(splits):
    options = {"methods": "structextsum", "train_collection": "a", "test_collection": "test"}
    whole, sample = (splits.experiment(**options, limit=n).per_item for n in (None, 4))
    assert sample["item"].nunique() == 4
    assert sample.equals(whole[whole["item"].isin(sample["item"])].reset_index(drop=True))


def test_every_training_collection_is_used(splits, run, tmp_path):
    splits.load([tmp_path / "a.jsonl", tmp_path / "b.jsonl"], collection="both")
    command = ("experiment", "--db", splits.database, "--jobs", 1, "--method", "structextsum")
    both, repeated, last = (
        run(*command, "--test-collection", "test", *(f"--train-collection={name}" for name in names)).stdout
        for names in (["both"], ["a", "b"], ["b"])
    )
    assert both == repeated != last


def test_a_copy_in_another_collection_gets_a_run_with_its_own_items(splits, tmp_path):
    splits.load(tmp_path / "b.jsonl", collection="copy")
    first, second = (splits.experiment(methods="random", collection=name) for name in ("b", "copy"))
    assert first.to_dict() == second.to_dict()
    assert set(second.per_item["item"]) == {f"copy/{n}@en" for n in range(20, 24)}


def test_a_run_shows_later_what_it_printed(splits, run):
    usual = splits.experiment(methods="lead,tfidf")
    other = splits.experiment(methods="lead,tfidf", statistic="recall", baseline="tfidf")
    assert "Mean recall" in str(other) and "Differs from tfidf" in str(other)
    viewer = create_app(splits, "127.0.0.1").test_client()
    for result in (usual, other):
        assert run("runs", result.run, "--db", splits.database).stdout.startswith(f"{result}\n")
        assert json.loads(viewer.get(f"/runs/{result.run}?format=json").text) == result.to_dict()
    assert "Mean recall" in viewer.get(f"/runs/{other.run}").text
    assert str(splits.run(other.run, statistic="f1", baseline="lead")) == str(usual)


@pytest.mark.parametrize(
    ("options", "budget"),
    [
        ({}, "outside=whole,methods=reference"),
        ({"sentences": 2}, "outside=whole,methods=sentences=2"),
        ({"methods": []}, "outside=whole"),
        ({"words": 3}, "words=3"),
    ],
)
def test_the_signature_says_when_other_systems_were_scored_whole(splits, options, budget):
    assert f"|budget:{budget}|" in splits.evaluate([{"key": "3", "summary": "A b c d."}], **options).signature


def test_another_system_can_be_the_baseline_under_a_methods_name(splits):
    rows = [{"key": "3", "summary": "A b.", "method": "lead"}]
    assert splits.evaluate(rows, baseline="lead (outside)").baseline == "lead (outside)"
    with pytest.raises(UsageError, match="--name does not apply"):
        splits.evaluate(rows, name="mine")
    with pytest.raises(UsageError, match="apply only to a --method"):
        splits.evaluate(rows, methods=[], sentences=1)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("experiment --test-collection test --folds 3", "--folds does not apply"),
        ("experiment --test-collection test --collection a", "--collection does not apply"),
        ("experiment --test-collection a --train-collection a,b", "a cannot be both"),
        ("experiment --test-collection test --train-collection a,c", "no collection 'c'"),
        ("experiment --replace", "--replace does not apply"),
        ("experiment --overwrite", "--overwrite does not apply"),
        ("experiment --encoder some/model", "--encoder does not apply"),
        ("curve --encoder some/model", "--encoder does not apply"),
        ("curve --overwrite", "--overwrite does not apply"),
        ("train --encoder some/model --out OUT.model", "--encoder does not apply"),
        ("plot weights --encoder some/model --out OUT.png", "--encoder does not apply"),
        ("runs --statistic recall", "--statistic does not apply"),
    ],
)
def test_an_option_that_would_be_ignored_is_refused(splits, run, tmp_path, command, cause):
    done = run(*command.replace("OUT", str(tmp_path / "out")).split(), "--db", splits.database)
    assert done.exit_code and cause in done.stderr


def test_filters_and_paths_never_widen_or_empty_an_experiment_in_silence(duck, examples):
    assert duck.experiment(examples / "acts", methods="lead", language="en-GB").items == 6
    with pytest.raises(UsageError, match="list of paths is empty"):
        duck.experiment([])
    with pytest.raises(UsageError, match="Unknown kind"):
        duck.list(kind="act-typo")
    with pytest.raises(UsageError, match="folds"):
        structdb.summarize(examples / "acts", folds=7)
    with pytest.raises(UsageError, match="--unit does not apply"):
        duck.features(view=structdb.View(), unit="paragraph")


def test_a_run_is_outdated_if_its_item_was_relinked_while_it_ran(store, monkeypatch):
    acts = [document(*text(n), key=key, kind="act") for n, key in enumerate("AB")]
    add(store, summary_page("s", ["A"], text(0)[0]), *acts)
    start = runs.start

    def start_then_link(db, *new):
        run = start(db, *new)
        edits.link(db, db.value("SELECT id FROM document WHERE kind = 'summary'"), ["B"])
        return run

    with monkeypatch.context() as patch:
        patch.setattr(runs, "start", start_then_link)
        first = store.experiment(methods="lead")
    assert (first.status, set(first.per_item.key)) == ("outdated", {"A"})
    assert set(store.experiment(methods="lead").per_item.key) == {"B"}
    assert not store.check()
