"""How long a summary is, and how much of it is copied: Grusky, Naaman and Artzi (2018), section 4."""

from structdb.measures.candidate import Candidate
from structdb.measures.registry import builtin


def _per_word(amount: int, candidate: Candidate) -> float:
    """0 for an empty summary, as in the authors' code."""
    words = len(candidate.words.ids)
    return amount / words if words else 0.0


@builtin("length")
def length(candidate: Candidate) -> float:
    """The summary's words."""
    return len(candidate.words.ids)


@builtin("compression")
def compression(candidate: Candidate) -> float:
    """The source's words divided by the summary's."""
    return _per_word(len(candidate.source.words), candidate)


@builtin("coverage")
def coverage(candidate: Candidate) -> float:
    """The share of the summary's words that lie in a fragment of the source."""
    return _per_word(sum(candidate.fragments), candidate)


@builtin("density")
def density(candidate: Candidate) -> float:
    """The mean length of the fragment that a word of the summary lies in."""
    return _per_word(sum(size * size for size in candidate.fragments), candidate)
