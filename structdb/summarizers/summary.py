"""A summary for a reader: whole sentences in reading order, each with its place."""

from __future__ import annotations

from dataclasses import dataclass, field
from html import escape
from typing import Any

import numpy as np

from structdb.metrics.document_view import DocumentView
from structdb.summarizers.registry import Method, Settings
from structdb.summarizers.selection import Budget, by_score
from structdb.tables import NOT_MATHS


@dataclass(frozen=True)
class Sentence:
    """A chosen unit."""

    text: str
    path: str
    position: int  # in the document: the sentence's, or the paragraph's when that is the unit
    words: int
    label: str | None = None  # of a list item: "(a)"
    reason: str | None = None


@dataclass(frozen=True, repr=False)
class Summary:
    key: str
    title: str
    language: str
    method: str
    unit: str
    sentences: list[Sentence]
    # If explained, and the method has scores: every unit's rank, from 0.
    ranks: np.ndarray | None = field(default=None, compare=False)

    @staticmethod
    def make(view: DocumentView, method: Method, budget: Budget, settings: Settings) -> Summary:
        selection = method.select(view, budget, settings)
        reasons = dict(selection.reasons)
        ranks = None
        if settings.explain:
            scores = selection.scores
            ranks = None if scores is None else by_score(scores).argsort()
            for turn, unit in enumerate(selection.chosen, 1):
                ranked = "" if ranks is None else f", ranked {ranks[unit] + 1} of {len(view)}"
                reasons.setdefault(unit, f"choice {turn} of {method.name}{ranked}")
        paragraphs = view.document.paragraphs
        sentences = []
        for unit in sorted(selection.chosen):
            paragraph = view.paragraph[unit]
            opens_item = view.kind[unit] == "item" and (unit == 0 or view.paragraph[unit - 1] != paragraph)
            position = view.sentences[unit] if view.settings.unit == "sentence" else paragraph
            label = paragraphs.label[paragraph] if opens_item else None
            sentences.append(
                Sentence(
                    view.text[unit],
                    view.path[unit],
                    int(position),
                    int(view.length[unit]),
                    label,
                    reasons.get(unit),
                )
            )
        info = view.document.info
        return Summary(info.key, info.title, info.language, method.name, view.settings.unit, sentences, ranks)

    @property
    def text(self) -> str:
        """One sentence on each line."""
        return "\n".join(sentence.text for sentence in self.sentences)

    @property
    def words(self) -> int:
        return sum(sentence.words for sentence in self.sentences)

    def to_dict(self) -> dict[str, Any]:
        sentences = [
            {"text": s.text, "path": s.path, **({"reason": s.reason} if s.reason else {})}
            for s in self.sentences
        ]
        return {"key": self.key, "sentences": sentences}

    def __repr__(self) -> str:
        lines = [f"{self.key}: {self.title}" if self.title else self.key, ""]
        for sentence in self.sentences:
            lines.append(f"[{sentence.path}] {sentence.text}" if sentence.path else sentence.text)
            if sentence.reason:
                lines.append(f"    why: {sentence.reason}")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        rows = "".join(
            f'<p><small style="opacity: .7">{escape(s.path)}</small><br>{escape(s.text)}'
            + (f"<br><small><em>{escape(s.reason)}</em></small>" if s.reason else "")
            + "</p>"
            for s in self.sentences
        )
        facts = f"{self.key} · {self.method} · {self.words:,} words"
        return (
            f'<div class="{NOT_MATHS}" lang="{escape(self.language)}" style="max-width: 50em">'
            f"<h4>{escape(self.title or self.key)}</h4><p><small>{escape(facts)}</small></p>{rows}</div>"
        )


class SummaryList(list[Summary]):
    """A list that a notebook shows as HTML."""

    def _repr_html_(self) -> str:
        return "<hr>".join(summary._repr_html_() for summary in self)
