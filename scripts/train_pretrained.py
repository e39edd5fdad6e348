"""Rebuild the two shipped models from the corpus, without its set-aside items. See docs/model-card.md."""

import argparse
import os
import tempfile
from pathlib import Path

import structdb
from structdb.summarizers.methods.learned import MODELS


def files(corpus: Path, name: str, set_aside: bool = False) -> list[Path]:
    """A model's training files, or those that it must never be trained or tuned on."""
    if name == "acts":
        return [corpus / "eur-lex-sum" / ("validation.jsonl" if set_aside else "train.jsonl")]
    articles = sorted((corpus / "plos").glob("*.xml"))
    return [path for path in articles if path.stem.endswith(("0", "1")) == set_aside]


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    corpus = os.environ.get("STRUCTDB_CORPUS")
    made.add_argument("--corpus", type=Path, default=corpus, required=not corpus)
    return made


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--out", type=Path, default=MODELS, help="the folder for the models")
    options = arguments.parse_args()
    for name in ("acts", "articles"):
        with tempfile.TemporaryDirectory() as folder:
            store, out = structdb.open(Path(folder, "training.duckdb")), options.out / f"{name}.model"
            store.load(files(options.corpus, name))
            model = store.train(out=out, overwrite=True)
        print(f"{out}: {model.meta['items']:,} items, {out.stat().st_size:,} bytes, {model.fingerprint()}")


if __name__ == "__main__":
    main()
