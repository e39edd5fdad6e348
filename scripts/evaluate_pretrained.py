"""Print the tables of docs/learned.md that test the shipped models on items they were not trained on."""

import json
import tempfile
import warnings
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from train_pretrained import files, parser

import structdb
from structdb.evaluation.results import Result
from structdb.summarizers.learned.predictor import Prediction
from structdb.summarizers.learned.statistics import Statistics
from structdb.summarizers.methods.learned import pretrained
from structdb.summarizers.registry import Settings, all_methods, method
from structdb.summarizers.selection import Selection

BASELINES = ["lead", "lead-articles"]
REWRITES = {" shall ": " must ", "Member States": "EU countries", "Member State": "EU country"}


def _rank(view: structdb.DocumentView, inputs: object, prediction: Prediction, selection: Selection) -> None:
    selection.take(prediction.merit)


_NO_PREFERENCES = {
    "search.for_place": lambda *_: 0,
    "search.for_wording": lambda *_: 0,
    "search.essentials": lambda *_: [],
}
_NO_RULES = {
    "search.passage": lambda view, unit: (unit,),
    "search.is_quotable": lambda view: np.ones(len(view), bool),
    "search.recounts_old_law": lambda view: np.zeros(len(view), bool),
}
# What is replaced in structdb.summarizers.learned. The models are not trained again.
ABLATIONS: dict[str, dict[str, Any]] = {
    "no-preferences": _NO_PREFERENCES,
    "no-preferences-or-rules": _NO_PREFERENCES | _NO_RULES,
    "no-salience-bonus": {"search.SALIENCE": 0},
    "no-second-pass": {"search.PASSES": 0},
    "no-word-pairs": {"coverage.PAIR_WEIGHT": 0},
    "no-word-statistics": {"summarizer.statistics_for": lambda *_: Statistics.none()},
    "ranker-alone": {"summarizer.search": _rank},
}


def register(name: str, replaced: dict[str, Any]) -> None:
    @method(name)
    def ablated(view: structdb.DocumentView, selection: Selection, settings: Settings) -> None:
        with ExitStack() as stack:
            for target, value in replaced.items():
                stack.enter_context(mock.patch(f"structdb.summarizers.learned.{target}", value))
            pretrained(view, selection, settings)


def table(title: str, columns: dict[str, Result]) -> None:
    """ROUGE-1 / 2 / L for each method, in a column for each result."""
    means = [result.to_dict()["methods"] for result in columns.values()]
    names = [f"{name} ({result.items} items)" for name, result in columns.items()]
    print(f"\n{title}\n\n| Method | {' | '.join(names)} |\n" + "|---" * (len(names) + 1) + "|")
    for name in dict.fromkeys(name for column in means for name in column):
        cells = (" / ".join(f"{v:.1f}" for v in column.get(name, {}).values()) for column in means)
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


def rewritten(store: structdb.Store, result: Result) -> Iterable[dict[str, str]]:
    for row in store.run_summaries(result.run):
        if row["method"] == "pretrained":
            for old, new in REWRITES.items():
                row["summary"] = row["summary"].replace(old, new)
            yield {"item": row["item"], "summary": row["summary"]}


def set_aside(corpus: Path, folder: Path, untrained: list[str]) -> None:
    ablated = {}
    for name in ("acts", "articles"):
        store = structdb.open(folder / f"{name}.duckdb")
        store.load(files(corpus, name, set_aside=True))
        baselines = BASELINES if name == "acts" else BASELINES[:1]
        methods = [*baselines, *untrained, "pretrained", "oracle"]
        budgets = {"Reference's length": None, "200 words": 200, "500 words": 500}
        table(
            f"Set-aside {name}", {k: store.experiment(methods=methods, words=n) for k, n in budgets.items()}
        )
        ablated[name] = store.experiment(methods=[*baselines, "pretrained", *ABLATIONS])
        if name == "acts":
            summaries = list(rewritten(store, ablated[name]))
            table("Rewriting", {name: store.evaluate(summaries, name="rewritten", methods=baselines)})
    table("Ablation", ablated)


def from_html(corpus: Path, folder: Path) -> None:
    """The set-aside acts that the corpus also holds as pages, read both ways."""
    pages = {path.name.split(".")[0]: path for path in sorted(corpus.glob("eurlex/acts/*/3*.en.html"))}
    (source,) = files(corpus, "acts", set_aside=True)
    with source.open(encoding="utf-8") as lines:
        rows = {key: line for line in lines if (key := json.loads(line)["celex_id"]) in pages}
    (folder / "rows.jsonl").write_text("".join(rows.values()), "utf-8")
    store = structdb.open(folder / "html.duckdb")
    store.load(folder / "rows.jsonl")
    text = store.experiment(methods=[*BASELINES, "pretrained"])
    store.load([pages[key] for key in rows], replace=True)
    table("Set-aside acts", {"Text": text, "HTML": store.experiment(methods=[*BASELINES, "pretrained"])})


def french(corpus: Path, folder: Path) -> None:
    store = structdb.open(folder / "french.duckdb")
    store.load([corpus / "eurlex/summaries/fr", *sorted(corpus.glob("eurlex/acts/*/*.fr.html"))])
    table("French pairs", {"French": store.experiment(methods=[*BASELINES, "pretrained"])})


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--bert", action="store_true", help="add bert-kmeans; needs structdb[embeddings]")
    options = arguments.parse_args()
    untrained = [
        m.name
        for m in all_methods().values()
        if not (m.train or m.shipped or m.reads_reference or m.reads_topic or m.name in BASELINES)
        and (options.bert or not m.embedding)
    ]
    for name, replaced in ABLATIONS.items():
        register(name, replaced)
    warnings.filterwarnings("ignore", "The model has no word statistics")
    with tempfile.TemporaryDirectory() as folder:
        french(options.corpus, Path(folder))
        from_html(options.corpus, Path(folder))
        set_aside(options.corpus, Path(folder), untrained)


if __name__ == "__main__":
    main()
