"""From the units chosen for each heading to the brief: quotations, captions, worked-out dates and notes."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from structdb.briefs.acts import names
from structdb.briefs.acts.amounts import sets_fine
from structdb.briefs.acts.articles import own_articles, references, unit_of_sentence
from structdb.briefs.acts.clauses import further_date_units, key_dates
from structdb.briefs.acts.leads import leads
from structdb.briefs.brief import Brief
from structdb.briefs.choice import Choice, choose, choose_on_source
from structdb.briefs.content import OTHER_DATE, Dated, Part, Passage
from structdb.briefs.excerpts import Excerpts, Units
from structdb.briefs.judgments import is_opinion
from structdb.briefs.papers import with_abstract
from structdb.briefs.wording import cue, has_cue, says, spelled_date, translated_mark
from structdb.law.places import format_place
from structdb.law.provisions import article_of, provision_ids
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.alignment import Alignment
from structdb.summarizers.context.gaps import with_lead_ins
from structdb.summarizers.context.lists import lists_of
from structdb.summarizers.context.notes import extract_notes, is_consolidated
from structdb.summarizers.context.quotation import Sentence, quote
from structdb.summarizers.context.titles import newly_opened
from structdb.text.columns import DocumentInfo
from structdb.text.language import get_language

# The cue without which a heading's text cannot be searched.
_NEEDS = {
    "purpose": "states_purpose",
    "scope": "states_scope",
    "amounts": "sets_penalties",
    "aim": "states_aim",
    "methods": "states_methods",
    "findings": "states_findings",
    "limits": "states_limits",
    "conclusion": "states_conclusion",
}
_CAPTIONED = ("rules", "amounts")
_WITHOUT_RULES = ("dates", "changes")
_MOST_PLACES = 10
_MOST_TITLES = 4
_SHORT_ACT = 4  # articles


def make_brief(view: DocumentView, from_english: Alignment | None = None) -> Brief:
    if from_english:
        return compose(view, choose_on_source(from_english), from_english.source)
    if view.document.info.kind in ("article", "text"):
        view = with_abstract(view)
    return compose(view, choose(view), view)


def compose(view: DocumentView, choice: Choice, searched: DocumentView) -> Brief:
    """`searched` is the text on which the units were chosen, and from which the dates are worked out."""
    info, language = view.document.info, view.language
    shown = {unit for excerpts in choice.values() for unit in excerpts.units}
    notes, covered = [*_status(info), *extract_notes(view, shown)], set(shown)
    parts = [_part(view, name, excerpts, searched.language, covered) for name, excerpts in choice.items()]
    if "changes" in choice:
        parts += _lists_of_names(view)
    footnotes = {
        "footnote": True,
        "chosen_on_english": searched is not view,
        "as_published": "changes" in choice,
    }
    footnote = " ".join(says(language, name) for name, applies in footnotes.items() if applies)
    dates = _dates(searched, language)
    return Brief(info.key, language, info.kind, info.title, _source(info), notes, dates, parts, footnote)


def _part(view: DocumentView, name: str, excerpts: Excerpts, searched_in: str, covered: set[int]) -> Part:
    language = view.language
    passages = _passages(view, excerpts, name, covered)
    notes = []
    if name == "changes":
        passages = names.changed_acts(view, excerpts.units) + passages
    elif name == "purpose" and any(article.amends for article in own_articles(view)):
        notes.append(says(language, "amending"))
    elif name == "dates" and passages and not _knows(searched_in, "dates"):
        notes.append(says(language, "not_worked_out"))
    notes += _left_out(view, excerpts, name)
    if not passages and not notes:
        notes.append(says(language, "none_found" if _can_search(searched_in, name) else "not_searched"))
        notes += _hint(view, name)
    return Part(name, says(language, name), passages, notes)


def _hint(view: DocumentView, heading: str) -> list[str]:
    """Every act does something, so an empty heading says where to look."""
    is_short = len(own_articles(view)) <= _SHORT_ACT
    hint = "see_title" if heading == "purpose" else "see_above" if heading == "rules" and is_short else ""
    return [says(view.language, hint)] if hint in get_language(view.language).data["brief"]["says"] else []


def _left_out(view: DocumentView, excerpts: Excerpts, heading: str) -> list[str]:
    """The places of what found no room. Of the rules, only the weightiest are named, with their titles."""
    shown, sections = {view.path[unit] for unit in excerpts.units}, view.document.sections
    places = [
        path for path in dict.fromkeys(view.path[unit] for unit in excerpts.left_out) if path not in shown
    ]
    if not places:
        return []
    if heading == "rules":
        own = view.section[excerpts.left_out[:_MOST_PLACES]]
        titled = (
            f"{label} ({title})" if title else label
            for label, title in zip(sections.label[own], sections.title[own], strict=True)
        )
        return [says(view.language, "see_also", places=", ".join(titled) + " …").removesuffix(".")]
    if len(places) > _MOST_PLACES:
        begun = {path.partition("(")[0] for path in shown}
        outer = (path if path.partition("(")[0] in begun else path.partition("(")[0] for path in places)
        places = list(dict.fromkeys(outer))
    if len(places) > _MOST_PLACES:
        places[_MOST_PLACES:] = [says(view.language, "and_more", count=len(places) - _MOST_PLACES)]
    return [says(view.language, "see_also", places=", ".join(places))]


def _lists_of_names(view: DocumentView) -> list[Part]:
    language, (terms, more) = view.language, names.defined_terms(view)
    notes = [says(language, "and_more", count=more)] if more else []
    if not _knows(language, "definitions"):
        notes.append(says(language, "not_searched"))
    elif not terms:
        notes += _left_out(view, Excerpts([], leads(view, "terms")), "terms") or [
            says(language, "none_found")
        ]
    parts = [Part("terms", says(language, "terms"), terms, notes)]
    if contents := names.contents(view):
        parts.append(Part("contents", says(language, "contents"), contents, []))
    return parts


def _knows(language: str, table: str) -> bool:
    return table in get_language(language).data


def _can_search(language: str, heading: str) -> bool:
    if heading == "dates":
        return _knows(language, "dates")
    return heading not in _NEEDS or has_cue(language, _NEEDS[heading])


def _passages(view: DocumentView, excerpts: Excerpts, heading: str, covered: set[int]) -> list[Passage]:
    """`covered` are the units that the page quotes or has pointed to. Each article marked here is added."""
    found, articles, division = [], view.within("article"), None
    for group in excerpts.groups:
        if heading in _WITHOUT_RULES:
            found.append(_passage(view, group, heading, range(len(view))))
            continue
        passage = _passage(view, group, heading, covered)
        covered.update(np.flatnonzero(np.isin(articles, articles[list(group)])).tolist())
        if heading in _CAPTIONED and (own := passage.sentences[0].division) != division:
            titles = (newly_opened(own, division), passage.caption)
            passage, division = replace(passage, caption=" > ".join(filter(None, titles))), own
        found.append(passage)
    return found


def _passage(view: DocumentView, group: Units, heading: str, beside: Collection[int]) -> Passage:
    units, lists = with_lead_ins(view, group), lists_of(view)
    quoted = quote(view, units, beside=beside)
    sentences = [_marked(view, unit, one, units) for unit, one in zip(units, quoted, strict=True)]
    depths, joined = [], set()
    for at, unit in enumerate(units):
        depth, lead_in = 0, lists.lead_in[unit]
        while lead_in >= 0:
            depth, lead_in = depth + 1, lists.lead_in[lead_in]
        depths.append(depth)
        if at and units[at - 1] == unit - 1 and lists.first[unit] < unit:
            joined.add(at)
    if heading == "amounts" and sets_fine(view, group):
        sentences[-1] = _with_cited_titles(view, sentences)
    caption = sentences[0].heading if heading in _CAPTIONED else None
    return Passage(caption or "", sentences, depths, frozenset(joined))


def _marked(view: DocumentView, unit: int, sentence: Sentence, shown: list[int]) -> Sentence:
    """With its marks in the document's language, and one more where an act's paragraph is cut short."""
    goes_on = unit + 1 < len(view) and view.paragraph[unit + 1] == view.paragraph[unit]
    is_cut = goes_on and unit + 1 not in shown and view.document.info.kind == "act"
    before, after = (
        tuple(translated_mark(mark, view.language) for mark in marks)
        for marks in (sentence.marks_before, sentence.marks)
    )
    return replace(sentence, marks_before=before, marks=("[…]", *after) if is_cut else after)


def _with_cited_titles(view: DocumentView, sentences: list[Sentence]) -> Sentence:
    """The last sentence, with the titles of the few articles that a fine is for."""
    last, positions = sentences[-1], {sentence.position for sentence in sentences}
    own, sections = view.document.info.work_key, view.document.sections
    cited = {
        article_of(row.target_provision or "")
        for row in references(view)
        if row.sentence in positions and row.target_work_key == own
    } - {article_of(last.provision or "")}
    titles = [
        f"{sections.label[article.section]}: {sections.title[article.section]}"
        for article in own_articles(view)
        if article.provision in cited and article.title
    ]
    return (
        replace(last, marks=(*last.marks, f"[{'; '.join(titles)}]"))
        if 0 < len(titles) <= _MOST_TITLES
        else last
    )


def _dates(view: DocumentView, language: str) -> list[Dated]:
    """The dates of a text, with their places as they are cited in the reader's language."""
    found = []
    for row in key_dates(view):
        provision, unit = (
            provision_ids(view.document)[row.paragraph],
            unit_of_sentence(view).get(row.sentence),
        )
        path = (
            view.path[unit]
            if language == view.language and unit is not None
            else format_place(provision, language)
        )
        found.append(Dated(row.kind, row.date, row.is_general, provision, path))
    for unit in further_date_units(view):
        provision = provision_ids(view.document)[view.paragraph[unit]]
        found.append(Dated(OTHER_DATE, None, False, provision, format_place(provision, language)))
    return list(dict.fromkeys(found))


def _source(info: DocumentInfo) -> str:
    edition, language = info.edition, info.language
    if not edition:
        return ""
    day, journal = info.published_on, edition.journal
    if info.kind == "act":
        short = get_language(language).data["acts"].get("journal", [journal])[0]
        day, journal = edition.published_on, f"{short} {edition.issue or ''}".strip()
    return f"{journal}, {spelled_date(day, language)}" if day else journal


def _status(info: DocumentInfo) -> list[str]:
    """Where the text is not the law as it was adopted."""
    if info.kind != "act":
        return [says(info.language, "opinion")] if info.kind == "judgment" and is_opinion(info) else []
    if is_consolidated(info) and info.published_on:
        return [says(info.language, "consolidated", date=spelled_date(info.published_on, info.language))]
    kinds = [
        name for name in ("proposal", "corrigendum") if cue(info.language, name).match(info.title.lower())
    ]
    return [says(info.language, name) for name in kinds]
