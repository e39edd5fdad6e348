"""From PDF to a stored document, beside pymupdf4llm, which only makes Markdown; then one very long PDF.

structdb's is the CPU time of a whole `load --jobs 1` of the corpus's pdf/ folder, start-up included. The peer
converts pages evenly spaced over the same files, and its imports and first page are not counted.
"""

import tempfile
import time
from pathlib import Path

import pymupdf4llm
import pypdfium2
from common import STRUCTDB, header, parser, row, timed

LONG = 2000  # pages


def count_pages(path: Path) -> int:
    with pypdfium2.PdfDocument(path) as pdf:
        return len(pdf)


def peer_seconds(pages: list[tuple[Path, int]]) -> float:
    pymupdf4llm.to_markdown(str(pages[0][0]), pages=[0])
    start = time.process_time()
    for path, number in pages:
        pymupdf4llm.to_markdown(str(path), pages=[number])
    return time.process_time() - start


def write_long_pdf(source: Path, target: Path) -> None:
    with pypdfium2.PdfDocument(source) as pdf, pypdfium2.PdfDocument.new() as long:
        while len(long) < LONG:
            long.import_pages(pdf, list(range(min(len(pdf), LONG - len(long)))))
        long.save(target)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--peer-pages", type=int, default=30)
    options = arguments.parse_args()
    files = sorted((options.corpus / "pdf").glob("*/*.pdf"))
    pages = [(path, number) for path in files for number in range(count_pages(path))]
    sample = pages[:: len(pages) // options.peer_pages][: options.peer_pages]
    with tempfile.TemporaryDirectory() as folder:
        ours = timed(*STRUCTDB, "load", *files, "--db", Path(folder, "all.duckdb"), "--jobs", 1, cores=1)
        write_long_pdf(options.corpus / "pdf/acts/32024R1689.en.pdf", long := Path(folder, "long.pdf"))
        one = timed(*STRUCTDB, "load", long, "--db", Path(folder, "long.duckdb"), "--jobs", 1, cores=1)
    peer = len(sample) / peer_seconds(sample)
    header("Reader", "Pages", "Pages a CPU second", "Times the peer", "Peak MB")
    row("pymupdf4llm", len(sample), f"{peer:.1f}", 1, "")
    for name, count, cost in (("`load --jobs 1`", len(pages), ours), ("The same, one PDF", LONG, one)):
        row(name, f"{count:,}", round(count / cost.cpu), round(count / cost.cpu / peer), cost.megabytes)


if __name__ == "__main__":
    main()
