"""What a judgment is about, and its whole ruling. Its title has the court, the date and the parties."""

from __future__ import annotations

import re

import numpy as np

from structdb.briefs.excerpts import Excerpts, lowered
from structdb.briefs.wording import cue
from structdb.metrics.document_view import DocumentView
from structdb.text.columns import DocumentInfo

_HEAD_UNITS = 30
_KEYWORD_DASHES = 3
_OPINION_KEY = re.compile(r"6\d{4}C[CP]")


def choose_for_judgment(view: DocumentView) -> dict[str, Excerpts]:
    """An opinion only proposes a ruling, so its end comes under another heading."""
    head = range(min(len(view), _HEAD_UNITS))
    keywords = [
        unit
        for unit in head
        if view.text[unit].count(" – ") + view.text[unit].count(" — ") >= _KEYWORD_DASHES
    ]
    subject = np.flatnonzero(np.isin(view.paragraph, view.paragraph[keywords[:1]])).tolist()
    dispute = cue(view.language, "states_dispute")
    subject += [
        unit for unit in range(min(len(view), 3 * _HEAD_UNITS)) if dispute.match(lowered(view)[unit])
    ][:2]
    found = {"subject": _excerpts(view, subject)}
    if (ruling := np.flatnonzero(view.within("ruling") >= 0)).size:
        return found | {
            "closing" if is_opinion(view.document.info) else "ruling": _excerpts(view, ruling.tolist())
        }
    top = view.top_section[view.within("final") < 0]
    last = np.flatnonzero(view.top_section == top[-1]).tolist() if len(set(top.tolist())) > 1 else []
    return found | {"closing": _excerpts(view, last)}


def is_opinion(info: DocumentInfo) -> bool:
    """Whether it is an Advocate General's."""
    return bool(_OPINION_KEY.match(info.key) or cue(info.language, "opinion").match(info.title.lower()))


def _excerpts(view: DocumentView, units: list[int]) -> Excerpts:
    return Excerpts([tuple(units)]).by_section(view)
