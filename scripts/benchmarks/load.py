"""Loading PLOS XML beside pubmed_parser + spaCy + DocBin, each as a whole process, by the clock.

The peer parses title, abstract and paragraphs, tokenises and splits them with a blank English pipeline, and
writes DocBin files. It and `--jobs 1` are held to one core. Each side counts its own tokens.
"""

import json
import sys
import tempfile
from itertools import islice
from pathlib import Path

from common import STRUCTDB, header, parser, row, timed


def peer(folder: Path, out: Path) -> None:
    import pubmed_parser
    import spacy
    from spacy.tokens import DocBin

    nlp, tokens, files = spacy.blank("en"), 0, map(str, sorted(folder.glob("*.xml")))
    nlp.add_pipe("sentencizer")
    while batch := list(islice(files, 200)):
        stored = DocBin(attrs=["ORTH", "SENT_START"])
        for path in batch:
            try:
                front = pubmed_parser.parse_pubmed_xml(path)
            except (KeyError, AttributeError, TypeError, ValueError):
                print(f"pubmed_parser cannot read {path}", file=sys.stderr)
                continue
            body = pubmed_parser.parse_pubmed_paragraph(path, all_paragraph=True)
            for doc in nlp.pipe([front["full_title"], front["abstract"], *(part["text"] for part in body)]):
                stored.add(doc)
                tokens += len(doc)
        stored.to_disk(out / f"{tokens}.spacy")
    print(json.dumps({"tokens": tokens}))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--peer-into", type=Path, help="only run the peer, into this folder")
    options = arguments.parse_args()
    articles = options.corpus / "plos"
    if options.peer_into:
        peer(articles, options.peer_into)
        return
    header("Loader", "Seconds", "Tokens/s", "Times the peer", "Peak MB", "Bytes a token")
    rates = []
    for name, jobs in (("pubmed_parser + spaCy + DocBin", 0), ("`load --jobs 1`", 1), ("`load --jobs 2`", 2)):
        with tempfile.TemporaryDirectory() as out:
            theirs = [sys.executable, __file__, "--corpus", options.corpus, "--peer-into", out]
            ours = [
                *STRUCTDB,
                "load",
                articles,
                "--db",
                f"{out}/s.duckdb",
                "--jobs",
                jobs,
                "--format",
                "json",
            ]
            cost = timed(*(ours if jobs else theirs), cores=jobs or 1)
            size = sum(path.stat().st_size for path in Path(out).iterdir())
        tokens = json.loads(cost.output)["tokens"]
        rates.append(tokens / cost.seconds)
        speed = f"{cost.seconds:.1f}", f"{rates[-1]:,.0f}", f"{rates[-1] / rates[0]:.1f}"
        row(name, *speed, cost.megabytes, f"{size / tokens:.1f}")


if __name__ == "__main__":
    main()
