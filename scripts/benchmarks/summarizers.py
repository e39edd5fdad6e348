"""The classic summarisers beside sumy's, on stored PLOS articles: CPU time on one core, and ROUGE-1.

Our time is that of a whole experiment on a store without scores: reading, scoring, choosing, ROUGE and
writing. Sumy's is that of splitting its words and ranking. Imports are left out of both. Sumy gets a sample
of the stored articles, evenly spaced by length; on those, both choose from the same sentences under the same
budget, the abstract's length. The default sample is enough for the times; ROUGE needs a larger one.
"""

import random
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import sumy_peer
from common import header, parser, row

import structdb
from structdb.summarizers.registry import Settings, method
from structdb.summarizers.selection import Selection

STORED = 400


def register_peer(name: str) -> list[float]:
    """Make sumy's method one of ours, so that one selector and one ROUGE serve both. Returns its timings."""
    rank, seconds = sumy_peer.ranker(name), []

    @method(f"sumy-{name}")
    def choose(view: structdb.DocumentView, selection: Selection, settings: Settings) -> None:
        texts, start = view.text, time.process_time()
        ranked = rank(sumy_peer.document(texts))
        seconds.append(time.process_time() - start)
        selection.take(-np.argsort(ranked).astype(float))

    return seconds


def run(stored: Path, name: str) -> tuple[float, pd.Series]:
    """The CPU time an article of an experiment on a copy of the store, and each item's ROUGE-1."""
    store = structdb.open(shutil.copy(stored, stored.with_stem("copy")))
    start = time.process_time()
    scores = store.experiment(methods=[name]).per_item
    rouge = 100 * scores[scores.measure == "rouge1"].set_index("item").f1
    return (time.process_time() - start) / len(rouge), rouge


def speeds(ours: float, theirs: float) -> tuple[str, ...]:
    return f"{1000 * ours:.1f}", f"{1000 * theirs:,.0f}", f"{theirs / ours:,.0f}"


def compare(articles: Path, folder: Path, sample_size: int, kl_sample_size: int) -> None:
    stored, files = folder / "stored.duckdb", sorted(articles.glob("journal*.xml"))
    structdb.open(stored).load(random.Random(0).sample(files, min(STORED, len(files))))
    run(stored, "lsa")  # for the imports, and to find the items
    for size in {sample_size, kl_sample_size}:
        sample = sumy_peer.sample(articles, stored.with_stem("copy"), size)
        structdb.open(folder / f"{size}.duckdb").load(sample)
    header("Method", "ms an article", "sumy's", "Times sumy", "Sample", "ROUGE-1", "sumy's", "Gain, 95%")
    totals = np.zeros(2)
    for name in sumy_peer.SUMMARIZERS:
        small = folder / f"{kl_sample_size if name == 'kl' else sample_size}.duckdb"
        timings = register_peer(name)
        (seconds, _), (_, ours), (_, theirs) = run(stored, name), run(small, name), run(small, f"sumy-{name}")
        times, gain = np.array([seconds, np.mean(timings)]), ours - theirs
        totals += times * (name != "kl")
        rouge = f"{ours.mean():.1f}", f"{theirs.mean():.1f}", f"{gain.mean():+.1f} ± {1.96 * gain.sem():.1f}"
        row(f"`{name}`", *speeds(*times), len(ours), *rouge)
    row("all but `kl`", *speeds(*totals), *[""] * 4)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--articles", type=int, default=30, help=f"in sumy's sample, of {STORED}")
    arguments.add_argument("--kl-articles", type=int, default=5, help="the same for KL, which is very slow")
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        compare(options.corpus / "plos", Path(folder), options.articles, options.kl_articles)


if __name__ == "__main__":
    main()
