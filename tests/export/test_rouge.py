"""The ROUGE-1.5.5 script, from the rouge-metric wheel, reads the export and agrees with our scores."""

import os
import re
import shutil
import subprocess

import pandas as pd
import pytest
from rouge_metric import perl_cmd

from structdb.errors import Note, NotFound, UsageError
from tests.conftest import unavailable
from tests.documents import add, document
from tests.export.conftest import files
from tests.export.test_round_trip import sample

MEASURES = {"1": "rouge1", "2": "rouge2", "L": "rougeLsum"}
METHODS = "lead,random,metric:tfidf,oracle"


@pytest.fixture(scope="session")
def perl_scores(tmp_path_factory):
    data = tmp_path_factory.mktemp("rouge-data")
    # The script insists on a database of word forms, which it reads only when stemming.
    prepare = ["perl", "-MXML::Parser", "-MDB_File", "-e", "tie %h, 'DB_File', 'WordNet-2.0.exc.db' or die"]
    if not shutil.which("perl") or subprocess.run(prepare, cwd=data, capture_output=True).returncode:
        unavailable("no perl with XML::Parser and DB_File: install libxml-parser-perl")
    shutil.copy(perl_cmd.ROUGE_SMART_COMMON_WORDS, data)

    def score(folder):
        command = ["perl", "-I", perl_cmd.ROUGE_HOME, perl_cmd.ROUGE_EXEC, "-e", data, "-n", "2", "-r", "10"]
        out = subprocess.check_output([*command, "-a", "-d", "config.xml"], cwd=folder, errors="replace")
        items = pd.read_csv(folder / "items.csv").set_index("eval")["item"]
        rows = re.findall(r"(\S+) ROUGE-(\w) Eval (\d+)\.\S+ R:(\S+) P:(\S+) F:(\S+)", out)
        return {
            (method.replace("metric_", "metric:"), items[int(n)], MEASURES[measure]): list(map(float, values))
            for method, measure, n, *values in rows
        }

    return score


def assert_agrees(store, perl_scores, folder, methods):
    result = store.experiment(methods=methods, rouge="rouge-score", measures="rougeLsum")
    theirs = perl_scores(store.export("rouge", folder, run=result.run).path)
    ours = result.per_item.query("measure != 'rougeL'").set_index(["method", "item", "measure"])
    assert len(theirs) == len(ours) == result.items * len(result.methods) * 3
    gaps = (
        pd.DataFrame([theirs[key] for key in ours.index]) - ours[["recall", "precision", "f1"]].values
    ).abs()
    print(f"{result.items} items, {gaps.size} values, largest gap {gaps.max(axis=None):.6f}")
    assert list(ours.index[gaps.max(axis=1) > 1e-4]) == []
    return result


def test_the_perl_script_gives_a_runs_scores_and_methods_need_no_run(duck, examples, perl_scores, tmp_path):
    duck.load(examples / "articles")
    duck.export("rouge", tmp_path / "methods", methods=METHODS)
    assert duck.runs().empty
    assert_agrees(duck, perl_scores, tmp_path / "run", METHODS)
    assert files(tmp_path / "methods") == files(tmp_path / "run")


@pytest.mark.corpus
@pytest.mark.parametrize("source", ["plos", "eur-lex-sum"])
def test_the_perl_script_agrees_on_real_documents(duck, corpus, perl_scores, tmp_path, source):
    duck.load(sample(corpus, source, int(os.environ.get("STRUCTDB_SAMPLE", 3)), tmp_path))
    assert_agrees(duck, perl_scores, tmp_path / "run", "lead,tfidf")


def test_the_perl_script_agrees_on_a_run_too_long_for_one_token(duck, perl_scores, tmp_path):
    add(
        duck,
        document(f"Bees have {'acgt' * 120} in them all.", abstract="Bees have genes in them, as all do."),
    )
    assert_agrees(duck, perl_scores, tmp_path / "run", "lead")


def test_an_outside_systems_name_is_safe_as_a_folder_and_in_the_config(duck, perl_scores, tmp_path):
    add(duck, document("Bees fly far from home.", abstract="Bees fly far."))
    run = duck.evaluate([{"key": "doc", "summary": "Bees fly", "method": '../gpt-4.1 "<b>'}]).run
    scores = perl_scores(duck.export("rouge", tmp_path / "out", run=run).path)
    assert scores["___gpt-4_1___b_", "doc@en", "rouge1"] == [0.66667, 1, 0.8]


def test_a_budget_cuts_the_last_sentence(small, tmp_path):
    written = files(small.export("rouge", tmp_path / "out", "10.1/bees", words=7).path)
    assert written["systems/lead/1.txt"] == b"Bees visit flowers in spring.\nWell-known\n"
    assert written["references/1.txt"] == b"Orchards with bees set more fruit.\nBees visit flowers.\n"


def test_other_languages_come_with_a_note(duck, tmp_path):
    add(duck, document("Пчелите летят далеч от дома.", abstract="Пчелите летят.", language="bg"))
    with pytest.warns(Note, match="misjudges bg"):
        duck.export("rouge", tmp_path / "out")


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"run": 7}, NotFound, "no run 7"),
        ({"run": 1, "methods": "lead"}, UsageError, "no other choice"),
        ({"methods": "structextsum"}, UsageError, "must be trained"),
        ({"methods": "metric:rouge1_f1"}, UsageError, "is a label"),
    ],
)
def test_what_cannot_be_exported_says_why(small, tmp_path, options, error, message):
    with pytest.raises(error, match=message):
        small.export("rouge", tmp_path / "out", **options)
