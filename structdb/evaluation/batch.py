"""Summarising a batch of items with each method, and scoring the summaries."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np

from structdb import ragged
from structdb.evaluation.config import ExperimentConfig
from structdb.evaluation.rows import Row
from structdb.measures.candidate import Candidate, Source
from structdb.measures.registry import Measure
from structdb.metrics.document_view import DocumentView
from structdb.overlap import Ids
from structdb.overlap.references import combined
from structdb.store.runs import RunRows
from structdb.store.scores import ScoreSet, SetKey
from structdb.summarizers.model import Model
from structdb.summarizers.registry import Answer, Method, Settings
from structdb.summarizers.selection import Budget, Selection
from structdb.summarizers.training import Example
from structdb.text.tokens import first_words, number_strings, words


def summary_words(view: DocumentView, units: np.ndarray, counts: np.ndarray) -> Ids:
    """The first `counts` words of each of these units, by sentence."""
    ids, starts = view.words
    kept = ragged.spans(starts[units], counts)
    if view.settings.unit == "sentence":
        return Ids(ids[kept], ragged.offsets(counts))
    sentence_ends = np.cumsum(np.diff(view.document.words[1])[view.sentences])
    return Ids(ids[kept], ragged.run_starts(np.searchsorted(sentence_ends, kept, "right")))


@dataclass
class Extract:
    """The first `counts` words of each of some units."""

    view: DocumentView
    units: np.ndarray
    counts: np.ndarray
    scores: np.ndarray | None  # of every unit

    def words(self) -> Ids:
        return summary_words(self.view, self.units, self.counts)

    def origins(self) -> np.ndarray:
        """Each word's position among the view's."""
        return ragged.spans(self.view.words.starts[self.units], self.counts)

    def text(self) -> str:
        """The same words as they are written, with a sentence on each line."""
        sentences, starts = self.view.document.sentences.text[self.view.sentences], self.view.sentence_starts
        texts = ("\n".join(sentences[starts[unit] : starts[unit + 1]]) for unit in self.units)
        return "\n".join(map(first_words, texts, self.counts.tolist()))


@dataclass
class Written:
    """A summary by another system or by a user's function, with a sentence on each line."""

    lines: str

    def origins(self) -> None:
        return None

    def text(self) -> str:
        return self.lines


def summarize(
    config: ExperimentConfig,
    method: Method,
    budget: Budget,
    example: Example,
    model: Model | None = None,
    answer: Answer | None = None,
) -> Extract | Written:
    """An item's summary under the protocol. `model` is the one trained for its fold."""
    settings = Settings(
        config.seed,
        model or config.model_for(method),
        tuple(config.features),
        example.reference if method.reads_reference else None,
        topic=example.item.topic,
        answer=answer,
    )
    selection = method.select(
        example.view, budget or Budget(words=example.item.reference_words), settings, True
    )
    if selection.written is None:
        return Extract(selection.view, *selection.result(), selection.scores)
    return Written(_cut(selection) if budget else "\n".join(selection.written))


def _cut(selection: Selection) -> str:
    sentences = selection.written or []
    if selection.counts_units:
        return "\n".join(sentences[: selection.limit])
    return first_words("\n".join(sentences), selection.limit)


@dataclass
class BatchEvaluator:
    config: ExperimentConfig
    run: int
    table_rows: Sequence[Row]
    models: Mapping[str, Sequence[Model]]  # by method, one for each fold
    prediction_ids: Mapping[str, int]  # by row: the metric that stores a trained method's predictions
    external: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by system and item
    answers: Mapping[str, Mapping[str, Answer | None]] = field(default_factory=dict)  # by row and item

    def __call__(self, examples: list[Example]) -> RunRows:
        rows = RunRows()
        for item in (example.item for example in examples):
            rows.items.append(
                (
                    item.id,
                    item.key,
                    item.fold,
                    item.document_ids[0],
                    item.reference_id,
                    item.words,
                    item.reference_words,
                )
            )
            rows.document_ids += (*item.document_ids, item.summary_id)
        summaries = {row.name: [self._summarize(row, e) for e in examples] for row in self.table_rows}
        for system, texts in self.external.items():
            summaries[system] = [Written(texts[e.item.id]) for e in examples]
        vocabulary = examples[0].view.document.vocabulary
        known, candidates = vocabulary.words, {}
        for name, own in summaries.items():
            candidates[name], known = _encode(own, known)
            for example, summary in zip(examples, own, strict=True):
                self._record(name, example, summary, rows)

        scorer = self.config.scorer
        recode = scorer.encode(known, vocabulary.language)
        references = [recode(*one.words) for example in examples for one in example.reference.each]
        counts = [len(example.reference.each) for example in examples]
        for name, encoded in candidates.items():
            repeated = [
                recode(*ids) for ids, count in zip(encoded, counts, strict=True) for _ in range(count)
            ]
            scored = scorer.score(references, repeated, self.config.rouge_measures)
            for measure, values in combined(scored, counts, self.config.combine).items():
                rows.scores += [
                    (name, e.item.id, measure, *row) for e, row in zip(examples, values.tolist(), strict=True)
                ]
        for index, example in enumerate(examples if self.config.other_measures else ()):
            source = Source(example.view)
            humans = ["\n".join(one.sentences) for one in example.reference.each]
            for name, own in summaries.items():
                ids, summary = candidates[name][index], own[index]
                each = [Candidate(ids, summary.text, source, text, summary.origins()) for text in humans]
                rows.measures += [
                    (name, example.item.id, measure.name, self._measure(measure, each))
                    for measure in self.config.other_measures
                ]
        return rows

    def _measure(self, measure: Measure, each: list[Candidate]) -> float:
        """Over a summary's references. A measure that has no best value takes the mean."""
        if not measure.reads_reference:
            return float(measure.compute(each[0]))
        values = [float(measure.compute(candidate)) for candidate in each]
        if self.config.combine == "mean" or not measure.best:
            return fmean(values)
        return max(values) if measure.best == "highest" else min(values)

    def _summarize(self, row: Row, example: Example) -> Extract | Written:
        item, method = example.item, row.method
        model = self.models[method.name][item.fold] if method.name in self.models else None
        answer = self.answers[row.name][item.id] if row.name in self.answers else None
        return summarize(self.config, method, row.budget, example, model, answer)

    def _record(self, name: str, example: Example, summary: Extract | Written, rows: RunRows) -> None:
        item = example.item
        if isinstance(summary, Written):
            rows.summaries.append((name, item.id, summary.lines))
            return
        paragraphs, sentences = summary.view.ids
        sentence_ids = [id_ or None for id_ in sentences[summary.units].tolist()]
        chosen = zip(paragraphs[summary.units].tolist(), sentence_ids, summary.counts.tolist(), strict=True)
        rows.sentences += [(name, item.id, position, *unit) for position, unit in enumerate(chosen)]
        if name in self.prediction_ids and summary.scores is not None:
            key = SetKey(self.prediction_ids[name], item.document_ids[0], item.reference_id, self.run)
            rows.predictions.append(ScoreSet(key, paragraphs, sentences, summary.scores))


def _encode(summaries: list[Extract | Written], known: list[str]) -> tuple[list[Ids], list[str]]:
    """The summaries' words, and the vocabulary with the new words of the written ones."""
    texts = [[words(line) for line in s.lines.split("\n")] for s in summaries if isinstance(s, Written)]
    written = []
    if texts:
        first = len(known)
        ids, known = number_strings([*known, *(word for text in texts for line in text for word in line)])
        for text in texts:
            starts = ragged.offsets(list(map(len, text)))
            written.append(Ids(ids[first : first + starts[-1]], starts))
            first += starts[-1]
    encoded = iter(written)
    return [next(encoded) if isinstance(s, Written) else s.words() for s in summaries], known
