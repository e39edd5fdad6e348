"""What a summary says of the whole act, under its title."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

import numpy as np

from structdb.law.dates import dates
from structdb.law.further_dates import further_dates
from structdb.law.places import format_place
from structdb.law.provisions import provision_ids
from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.pointers import listing
from structdb.summarizers.context.scope import scope_unit
from structdb.summarizers.context.titles import enclosing, titled_exceptions
from structdb.summarizers.context.wording import phrase, remark
from structdb.text.columns import DocumentInfo, Tokenized
from structdb.text.language import get_language

_CONSOLIDATION = re.compile(r"0\d{4}[A-Z]\S+-\d{8}")
_MOST_TITLES = 5
_SAYS = {
    "entry_into_force": "In force from",
    "transposition": "To be transposed by",
    "application": "Applies from",
    "expiry": "Ends on",
}
_UNDATED_DEADLINE = "For the deadline for transposition, see"


def date_notes(document: Tokenized) -> tuple[str, ...]:
    """An act's general dates, worked out, where it gives others, and whether amendments may have more."""
    info = document.info
    if not is_consolidated(info):
        return _own_dates(document)
    warning = get_language("en").data["brief"]["says"]["consolidated"].format(date=info.published_on)
    return (warning, *_own_dates(document))


def is_consolidated(info: DocumentInfo) -> bool:
    return bool(_CONSOLIDATION.fullmatch(info.key) and info.published_on)


def _own_dates(document: Tokenized) -> tuple[str, ...]:
    rows = dates(document)
    if not rows:
        return ()
    ids, section = provision_ids(document), document.paragraphs.section
    general = {row.kind: row for row in rows if row.is_general and row.date}
    further = document.sentences.paragraph[further_dates(document, rows)].tolist()
    others = [row.paragraph for row in rows if row is not general.get(row.kind)] + further
    places = {
        at: format_place(ids[at], document.info.language) for at in (*others, *(r.paragraph for r in rows))
    }
    found = []
    for kind, says in _SAYS.items():
        if row := general.get(kind):
            is_qualified = kind != "entry_into_force" and section[row.paragraph] in section[further]
            but = "; that article has further dates or exceptions" if is_qualified else ""
            found.append(f"{says} {row.date} ({places[row.paragraph]}{but}).")
            if is_qualified:
                others = [at for at in others if places[at] != places[row.paragraph]]
    for row in rows:
        if row.kind == "application" and row.is_general and not row.date:
            found.append(f"For the day from which it applies, see {places[row.paragraph]}.")
            others = [at for at in others if places[at] != places[row.paragraph]]
    deadlines = [row.paragraph for row in rows if row.kind == "transposition"]
    if deadlines and "transposition" not in general:
        found.append(f"{_UNDATED_DEADLINE} {listing(places[at] for at in deadlines)}.")
        others = [at for at in others if at not in deadlines]
    if others:
        found.append(f"For {'other' if found else 'its'} dates, see {listing(places[at] for at in others)}.")
    return (" ".join(found),)


def deadline_notes(notes: Iterable[str]) -> list[str]:
    """Of a summary's notes, the one that says by when a directive must be transposed."""
    return [note for note in notes if _SAYS["transposition"] in note or _UNDATED_DEADLINE in note]


def scope_notes(view: DocumentView, chosen: Collection[int]) -> tuple[str, ...]:
    """Where the act states its scope, if the summary does not, and what no summary of it can show."""
    unit = scope_unit(view)
    scope = () if unit is None or unit in chosen else (f"For its scope, see {view.path[unit]}.",)
    return (*scope, *_table_notes(view.document))


def extract_notes(view: DocumentView, shown: Collection[int]) -> tuple[str, ...]:
    """That an act's articles are quoted in part, and which of them are titled as exceptions."""
    if view.document.info.kind != "act" or set(shown) >= set(np.flatnonzero(view.within("article") >= 0)):
        return ()
    sections, titled = view.document.sections, titled_exceptions(view)
    forbids = phrase(view.language, "forbids_exception")
    titled = [one for one in titled if not forbids.search(sections.title[one].lower())]
    outermost = [one for one in titled if set(enclosing(view, one)[1:]).isdisjoint(titled)]
    places = [_place(view, one) for one in outermost]
    if len(places) <= _MOST_TITLES:
        places = [f"{place} ({sections.title[one]})" for place, one in zip(places, outermost, strict=True)]
    listed = (remark(view.language, "titled_exceptions", places="; ".join(places)),) if places else ()
    return (remark(view.language, "extract"), *listed)


def _place(view: DocumentView, section: int) -> str:
    """An article's number is enough, but each chapter counts its sections from 1."""
    sections = view.document.sections
    around = [section] if sections.kind[section] == "article" else enclosing(view, section)
    return ", ".join(filter(None, sections.label[around[::-1]]))


def _table_notes(document: Tokenized) -> tuple[str, ...]:
    is_row = (document.paragraphs.kind == "row")[document.sentences.paragraph]
    in_tables = document.sentence_words[is_row].sum() + document.info.left_out.get("tables", 0)
    in_body = document.sentence_words[document.is_body].sum()
    if document.info.kind != "act" or in_tables <= in_body:
        return ()
    share = int(100 * in_tables / (in_tables + in_body))
    return (f"Most of its words ({share}%) are in tables, which this summary does not draw on.",)
