"""What coverage and density cost beside ROUGE-L, on the same items and in CPU time."""

import tempfile
import time
from collections import Counter
from pathlib import Path

import common

import structdb
from structdb.api.options import parse_experiment
from structdb.evaluation.batch import summarize
from structdb.evaluation.corpus import Corpus
from structdb.evaluation.experiment import choose_items, plan_for
from structdb.measures.candidate import Candidate, Source
from structdb.measures.registry import all_measures
from structdb.store.jobs import JobRunner

CONFIG = parse_experiment({}, "lead,lead-articles,random,tfidf,lexrank")
MEASURES = [all_measures()[name] for name in ("coverage", "density")]


def seconds(examples) -> Counter:
    """Both start from numbered words, as in an experiment."""
    spent = Counter()
    extracts = [[summarize(CONFIG, method, CONFIG.budget, e) for method in CONFIG.chosen] for e in examples]
    kinds = {
        "five extracts": [[extract.words() for extract in own] for own in extracts],
        "one extract": [[own[-1].words()] for own in extracts],
    }
    references = [example.reference.words for example in examples]
    for kind, summaries in {**kinds, "the human summary": [[words] for words in references]}.items():
        # A text's common subsequence with itself would be found at once.
        against = references if kind in kinds else [own[0] for own in kinds["one extract"]]
        start = time.process_time()
        for column in zip(*summaries, strict=True):
            CONFIG.scorer.score(against, column, ["rougeL"])
        middle = time.process_time()
        for example, own, made in zip(examples, summaries, extracts, strict=True):
            source = Source(example.view)
            for words, extract in zip(own, made[-len(own) :], strict=True):
                candidate = Candidate(words, str, source, "", extract.origins() if kind in kinds else None)
                for measure in MEASURES:
                    measure.compute(candidate)
        spent.update({(kind, "rouge"): middle - start, (kind, "fragments"): time.process_time() - middle})
    return spent


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--db", help="a store to use, in place of loading the validation acts")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        store = structdb.open(arguments.db or Path(folder, "acts.duckdb"))
        if not arguments.db:
            store.load(arguments.corpus / "eur-lex-sum" / "validation.jsonl")
        with store.database.writing() as db:
            items, plan = choose_items(db, CONFIG), plan_for(db, CONFIG, CONFIG.chosen)
            corpus = Corpus(JobRunner(store.database, db), plan, items.kept, items.entries)
            spent = sum(corpus.map(seconds), Counter())
    common.header(f"For each of {len(items.kept)} items", "ROUGE-L, ms", "Coverage and density, ms", "Ratio")
    for kind in dict.fromkeys(kind for kind, _ in spent):
        rouge, fragments = (1000 * spent[kind, part] / len(items.kept) for part in ("rouge", "fragments"))
        common.row(kind, f"{rouge:.2f}", f"{fragments:.2f}", f"{fragments / rouge:.1f}")


if __name__ == "__main__":
    main()
