"""Sentence boundary F1 and speed on gold data, beside nupunkt.

Each file in CORPUS/sentences holds JSON Lines with `text` and `sentences` as [start, end) offsets.
Both splitters get the same normalised lines, so a line break is a boundary for both. The end of a
record is not scored.
"""

import argparse
import json
import os
import re
import time
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

from structdb.text.normalize import normalize
from structdb.text.sentences import split_sentences

Splitter = Callable[[list[str], str], list[list[str]]]
# The legal sets count "1." as a sentence. The loaders store such a label apart from its paragraph.
LABEL = re.compile(r"^(\d+\.[ºª°]?) ")


def size(text: str) -> int:
    """Offsets count the characters that are not white space, so normalising does not move them."""
    return len(normalize(text).replace(" ", ""))


def boundaries(pieces: list[str]) -> set[int]:
    ends = list(accumulate(map(size, pieces)))
    return set(ends) - {0, *ends[-1:]}


def read_gold(path: Path, labels_apart: bool) -> list[tuple[list[str], set[int]]]:
    """Each record's lines and true boundaries."""
    records = []
    with path.open(encoding="utf-8") as file:
        for record in map(json.loads, file):
            text = record["text"]
            ends = sorted(end for _, end in record["sentences"])[:-1]
            gold = boundaries([text[a:b] for a, b in zip([0, *ends], [*ends, len(text)], strict=True)])
            lines = list(map(normalize, text.split("\n")))
            if labels_apart:
                lines = [piece for line in lines for piece in LABEL.split(line)]
            records.append(([line for line in lines if line], gold))
    return records


def boundary_f1(split: Splitter, path: Path, labels_apart: bool = False) -> float:
    right = total = 0
    for lines, gold in read_gold(path, labels_apart):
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
    print("| Set | F1 | nupunkt | F1, labels apart | nupunkt | M characters/s | nupunkt |")
    print("|---|---|---|---|---|---|---|")
    splitters = (split_sentences, nupunkt_sentences)
    for path in paths:
        cells = [f"{boundary_f1(split, path, apart):.2f}" for apart in (False, True) for split in splitters]
        cells += [f"{speed(split, path):.0f}" for split in splitters]
        print(f"| {path.stem} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
