"""Several sizes of summary, as users give them."""

import numpy as np

from structdb.arguments import Sizes, names
from structdb.errors import UsageError
from structdb.summarizers.selection import Budget

DEFAULT_RATIOS = (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)


def _ratio(text: str) -> float:
    return float(f"{text[:-1].strip()}e-2" if text.endswith("%") else text)


def budget_of(kind: str, size: float) -> Budget:
    return Budget(ratio=size) if kind == "ratio" else Budget(**{kind: int(size)})


def parse_sizes(**given: Sizes) -> tuple[str, list[float]]:
    """Which of words, sentences and ratio is varied, and its values in rising order."""
    chosen = {kind: sizes for kind, sizes in given.items() if sizes is not None} or {"ratio": DEFAULT_RATIOS}
    if len(chosen) > 1:
        raise UsageError("Give only one of --words, --sentences and --ratio.")
    ((kind, sizes),) = chosen.items()
    listed = names(sizes) if isinstance(sizes, str) else list(map(str, np.atleast_1d(sizes).tolist()))
    try:
        values: list[float] = sorted(set(map(_ratio if kind == "ratio" else int, listed)))
    except ValueError:
        values = []
    if not values:
        example = "0.05,0.1,0.2" if kind == "ratio" else "5,10,20"
        raise UsageError(f"--{kind} takes sizes with commas between them, such as {example}, not {sizes}.")
    for value in values:
        budget_of(kind, value)
    return kind, values
