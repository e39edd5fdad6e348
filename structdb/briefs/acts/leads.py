"""A second, wider search, for a heading that would otherwise say that nothing was found."""

from __future__ import annotations

import numpy as np

from structdb.briefs.acts.articles import own_articles
from structdb.briefs.excerpts import lowered
from structdb.briefs.wording import cue
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.wording import phrase

# For each heading, the cue of an article's title and the cues of its sentences.
_CUES = {
    "scope": ("exclusions", ("mentions_scope",)),
    "amounts": ("penalties", ("mentions_penalties",)),
    "dates": ("dates", ("in_force",)),
    "changes": ("changes", ("changes_act", "replaces_act")),
    "terms": ("definitions", ("defines",)),
}


def leads(view: DocumentView, heading: str) -> list[int]:
    """A unit of each article that speaks of the heading's matter. It is pointed to, and never quoted."""
    if heading not in _CUES:
        return []
    language, (in_title, in_text) = view.language, _CUES[heading]
    cues, found = [cue(language, name) for name in in_text], []
    for article in own_articles(view):
        is_titled = (
            cue(language, in_title).search(article.title)
            or (heading == "scope" and phrase(language, "scope").search(article.title))
            or (heading == "changes" and article.amends)
        )
        worded = [unit for unit in article.units if any(one.search(lowered(view)[unit]) for one in cues)]
        found += [article.units[0]] if is_titled else worded[:1]
    if heading == "changes" and not found:
        annexed = np.flatnonzero(view.within("annex") >= 0).tolist()
        return [unit for unit in annexed if any(one.search(lowered(view)[unit]) for one in cues)][:1]
    return found
