"""A unit's ROUGE-2 against the reference: what a model may be trained to predict, and never a feature."""

import numpy as np

from structdb.metrics.document_view import DocumentView, Reference, once_per_view
from structdb.metrics.registry import metric
from structdb.overlap import unit_scores

_DOC = """{}; 0 if nothing is shared.

ROUGE-2 (Lin, 2004) on all lower-cased words, whatever terms the view keeps. A repeat counts as often as
both texts have it.
"""


@once_per_view
def _rouge2(view: DocumentView, reference: Reference) -> np.ndarray:
    """Units by precision, recall and F1."""
    return unit_scores(view.words, reference.words, 2)


def _register(measure: str, column: int, formula: str) -> None:
    def label(view: DocumentView, reference: Reference) -> np.ndarray:
        return _rouge2(view, reference)[:, column]

    label.__doc__ = _DOC.format(formula)
    metric(f"rouge2_{measure}", version=1, label=True)(label)


_register("precision", 0, "The word pairs shared with the reference, divided by the unit's word pairs")
_register("recall", 1, "The word pairs shared with the reference, divided by the reference's word pairs")
_register("f1", 2, "The harmonic mean of `rouge2_precision` and `rouge2_recall`")
