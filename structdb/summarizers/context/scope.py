"""Where an act says to whom or what it applies."""

from __future__ import annotations

import numpy as np

from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.summarizers.context.wording import openings, phrase

_FIRST_ARTICLES = 4


@once_per_view
def scope_articles(view: DocumentView) -> np.ndarray:
    """The units of those of the first articles whose title speaks of scope."""
    article, titles = view.within("article"), view.document.sections.title
    first = np.unique(article[article >= 0])[:_FIRST_ARTICLES].tolist()
    scope = phrase(view.language, "scope")
    return np.isin(article, [section for section in first if scope.search((titles[section] or "").lower())])


def scope_unit(view: DocumentView) -> int | None:
    """The first sentence there that says what the act does apply to."""
    applies, exception = (phrase(view.language, name) for name in ("applies", "exception"))
    for unit in np.flatnonzero(scope_articles(view) & (view.lead_in < 0)).tolist():
        if applies.search(openings(view)[unit]) and not exception.search(openings(view)[unit]):
            return unit
    return None
