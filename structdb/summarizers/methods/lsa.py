"""Gong and Liu (2001), "Generic text summarization using relevance measure and latent semantic analysis"."""

from itertools import cycle

import numpy as np

from structdb.metrics.document_view import DocumentView
from structdb.metrics.library.lsa import topics
from structdb.summarizers.registry import Settings, method
from structdb.summarizers.selection import Selection, by_score


def _name(view: DocumentView, topic: np.ndarray) -> str:
    return ", ".join(view.terms[term] for term in by_score(topic @ view.counts.sign())[:3])


@method("lsa")
def lsa(view: DocumentView, selection: Selection, settings: Settings) -> None:
    """For each topic, from the strongest, the sentence that weighs most in it.

    Topics are those of the `lsa` metric; after the tenth, the first has its turn again. Gong and Liu (2001).
    """
    weights = topics(view)
    if not weights.size:
        selection.take(view.metric("lsa"))
        return
    selection.scores = view.metric("lsa")
    queues = [iter(by_score(column).tolist()) for column in weights.T]
    names = [_name(view, column) for column in weights.T] if settings.explain else []
    for topic, queue in cycle(enumerate(queues)):
        unit = None if selection.full else next(filter(selection.is_open, queue), None)
        if unit is None:
            break
        selection.add(unit)
        if settings.explain:
            selection.reasons[unit] = f"topic {topic + 1}: {names[topic]}"
