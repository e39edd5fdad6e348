"""How much an article, and the wording of a rule, matter to a reader."""

from __future__ import annotations

import math
import re
from collections import Counter

import numpy as np

from structdb.briefs.acts.articles import Article, is_procedure, own_articles, references
from structdb.briefs.excerpts import (
    Units,
    importance,
    lowered,
    word_count,
)
from structdb.briefs.wording import cue
from structdb.law.provisions import article_of, provision_ids
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.wording import phrase

# These are added to a unit's rank under `pretrained`, which is from 0 to 1.
_RULE_TITLE = 0.45
_RULE_CHAPTER = 0.25
_PROCEDURE = -0.8
_SANCTIONED = 0.25
_CITED = 0.2
_IN_RECITALS = 0.3
_IN_TITLE = 0.35
_LATE = -0.4
_OPENING = 0.35  # an act gives its central rule first
_OPENING_RULES = 2
_CONCRETE = 0.25  # it has a period, a share or a number of workers
_LEANS = -0.08  # for each provision that it cannot be read without
_LONG = -0.001  # for each word
_TITLE_START = 14  # words
_NUMBERED = re.compile(r"(?<!\w)\d{1,3}[a-z]?(?:\(\w+\))+|\d/\d")


def article_weights(view: DocumentView, articles: list[Article]) -> dict[Article, float]:
    document, language = view.document, view.language
    rule = cue(language, "rule")
    cited, sanctioned = _citations(view)
    most_cited = math.log1p(max([3, *cited.values()]))
    recited, titled = _title_weights(view, articles)
    opening = [article for article in articles if "procedure" not in article.topics][:_OPENING_RULES]
    weights = {}
    for at, article in enumerate(articles):
        outer, section = [], article.section
        while (section := document.sections.parent[section]) >= 0:
            outer.append((document.sections.title[section] or "").lower())
        weights[article] = (
            importance(view)[article.units[:6]].max()
            + _RULE_TITLE * bool(rule.search(article.title) and "procedure" not in article.topics)
            + _IN_TITLE * titled[at]
            + _RULE_CHAPTER * any(map(rule.search, outer))
            + _PROCEDURE * ("procedure" in article.topics)
            + _PROCEDURE / 2 * any(is_procedure(view, title) for title in outer)
            + _SANCTIONED * (article.provision in sanctioned)
            + _CITED * math.log1p(cited[article.provision]) / most_cited
            + _IN_RECITALS * recited[at]
            + _OPENING * (article in opening)
            + _LATE * at / len(articles)
        )
    return weights


def wording_weight(view: DocumentView, head: int, units: Units) -> float:
    language, text = view.language, lowered(view)[head]
    leanings = len(phrase(language, "leans").findall(text)) + len(_NUMBERED.findall(text))
    return (
        _LONG * word_count(view, units)
        + _LEANS * min(leanings, 4)
        + _CONCRETE * any(cue(language, "concrete").search(lowered(view)[unit]) for unit in units)
        + _PROCEDURE / 2 * bool(cue(language, "official").match(text) or cue(language, "saving").search(text))
    )


def _citations(view: DocumentView) -> tuple[Counter[str], set[str]]:
    """How many other articles cite each article, and which are cited by those on penalties."""
    ids, own = provision_ids(view.document), view.document.info.work_key
    pairs = {
        (article_of(ids[row.paragraph]), article_of(row.target_provision))
        for row in references(view)
        if row.target_work_key == own and row.target_provision
    }
    links = [(source, target) for source, target in pairs if source and target and source != target]
    penal = {article.provision for article in own_articles(view) if "penalties" in article.topics}
    return Counter(target for _, target in links), {target for source, target in links if source in penal}


def _title_weights(view: DocumentView, articles: list[Article]) -> tuple[np.ndarray, list[bool]]:
    """For the words that set each article's title apart: how much the recitals dwell on them, from 0 to 1,
    and whether the act's own title has one.
    """
    headings = view.sentences_of_kind("heading")
    terms, starts = view.terms_in(headings)
    by_section = {
        section: {*terms[starts[at] : starts[at + 1]].tolist()} - {-1}
        for at, section in enumerate(view.document.sentence_section[headings].tolist())
    }
    uses = Counter(term for article in articles for term in by_section.get(article.section, ()))
    own = [[term for term in by_section.get(a.section, ()) if uses[term] <= 2 and a.title] for a in articles]
    recited = view.word_term[(view.kind == "recital")[view.word_unit]]
    counts = np.bincount(recited[recited >= 0], minlength=len(view.frequency))
    # A word that the articles use all over says nothing of one of them.
    dwelt = np.log1p(counts) * counts / np.maximum(view.frequency, 1)
    values = np.array([dwelt[title].max(initial=0) for title in own])
    # The title's first words only say whose act it is.
    titled = {
        term
        for term in view.terms_in(view.sentences_of_kind("title")).ids[_TITLE_START:].tolist()
        if term >= 0 and view.terms[term].isalpha()
    }
    return values / max(values.max(initial=0), 1), [not titled.isdisjoint(title) for title in own]
