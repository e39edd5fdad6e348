"""Every command and its API call, on a small article, the largest act and both corpora, on each engine.

A command is a whole process, by the clock; one that only reads counts its best of three runs. API calls are
made in this process, after a round that pays for the imports. On the corpora, only the calls that read are
repeated through the API: the others would differ from their commands by the start-up alone.
"""

import json
import tempfile
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from common import STRUCTDB, header, new_database, parser, row, timed

import structdb

QUERY = "SELECT kind, count(*) FROM section GROUP BY kind"
FLAGS = {"methods": "method", "metrics": "metric"}
METHODS = "lead,tfidf,lexrank"


class Step(NamedTuple):
    label: str
    command: str
    arguments: tuple = ()
    options: dict | None = None
    quick: bool = True  # reads a little, and writes nothing

    def through_cli(self, db: str) -> float:
        flags = [f"--{FLAGS.get(name, name)}={value}" for name, value in (self.options or {}).items()]
        arguments = [one for value in self.arguments for one in (value if type(value) is list else [value])]
        command = [*STRUCTDB, self.command, *arguments, *flags, "--db", db]
        return min(timed(*command).seconds for _ in range(3 if self.quick else 1))

    def through_api(self, db: str) -> float:
        start = time.perf_counter()
        getattr(structdb.open(db), self.command)(*self.arguments, **self.options or {})
        return time.perf_counter() - start


def steps(paths: list[Path], file: Path, key: str, folder: Path, whole: bool) -> Iterator[Step]:
    out, one = Path(tempfile.mkdtemp(dir=folder)), {"jobs": 1}
    (out / "system.jsonl").write_text(json.dumps({"key": key, "summary": "The results are set out here."}))
    yield Step("`load`", "load", (paths,), one, quick=False)
    yield Step("`load` again", "load", (paths,), one, quick=False)
    yield Step("`experiment`", "experiment", (), {"methods": METHODS, **one}, quick=False)
    yield Step("`experiment` again", "experiment", (), {"methods": METHODS, **one}, quick=False)
    yield Step("`score`", "score", (), one, quick=False)
    yield Step("`score` again", "score", (), one, quick=False)
    for command in ("list", "stats", "runs", "metrics"):
        yield Step(f"`{command}`", command)
    yield Step("`sql`", "sql", (QUERY,))
    yield Step("`search`", "search", ("in order to",))
    for command in ("show", "features", "summarize"):
        yield Step(f"`{command} KEY`", command, (key,))
    yield Step("`summarize FILE`", "summarize", (file,))
    yield Step("`evaluate`", "evaluate", (out / "system.jsonl",), one, quick=False)
    yield Step("`curve`", "curve", (), {"metrics": "tfidf", **one}, quick=False)
    if whole:
        options = {"method": "structextsum", "out": out / "model", **one}
        yield Step("`train`, StructExtSum", "train", (), options, quick=False)
    yield Step("`export cohan`", "export", ("cohan",), {"out": out / "cohan.jsonl"}, quick=False)
    yield Step("`check`", "check", quick=False)
    yield Step("`copy` to DuckDB", "copy", (out / "copy.duckdb",), quick=False)
    yield Step("`remove KEY`", "remove", (key,), quick=False)


def inputs(corpus: Path, folder: Path) -> dict[str, tuple[list[Path], Path, str]]:
    """For each size: what to load, and one document's file and key."""
    articles = sorted((corpus / "plos").glob("journal.pone*.xml"), key=lambda path: path.stat().st_size)
    article, act = articles[len(articles) // 2], folder / "largest.jsonl"
    lines = (
        line for path in (corpus / "eur-lex-sum").glob("*.jsonl") for line in path.open(encoding="utf-8")
    )
    act.write_text(max((line for line in lines if "KEY POINTS" in line), key=len), "utf-8")
    small = article, f"10.1371/{article.stem}"
    return {
        "Median article": ([article], *small),
        "Largest act": ([act], act, json.loads(act.read_text("utf-8"))["celex_id"]),
        "Both corpora": ([corpus / "plos", corpus / "eur-lex-sum"], *small),
    }


def measure(given: tuple, server: str | None, folder: Path) -> dict[str, str]:
    """Each step's seconds through the command line and the API."""
    whole, cells = len(given[0]) > 1, {}
    with ExitStack() as stack:
        cli, api, warm = (stack.enter_context(new_database(server, folder)) for _ in range(3))
        for step in () if whole else steps(*given, folder, whole):
            step.through_api(warm)
        for step, twin in zip(steps(*given, folder, whole), steps(*given, folder, whole), strict=True):
            cells[step.label] = f"{step.through_cli(cli):.2f}"
            if step.quick or not whole:
                cells[step.label] += f" / {twin.through_api(cli if whole else api):.2f}"
    return cells


def main() -> None:
    arguments = parser(__doc__, postgres=True)
    arguments.add_argument("--quick", action="store_true", help="leave out the corpora")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", structdb.errors.Note)
    print(f"`--help` takes {min(timed(*STRUCTDB, '--help').seconds for _ in range(5)):.2f} s.")
    engines = {"DuckDB": None} | ({"PostgreSQL": options.postgres} if options.postgres else {})
    with tempfile.TemporaryDirectory() as folder:
        sizes = list(inputs(options.corpus, Path(folder)).items())[: 2 if options.quick else 3]
        columns = {
            f"{size}, {engine}": measure(given, server, Path(folder))
            for size, given in sizes
            for engine, server in engines.items()
        }
    header("Seconds: command / API", *columns)
    for label in list(columns.values())[-1]:
        row(label, *(column.get(label, "") for column in columns.values()))


if __name__ == "__main__":
    main()
