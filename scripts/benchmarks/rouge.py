"""ROUGE speed on one core, beside rouge-score and rouge-score-rs.

A pair is a human summary and as many of its document's first sentences as match its length.
"From ids" starts from word ids and their vocabulary, as the store holds them, and includes stemming
that vocabulary. Each figure is the best CPU time of three runs, with stem caches emptied before each.
"""

import json
import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

import numpy as np
import rouge_score.rouge_scorer
import rouge_score_rs
from common import header, parser, row
from lxml import etree

from structdb import ragged
from structdb.overlap import DEFAULT_MEASURES, Scorer, score_texts, unit_scores
from structdb.text import stemmers
from structdb.text.normalize import normalize
from structdb.text.sentences import split_sentences
from structdb.text.tokens import number_strings, words

Text = list[str]
Item = tuple[Text, Text]
SLOW_PAIRS, DOCUMENTS = 20, 40


def sentences(paragraphs: list[str]) -> Text:
    return list(chain.from_iterable(split_sentences(list(filter(None, map(normalize, paragraphs))), "en")))


def articles(corpus: Path) -> Iterator[Item]:
    for path in sorted((corpus / "plos").glob("*.xml")):
        tree = etree.parse(path, etree.XMLParser(resolve_entities=False))
        summary, body = (
            sentences(["".join(p.itertext()) for p in tree.xpath(query)])
            for query in ("front//abstract[not(@abstract-type)]//p", "body//sec/p")
        )
        if summary and body:
            yield summary, body


def acts(corpus: Path) -> Iterator[Item]:
    for path in sorted((corpus / "eur-lex-sum").glob("*.json*")):
        with path.open(encoding="utf-8") as file:
            for pair in map(json.loads, file):
                yield sentences(pair["summary"].split("\n")), sentences(pair["reference"].split("\n"))


def lead(summary: Text, body: Text) -> Text:
    return body[: np.searchsorted(np.cumsum(list(map(len, body))), sum(map(len, summary))) + 1]


class Stored:
    """Texts as word ids in one vocabulary."""

    def __init__(self, texts: list[Text]) -> None:
        split = [list(map(words, text)) for text in texts]
        ids, self.vocabulary = number_strings([word for text in split for line in text for word in line])
        starts = [ragged.offsets(list(map(len, text))) for text in split]
        self.texts = list(zip(np.split(ids, np.cumsum([s[-1] for s in starts[:-1]])), starts, strict=True))

    def score(self, scorer: Scorer, measures: tuple[str, ...]) -> None:
        recoding = scorer.encode(self.vocabulary, "en")
        texts = [recoding(*text) for text in self.texts]
        scorer.score(texts[::2], texts[1::2], measures)

    def score_sentences(self, scorer: Scorer) -> None:
        recoding = scorer.encode(self.vocabulary, "en")
        texts = [recoding(*text) for text in self.texts]
        for reference, body in zip(texts[::2], texts[1::2], strict=True):
            for n in (1, 2):
                unit_scores(body, reference, n)


def rate(count: int, job: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        stemmers._python_stemmer.cache_clear()
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return count / min(times)


def rust_rate(pairs: list[tuple[str, str]], measures: tuple[str, ...], stem: bool) -> float:
    scorer = rouge_score_rs.RougeScorer(list(measures), stem)
    return rate(len(pairs), partial(scorer.score_batch, *map(list, zip(*pairs, strict=True))))


def compare(items: list[Item], stem: bool) -> Iterator[tuple[str, float, str, float]]:
    """The job, our rate, the peer and its rate."""
    leads = [(summary, lead(summary, body)) for summary, body in items]
    stored = Stored(list(chain.from_iterable(leads)))
    pairs = [("\n".join(summary), "\n".join(chosen)) for summary, chosen in leads]
    rust = rust_rate(pairs, DEFAULT_MEASURES, stem)
    for variant in ("standard", "rouge-score"):
        ours = rate(len(pairs), partial(stored.score, Scorer(variant, stem), DEFAULT_MEASURES))
        yield f"1/2/L from ids, `{variant}`", ours, "rouge-score-rs", rust
    ours = rate(len(pairs), partial(stored.score, Scorer(stem=stem), ("rougeLsum",)))
    yield "Lsum from ids", ours, "rouge-score-rs", rust_rate(pairs, ("rougeLsum",), stem)

    units = [("\n".join(summary), line) for summary, body in items[:DOCUMENTS] for line in body]
    whole = Stored(list(chain.from_iterable(items[:DOCUMENTS])))
    ours = rate(len(units), partial(whole.score_sentences, Scorer(stem=stem)))
    yield (
        "1/2 of each sentence, from ids",
        ours,
        "rouge-score-rs",
        rust_rate(units, ("rouge1", "rouge2"), stem),
    )

    python, some = (
        rouge_score.rouge_scorer.RougeScorer(DEFAULT_MEASURES, stem),
        pairs[:: len(pairs) // SLOW_PAIRS + 1],
    )
    slow = rate(len(some), lambda: [python.score(*pair) for pair in some])
    for variant in ("standard", "rouge-score"):
        job = partial(score_texts, *zip(*pairs, strict=True), variant=variant, stem=stem)
        yield f"1/2/L from strings, `{variant}`", rate(len(pairs), job), "rouge-score", slow


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--pairs", type=int, default=1000)
    options = arguments.parse_args()
    os.environ["RAYON_NUM_THREADS"] = "1"
    header("Texts", "Stemmed", "Job", "Pairs/s", "Peer", "Its pairs/s", "Ratio")
    for source in (articles, acts):
        items = list(islice(source(options.corpus), options.pairs))
        for stem in (True, False):
            for job, ours, peer, theirs in compare(items, stem):
                rates = f"{ours:,.0f}", peer, f"{theirs:,.0f}", f"{ours / theirs:.1f}"
                row(source.__name__, "yes" if stem else "no", job, *rates)


if __name__ == "__main__":
    main()
