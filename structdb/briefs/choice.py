"""Which units a brief quotes under each of its headings. Nothing here words or prints anything."""

from __future__ import annotations

from functools import cache

import numpy as np

from structdb.briefs.acts.amendments import changes
from structdb.briefs.acts.amounts import amounts
from structdb.briefs.acts.articles import own_articles
from structdb.briefs.acts.clauses import date_clauses, repeal_clauses
from structdb.briefs.acts.leads import leads
from structdb.briefs.acts.names import changed_acts
from structdb.briefs.acts.rules import WORDS, rules
from structdb.briefs.acts.scope import purpose, scope
from structdb.briefs.excerpts import Excerpts, best_passages, word_count
from structdb.briefs.judgments import choose_for_judgment
from structdb.briefs.papers import choose_for_paper
from structdb.law.provisions import provision_ids
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.alignment import Alignment
from structdb.summarizers.context.fragments import is_matter

Choice = dict[str, Excerpts]  # by heading, in the order of the page
_PLAIN_WORDS = 300
_ACT_WORDS = 1350  # the main rules get what the other headings leave of these
_MOST_RULE_WORDS = 800


def choose(view: DocumentView) -> Choice:
    kind = view.document.info.kind
    if not len(view):
        return {"points": Excerpts()}
    if kind == "act":
        return _choose_for_act(view)
    if kind == "judgment":
        return choose_for_judgment(view)
    found = choose_for_paper(view)
    # An editorial, a review or a plain text has neither methods nor findings of its own.
    if found["findings"].groups and (found["methods"].groups or view.within("abstract").max() >= 0):
        return found
    return {"points": best_passages(view, is_matter(view), _PLAIN_WORDS)}


def choose_on_source(alignment: Alignment) -> Choice:
    """What is chosen on another language's text, as units of the reader's.

    A heading is chosen on the reader's own text if its first passage has no sure counterpart.
    """
    view, found = alignment.target, Choice()
    own = cache(lambda: choose(view))
    for name, chosen in choose(alignment.source).items():
        excerpts = found[name] = Excerpts()
        carried = [alignment.carry(group) for group in chosen.groups]
        if carried and len(carried[0]) < len(chosen.groups[0]):
            found[name] = own().get(name, excerpts)
            continue
        left_out = list(chosen.left_out)
        for group, runs in zip(chosen.groups, carried, strict=True):
            excerpts.add(view, tuple(unit for run in runs.values() for unit in run))
            left_out += [unit for unit in group if unit not in runs][:1]
        ids = [
            provision_ids(alignment.source.document)[alignment.source.paragraph[unit]] for unit in left_out
        ]
        starts = {
            provision_ids(view.document)[row]: unit for unit, row in reversed([*enumerate(view.paragraph)])
        }
        excerpts.left_out = [starts[provision] for provision in ids if provision in starts]
    return found


def _choose_for_act(view: DocumentView) -> Choice:
    if not own_articles(view):  # a recommendation, a resolution or a corrigendum
        matter = is_matter(view)
        operative = matter & (view.within("preamble", "annex") < 0)
        points = best_passages(view, operative if operative.any() else matter, WORDS)
        before = int(operative.argmax()) - 1
        if before >= 0 and view.kind[before] == "formula":  # "HEREBY RECOMMENDS:"
            points.groups.insert(0, (before,))
        return {"points": points}
    found = {
        "purpose": purpose(view),
        "scope": scope(view),
        "rules": Excerpts(),
        "amounts": amounts(view),
        "dates": date_clauses(view),
        "changes": repeal_clauses(view),
    }
    for name, excerpts in found.items():
        is_named = name == "changes" and changed_acts(view, set())
        if not (excerpts.groups or is_named):
            excerpts.left_out = leads(view, name) + excerpts.left_out
    taken = {unit for excerpts in found.values() for unit in excerpts.units}
    amending = changes(view, taken, WORDS)
    contents = sum(len(article.title.split()) for article in own_articles(view))
    room = np.clip(_ACT_WORDS - word_count(view, taken) - contents // 2, WORDS, _MOST_RULE_WORDS)
    own = rules(view, taken, max(room - word_count(view, amending.units), WORDS // 4))
    found["rules"] = Excerpts(amending.groups + own.groups, amending.left_out + own.left_out).by_section(view)
    return found
