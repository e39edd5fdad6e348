"""The relations that a metric's query can read. They follow the view, and hold no human summary.

To add one, decorate a function from a view to its columns, here or in any module of `library`. Each gains
`document_id`. A column `unit_id` holds rows of the view, and any other `..._id` holds numbers that need only
differ within the document: `tables` makes both kinds unique.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from structdb import ragged
from structdb.metrics.document_view import DocumentView, Reference, count_cells, once_per_view

Columns = dict[str, np.ndarray]
Function = TypeVar("Function", bound=Callable[..., Columns])
RELATIONS: dict[str, Callable[..., Columns]] = {}
OF_REFERENCE = "reference_words"  # the one relation that is made from the reference, for labels


class Source(NamedTuple):
    """A document as a query knows it."""

    view: DocumentView
    reference: Reference | None
    document_id: int
    unit_ids: np.ndarray


def relation(function: Function) -> Function:
    RELATIONS[function.__name__] = function
    return function


def tables(names: Iterable[str], sources: Sequence[Source]) -> dict[str, pa.Table]:
    """Those of the names that are relations, each with the rows of all the sources."""
    found = {}
    for name in RELATIONS.keys() & set(names):
        parts = [_rows(name, source) for source in sources]
        found[name] = pa.table({key: _joined([part[key] for part in parts]) for key in parts[0]})
    return found


def _rows(name: str, source: Source) -> Columns:
    columns = RELATIONS[name](source.reference if name == OF_REFERENCE else source.view)
    for key, values in columns.items():
        if key == "unit_id":
            columns[key] = source.unit_ids[values]
        elif key.endswith("_id"):
            columns[key] = values + np.int64(source.document_id << 32)
    return {"document_id": np.full(len(values), source.document_id, np.int32), **columns}


def _joined(parts: list[np.ndarray]) -> pa.Array:
    return pa.array(np.concatenate(parts), pa.string() if parts[0].dtype == object else None)


def _numbered(group: np.ndarray) -> np.ndarray:
    """The number of each unit's run of equal groups, from 1."""
    return np.cumsum(np.diff(group, prepend=-2) != 0)


@once_per_view
def chapters(view: DocumentView) -> np.ndarray:
    division, top = view.within("chapter", "title", "part"), view.top_section
    loose = np.where(view.document.sections.kind[top] == "article", -1, top)
    return _numbered(np.where(division >= 0, division, loose))


@relation
def units(view: DocumentView) -> Columns:
    article = view.within("article")
    return {
        "unit_id": np.arange(len(view)),
        "position": np.arange(len(view)) + 1,
        "paragraph": _numbered(view.paragraph),
        "section": _numbered(view.section),
        "article": _numbered(np.where(article >= 0, article, view.section)),
        "chapter": chapters(view),
        "words": view.length,
        "stopwords": np.diff(ragged.offsets(view.is_stopword)[view.words.starts]),
    }


@relation
def terms(view: DocumentView) -> Columns:
    def held_by(kind: str) -> np.ndarray:
        found = view.terms_in(view.sentences_of_kind(kind)).ids
        return np.bincount(found[found >= 0], minlength=len(view.frequency)) > 0

    return {
        "term_id": np.arange(len(view.frequency)),
        "term": np.array(view.terms, object),
        "frequency": view.frequency,
        "in_title": held_by("title"),
        "in_keywords": held_by("keyword"),
    }


@relation
def unit_terms(view: DocumentView) -> Columns:
    unit, term, count = count_cells(view.word_unit, view.word_term)
    return {"unit_id": unit, "term_id": term, "count": count, "frequency": view.frequency[term]}


@relation
def unit_words(view: DocumentView) -> Columns:
    unit, word, count = count_cells(view.word_unit, view.words.ids)
    return {"unit_id": unit, "word_id": word, "count": count}


@relation
def reference_words(reference: Reference | None) -> Columns:
    words, counts = np.unique(reference.words.ids if reference else np.zeros(0, int), return_counts=True)
    return {"word_id": words, "count": counts}
