"""The classic summarisers beside sumy's, on stored PLOS articles: CPU time on one core, and ROUGE-1.

Our time is that of a whole experiment on a store without scores: reading, scoring, choosing, ROUGE and
writing. Sumy's is that of splitting its words and ranking. Start-up is left out of both. Sumy gets a sample
of the stored articles, evenly spaced by length; on those, both choose from the same sentences under the same
budget, the abstract's length. The default sample is enough for the times; ROUGE needs a larger one.
"""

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


def register_peer(name: str) -> list[tuple[float, float]]:
    """Make sumy's method one of ours, so that one selector and one ROUGE serve both.

    Returns a list that gets each article's seconds for splitting words and for ranking.
    """
    rank, seconds = sumy_peer.ranker(name), []

    @method(f"sumy-{name}")
    def choose(view: structdb.DocumentView, selection: Selection, settings: Settings) -> None:
        texts, start = view.text, time.process_time()
        document = sumy_peer.document(texts)
        _, split = document.words, time.process_time()
        ranked = rank(document)
        seconds.append((split - start, time.process_time() - split))
        selection.take(-np.argsort(ranked).astype(float))

    return seconds


def run(stored: Path, *names: str) -> tuple[float, pd.Series]:
    """The CPU time an article of an experiment on a copy of the store, and each item's ROUGE-1."""
    store = structdb.open(shutil.copy(stored, stored.with_stem("copy")))
    start = time.process_time()
    scores = store.experiment(methods=names).per_item
    rouge = 100 * scores[scores.measure == "rouge1"].set_index("item").f1
    return (time.process_time() - start) / rouge.index.nunique(), rouge


def speeds(ours: float, theirs: float) -> tuple[str, ...]:
    return f"{1000 * ours:.1f}", f"{1000 * theirs:,.0f}", f"{theirs / ours:,.0f}"


def compare(articles: Path, folder: Path, sample_size: int, kl_sample_size: int) -> None:
    stored, five = folder / "stored.duckdb", [name for name in sumy_peer.SUMMARIZERS if name != "kl"]
    structdb.open(stored).load(articles)
    together, _ = run(stored, *five)  # also finds the items
    for size in {sample_size, kl_sample_size}:
        sample = sumy_peer.sample(articles, stored.with_stem("copy"), size)
        structdb.open(folder / f"{size}.duckdb").load(sample)
    header("Method", "ms an article", "sumy's", "Times sumy", "Sample", "ROUGE-1", "sumy's", "Gain, 95%")
    seconds = {}
    for name in sumy_peer.SUMMARIZERS:
        small = folder / f"{kl_sample_size if name == 'kl' else sample_size}.duckdb"
        timings = register_peer(name)
        (alone, _), (_, ours), (_, theirs) = run(stored, name), run(small, name), run(small, f"sumy-{name}")
        seconds[name], gain = (alone, *np.mean(timings, axis=0)), ours - theirs
        rouge = f"{ours.mean():.1f}", f"{theirs.mean():.1f}", f"{gain.mean():+.1f} ± {1.96 * gain.sem():.1f}"
        row(f"`{name}`", *speeds(alone, sum(seconds[name][1:])), len(ours), *rouge)
    apart, splitting, ranking = np.sum([seconds[name] for name in five], axis=0)
    row("The first five, summed", *speeds(apart, splitting + ranking), *[""] * 4)
    row("The first five, reading once", *speeds(together, splitting / len(five) + ranking), *[""] * 4)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--articles", type=int, default=30, help="in sumy's sample")
    arguments.add_argument("--kl-articles", type=int, default=5, help="the same for KL, which is very slow")
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        compare(options.corpus / "plos", Path(folder), options.articles, options.kl_articles)


if __name__ == "__main__":
    main()
