"""Sentence boundary F1 and speed on gold data, beside nupunkt.

Each file in CORPUS/sentences holds JSON Lines with `text` and `sentences` as [start, end) offsets.
The end of a record is not scored. Both splitters get the same pieces, in two ways: "by line", where
every line break is a boundary, and "as loaded", where the plain text loader first joins wrapped lines
and sets list labels apart.
"""

import argparse
import json
import os
import time
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

from structdb.document import Section
from structdb.loaders.plain import paragraphs
from structdb.text.normalize import normalize
from structdb.text.sentences import split_sentences

Splitter = Callable[[list[str], str], list[list[str]]]


def size(text: str) -> int:
    """Offsets count the characters that are not white space, so normalising does not move them."""
    return len(normalize(text).replace(" ", ""))


def boundaries(pieces: list[str]) -> set[int]:
    ends = list(accumulate(map(size, pieces)))
    return set(ends) - {0, *ends[-1:]}


def read_gold(path: Path, as_loaded: bool) -> list[tuple[list[str], set[int]]]:
    """Each record's lines and true boundaries."""
    records = []
    with path.open(encoding="utf-8") as file:
        for record in map(json.loads, file):
            text = record["text"]
            ends = sorted(end for _, end in record["sentences"])[:-1]
            gold = boundaries([text[a:b] for a, b in zip([0, *ends], [*ends, len(text)], strict=True)])
            if as_loaded:
                nodes = Section(children=paragraphs(text)).walk()
                lines = [
                    piece or ""
                    for n in nodes
                    for piece in (n.label, n.title if isinstance(n, Section) else n.text)
                ]
            else:
                lines = list(map(normalize, text.split("\n")))
            records.append(([line for line in lines if line], gold))
    return records


def boundary_f1(split: Splitter, path: Path, as_loaded: bool = False) -> float:
    right = total = 0
    for lines, gold in read_gold(path, as_loaded):
        found = boundaries([sentence for line in split(lines, language_of(path)) for sentence in line])
        right += len(found & gold)
        total += len(found) + len(gold)
    return 200 * right / total


def language_of(path: Path) -> str:
    return path.stem.split("-")[1] if path.stem.startswith(("legal-", "ud-")) else "en"


def speed(split: Splitter, path: Path) -> float:
    """Millions of characters in a second of CPU time, at the best of three runs."""
    lines = [line for lines, _ in read_gold(path, False) for line in lines]
    times = []
    for _ in range(3):
        start = time.process_time()
        split(lines, language_of(path))
        times.append(time.process_time() - start)
    return sum(map(len, lines)) / min(times) / 1e6


def nupunkt_sentences(lines: list[str], language: str) -> list[list[str]]:
    import nupunkt

    return [nupunkt.sent_tokenize(line) for line in lines]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    corpus = os.environ.get("STRUCTDB_CORPUS")
    parser.add_argument("--corpus", type=Path, default=corpus, required=not corpus)
    paths = sorted((parser.parse_args().corpus / "sentences").glob("*.jsonl"))
    if not paths:
        parser.error("the corpus has no sentences/*.jsonl")
    print("| Set | F1 by line | nupunkt | F1 as loaded | nupunkt | M characters/s | nupunkt |")
    print("|---|---|---|---|---|---|---|")
    splitters = (split_sentences, nupunkt_sentences)
    for path in paths:
        cells = [f"{boundary_f1(split, path, loaded):.2f}" for loaded in (False, True) for split in splitters]
        cells += [f"{speed(split, path):.0f}" for split in splitters]
        print(f"| {path.stem} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
