"""The table that describes a data set: its sizes, and how much its human summaries copy."""

from __future__ import annotations

import math
import warnings
from collections import defaultdict
from functools import partial

import pandas as pd

from structdb.errors import Note
from structdb.evaluation.config import CorpusConfig
from structdb.evaluation.corpus import Corpus
from structdb.evaluation.experiment import no_items
from structdb.evaluation.items import find_items
from structdb.measures.candidate import Candidate, Source
from structdb.measures.registry import all_measures
from structdb.metrics.document_view import Reference
from structdb.metrics.plan import Plan
from structdb.store.jobs import JobRunner
from structdb.summarizers.training import Example

SIZES = ("text_words", "text_sentences", "summary_words", "summary_sentences")
MEASURES = ("compression", "coverage", "density", "novel1", "novel2", "novel3", "redundancy")


def _describe(examples: list[Example]) -> dict[str, list[float]]:
    found = {}
    for example in examples:
        source = Source(example.view)
        found[example.item.id] = _means([_figures(source, human) for human in example.reference.each])
    return found


def _figures(source: Source, human: Reference) -> list[float]:
    summary = Candidate(human.words, partial("\n".join, human.sentences), source, "")
    sizes = [len(source.words), len(source.view), len(human.words.ids), len(human.sentences)]
    return [*sizes, *(all_measures()[name].compute(summary) for name in MEASURES)]


def _means(rows: list[list[float]]) -> list[float]:
    return [math.fsum(column) / len(rows) for column in zip(*rows, strict=True)]


def corpus_statistics(runner: JobRunner, config: CorpusConfig) -> pd.DataFrame:
    """A row for each collection and language, with the means over its items."""
    items = find_items(runner.db, config.where, config.reference)
    why = ", ".join(f"{reason}: {len(ids):,}" for reason, ids in items.skipped.items())
    if not items.kept:
        raise no_items(why)
    if why:
        warnings.warn(f"Skipped ({why}).", Note, stacklevel=2)
    values: dict[str, list[float]] = {}
    for batch in Corpus(runner, Plan(config.view), items.kept, items.entries, "Measuring").map(_describe):
        values |= batch
    groups: dict[tuple[str, str], list[list[float]]] = defaultdict(list)
    for item in items.kept:
        groups[items.entries[item.summary_id].collection, item.language].append(values[item.id])
    rows = [(*group, len(own), *_means(own)) for group, own in sorted(groups.items())]
    return pd.DataFrame(rows, columns=["collection", "language", "items", *SIZES, *MEASURES])
