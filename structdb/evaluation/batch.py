"""Summarising a batch of items with each method, and scoring the summaries."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from structdb import ragged
from structdb.evaluation.config import ExperimentConfig
from structdb.metrics.document_view import DocumentView
from structdb.overlap import Ids
from structdb.store.runs import RunRows
from structdb.store.scores import ScoreSet, SetKey
from structdb.summarizers.model import Model
from structdb.summarizers.registry import Method, Settings
from structdb.summarizers.selection import Budget, Selection
from structdb.summarizers.training import Example
from structdb.text.tokens import first_words, number_strings, words


def select(
    config: ExperimentConfig, method: Method, example: Example, model: Model | None = None
) -> Selection:
    """An item's summary under the protocol. `model` is the one trained for its fold."""
    reference = example.reference if method.reads_reference else None
    settings = Settings(config.seed, model or config.model_for(method), tuple(config.features), reference)
    settings = replace(settings, topic=example.item.topic)
    budget = config.budget or Budget(words=example.item.reference_words)
    return method.select(example.view, budget, settings, cut=True)


def summary_words(view: DocumentView, units: np.ndarray, counts: np.ndarray) -> Ids:
    """The first `counts` words of each of these units, by sentence."""
    ids, starts = view.words
    kept = ragged.spans(starts[units], counts)
    if view.settings.unit == "sentence":
        return Ids(ids[kept], ragged.offsets(counts))
    sentence_ends = np.cumsum(np.diff(view.document.words[1])[view.sentences])
    return Ids(ids[kept], ragged.run_starts(np.searchsorted(sentence_ends, kept, "right")))


def summary_text(view: DocumentView, units: np.ndarray, counts: np.ndarray) -> str:
    """The same words as they are written, with a sentence on each line."""
    sentences, starts = view.document.sentences.text[view.sentences], view.sentence_starts
    texts = ("\n".join(sentences[starts[unit] : starts[unit + 1]]) for unit in units)
    return "\n".join(map(first_words, texts, counts.tolist()))


@dataclass
class BatchEvaluator:
    config: ExperimentConfig
    run: int
    methods: Sequence[Method]
    models: Mapping[str, Sequence[Model]]  # by method, one for each fold
    prediction_ids: Mapping[str, int]  # the metric that stores a trained method's predictions
    external: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by system and item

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
        candidates = {
            method.name: [self._summarize(method, e, rows) for e in examples] for method in self.methods
        }
        vocabulary = examples[0].view.document.vocabulary
        known = vocabulary.words
        for system, texts in self.external.items():
            rows.summaries += [(system, e.item.id, texts[e.item.id]) for e in examples]
            candidates[system], known = _encode([texts[e.item.id] for e in examples], known)

        scorer = self.config.scorer
        recode = scorer.encode(known, vocabulary.language)
        references = [recode(*example.reference.words) for example in examples]
        for name, summaries in candidates.items():
            scored = scorer.score(
                references, [recode(*summary) for summary in summaries], self.config.measures
            )
            for measure, values in scored.items():
                rows.scores += [
                    (name, e.item.id, measure, *row) for e, row in zip(examples, values.tolist(), strict=True)
                ]
        return rows

    def _summarize(self, method: Method, example: Example, rows: RunRows) -> Ids:
        item, view = example.item, example.view
        model = self.models[method.name][item.fold] if method.name in self.models else None
        selection = select(self.config, method, example, model)
        units, counts = selection.result()
        paragraphs, sentences = view.ids
        sentence_ids = [id_ or None for id_ in sentences[units].tolist()]
        chosen = zip(paragraphs[units].tolist(), sentence_ids, counts.tolist(), strict=True)
        rows.sentences += [(method.name, item.id, position, *unit) for position, unit in enumerate(chosen)]
        if method.name in self.prediction_ids and selection.scores is not None:
            key = SetKey(self.prediction_ids[method.name], item.document_ids[0], item.reference_id, self.run)
            rows.predictions.append(ScoreSet(key, paragraphs, sentences, selection.scores))
        return summary_words(view, units, counts)


def _encode(texts: list[str], known: list[str]) -> tuple[list[Ids], list[str]]:
    """Number external texts' words like the known ones. Each line is a sentence."""
    split = [[words(line) for line in text.split("\n")] for text in texts]
    ids, vocabulary = number_strings([*known, *(word for text in split for line in text for word in line)])
    encoded, first = [], len(known)
    for text in split:
        starts = ragged.offsets(list(map(len, text)))
        encoded.append(Ids(ids[first : first + starts[-1]], starts))
        first += starts[-1]
    return encoded, vocabulary
