"""Which of an act's articles change another act, and which recitals tell of the law before it."""

from __future__ import annotations

import re
from itertools import pairwise

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.summarizers.context.wording import flags, phrase
from structdb.text.language import get_language

_OTHER_ACT = re.compile(r"\d/\d")
_OPENING = 400  # characters of an article in which it says what it amends


@once_per_view
def amending_articles(view: DocumentView) -> np.ndarray:
    """The units of the articles that amend. None, unless the act's first article is one of them."""
    article = np.where(view.within("annex") < 0, view.within("article"), -1)
    verbs = get_language(view.language).data.get("references", {}).get("amended", "(?!)").split()
    amended = re.compile(rf"\b(?:{'|'.join(verbs)})\b(?! by (?:\w+ ){{1,3}}\(?\w*\)? ?(?:no )?\d+/)")
    starts, found = ragged.run_starts(article).tolist(), np.zeros(len(view), bool)
    for first, end in pairwise(starts):
        if article[first] >= 0:
            text = view.text[first][:_OPENING].lower()
            quotes = view.kind[min(first + 1, end - 1)] == "quote"
            found[first:end] = quotes or bool(amended.search(text) and _OTHER_ACT.search(text))
            if not found.any():
                break
    return found


@once_per_view
def recounts_old_law(view: DocumentView) -> np.ndarray:
    """The recitals of an amending act, and any that cite another act, unless they say what should be."""
    is_recital = (view.within("preamble") >= 0) & ~np.isin(view.kind, ("citation", "formula"))
    amends, intends = amending_articles(view).any(), phrase(view.language, "intends")
    texts = (view.text[unit] for unit in np.flatnonzero(is_recital).tolist())
    is_recital[is_recital] = flags((amends or _OTHER_ACT.search(t)) and not intends.search(t) for t in texts)
    return is_recital
