"""What any method has to beat."""

import numpy as np

from structdb.metrics.document_view import DocumentView
from structdb.summarizers.registry import Settings, method, register_ranking, seeded
from structdb.summarizers.selection import Selection


@method("lead")
def lead(view: DocumentView, selection: Selection, settings: Settings) -> None:
    """The first sentences: the baseline of Zmiycharov et al. (2022), section 5.1.1."""
    selection.take(-np.arange(len(view), dtype=float), skip=False)


@method("lead-articles")
def lead_articles(view: DocumentView, selection: Selection, settings: Settings) -> None:
    """`lead`, starting at an act's first article and wrapping round; plain `lead` without articles."""
    first = np.argmax(view.within("article") >= 0)
    selection.take(-((np.arange(len(view)) - first) % len(view)).astype(float), skip=False)


@method("random", is_random=True)
def random(view: DocumentView, selection: Selection, settings: Settings) -> None:
    """Sentences at random, fixed by the seed and the document's content."""
    selection.take(seeded(view, settings.seed).random(len(view)))


register_ranking("tfidf", "tfidf", "Ranks by the `tfidf` metric: Zmiycharov et al. (2022), section 5.1.2.")
