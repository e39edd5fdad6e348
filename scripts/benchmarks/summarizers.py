"""The classic summarisers beside sumy's, on stored PLOS articles: CPU time and ROUGE-1.

Both choose from the same sentences, under the same budget (the abstract's length). Our time is that of a
whole experiment on a store without scores: reading, scoring, choosing, ROUGE and writing. Sumy's is that of
splitting its words and ranking, with its own stemmer and stop words. Imports are left out of both.
"""

import argparse
import os
import random
import resource
import shutil
import tempfile
import time
from functools import partial
from pathlib import Path

import nltk
import numpy as np
import pandas as pd
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.nlp.tokenizers import Tokenizer
from sumy.summarizers import kl, lex_rank, lsa, luhn, sum_basic, text_rank
from sumy.utils import get_stop_words

import structdb
from structdb.loaders import read, walk
from structdb.summarizers.registry import Settings, method
from structdb.summarizers.selection import Selection
from structdb.text.pipeline import tokenize_documents

LONG = 50_000
PEERS = {
    "luhn": luhn.LuhnSummarizer,
    "lsa": lsa.LsaSummarizer,
    "textrank": text_rank.TextRankSummarizer,
    "lexrank": lex_rank.LexRankSummarizer,
    "sumbasic": sum_basic.SumBasicSummarizer,
    "kl": kl.KLSummarizer,
}


class Words:
    """Sumy's word splitting, without the sentence splitter that needs NLTK's data."""

    def to_words(self, sentence: str) -> tuple[str, ...]:
        return tuple(filter(Tokenizer._is_word, nltk.word_tokenize(sentence, preserve_line=True)))


def register_peer(name: str) -> list[float]:
    """Make sumy's method one of ours, so that one selector and one ROUGE serve both. Returns its timings."""
    summarizer, seconds = PEERS[name](Stemmer("english")), []
    summarizer.stop_words = get_stop_words("english")

    @method(f"sumy-{name}")
    def choose(view: structdb.DocumentView, selection: Selection, settings: Settings) -> None:
        texts, ranked, start = view.text, [], time.process_time()
        document = ObjectDocumentModel([Paragraph(Sentence(text, Words()) for text in texts)])
        summarizer(document, lambda infos: ranked.extend(info.order for info in infos) or ())
        seconds.append(time.process_time() - start)
        selection.take(-np.argsort(ranked or range(len(view))).astype(float))

    return seconds


def run(stored: Path, name: str) -> tuple[float, pd.Series]:
    """The CPU time of an experiment on a copy of the store, and each item's ROUGE-1."""
    store = structdb.open(shutil.copy(stored, stored.with_stem("copy")))
    start = time.process_time()
    scores = store.experiment(methods=[name]).per_item
    return time.process_time() - start, 100 * scores[scores.measure == "rouge1"].set_index("item").f1


def compare(files: list[Path], kl_articles: int, folder: Path) -> None:
    print(
        "| Method | Articles | ms an article | sumy's | Times as fast | ROUGE-1 | sumy's | Difference, 95% |"
    )
    print("|---" * 8 + "|")
    totals = np.zeros(2)
    large, small = folder / "large.duckdb", folder / "small.duckdb"
    structdb.open(large).load(files)
    structdb.open(small).load(files[:kl_articles])
    run(small, "lsa")  # for the imports
    for name in PEERS:
        stored, timings = small if name == "kl" else large, register_peer(name)
        seconds, ours = run(stored, name)
        _, theirs = run(stored, f"sumy-{name}")
        times, gain = 1000 * np.array([seconds, sum(timings)]) / len(ours), ours - theirs
        totals += times * (name != "kl")
        print(
            f"| `{name}` | {len(ours)} | {times[0]:.1f} | {times[1]:,.0f} | {times[1] / times[0]:.0f} "
            f"| {ours.mean():.1f} | {theirs.mean():.1f} | {gain.mean():+.1f} ± {1.96 * gain.sem():.1f} |",
            flush=True,
        )
    print(f"| all but `kl` | | {totals[0]:.1f} | {totals[1]:,.0f} | {totals[1] / totals[0]:.0f} | | | |")


def long_document(files: list[Path], folder: Path) -> None:
    """Every metric and untrained method on articles joined into one document."""
    store, lines, sentences = structdb.open(folder / "long.duckdb"), [], 0
    for article in (document for source in walk(files) for document in read(source)):
        view = structdb.DocumentView(tokenize_documents([article])[0], structdb.View(unit="paragraph"))
        lines += [f"# {article.title}", *view.text]
        sentences += len(view.sentences)
        if sentences >= LONG:
            break
    (folder / "long.md").write_text("\n\n".join(["# Abstract", lines[1], *lines]), "utf-8")
    store.load(folder / "long.md")
    (key,) = store.list().key
    jobs = {f"all metrics on {sentences:,} sentences": store.score}
    for name in (*PEERS, "edmundson", "hiporank", "oracle"):
        jobs[f"`{name}`, a fifth of the words"] = partial(store.summarize, key, name, ratio=0.2)
    print("| Job | CPU seconds | Peak MB so far |\n|---|---|---|")
    for name, job in jobs.items():
        start = time.process_time()
        job()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        print(f"| {name} | {time.process_time() - start:.1f} | {peak} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=os.environ.get("STRUCTDB_CORPUS"))
    parser.add_argument("--articles", type=int, default=400, help="files to sample")
    parser.add_argument("--kl-articles", type=int, default=30, help="of those, for KL: sumy's is very slow")
    parser.add_argument("--long", action="store_true", help=f"instead, one document of {LONG:,} sentences")
    options = parser.parse_args()
    if not options.corpus:
        parser.error("give --corpus or set STRUCTDB_CORPUS")
    files = random.Random(0).sample(sorted((options.corpus / "plos").glob("journal*.xml")), options.articles)
    with tempfile.TemporaryDirectory() as folder:
        if options.long:
            long_document(files, Path(folder))
        else:
            compare(files, options.kl_articles, Path(folder))


if __name__ == "__main__":
    main()
