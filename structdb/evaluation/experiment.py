"""The main job: choose the items, train by fold, summarise, score, and store it all as a run."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from structdb.errors import Note, NotFound, StructdbError
from structdb.evaluation import works
from structdb.evaluation.answers import Interview
from structdb.evaluation.batch import BatchEvaluator
from structdb.evaluation.config import DEFAULT_FOLDS, ExperimentConfig, short_hash
from structdb.evaluation.corpus import Corpus
from structdb.evaluation.external import ExternalSummaries, signature_parts
from structdb.evaluation.items import Items, find_items, subject_of
from structdb.evaluation.results import Result, parse_report
from structdb.evaluation.rows import Row, rows_of
from structdb.evaluation.versions import Versions
from structdb.metrics.plan import Plan
from structdb.metrics.planning import make_plan
from structdb.store import runs, scores
from structdb.store.catalog import Filter
from structdb.store.engines.connection import Connection
from structdb.store.items import Item
from structdb.store.jobs import JobRunner
from structdb.summarizers.model import Model
from structdb.summarizers.own import OwnFunction
from structdb.summarizers.registry import Answer, Method, Settings
from structdb.workers import one_thread

SEEN = "the model was trained on it"


def choose_items(db: Connection, config: ExperimentConfig, among: set[int] | None = None) -> Items:
    """The config's items, each with its group and its fold."""
    fixed = (*config.test_collection, *config.train_collection)
    where = replace(config.where, collection=fixed) if fixed else config.where
    items = find_items(db, where, config.reference, among)
    stored = {entry.collection for entry in items.entries.values()}
    for name in (name for name in fixed if name not in stored):
        raise NotFound(f"There is no collection {name!r}. Choose from: {', '.join(sorted(stored))}.")
    if config.fixed_models:
        seen = dict(zip(items.kept, works.trained_on(db, config.fixed_models, items.kept), strict=True))
        items.leave_out(SEEN, seen.__getitem__)
    training = {id_ for id_, entry in items.entries.items() if entry.collection in config.train_collection}
    items.kept = [
        replace(item, group=group, fold=-1 if item.summary_id in training else 0)
        for item, group in zip(items.kept, works.find_groups(db, items.kept), strict=True)
    ]
    tested = [item for item in items.kept if item.fold == 0]
    groups = {item.group for item in tested}
    items.leave_out("shares a work with a test item", lambda item: item.fold < 0 and item.group in groups)
    if config.limit:
        sample = set(sorted(tested, key=lambda i: works.shuffled(config.seed, i.digest))[: config.limit])
        items.kept = [item for item in items.kept if item.fold < 0 or item in sample]
    if not fixed:
        shares = [1] * min(config.folds or DEFAULT_FOLDS, len(items.kept))
        folds = works.deal((item.group for item in items.kept), shares, config.seed)
        items.kept = [replace(item, fold=folds[item.group]) for item in items.kept]
    if not any(item.fold >= 0 for item in items.kept):
        why = ", ".join(f"{reason}: {len(ids):,}" for reason, ids in items.skipped.items())
        if SEEN in items.skipped:
            raise StructdbError(
                f"No item is left to test on. Skipped ({why}). Load documents that the model has not seen, "
                "or use `learned`, which is cross-validated, in place of `pretrained` or --model."
            )
        raise no_items(why)
    return items


def no_items(skipped: str) -> StructdbError:
    advice = "Load articles with abstracts, or acts with their summaries."
    cause = f"Skipped ({skipped})." if skipped else advice
    return StructdbError(f"There are no items: documents paired with a human summary. {cause}")


def plan_for(
    db: Connection, config: ExperimentConfig, methods: Sequence[Method], labels: bool = False
) -> Plan:
    """Under the view of the methods, if they share one."""
    features = [name for method in methods for name in config.features_of(method)]
    wanted = [method.label for method in methods if labels and method.label]
    views = {method.settings_under(config.view) for method in methods}
    view = views.pop() if len(views) == 1 else config.view
    return make_plan(db, features, view, config.encoder, write=True, also=wanted)


def train(
    runner: JobRunner, config: ExperimentConfig, method: Method, items: Items, held_out: Sequence[int]
) -> list[Model]:
    assert method.train
    if any(all(item.fold == fold for item in items.kept) for fold in held_out):
        raise StructdbError(
            f"{method.name} needs items to train on beside those it is tested on, and near copies count as "
            "one. Load more documents with summaries, name a --train-collection or a --model, or choose "
            "other methods with --method."
        )
    plan = plan_for(runner.db, config, [method], labels=True)
    corpus = Corpus(runner, plan, items.kept, items.entries, f"Training {method.name}")
    with one_thread():
        return method.train(corpus, held_out, Settings(config.seed, features=tuple(config.features)))


def train_on_all(runner: JobRunner, config: ExperimentConfig) -> Model:
    """A model to keep, which knows what it was trained on."""
    items = choose_items(runner.db, config)
    items.kept = [replace(item, fold=-1) for item in items.kept]
    config.encoder_for(plan_for(runner.db, config, config.trained))
    (model,) = train(runner, config, config.trained[0], items, [0])
    view = config.trained[0].settings_under(config.view)
    languages = sorted({item.language for item in items.kept})
    model.meta |= {"items": len(items.kept), "languages": languages, "view": str(view)}
    works.remember_training(runner.db, model, items.kept)
    return model


def run_experiment(
    runner: JobRunner,
    config: ExperimentConfig,
    baseline: str | None,
    statistic: str,
    call: Mapping[str, object],
    among: set[int] | None = None,
    external: ExternalSummaries | None = None,
) -> Result:
    """A method's results under the same signature are reused, not computed again.

    `call` is what the run stores of how it was asked for.
    """
    db = runner.db
    items = choose_items(db, config, among)
    tested = [item for item in items.kept if item.fold >= 0]
    folds = range(max(item.fold for item in tested) + 1)
    if config.trained and 1 < len(folds) < (config.folds or DEFAULT_FOLDS):
        warnings.warn(f"There are only enough works for {len(folds)} folds.", Note, stacklevel=2)
    systems, tested = external.match(db, items, tested, config) if external else ({}, tested)
    features = [name for method in config.chosen for name in config.features_of(method)]
    labels = [method.label for method in config.trained if method.label and not method.is_builtin]
    plan = make_plan(db, features, config.view, config.encoder, write=True, also=labels)
    rows, stamps = rows_of(config.chosen, config.budgets), Versions(config, plan)
    signature = config.signature(items, plan, **(signature_parts(systems, tested, config) if systems else {}))
    signature += stamps.signature_end()
    versions: dict[str, str | None] = {row.name: stamps.of_method(row.method) for row in rows}
    versions |= {name: stamps.with_measures(short_hash(texts)) for name, texts in systems.items()}
    report = parse_report(list(versions), baseline, statistic)
    new = runs.Run(signature, config.seed, *report, items.skipped, versions)

    earlier = runs.reusable(db, signature, tested)
    for run, stored in earlier.items():
        if stored == new and list(stored.versions) == list(versions):
            return Result.read(db, run)
    sources = {
        row.name: run
        for run, stored in earlier.items()
        for row in rows
        if stored.versions.get(row.name) == versions[row.name]
    }
    fresh = [row for row in rows if row.name not in sources]
    methods = list(dict.fromkeys(row.method for row in fresh))
    models = {m.name: train(runner, config, m, items, folds) for m in methods if m in config.trained}
    answers = _ask(runner, config, fresh, tested, items, stamps)
    predictions = {
        row.name: scores.metric_id(
            db, runs.PREDICTION + row.name, str(row.method.settings_under(config.view)), "1"
        )
        for row in fresh
        if row.method.name in models
    }

    measures = {
        m.name: {"version": stamps.of_measures[m.name], "best": m.best} for m in config.other_measures
    }
    run = runs.start(db, new, {**call, "measures": measures})
    if fresh or systems:
        shared = [method for method in methods if not method.view]  # a variant works out its own metrics
        corpus = Corpus(runner, plan_for(db, config, shared), tested, items.entries, "Summarising")
        evaluator = BatchEvaluator(config, run, fresh, models, predictions, systems, answers)
        list(corpus.map(evaluator, keep=partial(runs.add, run)))
    else:
        runs.copy_items(db, next(iter(sources.values())), run)
    for name, source in sources.items():
        runs.copy_method(db, source, run, name)
    with db.transaction():
        runs.finish(db, run, _changed_references(db, config, items))
    db.after_bulk_write()
    return Result.read(db, run)


def _ask(
    runner: JobRunner,
    config: ExperimentConfig,
    rows: list[Row],
    tested: list[Item],
    items: Items,
    stamps: Versions,
) -> dict[str, dict[str, Answer | None]]:
    """The answers of the user's versioned functions, by row and item."""
    answers = {}
    for name, method, budget in rows:
        if isinstance(method.choose, OwnFunction) and method.version is not None:
            corpus = Corpus(runner, plan_for(runner.db, config, [method]), tested, items.entries)
            answers[name] = Interview(corpus, config, method, stamps.inputs(method)).answers(budget)
    return answers


def _changed_references(db: Connection, config: ExperimentConfig, items: Items) -> list[int]:
    """Those of the items that another process has relinked, replaced or retagged since they were chosen."""
    now = find_items(db, Filter(), config.reference, {item.summary_id for item in items.kept})
    paired = set(map(subject_of, now.kept))
    retagged = {
        id_ for id_, entry in items.entries.items() if config.view.pos and now.entries.get(id_) != entry
    }
    return [i.reference_id for i in items.kept if subject_of(i) not in paired or retagged & {*i.document_ids}]
