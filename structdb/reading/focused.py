"""A summary that is not simply of one whole text, and that says so in every format."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NotRequired

from structdb.summarizers.context.quotation import Sentence, SentenceDict
from structdb.summarizers.summary import Summary, SummaryDict


class FocusedSummaryDict(SummaryDict):
    about: NotRequired[str]
    within: NotRequired[str]
    chosen_on: NotRequired[str]


class CitedSentenceDict(SentenceDict):
    key: str
    language: str


@dataclass(frozen=True, repr=False, kw_only=True)
class FocusedSummary(Summary):
    about: str | None = None
    within: str | None = None
    chosen_on: str | None = None  # a language, if not its own
    preface: tuple[str, ...] = ()  # those of the notes without which it would mislead

    @property
    def marked_text(self) -> str:
        return "\n".join([f"[{' '.join(self.preface)}]", *(sentence.marked for sentence in self.sentences)])

    def to_dict(self) -> FocusedSummaryDict:
        found = FocusedSummaryDict(**super().to_dict())
        if self.about:
            found["about"] = self.about
        if self.within:
            found["within"] = self.within
        if self.chosen_on:
            found["chosen_on"] = self.chosen_on
        return found

    def rows(self) -> list[dict[str, str | None]]:
        """With no sentences there is still one row, whose notes say why."""
        rows = Summary.rows(self if self.sentences else replace(self, sentences=[Sentence("", "", 0, 0)]))
        return [row | {"about": self.about, "within": self.within} for row in rows]


@dataclass(frozen=True, kw_only=True)
class CitedSentence(Sentence):
    """A sentence in a summary of several documents. Its path starts with its document's key."""

    key: str
    language: str

    @staticmethod
    def of(sentence: Sentence, summary: Summary) -> CitedSentence:
        lead_ins = tuple(CitedSentence.of(lead_in, summary) for lead_in in sentence.lead_ins)
        path = ", ".join(filter(None, (summary.key, sentence.path)))
        fields = vars(replace(sentence, path=path, lead_ins=lead_ins))
        return CitedSentence(**fields, key=summary.key, language=summary.language)

    def to_dict(self) -> CitedSentenceDict:
        return CitedSentenceDict(**super().to_dict(), key=self.key, language=self.language)


@dataclass(frozen=True, repr=False, kw_only=True)
class JointSummary(FocusedSummary):
    """One summary of several documents."""

    shares: Sequence[Summary]  # of each document

    @staticmethod
    def of(summaries: Sequence[Summary]) -> JointSummary:
        shares = [summary for summary in summaries if isinstance(summary, FocusedSummary)]
        first = shares[0]
        notes = tuple(" ".join(filter(None, (f"{s.key}:", _closed(s.title), *s.notes))) for s in shares)
        return JointSummary(
            " + ".join(dict.fromkeys(share.key for share in shares)),
            "",
            first.language if all(share.language == first.language for share in shares) else "mul",
            first.method,
            first.unit,
            [CitedSentence.of(sentence, share) for share in shares for sentence in share.sentences],
            notes=notes,
            about=first.about,
            preface=tuple(f"{share.key}: {' '.join(share.preface)}" for share in shares if share.preface),
            shares=shares,
        )

    @property
    def marked_text(self) -> str:
        lines = (f"[{share.key}] {sentence.marked}" for share in self.shares for sentence in share.sentences)
        return "\n".join([*(f"[{note}]" for note in self.preface), *lines])

    def rows(self) -> list[dict[str, str | None]]:
        return [row for share in self.shares for row in share.rows()]


def _closed(title: str) -> str:
    return title if not title or title.endswith((".", "?", "!")) else f"{title}."


def merged(summaries: Sequence[Summary]) -> Summary:
    """The summaries of one document's chapters as one, with each chapter's name over its sentences."""
    if len(summaries) == 1:
        return summaries[0]
    parts = [(summary, summary.within) for summary in summaries if isinstance(summary, FocusedSummary)]
    sentences = [
        replace(sentence, division=sentence.division or within)
        for summary, within in parts
        for sentence in summary.sentences
    ]
    notes = tuple(dict.fromkeys(note for summary in summaries for note in summary.notes))
    return replace(summaries[0], sentences=sentences, notes=notes)
