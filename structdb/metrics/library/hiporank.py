"""HipoRank: Dong, Mircea and Cheung (2021), on TF-ISF vectors."""

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView
from structdb.metrics.library.algebra import cell_unit, divide, unit_sums, unit_vectors
from structdb.metrics.registry import metric
from structdb.metrics.relations import chapters


def _depth(starts: np.ndarray) -> np.ndarray:
    """How far each member of a run is from the run's nearer end."""
    run, place = ragged.owners(starts), np.arange(starts[-1])
    return np.minimum(place - starts[run], starts[run + 1] - 1 - place)


def _sums_from_depth(group: np.ndarray, depth: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each value, the sum of those in its group that are at least as deep, itself included."""
    span = depth.max() + 1
    levels, level = np.unique(group * span + depth, return_inverse=True)
    running = np.cumsum(np.bincount(level, values))
    starts = ragged.run_starts(levels // span)
    at_end = np.repeat(running[starts[1:] - 1], np.diff(starts))
    return (at_end - np.append(0, running[:-1]))[level]


@metric("hiporank", version=1)
def hiporank(view: DocumentView) -> np.ndarray:
    """The unit's mean cosine with the other units of its section, plus its mean cosine with all sections.

    A unit gets nothing from units nearer than itself to the section's start or end, nor from sections nearer
    than its own to the document's. Vectors are as in `tf_isf`, a section's being the mean of its units' at
    length 1; sections are the chapters of `chapter_order`. 0 without terms.
    Dong et al. (2021), with λ₁ = 0, λ₂ = 1, α = 1, and equal weight for the two parts.
    """
    vectors = unit_vectors(view)
    if not vectors.nnz:
        return np.zeros(len(view))
    starts = ragged.run_starts(chapters(view))
    sizes, width = np.diff(starts), vectors.shape[1]
    unit, weight = cell_unit(view), vectors.data
    # A pair is a term in a section.
    pairs, pair = np.unique(ragged.owners(starts)[unit] * width + vectors.indices, return_inverse=True)
    section, term = np.divmod(pairs, width)

    from_units = _sums_from_depth(pair, _depth(starts)[unit], weight) - weight
    local = divide(unit_sums(view, weight * from_units), np.repeat(sizes - 1, sizes))

    section_weight = np.bincount(pair, weight)
    section_weight = divide(section_weight, np.sqrt(np.bincount(section, section_weight**2))[section])
    from_sections = _sums_from_depth(term, _depth(np.array([0, len(sizes)]))[section], section_weight)
    overall = unit_sums(view, weight * from_sections[pair]) / len(sizes)
    return np.round(local + overall, 9)  # running sums leave a little noise, which would break ties
