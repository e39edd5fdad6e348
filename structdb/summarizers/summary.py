"""A summary for a reader: whole sentences in reading order, each with its place."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from typing import NotRequired, TypedDict

import numpy as np

from structdb.metrics.document_view import DocumentView
from structdb.summarizers.context.notes import date_notes, deadline_notes, extract_notes, scope_notes
from structdb.summarizers.context.quotation import Sentence, SentenceDict, quote
from structdb.summarizers.context.titles import newly_opened
from structdb.summarizers.registry import Method, Settings
from structdb.summarizers.selection import Budget, Selection, by_score
from structdb.tables import NOT_MATHS
from structdb.text.tokens import words


class SummaryDict(TypedDict):
    key: str
    language: str
    title: str
    notes: NotRequired[list[str]]
    sentences: list[SentenceDict]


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
    notes: tuple[str, ...] = ()  # what structdb says of the whole document, under its title

    @staticmethod
    def make(view: DocumentView, method: Method, budget: Budget, settings: Settings) -> Summary:
        selection = method.select(view, budget, settings)
        if selection.written is not None:
            return Summary._written(selection, method.name)
        view, reasons, ranks = selection.view, {}, None
        if settings.explain:
            ranks = None if selection.scores is None else by_score(selection.scores).argsort()
            for turn, unit in enumerate(selection.chosen, 1):
                ranked = "" if ranks is None else f", ranked {ranks[unit] + 1} of {len(view)}"
                reasons[unit] = selection.reasons.get(unit, f"choice {turn} of {method.name}{ranked}")
        info, sentences = view.document.info, quote(view, selection.chosen, reasons)
        notes = (*date_notes(view.document), *scope_notes(view, selection.chosen))
        notes += extract_notes(view, selection.chosen)
        return Summary(
            info.key, info.title, info.language, method.name, view.settings.unit, sentences, ranks, notes
        )

    @staticmethod
    def _written(selection: Selection, method: str) -> Summary:
        """A function's own sentences have no place in the document. As many are shown as the budget holds."""
        written = [Sentence(text, "", -1, len(words(text))) for text in selection.written or ()]
        costs = [1 if selection.counts_units else sentence.words for sentence in written]
        kept = max(1, int(np.searchsorted(np.cumsum(costs), selection.limit, "right")))
        notes = [f"[Written by {method}, not quoted from the document]"]
        if kept < len(written):
            notes.append(f"[The budget holds only the first {kept} of its {len(written)} sentences]")
        info = selection.view.document.info
        return Summary(
            info.key, info.title, info.language, method, "sentence", written[:kept], None, (*notes,)
        )

    @property
    def text(self) -> str:
        """One sentence on each line, and nothing else: the text to score."""
        return "\n".join(sentence.text for sentence in self.sentences)

    @property
    def marked_text(self) -> str:
        """One sentence on each line, with its lead-ins, label and marks: the text to read."""
        return "\n".join(sentence.marked for sentence in self.sentences)

    def to_text(self) -> str:
        """`marked_text`, ending in a directive's deadline, which no reader should miss."""
        return "\n".join([self.marked_text, *(f"[{note}]" for note in deadline_notes(self.notes))])

    @property
    def words(self) -> int:
        return sum(sentence.words for sentence in self.sentences)

    def to_dict(self) -> SummaryDict:
        sentences = [sentence.to_dict() for sentence in self.sentences]
        found = SummaryDict(key=self.key, language=self.language, title=self.title, sentences=sentences)
        if self.notes:
            found["notes"] = list(self.notes)
        return found

    def rows(self) -> list[dict[str, str | None]]:
        """One for each sentence. `before`, `label`, `text` and `after` are to be read in that order."""
        return [
            {
                "key": self.key,
                "text": s.text,
                "path": s.path,
                **({"reason": s.reason} if s.reason else {}),
                "provision": s.provision,
                "heading": s.heading,
                "before": " ".join([*(lead_in.marked for lead_in in s.lead_ins), *s.marks_before]),
                "label": s.label,
                "after": " ".join(s.marks),
                "language": self.language,
                "title": self.title,
                "notes": " ".join(self.notes),
                "division": s.division,
            }
            for s in self.sentences
        ]

    def _lines(self) -> Iterator[tuple[str | None, str | None, Sentence]]:
        """With its division and its heading for the first line under each."""
        division = heading = None
        for line in (line for sentence in self.sentences for line in sentence.lines()):
            opened = newly_opened(line.division, division)
            yield opened, (line.heading if opened or line.heading != heading else None), line
            division, heading = line.division, line.heading

    def __repr__(self) -> str:
        lines = [f"{self.key}: {self.title}" if self.title else self.key, *self.notes, ""]
        for division, heading, line in self._lines():
            lines += [f"== {division} =="] if division else []
            lines += [f"# {heading}"] if heading else []
            lines += (f"    {mark}" for mark in line.marks_before)
            lines.append(f"[{line.path}] {line.labelled}" if line.path else line.labelled)
            lines += [f"    why: {line.reason}"] if line.reason else []
            lines += (f"    {mark}" for mark in line.marks)
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        facts = [f"{self.key} · {self.method} · {self.words:,} words", *self.notes]
        rows = "".join(_html(line, division, heading) for division, heading, line in self._lines())
        return (
            f'<div class="{NOT_MATHS}" lang="{escape(self.language)}" style="max-width: 50em">'
            f"<h4>{escape(self.title or self.key)}</h4>"
            f"<p><small>{'<br>'.join(map(escape, facts))}</small></p>{rows}</div>"
        )


def _html(line: Sentence, division: str | None, heading: str | None) -> str:
    before, after = (
        "".join(f'<p lang="en"><em>{escape(mark)}</em></p>' for mark in marks)
        for marks in (line.marks_before, line.marks)
    )
    reason = f"<br><small><em>{escape(line.reason)}</em></small>" if line.reason else ""
    place = f'<small style="opacity: .7">{escape(" · ".join(filter(None, (line.path, heading))))}</small>'
    opening = f"<h5>{escape(division)}</h5>" if division else ""
    return f"{opening}{before}<p>{place}<br>{escape(line.labelled)}{reason}</p>{after}"


class SummaryList(list[Summary]):
    """A list that a notebook shows as HTML."""

    def _repr_html_(self) -> str:
        return "<hr>".join(summary._repr_html_() for summary in self)
