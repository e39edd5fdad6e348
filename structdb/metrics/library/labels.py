"""A unit's ROUGE against the reference: what a model may be trained to predict, and never a feature."""

import numpy as np

from structdb.metrics.document_view import DocumentView, Reference, once_per_view
from structdb.metrics.registry import metric
from structdb.overlap import unit_scores

# In the order of `unit_rouge`'s columns.
_FORMULAS = {
    "precision": "The {grams} shared with the reference, divided by the unit's {grams}",
    "recall": "The {grams} shared with the reference, divided by the reference's {grams}",
    "f1": "The harmonic mean of `rouge{n}_precision` and `rouge{n}_recall`",
}
_DOC = """{formula}; 0 if nothing is shared.

ROUGE-{n} (Lin, 2004) on all lower-cased words, whatever terms the view keeps. A repeat counts as often as
both texts have it.
"""


@once_per_view
def unit_rouge(view: DocumentView, reference: Reference, n: int) -> np.ndarray:
    """Units by precision, recall and F1."""
    return unit_scores(view.words, reference.words, n)


def _register(n: int, grams: str, column: int, measure: str) -> None:
    def label(view: DocumentView, reference: Reference) -> np.ndarray:
        return unit_rouge(view, reference, n)[:, column]

    label.__doc__ = _DOC.format(formula=_FORMULAS[measure].format(grams=grams, n=n), n=n)
    metric(f"rouge{n}_{measure}", version=1, label=True)(label)


for _column, _measure in enumerate(_FORMULAS):
    _register(1, "words", _column, _measure)
    _register(2, "word pairs", _column, _measure)
