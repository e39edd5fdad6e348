"""Metrics on an encoder's vectors, the future work of both Villa Monte et al. and Zmiycharov et al."""

import numpy as np

from structdb.metrics.document_view import DocumentView
from structdb.metrics.embeddings import embed, unit_embeddings
from structdb.metrics.library.algebra import divide
from structdb.metrics.registry import metric


def _cosines_with_mean(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    mean = others.mean(axis=0, dtype=float)
    return divide(np.einsum("ij,j->i", vectors, mean), np.sqrt(np.square(mean).sum()))


@metric("semantic_centroid", version=1, embedding=True)
def semantic_centroid(view: DocumentView) -> np.ndarray:
    """The cosine between the unit's embedding and the mean of all units' embeddings; 1 for a lone unit.

    The encoder reads the unit's whole text, whatever terms the view keeps.
    After the centroid method of Radev et al. (2004).
    """
    vectors = unit_embeddings(view)
    return _cosines_with_mean(vectors, vectors)


@metric("semantic_title", version=1, embedding=True)
def semantic_title(view: DocumentView) -> np.ndarray:
    """The cosine between the unit's embedding and the title's; 0 without a title.

    Acts that are summarised together have the mean of their titles. After the title method of
    Edmundson (1969).
    """
    titles = view.document.sentences.text[view.sentences_of_kind("title")].tolist()
    if not titles:
        return np.zeros(len(view))
    return _cosines_with_mean(unit_embeddings(view), embed(titles, view.encoder))
