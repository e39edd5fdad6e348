"""Overlap with the heading that a unit stands under."""

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView, count_matrix
from structdb.metrics.library.algebra import cell_unit, divide, unit_sums
from structdb.metrics.registry import metric


@metric("heading_overlap", version=1)
def heading_overlap(view: DocumentView) -> np.ndarray:
    """The share of its heading's distinct terms that the unit holds; 0 without a heading.

    The heading is that of the closest section that has one, with any sub-headings in its text. Labels such
    as "Article 5", and terms that no unit holds, are not counted. The title method of Edmundson (1969).
    """
    document = view.document
    headings = view.sentences_of_kind("heading")
    section = document.sentence_section[headings]
    terms, starts = view.terms_in(headings)
    # The extra, empty row answers for -1.
    shape = (len(document.sections) + 1, view.counts.shape[1])
    wanted = count_matrix(section[ragged.owners(starts)], terms, shape)
    if not wanted.nnz:
        return np.zeros(len(view))
    own = document.nearest(np.bincount(section, minlength=len(document.sections)) > 0)[view.section]
    held = wanted[own[cell_unit(view)], view.counts.indices] > 0
    return divide(unit_sums(view, held), np.diff(wanted.indptr)[own])
