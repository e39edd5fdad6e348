"""Score `topic` against BM25 on the headed parts of the set-aside items. See docs/summarizing.md."""

import tempfile
from pathlib import Path

from train_pretrained import files, parser

import structdb


def main() -> None:
    corpus = parser(__doc__).parse_args().corpus
    for name in ("acts", "articles"):
        with tempfile.TemporaryDirectory() as folder:
            store = structdb.open(Path(folder, "set-aside.duckdb"))
            store.load(files(corpus, name, set_aside=True))
            print(name, store.experiment(reference="topics", methods="bm25,lead,topic"), sep="\n")


if __name__ == "__main__":
    main()
