"""Everything that decides an experiment's numbers, and the signature that names it."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from structdb.arguments import check_seed, names, names_or_things, one_of
from structdb.document import REFERENCE_KINDS
from structdb.errors import UsageError
from structdb.evaluation.items import Items
from structdb.measures.registry import split_measures
from structdb.metrics.plan import Plan
from structdb.metrics.view import View
from structdb.overlap import DEFAULT_MEASURES, MEASURES, VARIANTS, Scorer
from structdb.overlap.references import COMBINATIONS
from structdb.store.catalog import Filter
from structdb.store.topics import TOPICS
from structdb.summarizers.model import Model
from structdb.summarizers.registry import Method, get_method
from structdb.summarizers.selection import Budget
from structdb.text.tokens import number_strings
from structdb.version import PIPELINE_VERSION, __version__

DEFAULT_FOLDS = 10
DEFAULT_METHODS = ("lead", "lead-articles", "random", "tfidf", "structextsum")


@dataclass(kw_only=True)
class CorpusConfig:
    """Which documents are read, how metrics see them, and which human summary is their reference."""

    view: View = field(default_factory=View)
    where: Filter = field(default_factory=Filter)
    encoder: str | None = None
    reference: str | None = None

    reference_kinds: ClassVar[Sequence[str]] = REFERENCE_KINDS

    def __post_init__(self) -> None:
        if self.reference:
            self.reference = one_of("reference", self.reference.replace("-", "_"), self.reference_kinds)


@dataclass(kw_only=True)
class ExperimentConfig(CorpusConfig):
    methods: str | Iterable[str | Method | Callable[..., object]] = DEFAULT_METHODS
    folds: int | None = None
    seed: int = 0
    rouge: str = "standard"
    rouge_stem: bool = False
    combine: str = "best"  # an item's several references
    measures: str | Iterable[str | Callable[..., object]] = DEFAULT_MEASURES
    features: Sequence[str] = ()
    model: Model | None = None
    train_collection: Sequence[str] = ()
    test_collection: Sequence[str] = ()
    limit: int | None = None
    budgets: Sequence[Budget] = (Budget(),)

    reference_kinds = (*REFERENCE_KINDS, TOPICS)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.train_collection = names(self.train_collection)
        self.test_collection = names(self.test_collection)
        methods: list[str | Method | Callable[..., object]] = names_or_things(self.methods)
        self.chosen = _distinct(list(map(get_method, methods)))
        self.features = tuple(names(self.features))
        asked, self.other_measures = split_measures(names_or_things(self.measures))
        self.rouge_measures = tuple(m for m in MEASURES if m in asked or m in DEFAULT_MEASURES)
        self.scorer = Scorer(one_of("ROUGE variant", self.rouge, VARIANTS), self.rouge_stem)
        self.combine = one_of("way to combine references", self.combine, COMBINATIONS)
        if self.folds is not None and self.folds < 2:
            raise UsageError(f"--folds must be 2 or more, not {self.folds}.")
        check_seed(self.seed)
        if self.limit is not None and self.limit < 1:
            raise UsageError(f"--limit must be 1 or more, not {self.limit}.")
        if self.train_collection and not self.test_collection:
            raise UsageError("--train-collection needs --test-collection.")
        if self.test_collection and self.folds:
            raise UsageError("--folds does not apply with --test-collection, which takes the folds' place.")
        if self.test_collection and self.where.collection:
            raise UsageError(
                "--collection does not apply with --test-collection, which names the collection."
            )
        for name in set(self.train_collection) & set(self.test_collection):
            raise UsageError(f"{name} cannot be both a --train-collection and a --test-collection.")
        if self.model and not any(map(self.model_for, self.chosen)):
            raise UsageError(f"The model is for --method {self.model.method}, which was not asked for.")
        if self.features and not self.trained:
            raise UsageError("--features joins a method that is trained here: structextsum or learned.")
        for method in self.chosen:
            if method.reads_topic and self.reference != TOPICS:
                raise UsageError(f"{method.name} needs items that have a topic. Add --reference topics.")
            if method in self.trained and self.reference == TOPICS:
                raise UsageError(
                    f"{method.name} is trained on whole summaries, so --reference topics does not apply. "
                    "Choose other methods, such as --method bm25,topic."
                )

    @property
    def budget(self) -> Budget:
        """For what takes only one."""
        (only,) = self.budgets
        return only

    def refuse_topics(self, what: str) -> None:
        if self.reference == TOPICS:
            raise UsageError(f"--reference topics does not apply to {what}. Use it with experiment.")

    def model_for(self, method: Method) -> Model | None:
        return self.model if self.model and self.model.method == method.name else None

    @property
    def trained(self) -> list[Method]:
        return [method for method in self.chosen if method.train and not self.model_for(method)]

    @property
    def fixed_models(self) -> list[Model]:
        """Those that were trained before this experiment."""
        shipped = [model for method in self.chosen if method.shipped for model in method.shipped()]
        return [*shipped, self.model] if self.model else shipped

    def features_of(self, method: Method) -> list[str]:
        saved = self.model_for(method)
        extra = saved.meta.get("features", ()) if saved else self.features if method.train else ()
        return [*method.metrics, *extra]

    def encoder_for(self, plan: Plan) -> str:
        """The encoder that these methods and metrics depend on, or nothing. Refuses one that none can use."""
        metrics = [planned.metric for planned in plan.metrics]
        if any(method.embedding for method in self.chosen) or any(metric.embedding for metric in metrics):
            from structdb.metrics.embeddings import DEFAULT_ENCODER

            return self.encoder or DEFAULT_ENCODER
        may_use_it = [
            *(not metric.is_builtin for metric in metrics),
            *(method.function for method in self.chosen),
            *(measure.identify_model for measure in self.other_measures),
        ]
        if self.encoder and not any(may_use_it):
            raise UsageError("--encoder does not apply, since no method or metric here uses embeddings.")
        return self.encoder or ""

    def signature(self, items: Items, plan: Plan, **changes: str) -> str:
        """Equal signatures mean equal numbers, so it names whatever could change one, and no key or id."""
        groups, _ = number_strings([item.group for item in items.kept])
        corpus = [
            (
                item.digest,
                item.fold < 0,
                group,
                [items.entries[i].tagger for i in item.document_ids if self.view.pos],
            )
            for item, group in zip(items.kept, groups.tolist(), strict=True)
        ]
        parts = {
            "corpus": short_hash(corpus),
            "reference": self.reference or "default",
            "pipeline": PIPELINE_VERSION,
            "view": self.view,
            "rouge": self.scorer.variant + "+stem" * self.scorer.stem,
            "combine": "" if self.combine == "best" else self.combine,
            "budget": ",".join(map(str, self.budgets)),
            "folds": "fixed" if self.test_collection else max(item.fold for item in items.kept) + 1,
            "seed": self.seed,
            "features": ",".join(self.features),
            "metrics": ",".join(
                # The release settles a built-in metric's values, unless it reads the whole store.
                sorted(f"{m.name}@{m.version}" for m, *_ in plan.metrics if not (m.is_builtin and m.function))
            ),
            "models": ",".join(sorted(model.fingerprint() for model in self.fixed_models)),
            "encoder": self.encoder_for(plan),
            "outside": "",
            "version": __version__,
        }
        return "|".join(f"{name}:{value}" for name, value in (parts | changes).items() if value != "")


def _distinct(methods: list[Method]) -> list[Method]:
    by_name = {method.name: method for method in methods}
    for method in methods:
        if not method.is_builtin and method is not by_name[method.name]:
            raise UsageError(f"Two different methods are named {method.name}. Give each its own name.")
    return list(by_name.values())


def short_hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
