"""`verify` as a measure."""

from functools import lru_cache

from structdb.measures.candidate import Candidate, Source
from structdb.measures.registry import builtin
from structdb.verification.support import SourceIndex


@lru_cache(maxsize=1)  # an item's summaries are scored one after another
def _index(source: Source) -> SourceIndex:
    return SourceIndex(source.view.document)


@builtin("unsupported", best="lowest")
def unsupported(candidate: Candidate) -> float:
    """How many numbers, dates and citations `verify` does not find in their sentence's support."""
    index = _index(candidate.source)
    return sum(len(index.check(sentence).spans) for sentence in candidate.text.split("\n"))
