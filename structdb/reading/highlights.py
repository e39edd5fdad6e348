"""A document laid out for reading, with the sentences that each method chose."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from structdb import ragged
from structdb.document import NOT_BODY_PARAGRAPHS
from structdb.errors import NotFound, UsageError
from structdb.metrics.document_view import DocumentView, Reference
from structdb.overlap import score_texts
from structdb.reading.comparison import Comparison
from structdb.reading.summarizer import DEFAULT_METHOD
from structdb.store.items import HumanSummary
from structdb.summarizers.methods.learned import shipped
from structdb.summarizers.summary import Sentence, Summary
from structdb.text.columns import DocumentInfo
from structdb.text.language import get_language


class PageBlock(NamedTuple):
    """A paragraph, or the heading that opens a section."""

    kind: str  # a paragraph's kind; "section" opens one
    label: str | None
    depth: int  # a section's level, from 0; for a paragraph, its steps of indentation
    sentences: range  # positions in the document
    section: int
    is_body: bool


class MethodChoice(NamedTuple):
    method: str
    chosen: Sentence | None
    rank: int | None  # from 1, if the method ranks


class Inspection(NamedTuple):
    path: str
    text: str
    units: int  # how many the body has
    verdicts: list[MethodChoice]
    features: dict[str, tuple[float, float]]  # the value, and the share of the units that have a lower one


@dataclass(frozen=True, repr=False, eq=False)
class HighlightedDocument:
    """Sentences are named by their position in the document, as in the table `sentence`."""

    view: DocumentView
    summaries: list[Summary]
    reference: Reference | None = None
    source: HumanSummary | None = None  # of the reference, if that is stored
    sources: Sequence[HumanSummary] = ()  # every stored human summary of the document
    shade: str | None = None
    features: Sequence[str] = ()  # the metrics that `inspect` gives

    def __post_init__(self) -> None:
        for summary in self.summaries:
            if any(sentence.position < 0 for sentence in summary.sentences):
                raise UsageError(
                    f"{summary.method} writes its own sentences, so none can be marked in the document. "
                    "Use summarize, in a format other than html."
                )

    @property
    def info(self) -> DocumentInfo:
        return self.view.document.info

    @cached_property
    def sentences(self) -> list[str]:
        return self.view.document.sentences.text.tolist()

    @property
    def unknown_language(self) -> str:
        """The name of the document's language, if the default method chose without knowing its words."""
        code = self.info.language
        used = any(s.method == DEFAULT_METHOD and not getattr(s, "chosen_on", None) for s in self.summaries)
        is_unknown = used and all(code not in model.meta["languages"] for model in shipped())
        return get_language(code).name if is_unknown else ""

    @property
    def body_words(self) -> int:
        return int(self.view.length.sum())

    @cached_property
    def _paragraph_starts(self) -> list[int]:
        document = self.view.document
        lengths = np.bincount(document.sentences.paragraph, minlength=len(document.paragraphs))
        return ragged.offsets(lengths).tolist()

    @cached_property
    def chosen(self) -> list[list[range]]:
        """For each summary, the positions of each unit that it chose."""
        by_sentence = range(len(self.sentences) + 1)
        starts = [self._paragraph_starts if s.unit == "paragraph" else by_sentence for s in self.summaries]
        return [
            [range(own[unit.position], own[unit.position + 1]) for unit in summary.sentences]
            for summary, own in zip(self.summaries, starts, strict=True)
        ]

    @cached_property
    def marks(self) -> dict[int, list[int]]:
        """For each chosen sentence, the summaries that hold it, by index."""
        marks: dict[int, list[int]] = {}
        for i, units in enumerate(self.chosen):
            for position in (position for unit in units for position in unit):
                marks.setdefault(position, []).append(i)
        return marks

    @cached_property
    def values(self) -> dict[int, float]:
        """Each body sentence's value of the metric `shade`."""
        if not self.shade:
            return {}
        values = self.view.values[self.shade][ragged.owners(self.view.sentence_starts)]
        return dict(zip(self.view.sentences.tolist(), values.tolist(), strict=True))

    @cached_property
    def comparison(self) -> Comparison | None:
        """The summaries against the reference, by standard ROUGE."""
        if self.reference is None:
            return None
        texts = [summary.text for summary in self.summaries]
        scored = score_texts(["\n".join(self.reference.sentences)] * len(texts), texts)
        return Comparison.of(
            self.reference.sentences,
            [[unit.text for unit in summary.sentences] for summary in self.summaries],
            [{measure: float(rows[i, 2]) for measure, rows in scored.items()} for i in range(len(texts))],
        )

    @cached_property
    def blocks(self) -> list[PageBlock]:
        """In reading order. A section without a heading in the source, such as a preamble, is given one."""
        sections, paragraphs = self.view.document.sections, self.view.document.paragraphs
        starts, parents, is_body = self._paragraph_starts, sections.parent.tolist(), sections.is_body.tolist()
        blocks: list[PageBlock] = []
        levels: list[int] = []  # of the sections opened so far; one without a name has its parent's
        indents: list[int] = []
        for row, (section, kind, label, lead_in) in enumerate(paragraphs.rows()):
            own = range(starts[row], starts[row + 1])
            opens = section >= len(levels) and bool(sections.label[section] or sections.title[section])
            for new in range(len(levels), section + 1):
                above = sections.path[parents[new]] if parents[new] >= 0 else ""
                name = sections.path[new].removeprefix(above).removeprefix(" > ")
                levels.append((levels[parents[new]] if parents[new] >= 0 else -1) + bool(name))
                if name and not (opens and new == section):
                    blocks.append(PageBlock("section", name, levels[new], own[:0], new, False))
            steps = bool(label) or kind == "item" or (kind == "quote" and lead_in >= 0)
            indents.append((indents[lead_in] if lead_in >= 0 else 0) + steps)
            if opens:
                blocks.append(PageBlock("section", label, levels[section], own, section, False))
            else:
                blocks.append(
                    PageBlock(
                        kind,
                        label,
                        indents[row],
                        own,
                        section,
                        is_body[section] and kind not in NOT_BODY_PARAGRAPHS,
                    )
                )
        return blocks

    def inspect(self, position: int) -> Inspection:
        """What is known of the unit that holds a sentence. All of it needs `explain`."""
        view = self.view
        units = ragged.owners(view.sentence_starts)[view.sentences == position]
        if not len(units):
            raise NotFound("This sentence is not in the body, so it has no features and is never chosen.")
        unit, verdicts = units[0], []
        for summary, chosen in zip(self.summaries, self.chosen, strict=True):
            own = next(
                (s for s, held in zip(summary.sentences, chosen, strict=True) if position in held), None
            )
            rank = None if summary.ranks is None else int(summary.ranks[unit]) + 1
            verdicts.append(MethodChoice(summary.method, own, rank))
        columns = {name: view.values[name] for name in self.features}
        features = {name: (float(v[unit]), float((v < v[unit]).mean())) for name, v in columns.items()}
        return Inspection(view.path[unit], view.text[unit], len(view), verdicts, features)

    def __repr__(self) -> str:
        methods = ", ".join(summary.method for summary in self.summaries) or "no method"
        return f"<{self.info.key}: {len(self.sentences):,} sentences, marked by {methods}>"
