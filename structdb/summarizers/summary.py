"""A summary for a reader: whole sentences in reading order, each with its place."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape
from typing import Any

from structdb.metrics.document_view import DocumentView
from structdb.summarizers.registry import Method, Settings
from structdb.summarizers.selection import Budget, by_score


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

    @staticmethod
    def make(view: DocumentView, method: Method, budget: Budget, settings: Settings) -> Summary:
        selection = method.select(view, budget, settings)
        reasons = dict(selection.reasons)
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
            position = view.sentences[unit] if view.view.unit == "sentence" else paragraph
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
        return Summary(info.key, info.title, info.language, method.name, view.view.unit, sentences)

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
            f"<p><small>{escape(s.path)}</small> {escape(s.text)} <em>{escape(s.reason or '')}</em></p>"
            for s in self.sentences
        )
        return f'<div lang="{escape(self.language)}"><h4>{escape(self.title or self.key)}</h4>{rows}</div>'
