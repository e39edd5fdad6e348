"""How many of a summary's provisions are those of the English summary of the same act.

A pair is two files NAME.en.html and NAME.xx.html. See docs/summarizing.md.
"""

import argparse
import warnings
from pathlib import Path

import structdb
from structdb import Summary
from structdb.errors import Note


def provisions(summary: Summary) -> set[str | None]:
    return {sentence.provision for sentence in summary.sentences}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--language", default="fr")
    parser.add_argument("--every", type=int, default=1, help="take every n-th pair")
    options = parser.parse_args()
    warnings.simplefilter("ignore", Note)
    suffix = f".{options.language}.html"
    files = sorted(options.folder.rglob(f"*{suffix}"))
    pairs = [(path, path.with_name(path.name.replace(suffix, ".en.html"))) for path in files]
    shared, totals, acts = {"with": 0, "without": 0}, {"with": 0, "without": 0}, 0
    for own, english in [pair for pair in pairs if pair[1].exists()][:: options.every]:
        both = structdb.summarize([own, english], on_error=lambda _: None)
        if len(both) < 2:  # a notice of repeal
            continue
        acts += 1
        for name, summary in {"with": both[0], "without": structdb.summarize(own)[0]}.items():
            shared[name] += len(provisions(summary) & provisions(both[1]))
            totals[name] += len(provisions(summary))
        if other := provisions(both[0]) ^ provisions(both[1]):
            print(f"{own.name}: in one summary only: {', '.join(sorted(map(str, other)))}")
    for name, total in totals.items():
        print(f"{name} English: {shared[name] / max(total, 1):.1%} of {total:,} provisions, {acts} acts")


if __name__ == "__main__":
    main()
