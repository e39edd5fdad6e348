"""The main job: choose the items, train by fold, summarise, score, and store it all as a run."""

from __future__ import annotations

import json
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from structdb.errors import Note, StructdbError
from structdb.evaluation.batch import BatchEvaluator
from structdb.evaluation.config import ExperimentConfig
from structdb.evaluation.corpus import Corpus
from structdb.evaluation.external import ExternalSummaries
from structdb.evaluation.items import Items, find_items, shuffled, with_folds
from structdb.metrics.plan import Plan
from structdb.store import runs, scores
from structdb.store.engines.connection import Connection
from structdb.store.jobs import JobRunner
from structdb.summarizers.model import Model
from structdb.summarizers.registry import Method, Settings
from structdb.workers import one_thread

SEEN = "the model was trained on it"


def choose_items(db: Connection, config: ExperimentConfig, among: set[int] | None = None) -> Items:
    """The config's items, each with its fold."""
    where = config.where
    if config.test_collection:
        where = replace(where, collection=(*config.test_collection, *config.train_collection))
    items = find_items(db, where, config.reference, among)
    seen = {work for model in config.fixed_models for work in model.meta.get("works", ())}
    items.leave_out(SEEN, lambda item: not seen.isdisjoint(item.works))
    if config.limit:
        sample = sorted(items.kept, key=lambda item: shuffled(config.seed, item.id))[: config.limit]
        items.kept = sorted(sample, key=lambda item: item.id)
    if config.test_collection:
        items.kept = [
            replace(i, fold=0 if items.entries[i.summary_id].collection in config.test_collection else -1)
            for i in items.kept
        ]
        tested = {work for item in items.kept if item.fold == 0 for work in item.works}
        items.leave_out(
            "shares a work with a test item", lambda i: i.fold < 0 and not tested.isdisjoint(i.works)
        )
    else:
        items.kept = with_folds(items.kept, config.folds, config.seed)
    if not any(item.fold >= 0 for item in items.kept):
        why = ", ".join(f"{reason}: {len(ids):,}" for reason, ids in items.skipped.items())
        if SEEN in items.skipped:
            raise StructdbError(
                f"No item is left to test on. Skipped ({why}). Load documents that the model has not seen, "
                "or use `learned`, which is cross-validated, in place of `pretrained` or --model."
            )
        raise StructdbError(
            "There are no items: documents paired with a human summary. "
            + (f"Skipped ({why})." if why else "Load articles with abstracts, or acts with their summaries.")
        )
    return items


def plan_for(
    db: Connection, config: ExperimentConfig, methods: Sequence[Method], labels: bool = False
) -> Plan:
    features = [name for method in methods for name in config.features_of(method)]
    wanted = [method.label for method in methods if labels and method.label]
    return Plan.make(db, features, config.view, config.encoder, write=True, also=wanted)


def train(
    runner: JobRunner, config: ExperimentConfig, method: Method, items: Items, held_out: Sequence[int]
) -> list[Model]:
    assert method.train
    if any(all(item.fold == fold for item in items.kept) for fold in held_out):
        raise StructdbError(
            f"{method.name} needs items to train on beside those it is tested on. Load more documents with "
            "summaries, name a --train-collection or a --model, or choose other methods with --method."
        )
    plan = plan_for(runner.db, config, [method], labels=True)
    corpus = Corpus(runner, plan, items.kept, items.entries, f"Training {method.name}")
    with one_thread():
        return method.train(corpus, held_out, Settings(config.seed, features=tuple(config.features)))


def run_experiment(
    runner: JobRunner,
    config: ExperimentConfig,
    among: set[int] | None = None,
    outside: ExternalSummaries | None = None,
) -> int:
    """Returns the run's id. A method's results under the same signature are reused, not computed again."""
    db = runner.db
    items = choose_items(db, config, among)
    tested = [item for item in items.kept if item.fold >= 0]
    folds = range(max(item.fold for item in tested) + 1)
    if config.trained and not config.test_collection and 1 < len(folds) < config.folds:
        warnings.warn(f"There are only enough works for {len(folds)} folds.", Note, stacklevel=2)
    systems: dict[str, dict[str, str]] = {}
    if outside:
        systems, tested = outside.match(items, tested, config)
    plan = plan_for(db, config, config.chosen)
    signature = config.signature(items, plan, outside.fingerprint(systems) if outside else None)

    versions: dict[str, str | None] = {
        method.name: _version(method, config, plan) for method in config.chosen
    }
    versions |= dict.fromkeys(systems, ",".join(config.measures))
    earlier = runs.reusable(db, signature)
    for run, stored in earlier.items():
        if stored == (json.dumps(items.skipped), list(versions.items())):
            return run
    sources = {
        method.name: run
        for run, (_, done) in earlier.items()
        for method in config.chosen
        if (method.name, versions[method.name]) in done
    }
    fresh = [method for method in config.chosen if method.name not in sources]
    models = {m.name: train(runner, config, m, items, folds) for m in fresh if m in config.trained}
    predictions = {
        name: scores.metric_id(db, runs.PREDICTION + name, str(config.view), "1") for name in models
    }

    run = runs.start(db, signature, config.seed, items.skipped, versions)
    if fresh or systems:
        corpus = Corpus(runner, plan_for(db, config, fresh), tested, items.entries, "Summarising")
        for _ in corpus.map(
            BatchEvaluator(config, run, fresh, models, predictions, systems), keep=partial(_keep, run)
        ):
            pass
    else:
        runs.copy_items(db, next(iter(sources.values())), run)
    for name, source in sources.items():
        runs.copy_method(db, source, run, name)
    runs.finish(db, run)
    db.after_bulk_write()
    return run


def _keep(run: int, db: Connection, rows: runs.RunRows) -> None:
    runs.add(db, run, rows)


def _version(method: Method, config: ExperimentConfig, plan: Plan) -> str:
    used = config.features_of(method)
    metrics = sorted(f"{p.metric.name}@{p.metric.version}" for p in plan.metrics if p.metric.name in used)
    return ",".join((str(method.version), *metrics, *config.measures))
