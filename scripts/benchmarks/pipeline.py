"""From PLOS XML files to a ROUGE table of five methods, beside pubmed_parser + sumy + rouge-score.

Each side is a process on one core, timed by the clock, and cuts its summaries at the abstract's length.
`structdb experiment` gets all files and no store; its time includes start-up and the files that give no item.
The peer would need about half an hour, so it gets a sample of the same items, evenly spaced by length, and
its start-up is left out. The two are compared per article. The last row is structdb on that sample alone.
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean

import pubmed_parser
import sumy_peer
from common import STRUCTDB, header, parser, row, timed
from rouge_score.rouge_scorer import RougeScorer

METHODS = ("luhn", "lsa", "textrank", "lexrank", "sumbasic")
MEASURES = ("rouge1", "rouge2", "rougeL")


def peer(files: list[str]) -> None:
    split, scorer = sumy_peer.sentence_splitter(), RougeScorer(MEASURES)
    rankers = {name: sumy_peer.ranker(name) for name in METHODS}
    scores: dict[str, list[dict]] = {name: [] for name in METHODS}
    start = time.perf_counter(), time.process_time()
    for path in files:
        abstract = pubmed_parser.parse_pubmed_xml(path)["abstract"]
        paragraphs = pubmed_parser.parse_pubmed_paragraph(path, all_paragraph=True)
        sentences = [sentence for paragraph in paragraphs for sentence in split(paragraph["text"])]
        document = sumy_peer.document(sentences)
        for name, rank in rankers.items():
            words = [(index, word) for index in rank(document) for word in sentences[index].split()]
            chosen = sorted(words[: len(abstract.split())], key=lambda word: word[0])
            scores[name].append(scorer.score(abstract, " ".join(word for _, word in chosen)))
    table = {
        name: {measure: 100 * mean(score[measure].fmeasure for score in found) for measure in MEASURES}
        for name, found in scores.items()
    }
    spent = time.perf_counter() - start[0], time.process_time() - start[1]
    print(json.dumps({"items": len(files), "methods": table, "spent": spent}))


def ours(paths: list[Path], store: Path) -> dict:
    options = "--method", ",".join(METHODS), "--db", store, "--jobs", 1, "--format", "json"
    cost = timed(*STRUCTDB, "experiment", *paths, *options, cores=1)
    return json.loads(cost.output) | {"spent": (cost.seconds, cost.cpu)}


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--articles", type=int, default=50, help="in the peer's sample")
    arguments.add_argument("--peer", nargs="+", metavar="FILE", help="only run the peer, on these files")
    options = arguments.parse_args()
    if options.peer:
        peer(options.peer)
        return
    articles = options.corpus / "plos"
    with tempfile.TemporaryDirectory() as folder:
        whole = ours([articles], Path(folder, "whole.duckdb"))
        sample = sumy_peer.sample(articles, Path(folder, "whole.duckdb"), options.articles)
        small = ours(sample, Path(folder, "sample.duckdb"))
    command = sys.executable, __file__, "--corpus", options.corpus, "--peer", *sample
    theirs = json.loads(timed(*command, cores=1).output)

    header(
        "Pipeline", "Articles", "Seconds", "ms an article", "Times the peer", "By CPU time", "Mean ROUGE-1"
    )
    for name, result in (
        ("pubmed_parser + sumy + rouge-score", theirs),
        ("`structdb experiment`", whole),
        ("`structdb experiment`, the peer's sample", small),
    ):
        items, (seconds, _) = result["items"], result["spent"]
        ratios = (
            f"{slow / theirs['items'] / (fast / items):.0f}"
            for slow, fast in zip(theirs["spent"], result["spent"], strict=True)
        )
        rouge = mean(scores["rouge1"] for scores in result["methods"].values())
        row(name, f"{items:,}", f"{seconds:.1f}", f"{1000 * seconds / items:,.1f}", *ratios, f"{rouge:.1f}")


if __name__ == "__main__":
    main()
