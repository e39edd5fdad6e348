"""`structdb summarize` on the GDPR's HTML beside sumy's LexRank on the same text, each as a whole process.

structdb starts with no store, parses the page, splits it and loads its model. Sumy is handed the sentences
that structdb found, so it parses and splits nothing, and needs none of NLTK's data.
"""

import sys
import tempfile
from pathlib import Path

from common import STRUCTDB, header, parser, row, timed

PAGE = "eurlex/acts/oj-eli/32016R0679.en.html"
RUNS = 5  # of structdb; the median counts
SUMY = f"""
import sys
sys.path.insert(0, {str(Path(__file__).parent)!r})
from sumy_peer import document, ranker
print(ranker("lexrank")(document(open(sys.argv[1], encoding="utf-8").read().splitlines()))[:10])
"""


def main() -> None:
    page = parser(__doc__).parse_args().corpus / PAGE
    with tempfile.TemporaryDirectory() as folder:
        summarize = [*STRUCTDB, "summarize", page, "--db", Path(folder, "none.duckdb")]
        text = timed(*summarize, "--method", "lead", "--ratio", 1, "--format", "text").output
        Path(folder, "text").write_text(text, "utf-8")
        ours = sorted(timed(*summarize) for _ in range(RUNS))[RUNS // 2]
        theirs = timed(sys.executable, "-c", SUMY, Path(folder, "text"))
    header(f"The GDPR, {len(text.splitlines()):,} sentences", "Seconds", "CPU seconds", "Peak MB", "Speed")
    for name, cost in (("`structdb summarize`", ours), ("sumy's LexRank", theirs)):
        row(
            name,
            f"{cost.seconds:.2f}",
            f"{cost.cpu:.2f}",
            cost.megabytes,
            f"{theirs.seconds / cost.seconds:.1f}x",
        )


if __name__ == "__main__":
    main()
