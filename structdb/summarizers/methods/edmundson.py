"""Edmundson (1969), "New methods in automatic extracting"."""

import numpy as np

from structdb.metrics.document_view import DocumentView
from structdb.metrics.library.algebra import divide
from structdb.summarizers.registry import Settings, method
from structdb.summarizers.selection import Selection

PARTS = ("cue_words", "keyword_ratio", "title_overlap", "heading_overlap", "location")


@method("edmundson", metrics=PARTS)
def edmundson(view: DocumentView, selection: Selection, settings: Settings) -> None:
    """Sentences with cue words, keywords and words of the title or heading, in prominent places.

    The sum of `cue_words`, `keyword_ratio`, `title_overlap`, `heading_overlap` and `location`, each divided
    by its largest absolute value in the document. Edmundson (1969), with equal weights.
    """
    parts = np.array([divide(values, np.abs(values).max()) for values in map(view.metric, PARTS)])
    selection.take(parts.sum(axis=0))
    if settings.explain:
        for unit in selection.chosen:
            named = zip(PARTS, parts[:, unit], strict=True)
            selection.reasons[unit] = ", ".join(f"{name} {value:+.2f}" for name, value in named if value)
