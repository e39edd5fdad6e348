"""One score from the scores against several references."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from structdb import ragged
from structdb.arguments import one_of
from structdb.errors import UsageError

COMBINATIONS = ("best", "mean")


def combined(scores: Mapping[str, np.ndarray], counts: Sequence[int], how: str) -> dict[str, np.ndarray]:
    """Each candidate has `counts` rows in turn. `best` is the first with the top F1, as in rouge-score."""
    starts, owner = ragged.offsets(counts)[:-1], np.repeat(np.arange(len(counts)), counts)
    is_mean = one_of("way to combine references", how, COMBINATIONS) == "mean"
    if len(owner) == len(counts):
        return dict(scores)
    if is_mean:
        return {name: np.add.reduceat(rows, starts) / np.c_[counts] for name, rows in scores.items()}
    return {name: rows[np.lexsort((-rows[:, 2], owner))[starts]] for name, rows in scores.items()}


def paired(
    references: Sequence[str | Sequence[str]], candidates: Sequence[str]
) -> tuple[Sequence[str], Sequence[str], list[int]]:
    """Every reference, its candidate, and how many references each candidate has."""
    if isinstance(references, str) or isinstance(candidates, str):
        raise UsageError("The references and the candidates must be lists, not one string. Put it in a list.")
    groups = [
        list(own) if isinstance(own, Iterable) and not isinstance(own, str) else [own] for own in references
    ]
    counts, candidates = list(map(len, groups)), list(candidates)
    if len(groups) != len(candidates):
        raise UsageError(
            f"The number of references ({len(groups):,}) differs from that of candidates "
            f"({len(candidates):,}). Give one candidate for each reference, or for each list of references."
        )
    if 0 in counts:
        raise UsageError(f"references[{counts.index(0)}] is an empty list. Give each candidate a reference.")
    repeated = [candidate for candidate, count in zip(candidates, counts, strict=True) for _ in range(count)]
    return list(chain.from_iterable(groups)), repeated, counts
