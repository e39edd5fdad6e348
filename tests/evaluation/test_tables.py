"""Several budgets or runs in one table, LaTeX, and the command that repeats a run."""

import shlex
import shutil

import pytest

import structdb
from structdb.errors import Note, StructdbError, UsageError
from structdb.evaluation.report import Cell, as_latex
from structdb.evaluation.significance import holm, paired_test


@pytest.fixture(scope="module")
def loaded(tmp_path_factory, examples):
    path = tmp_path_factory.mktemp("tables") / "articles.duckdb"
    structdb.open(path).load(examples / "articles")
    return path


@pytest.fixture
def articles(loaded, tmp_path):
    return structdb.open(shutil.copy(loaded, tmp_path))


def test_each_budget_has_the_figures_of_its_own_experiment_and_its_own_baseline(articles):
    options = {"methods": "structextsum,lead", "folds": 2, "measures": "length"}
    result = articles.experiment(words="40,20", **options)
    tests = []
    for size in (20, 40):
        alone = articles.experiment(words=size, **options)
        assert alone.table["length"].tolist() == [size, size]
        assert (
            result.table.loc[[f"{m}@words={size}" for m in alone.methods]].values.tolist()
            == alone.table.values.tolist()
        )
        tests.append(paired_test(*(alone.values(method, "rouge1") for method in alone.methods), 0))
    p = [own["rouge1"] for own in result.to_dict()["p_values"].values()]
    assert (p[::2], p[1::2]) == (holm(tests), [None, None])
    with pytest.raises(UsageError, match="one budget"):
        articles.evaluate([{"key": "x", "summary": "y"}], words=[1, 2])


def test_compared_runs_give_the_table_of_one_experiment(articles, run):
    one, two = (articles.experiment(methods=m, measures="density").run for m in ("lead,tfidf", "lexrank"))
    together = articles.experiment(methods="lead,tfidf,lexrank", measures="density")
    assert articles.compare([one, two]).details.equals(together.details)
    other = articles.experiment(methods="tfidf", stopwords="keep").run
    with pytest.warns(Note, match=r"Left out.*density"):
        assert articles.compare([one, other]).methods == ["lead", f"{one}:tfidf", f"{other}:tfidf"]
    printed = run("compare", one, two, "--baseline", "lexrank", "--db", articles.database.path).stdout
    assert "Differs from lexrank" in printed
    for options, cause in (({"limit": 3}, "6 and 3 items"), ({"rouge_stem": True}, "were scored with")):
        with pytest.raises(StructdbError, match=cause):
            articles.compare([one, articles.experiment(methods="lead", **options).run])


def test_latex_sets_the_best_in_bold_but_not_the_oracle_or_a_mere_description():
    def cells(rouge, length, repeats, p=None):
        values = {"rouge1": rouge, "length": length, "redundancy": repeats}
        return {name: Cell(value, 0, value, p) for name, value in values.items()}

    table = {"a_b": cells(30, 50, 0.1), "c&d": cells(40, 60, 0.2, 0.02), "oracle": cells(60, 70, 0)}
    assert as_latex(table, False, {"length": None, "redundancy": "lowest"}).splitlines() == [
        r"\begin{tabular}{llll}",
        r"\toprule",
        r"Method & ROUGE-1 & length & redundancy \\",
        r"\midrule",
        r"a\_b & 30.00 & 50.0 & \textbf{0.100} \\",
        r"c\&d & \textbf{40.00} & 60.0 & 0.200 \\",
        r"oracle & 60.00 & 70.0 & 0.000 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]
    assert r"\textbf{40.00}$^{*}$ {\scriptsize [0.0, 40.0]}" in as_latex(table, True, {})


@pytest.mark.parametrize(
    "call",
    [
        lambda store, _: store.experiment(
            methods=["lead", "metric:tfidf"],
            view=structdb.View(terms="lower", stopwords="keep"),
            ratio=[0.1, 0.2],
            language=["en"],
            limit=4,
            seed=3,
            statistic="recall",
            baseline="metric:tfidf",
        ),
        lambda store, _: store.ablation(folds=2, limit=3, features=["lexrank"], measures="novel2"),
        lambda store, file: store.evaluate(file, name="it's mine", methods=[], words=5),
    ],
)
def test_the_printed_command_repeats_a_run_in_another_store(articles, loaded, run, tmp_path, call):
    (file := tmp_path / "my system.csv").write_text(f"key,summary\n{articles.list().key[0]},Bees fly.\n")
    result = call(articles, file)
    other = shutil.copy(loaded, tmp_path / "other.duckdb")
    assert run(*shlex.split(result.command)[1:], "--db", other, "--jobs", 1).stdout == f"{result}\n"
