"""Metrics of the terms that a unit shares with the title, its heading or the keywords."""

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView, count_matrix
from structdb.metrics.library.algebra import cell_unit, divide, unit_sums
from structdb.metrics.registry import metric

STAND_IN_KEYWORDS = 10


def _terms_of_kind(view: DocumentView, kind: str) -> np.ndarray:
    terms = view.terms_in(view.sentences_of_kind(kind)).ids
    return terms[terms >= 0]


def _share_held(view: DocumentView, terms: np.ndarray) -> np.ndarray:
    wanted = np.zeros(view.counts.shape[1])
    wanted[terms] = 1
    return divide(unit_sums(view, wanted[view.counts.indices]), wanted.sum())


@metric("title_overlap", version=1)
def title_overlap(view: DocumentView) -> np.ndarray:
    """The share of the title's distinct terms that the unit holds; 0 without a title.

    Terms that no unit holds are not counted. The title method of Edmundson (1969).
    """
    return _share_held(view, _terms_of_kind(view, "title"))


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


@metric("keyword_ratio", version=1)
def keyword_ratio(view: DocumentView) -> np.ndarray:
    """The share of the keywords' distinct terms that the unit holds; 0 without terms.

    Terms that no unit holds are not counted. If that leaves none, as in most acts, the ten most frequent
    terms stand in, the earlier on a tie. Jaoua Kallel et al. (2004).
    """
    keywords = _terms_of_kind(view, "keyword")
    if not len(keywords):
        keywords = np.argsort(-view.frequency, kind="stable")[:STAND_IN_KEYWORDS]
    return _share_held(view, keywords)
