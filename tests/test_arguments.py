"""Every public call names its arguments, and a wrong one gets a message."""

import inspect
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import structdb
from structdb.errors import UsageError

ACT = "32099R0001"


@pytest.fixture(scope="module")
def acts(tmp_path_factory, examples):
    store = structdb.open(tmp_path_factory.mktemp("arguments") / "acts.duckdb")
    store.load(examples / "acts")
    return store


def public_functions():
    for owner in (structdb, structdb.Store):
        members = {name: getattr(owner, name) for name in dir(owner) if not name.startswith("_")}
        yield from (
            member
            for member in members.values()
            if inspect.isfunction(member) and "structdb" in member.__module__
        )


def test_every_argument_has_a_name_and_a_type():
    functions = list(public_functions())
    assert structdb.Store.experiment in functions
    for function in functions:
        for name, parameter in inspect.signature(function).parameters.items():
            assert parameter.kind is not parameter.VAR_KEYWORD, function
            assert name == "self" or parameter.annotation is not parameter.empty, (function, name)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda store: store.experiment(folds="3"), "`folds` takes int"),
        (lambda store: store.experiment(folds=True), "`folds` takes int"),
        (lambda store: store.experiment(method="lead"), "Did you mean `methods`"),
        (lambda store: store.experiment([]), "list of paths is empty"),
        (lambda store: store.experiment(Path("nowhere").glob("*.xml")), "list of paths is empty"),
        (lambda store: store.features([]), "list of keys is empty"),
        (lambda store: store.features(ACT, stopwords=False), "`stopwords` takes"),
        (lambda store: store.features(ACT, view=structdb.View(), unit="paragraph"), "--unit does not apply"),
        (lambda store: store.summarize(ACT, folds=7), "Unknown option: folds"),
        (lambda store: store.summarize(ACT, words=[100]), "`words` takes"),
        (lambda store: store.summarize(), "targets"),
        (lambda store: store.list(kind="act-typo"), "Unknown kind"),
        (lambda store: store.list(kind=[1]), "as strings"),
        (lambda store: structdb.open(3), "`db` takes"),
    ],
)
def test_a_wrong_argument_is_named(acts, call, message):
    with pytest.raises(UsageError, match=message):
        call(acts)


def test_lists_regions_and_numpys_numbers_are_understood(acts):
    assert set(acts.list(kind=["act"], language="en-GB").key) == {f"32099R000{n}" for n in range(1, 7)}
    result = acts.experiment(methods="lead", language="en-GB", words=np.int64(50))
    assert result.items == 6
    assert acts.run(acts.runs().run[0]).table.equals(result.table)


def test_an_option_given_twice_is_not_dropped(acts, run):
    db = ("--db", acts.database.path)
    assert run("list", "--kind", "act", "--kind", "summary", *db).stdout == run("list", *db).stdout
    result = run("summarize", ACT, "--words", 50, "--words", 90, *db)
    assert result.exit_code == 2
    assert "--words is given more than once" in result.stderr


def test_mypy_checks_a_users_call(tmp_path):
    pytest.importorskip("mypy")
    (script := tmp_path / "user.py").write_text(
        "import structdb\n"
        "store = structdb.open()\n"
        "store.experiment(methods=['lead'], folds=3, kind='act')\n"
        "store.experiment(folds='3')\n"
        "store.summarize('key', folds=7)\n"
    )
    # Without other packages' types it takes seconds, not a minute.
    options = ["--no-site-packages", "--follow-imports=silent", "--cache-dir", tmp_path / "cache"]
    done = subprocess.run(
        [sys.executable, "-m", "mypy", *options, script],
        cwd=Path(structdb.__file__).parents[1],
        capture_output=True,
        text=True,
    )
    assert [line.split(":")[1] for line in done.stdout.splitlines() if ": error:" in line] == ["4", "5"]
