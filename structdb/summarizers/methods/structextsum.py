"""StructExtSum: Zmiycharov, Lazarova, Tsonkov and Koychev (2022), section 4."""

from structdb.metrics.document_view import DocumentView
from structdb.summarizers.registry import Settings, method
from structdb.summarizers.regression import FEATURES, LABEL, Regression, rank_by_prediction
from structdb.summarizers.selection import Selection


@method("structextsum", metrics=FEATURES, label=LABEL, train=Regression("structextsum"))
def structextsum(view: DocumentView, selection: Selection, settings: Settings) -> None:
    """A linear regression from eight structural features to a sentence's ROUGE-1 F1.

    Zmiycharov et al. (2022), section 4.
    """
    rank_by_prediction(view, selection, settings)
