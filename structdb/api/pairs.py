"""References and candidates from two text files, with one on each line."""

from structdb.errors import BadInput
from structdb.overlap.lines import break_at_separators
from structdb.textfile import read_text


def read_pairs(references: str, candidates: str) -> tuple[list[str], list[str]]:
    """A blank candidate is an empty summary; a line that is blank in both files is no pair."""
    first, second = (read_text(path).removesuffix("\n").split("\n") for path in (references, candidates))
    for longer, shorter in ((first, second), (second, first)):
        while len(longer) > len(shorter) and not longer[-1].strip():
            longer.pop()
    if len(first) != len(second):
        raise BadInput(
            f"{references} has {len(first):,} lines and {candidates} has {len(second):,}. They must align."
        )
    pairs = [
        (n, a, b) for n, (a, b) in enumerate(zip(first, second, strict=True), 1) if a.strip() or b.strip()
    ]
    if not pairs:
        raise BadInput(f"{references} is empty.")
    if blank := [n for n, reference, _ in pairs if not reference.strip()]:
        raise BadInput(f"{references}, line {blank[0]}: the reference is blank. Are the two files aligned?")
    return [break_at_separators(a) for _, a, _ in pairs], [break_at_separators(b) for _, _, b in pairs]
