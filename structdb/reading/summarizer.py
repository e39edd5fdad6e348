"""A method with all that it needs to summarise a document for a reader."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from structdb.arguments import Names, names_or_things
from structdb.errors import Note, UsageError
from structdb.metrics.registry import all_metrics
from structdb.reading.targets import Target
from structdb.summarizers.model import Model
from structdb.summarizers.registry import Method, Settings, get_method
from structdb.summarizers.selection import Budget
from structdb.summarizers.summary import Summary

DEFAULT_METHOD = "pretrained"
DEFAULT_WORDS = 300


@dataclass(frozen=True)
class Summarizer:
    method: Method
    budget: Budget
    settings: Settings

    def __post_init__(self) -> None:
        if self.method.train and not self.settings.model:
            raise UsageError(
                f"{self.method.name} needs a --model. Make one with `structdb train --method "
                f"{self.method.name}`, or use --method {DEFAULT_METHOD}."
            )

    @property
    def features(self) -> list[str]:
        """The metrics that it reads."""
        model = self.settings.model
        return [*self.method.metrics, *(model.meta.get("features", ()) if model else ())]

    def summarize(self, target: Target) -> Summary:
        method, settings, view = self.method, self.settings, str(target.view.settings)
        if settings.model and (trained := settings.model.meta.get("view", view)) != view:
            warnings.warn(f"The model was trained with {trained}, not {view}.", Note, stacklevel=1)
        if method.reads_reference:
            if target.reference is None:
                key = target.view.document.info.key
                raise UsageError(f"{method.name} needs a human summary, and {key} has none.")
            settings = replace(settings, reference=target.reference)
        return Summary.make(target.view, method, self.budget or Budget(words=DEFAULT_WORDS), settings)


def summarizers(
    methods: Names | Method | Callable[..., object] | None,
    budget: Budget,
    model: Model | None,
    seed: int | None,
    explain: bool,
) -> list[Summarizer]:
    default = model.method if model else DEFAULT_METHOD
    wanted: list[str | Method | Callable[..., object]] = names_or_things(
        default if methods is None else methods
    )
    chosen = list(dict.fromkeys(map(get_method, wanted)))
    if model and all(method.name != model.method for method in chosen):
        raise UsageError(f"The model is for --method {model.method}, which was not asked for.")
    if seed is not None and not any(method.is_random for method in chosen):
        # Not an error, so that one command line can serve every method.
        warnings.warn("--seed changes nothing here: the method draws no random numbers.", Note, stacklevel=1)
    return [
        Summarizer(
            method,
            budget,
            Settings(seed or 0, model if model and model.method == method.name else None, explain=explain),
        )
        for method in chosen
    ]


def check_encoder(encoder: str | None, chosen: Sequence[Summarizer], shown: Sequence[str] = ()) -> None:
    """Refuse an encoder that nothing would use. A user's own metric may."""
    read = [*shown, *(name for one in chosen for name in one.features)]
    metrics = [metric for name, metric in all_metrics().items() if name in read] if encoder else []
    uses = [
        *(one.method.embedding or one.method.function for one in chosen),
        *(m.embedding or not m.is_builtin for m in metrics),
    ]
    if encoder and not any(uses):
        raise UsageError("--encoder applies only to a method or metric that uses embeddings.")
