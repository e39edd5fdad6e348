"""What a summary adds to its source, and what it repeats. Both are 0 where it has no n-gram."""

from functools import partial

import numpy as np

from structdb.measures.candidate import Candidate, ngram_keys
from structdb.measures.registry import Measure, builtin, register


def novel(n: int, candidate: Candidate) -> float:
    keys = np.unique(ngram_keys(candidate.words.ids, n))
    return float(np.mean(~candidate.source.holds(keys, n))) if len(keys) else 0.0


for _n in range(1, 5):
    _doc = f"The share of the summary's distinct {_n}-grams that the source lacks."
    register(Measure(f"novel{_n}", partial(novel, _n), _doc))


@builtin("redundancy", best="lowest")
def redundancy(candidate: Candidate) -> float:
    """The share of the summary's 3-grams that repeat an earlier one."""
    keys = ngram_keys(candidate.words.ids, 3)
    return 1 - len(np.unique(keys)) / len(keys) if len(keys) else 0.0
