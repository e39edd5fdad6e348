"""An act's provisions, cross-references and defined terms, as relations for a metric's query."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from structdb.metrics.document_view import DocumentView
from structdb.metrics.relations import Columns, relation
from structdb.text.language import get_language
from structdb.text.stemmers import stem_words
from structdb.text.tokens import words


def _strings(values: list[str | None]) -> np.ndarray:
    return np.array(values, object)


@relation
def unit_provisions(view: DocumentView) -> Columns:
    """A row for each unit and each provision that it is in: `art_5.1.a`, `art_5.1` and `art_5`."""
    from structdb.law.provisions import provisions

    ids, units, names = provisions(view.document), [], list[str | None]()
    for unit, paragraph in enumerate(view.paragraph.tolist()):
        name = ids[paragraph]
        while name:
            units.append(unit)
            names.append(name)
            name = name.rpartition(".")[0]
    return {"unit_id": np.array(units, int), "provision": _strings(names)}


@relation
def internal_references(view: DocumentView) -> Columns:
    """A row for each target of a reference to the act itself, wherever in the act that stands."""
    from structdb.law.provisions import provisions
    from structdb.law.references import cross_references

    document = view.document
    ids = provisions(document)
    found = [row for row in cross_references(document) if row.target_work_key == document.info.work_key]
    return {
        "provision": _strings([ids[row.paragraph] for row in found]),
        "target_provision": _strings([row.target_provision for row in found]),
    }


@relation
def unit_defined_terms(view: DocumentView) -> Columns:
    """A row for each unit and each of the act's defined terms whose stems it holds in a row."""
    from structdb.law.definitions import definitions

    stemmer, vocabulary = get_language(view.language).stemmer, view.document.vocabulary
    terms = {
        f" {' '.join(stem_words(stemmer, words(row.term)))} ": row.term for row in definitions(view.document)
    }
    units, used = [], list[str | None]()
    if terms:
        ids, starts = view.word_tokens
        stems = [vocabulary.stem[token] or vocabulary.lower[token] for token in ids.tolist()]
        texts = [f" {' '.join(stems[start:end])} " for start, end in pairwise(starts.tolist())]
        for phrase, term in terms.items():
            holders = [unit for unit, text in enumerate(texts) if phrase in text]
            units += holders
            used += [term] * len(holders)
    return {"unit_id": np.array(units, int), "term": _strings(used)}
