"""What a reader prefers among readable units, where ROUGE is indifferent or disagrees."""

from __future__ import annotations

import re
from functools import cache

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.amendments import amending_articles
from structdb.summarizers.context.wording import EDGE, flags, phrase
from structdb.summarizers.learned.features import DocumentFeatures
from structdb.text.language import get_language

# In expected matches for each word. A chosen word is worth about 0.7.
PURPOSE = 0.1
NOT_ENACTED = -0.12
DETAIL = -0.035
LATE = -0.04
CITED = 0.06
AMOUNT = 0.2
ROUTINE = -0.2
LEANS = -0.03
POINTS = -0.5
TIGHT = 40  # words of articles for each word of summary, from which places count in full
SHORT = 300  # words: a longer summary has room for details too, so its places count for less and less
_PURPOSE_TERMS = 2
AMOUNT_PATTERN = re.compile(r"EUR\b|€")


def for_wording(view: DocumentView, units: np.ndarray) -> np.ndarray:
    """A penalty for each word of those units that lean on other text, or only point to it."""
    texts = [view.text[unit].lower() for unit in units.tolist()]
    leans, points, exception = (phrase(view.language, n) for n in ("leans", "points_elsewhere", "exception"))
    cites = _citation(view.language)
    leanings = np.minimum([len(leans.findall(text)) + len(cites.findall(text)) for text in texts], 2)
    # An exception to a rule that stands elsewhere says nothing alone. The rule gets a pointer to it.
    excepts = flags(exception.search(text, 0, EDGE) for text in texts) & (leanings > 0)
    return LEANS * leanings + POINTS * (excepts | flags(map(points.search, texts)))


@cache
def _citation(language: str) -> re.Pattern:
    """An article's number, or another act's; and any provision's name, where no `leans` phrase has it."""
    data = get_language(language).data
    names = data.get("acts", {}).get("article", ["article"])
    article = "|".join(re.escape(name.lower()) for name in names)
    patterns = [rf"\b(?:{article})\w? \d", r"\) (?:\S+ )?\d+/\d+", r"\d/\d+/[^\W\d]"]
    if "leans" not in data.get("phrases", {}):
        parts = (data.get("references", {}).get(kind, "") for kind in ("paragraph", "subparagraph", "point"))
        patterns += (rf"\b{word}\b" for part in parts for word in part.split())
    return re.compile("|".join(patterns))


def for_place(view: DocumentView, features: DocumentFeatures, words: float) -> np.ndarray:
    """A bonus for each word: an act's purpose comes first, then its main rules, then details and reasons."""
    article = np.where(view.within("annex") < 0, view.within("article"), -1)
    enacted = article >= 0
    if not enacted.any():
        is_aside = (view.within("preamble") >= 0) | (view.kind == "quote")
        return NOT_ENACTED * is_aside * (view.document.info.kind in ("act", "judgment")) - _costs(view)
    starts = ragged.run_starts(article)
    run = ragged.owners(starts)
    opens = np.diff(view.paragraph, prepend=-1) != 0
    listed = view.lead_in >= 0
    paragraph, item = np.cumsum(opens & ~listed), np.cumsum(opens & listed)
    depth = np.minimum(paragraph - paragraph[starts[run]], 3) / 2
    depth += listed * np.minimum(item - item[view.lead_in] - 1, 4) / 2 + ~opens
    cited = np.log1p(features.cited * enacted)
    late = np.log1p(run / 10)
    bonus = DETAIL * depth + np.where(enacted, LATE * late + CITED * cited / max(cited.max(), 3), NOT_ENACTED)
    # The more of the articles a summary can hold, the more room it has for the rest.
    bonus *= np.clip(view.length[enacted].sum() / words / TIGHT, 0, 1) ** 0.5

    routine = phrase(view.language, "routine")
    is_routine = flags(routine.fullmatch((title or "").lower()) for title in view.document.sections.title)
    bonus += ROUTINE * (enacted & is_routine[article])
    # Amounts elsewhere than in the article that has most of them are those of special cases.
    has_amount = enacted & flags(map(AMOUNT_PATTERN.search, view.text))
    bonus += AMOUNT * (has_amount & (run == np.bincount(run, has_amount).argmax()))

    first = enacted.argmax()
    amends = amending_articles(view).any()
    if features.words.unit_sum(features.in_title)[first] >= _PURPOSE_TERMS and not amends:
        bonus[first] += PURPOSE
        bonus[listed & (article == article[first])] = PURPOSE / 2
    return bonus * min(SHORT / words, 1) ** 2


def _costs(view: DocumentView) -> np.ndarray:
    """A judgment's section on costs: a paragraph or two just before the ruling."""
    before = view.section[: np.argmax(view.within("ruling") >= 0)]
    inside = view.section == (before[-1] if len(before) else -1)
    return inside * float(len(set(view.paragraph[inside].tolist())) <= 2)
