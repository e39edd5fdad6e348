"""KLSum: Haghighi and Vanderwende (2009), "Exploring content models for multi-document summarization"."""

import numpy as np

from structdb.metrics.document_view import DocumentView
from structdb.metrics.library.frequency import term_probabilities
from structdb.summarizers.methods.gains import Gains
from structdb.summarizers.registry import Settings, method
from structdb.summarizers.selection import Selection

SMOOTHING = 0.1


@method("kl")
def kl(view: DocumentView, selection: Selection, settings: Settings) -> None:
    """Adds the sentence that brings the summary's distribution of terms closest to the document's; and again.

    Minimises KL(document ‖ summary), with 0.1 added to each of the summary's counts. Sentences without terms
    come last. Haghighi and Vanderwende (2009).
    """
    probability = term_probabilities(view)
    gains = Gains(view.counts, lambda terms, counts: probability[terms] * np.log1p(counts / SMOOTHING))
    size = SMOOTHING * max(len(probability), 1)  # of the summary, smoothed

    def fall() -> np.ndarray:
        """By how much each unit would lower the divergence."""
        return gains.values - np.log1p(view.term_length / size)

    first, has_terms = fall(), view.term_length > 0
    while (unit := selection.best(now := fall(), has_terms)) is not None:
        selection.add(unit)
        if settings.explain:
            selection.reasons[unit] = f"choice {len(selection.chosen)}: divergence {-now[unit]:+.3f}"
        gains.add(unit)
        size += view.term_length[unit]
    selection.take(first)
