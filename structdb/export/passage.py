"""A document's text under a view: as written, or reduced to the view's terms."""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView


def slices(values: list[str], starts: np.ndarray) -> list[list[str]]:
    return [values[a:b] for a, b in pairwise(starts.tolist())]


class Passage:
    """`rows` are always rows of `document.sentences`."""

    def __init__(self, view: DocumentView, as_terms: bool) -> None:
        self.view = view
        self.document = view.document
        self.as_terms = as_terms

    @cached_property
    def sentences(self) -> np.ndarray:
        """Every sentence's text."""
        if not self.as_terms:
            return self.document.sentences.text
        return np.array(list(map(" ".join, slices(*self._terms))), object)

    @cached_property
    def _terms(self) -> tuple[list[str], np.ndarray]:
        terms, starts = self.view.document_terms
        kept = terms >= 0
        names = self.view.lexicon.terms
        return [names[term] for term in terms[kept].tolist()], ragged.offsets(kept)[starts]

    @cached_property
    def shown(self) -> np.ndarray:
        """For each section: does --sections leave it in? The title always stays."""
        sections, wanted = self.document.sections, self.view.settings.sections
        if not wanted:
            return np.ones(len(sections), bool)
        inside = self.document.nearest(np.isin(sections.kind, wanted)) >= 0
        return (inside & sections.is_body) | (sections.kind == "front")

    @cached_property
    def body(self) -> np.ndarray:
        """The rows of the body. A summary page has none, and gives its prose."""
        if self.document.info.has_body or self.view.settings.sections:
            return self.view.sentences
        return np.flatnonzero(self.document.is_prose)

    def _unit_starts(self, rows: np.ndarray) -> np.ndarray:
        if self.view.settings.unit == "sentence":
            return np.arange(len(rows) + 1)
        return ragged.run_starts(self.document.sentences.paragraph[rows])

    def _joined(self, rows: np.ndarray, starts: np.ndarray) -> list[str]:
        return [" ".join(filter(None, group)) for group in slices(self.sentences[rows].tolist(), starts)]

    def all_units(self, rows: np.ndarray) -> list[str]:
        """These rows as sentences or as paragraphs. A unit that has no terms is empty."""
        if self.view.settings.unit == "sentence":
            return self.sentences[rows].tolist()
        return self._joined(rows, self._unit_starts(rows))

    def units(self, rows: np.ndarray) -> list[str]:
        return list(filter(None, self.all_units(rows)))

    def tokens(self, rows: np.ndarray) -> list[list[str]]:
        """Each unit's tokens, or its terms, of which it may have none."""
        if self.as_terms:
            return [unit.split() for unit in self.all_units(rows)]
        tokens, starts = ragged.gather(self.document.tokens, self.document.token_starts, rows)
        text = self.document.vocabulary.text
        return slices(list(map(text.__getitem__, tokens.tolist())), starts[self._unit_starts(rows)])

    def paragraphs(self, sections: np.ndarray, labels: bool = True) -> list[tuple[str, str]]:
        """The kind and text of each paragraph in the marked sections, with titles and headings."""
        table, owner = self.document.paragraphs, self.document.sentences.paragraph
        starts = ragged.offsets(np.bincount(owner, minlength=len(table)))
        texts = self._joined(np.arange(len(owner)), starts)
        found = []
        for row in np.flatnonzero(
            sections[table.section] & (table.kind != "keyword") & (table.kind != "row")
        ).tolist():
            kind, label, text = table.kind[row], table.label[row], texts[row]
            if label and not self.as_terms and (labels or kind == "heading"):
                text = f"{label} {text}".rstrip()
            if text:
                found.append((kind, text))
        return found

    def without_summaries(self) -> np.ndarray:
        """The shown sections that a summariser may see: the body and the title."""
        sections = self.document.sections
        if not self.document.info.has_body:
            return self.shown
        return self.shown & (sections.is_body | (sections.kind == "front"))
