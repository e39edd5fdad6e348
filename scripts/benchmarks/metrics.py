"""Scoring EUR-Lex-Sum beside loading it, and every metric and method on one document of 50,000 sentences.

Each job is a whole process on one core. Metrics and methods that need an encoder are left out.
"""

import tempfile
from pathlib import Path

from common import STRUCTDB, Cost, header, parser, row, timed

import structdb
from structdb.loaders import read, walk
from structdb.summarizers.registry import all_methods
from structdb.text.pipeline import tokenize_documents

SENTENCES = 50_000
EXAMPLES = Path(__file__).parents[2] / "examples" / "articles"


def command(store: Path, *arguments: object) -> Cost:
    return timed(*STRUCTDB, *arguments, "--db", store, cores=1)


def whole_corpus(acts: Path, store: Path) -> None:
    header("EUR-Lex-Sum", "Seconds", "CPU seconds", "Times `load`", "Peak MB")
    load = command(store, "load", acts, "--jobs", 1)
    for name, cost in (("`load`", load), ("`score`", command(store, "score", "--jobs", 1))):
        row(
            name,
            f"{cost.seconds:.1f}",
            f"{cost.cpu:.1f}",
            f"{cost.seconds / load.seconds:.2f}",
            cost.megabytes,
        )


def join_articles(articles: Path, target: Path) -> int:
    """Write articles as the sections of one document with an abstract. Returns about how many sentences."""
    blocks, sentences = [], 0
    for article in (d for source in walk(sorted(articles.glob("journal.pone*.xml"))) for d in read(source)):
        view = structdb.DocumentView(tokenize_documents([article])[0], structdb.View(unit="paragraph"))
        blocks += [f"## {article.title}", *view.text]
        if (sentences := sentences + len(view.sentences)) >= SENTENCES:
            break
    target.write_text("\n\n".join(["# Many articles", "## Abstract", *blocks[1:4], *blocks]), "utf-8")
    return sentences


def long_document(articles: Path, folder: Path) -> None:
    store, text, lessons = folder / "long.duckdb", folder / "long.md", folder / "lessons.duckdb"
    header(
        f"One document of {join_articles(articles, text):,} sentences", "Seconds", "CPU seconds", "Peak MB"
    )

    def measure(name: str, *arguments: object) -> None:
        cost = command(store, *arguments)
        row(name, f"{cost.seconds:.1f}", f"{cost.cpu:.1f}", cost.megabytes)

    measure("`load`", "load", text)
    (key,) = structdb.open(store).list().key
    structdb.open(lessons).load(EXAMPLES)
    for name, method in sorted(all_methods().items()):
        options: list[object] = ["--method", name, "--words", 1000]
        if method.train:
            command(lessons, "train", "--method", name, "--out", folder / name)
            options += ["--model", folder / name]
        if not method.embedding:
            measure(f"`summarize --method {name} --words 1000`", "summarize", key, *options)
    measure("`score`", "score")


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--long-only", action="store_true", help="leave out EUR-Lex-Sum")
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if not options.long_only:
            whole_corpus(options.corpus / "eur-lex-sum", Path(folder, "acts.duckdb"))
        long_document(options.corpus / "plos", Path(folder))


if __name__ == "__main__":
    main()
