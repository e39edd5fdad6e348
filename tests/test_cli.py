import json
import subprocess
import sys

import pytest


def test_a_bad_file_is_named_and_the_rest_load(run, examples, tmp_path):
    (tmp_path / "cut.xml").write_bytes((examples / "articles" / "river-dna.xml").read_bytes()[:2000])
    done = run("experiment", examples / "articles", tmp_path / "cut.xml", "--format", "json")
    assert done.exit_code == 1
    assert "cut.xml" in done.stderr
    assert json.loads(done.stdout)["items"] == 6


@pytest.mark.parametrize(
    "arguments",
    [
        "experiment --method nonsense",
        "experiment --folds 1",
        "experiment --words 5 --ratio 0.1",
        "experiment --baseline oracle",
        "experiment --stopwords absent.txt",
        "experiment --pos THING",
        "load x --language klingon",
        "load x --collection a,b",
        "load x --jobs 0",
        "load x --cluster tcp://127.0.0.1:1",
        "list --db mysql://localhost/x",
        "summarize x --sentences 0",
    ],
)
def test_a_wrong_call_exits_2_before_any_work(run, arguments, tmp_path):
    done = run(*arguments.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert done.stderr.startswith("Error: ")
    assert not (tmp_path / "default.duckdb").exists()


def test_a_file_is_summarised_without_a_store_just_as_its_key_is(run, examples, tmp_path):
    path = examples / "articles" / "river-dna.xml"
    done = run("summarize", path, "absent", "--sentences", 3, "--format", "json")
    (summary,) = json.loads(done.stdout)
    assert (done.exit_code, len(summary["sentences"]), set(summary["sentences"][0])) == (
        1,
        3,
        {"text", "path", "provision"},
    )
    assert "absent is not a file" in done.stderr
    assert not (tmp_path / "default.duckdb").exists()
    run("load", path)
    assert json.loads(run("summarize", summary["key"], "--sentences", 3, "--format", "json").stdout) == [
        summary
    ]


def test_help_imports_nothing_heavy():
    code = "import sys, structdb.cli; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"numpy", "pandas", "duckdb", "lxml", "sqlalchemy", "flask", "httpx", "rich"}
