"""The parts of an act's brief that are lists of names: other acts, defined terms, and the contents."""

from __future__ import annotations

from itertools import groupby

import numpy as np

from structdb.briefs.acts.articles import Article, own_articles, references, unit_of_sentence
from structdb.briefs.content import Passage
from structdb.briefs.wording import says
from structdb.law.definitions import definitions
from structdb.law.provisions import article_of, provision_ids
from structdb.law.references import CrossReference
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.pointers import section_ids_of
from structdb.summarizers.context.quotation import Sentence

MOST_TERMS = 70
LONG_ACT = 12  # articles
MOST_TITLES = 125  # an act with more articles has only its divisions listed
_MOST_DIVISIONS = 45
_MOST_ANNEXES = 15


def _name(view: DocumentView, text: str, sentence: int, path: str) -> Sentence:
    provision = provision_ids(view.document)[view.document.sentences.paragraph[sentence]]
    return Sentence(text, path, sentence, len(text.split()), provision=provision)


def changed_acts(view: DocumentView, quoted: set[int]) -> list[Passage]:
    """Each act once, as the articles or else the title name it, unless its repeal is quoted."""
    units, own = unit_of_sentence(view), {unit for article in own_articles(view) for unit in article.units}
    in_title = set(view.sentences_of_kind("title").tolist())
    rows = [
        row
        for row in references(view)
        if row.relation != "cites" and (row.sentence in in_title or units.get(row.sentence) in own)
    ]
    shown = {row.target_work_key for row in rows if units.get(row.sentence) in quoted}
    best: dict[str, CrossReference] = {}
    for row in sorted(
        rows, key=lambda row: (row.sentence in in_title, "/" not in row.text, _relation(row) == "amends")
    ):
        # An amendment's "Article 5" does not name its act.
        if row.target_work_key not in shown and ("/" in row.text or row.sentence in in_title):
            best.setdefault(row.target_work_key, row)
    passages = []
    for relation in ("amends", "repeals"):
        named = {row.text: row for row in sorted(best.values()) if _relation(row) == relation}
        sentences = [
            _name(
                view,
                text,
                row.sentence,
                view.path[units[row.sentence]] if row.sentence in units else says(view.language, "title"),
            )
            for text, row in named.items()
        ]
        if sentences:
            passages.append(Passage(says(view.language, relation), sentences))
    return passages


def _relation(row: CrossReference) -> str:
    """To repeal one provision of an act is to amend the act."""
    return "amends" if row.target_provision else row.relation


def defined_terms(view: DocumentView) -> tuple[list[Passage], int]:
    """The terms by article, and how many more there are. Without any, the articles titled "Definitions"."""
    document, units = view.document, unit_of_sentence(view)
    ids, articles = provision_ids(document), {article.provision: article for article in own_articles(view)}
    rows = [
        row
        for row in definitions(document)
        if article_of(ids[row.paragraph]) in articles and row.sentence in units
    ]
    glossaries = [article for article in articles.values() if "definitions" in article.topics]
    if not rows:
        return [Passage("", [_heading(view, a.section) for a in glossaries])] if glossaries else [], 0
    listed = [row for row in rows if articles[str(article_of(ids[row.paragraph]))] in glossaries]
    # A name that is given in passing, as in "(‘the Agency’)", is no term.
    rows = list(
        {
            row.term: row
            for row in listed or rows
            if listed or ")" not in row.text.partition(row.term)[2][:2]
        }.values()
    )
    passages = []
    for provision, own in groupby(rows[:MOST_TERMS], lambda row: str(article_of(ids[row.paragraph]))):
        terms = [_name(view, row.term, row.sentence, view.path[units[row.sentence]]) for row in own]
        passages.append(Passage(document.sections.label[articles[provision].section], terms))
    return passages, max(len(rows) - MOST_TERMS, 0)


def contents(view: DocumentView) -> list[Passage]:
    """A long act's divisions with their articles' titles, and any act's annexes that have a title."""
    sections, articles = view.document.sections, own_articles(view)
    passages = _divisions(view, articles) if len(articles) >= LONG_ACT else []
    annexes = np.flatnonzero((sections.kind == "annex") & (sections.parent < 0)).tolist()
    if (passages or any(sections.title[annexes])) and 0 < len(annexes) <= _MOST_ANNEXES:
        passages.append(Passage(says(view.language, "annexes"), [_heading(view, annex) for annex in annexes]))
    return passages


def _divisions(view: DocumentView, articles: list[Article]) -> list[Passage]:
    document, sections = view.document, view.document.sections
    is_listed = len(articles) <= MOST_TITLES
    for kinds in (("chapter", "title", "part"), ("title", "part"), ("part",)):
        is_division = np.isin(sections.kind, kinds)
        division = document.nearest(
            is_division if is_division.any() else (sections.kind == "section") & (sections.parent < 0)
        )
        if len({division[article.section] for article in articles}) <= _MOST_DIVISIONS:
            break
    passages = []
    for section, run in groupby(articles, lambda article: int(division[article.section])):
        own = list(run)
        titles = [_heading(view, article.section) for article in own if article.title and is_listed]
        caption = f"{sections.path[section]} {sections.title[section] or ''}".strip() if section >= 0 else ""
        if not titles and caption:
            ends = dict.fromkeys(sections.label[article.section] for article in (own[0], own[-1]))
            caption += f" ({' – '.join(ends)})"
        if titles or caption:
            passages.append(Passage(caption, titles))
    return passages


def _heading(view: DocumentView, section: int) -> Sentence:
    document, sections = view.document, view.document.sections
    title, label = sections.title[section] or "", sections.label[section]
    position = int(np.argmax(document.sentence_section == section))
    provision = section_ids_of(view)[section]
    return Sentence(
        title, label or sections.path[section], position, len(title.split()), label, provision=provision
    )
