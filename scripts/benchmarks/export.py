"""CPU time and peak memory of each export format, beside those of loading the same corpus.

Each command is a whole process, on DuckDB. With --memory, the table is instead of peak memory as the
store grows: the corpus is loaded again and again, into new collections.
"""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from common import STRUCTDB, header, parser, row, timed

FORMATS = "from structdb.export.registry import all_formats; print(*all_formats())"
MATRICES = ("csv", "parquet")


def measure(*arguments: object) -> tuple[float, float]:
    """CPU seconds and peak megabytes. This process stays small, as a child's peak starts from its own."""
    cost = timed(*STRUCTDB, *arguments)
    return cost.cpu, cost.megabytes


def sample(corpus: Path, source: str, step: int, folder: Path) -> Path:
    """Every step-th article or row."""
    folder.mkdir()
    for path in sorted((corpus / source).glob("*.xml"))[::step]:
        shutil.copy(path, folder)
    for path in (corpus / source).glob("*.jsonl"):
        with path.open("rb") as rows, (folder / path.name).open("wb") as out:
            out.writelines(line for number, line in enumerate(rows) if number % step == 0)
    return folder


def export(format: str, store: Path) -> tuple[float, float]:
    with tempfile.TemporaryDirectory(dir=store.parent) as out:
        return measure("export", format, "--out", out, "--db", store)


def times(source: Path, store: Path, formats: list[str]) -> Iterator[tuple[object, ...]]:
    found = {"load": measure("load", source, "--jobs", 1, "--db", store)}
    found |= {
        format + ", computing every metric" * (format in MATRICES): export(format, store)
        for format in formats
    }
    if matrices := [format for format in formats if format in MATRICES]:
        measure("score", "--jobs", 1, "--db", store)
        found |= {f"{format}, after score": export(format, store) for format in matrices}
    for name, (seconds, peak) in found.items():
        yield name, f"{seconds:.1f}", f"{seconds / found['load'][0]:.2f}", round(peak)


def peaks(source: Path, store: Path, formats: list[str], copies: list[int]) -> Iterator[tuple[object, ...]]:
    for copy in range(1, max(copies) + 1):
        measure("load", source, "--collection", f"copy{copy}", "--jobs", 1, "--db", store)
        if copy in copies:
            yield copy, *(round(export(format, store)[1]) for format in formats)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument(
        "--sources", nargs="+", default=["plos", "eur-lex-sum"], help="folders of the corpus"
    )
    arguments.add_argument("--step", type=int, default=3, help="take every n-th article or row; 1 takes all")
    arguments.add_argument("--formats", nargs="+", help="default: all")
    arguments.add_argument("--memory", nargs="+", type=int, metavar="COPIES", help="such as: 1 2 4")
    given = arguments.parse_args()
    formats = given.formats or subprocess.check_output([sys.executable, "-c", FORMATS], text=True).split()

    by_time = ["Command", "CPU s", "Against load", "Peak MB"]
    columns = ["Copies", *(f"{format}, peak MB" for format in formats)] if given.memory else by_time
    header("Corpus", *columns)
    for name in given.sources:
        with tempfile.TemporaryDirectory(prefix="structdb-export-") as folder:
            source, store = (
                sample(given.corpus, name, given.step, Path(folder, "in")),
                Path(folder, "s.duckdb"),
            )
            rows = (
                peaks(source, store, formats, given.memory) if given.memory else times(source, store, formats)
            )
            for cells in rows:
                row(name, *cells)


if __name__ == "__main__":
    main()
