"""Rebuild the shipped model of topics, without the set-aside items. See docs/summarizing.md."""

import tempfile
from pathlib import Path

from train_pretrained import files, parser

import structdb
from structdb.evaluation import works
from structdb.evaluation.config import ExperimentConfig
from structdb.evaluation.corpus import Corpus
from structdb.evaluation.experiment import choose_items, plan_for
from structdb.summarizers.topics.model import SHIPPED
from structdb.summarizers.topics.trainer import read_part, train
from structdb.workers import one_thread


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--out", type=Path, default=SHIPPED, help="the model's file")
    options = arguments.parse_args()
    config = ExperimentConfig(methods=(), reference="topics")
    with tempfile.TemporaryDirectory() as folder:
        store = structdb.open(Path(folder, "training.duckdb"))
        store.load([*files(options.corpus, "acts"), *files(options.corpus, "articles")])
        with store._writing(jobs=1) as runner, one_thread():
            items = choose_items(runner.db, config)
            corpus = Corpus(runner, plan_for(runner.db, config, []), items.kept, items.entries)
            examples = sorted((e for batch in corpus.map(list) for e in batch), key=lambda e: e.item.digest)
            model = train(list(map(read_part, examples))).model()
            works.remember_training(runner.db, model, items.kept)
    model.meta["items"] = len(examples)
    model.save(options.out, overwrite=True)
    print(
        f"{options.out}: {len(examples):,} parts, {options.out.stat().st_size:,} bytes, {model.fingerprint()}"
    )


if __name__ == "__main__":
    main()
