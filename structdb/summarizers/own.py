"""A user's function as a method. It gives each unit a score, or writes a summary."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from structdb.arguments import Names, names
from structdb.errors import StructdbError, UsageError
from structdb.metrics.document_view import DocumentView
from structdb.metrics.registry import all_metrics, spelled
from structdb.overlap.lines import break_at_sentences, break_at_separators
from structdb.summarizers.registry import Answer, Method, Settings, get_method, register
from structdb.summarizers.selection import Budget, Selection
from structdb.summarizers.summary import Summary

Function = TypeVar("Function", bound=Callable[..., object])
DEFAULT_EXTRACTOR = "lexrank"


class MethodView(DocumentView):
    """What a user's method is given: a document without its human summaries, and what is asked of it."""

    def __init__(self, view: DocumentView, budget: Budget, topic: str, own: OwnFunction) -> None:
        hidden = view.copy()
        super().__init__(hidden.document, hidden.settings, hidden.encoder, hidden.sentences)
        self.values = hidden.values
        self.topic = topic  # what the summary is to be about, if anything
        self.budget_was_read = False
        self._budget = budget
        self._own = own

    def metric(self, name: str) -> np.ndarray:
        """A metric's values. Labels are refused."""
        metric, listed = all_metrics().get(name), self._own.listed
        if listed is not None and name not in listed and metric and not metric.is_builtin:
            raise UsageError(
                f"its stored answers would not follow changes to {name}. "
                f"List it: @structdb.method(..., metrics={[*listed, name]})"
            )
        return super().metric(name)

    @property
    def budget(self) -> Budget:
        """The length that is asked for. One of `budget.words` and `budget.sentences` is a number."""
        self.budget_was_read = True
        return self._budget

    def extract(
        self, *, words: int | None = None, sentences: int | None = None, ratio: float | None = None
    ) -> str:
        """An extractive summary, with a sentence on each line. By default it has the length of `budget`."""
        budget = Budget(words, sentences, ratio) or self.budget
        return Summary.make(self, self._own.extractor, budget, Settings(topic=self.topic)).marked_text


class Reply(NamedTuple):
    answer: Answer
    follows_budget: bool  # if not, the answer serves every budget


@dataclass(frozen=True)
class OwnFunction:
    name: str
    function: Callable[..., object]
    extractor: Method
    listed: tuple[str, ...] | None  # the metrics that its stored answers follow; None if none are stored

    def __call__(self, view: DocumentView, selection: Selection, settings: Settings) -> None:
        answer = settings.answer
        if answer is None:
            answer = self._ask_once(view, selection.budget, settings.topic)
        if isinstance(answer, str):
            selection.written = break_at_sentences(break_at_separators(answer), view.language).splitlines()
        else:
            selection.take(answer)

    def _ask_once(self, view: DocumentView, budget: Budget, topic: str) -> Answer:
        """An answer that does not follow the budget serves the experiment's other budgets too."""
        key = (id(self), topic)
        reply = view.cache.get(key)
        if not isinstance(reply, Reply) or reply.follows_budget:
            reply = view.cache[key] = self.ask(view, budget, topic)
        return reply.answer

    def ask(self, view: DocumentView, budget: Budget, topic: str) -> Reply:
        given, key = MethodView(view, budget, topic, self), view.document.info.key
        try:
            result = self.function(given)
            result = list(result) if inspect.isgenerator(result) else result
        except Exception as error:
            cause = error if isinstance(error, StructdbError) else repr(error)
            raise StructdbError(f"The method {self.name} failed on {key}: {cause}") from error
        answer = _as_answer(result, len(view))
        if answer is None:
            raise StructdbError(
                f"The method {self.name} must return a summary as a string, or one finite number for each "
                f"of the {len(view)} units of {key}, but returned {repr(result)[:80]}."
            )
        return Reply(answer, given.budget_was_read)


def _as_answer(result: object, units: int) -> Answer | None:
    if isinstance(result, str):
        return result
    try:
        values = np.asarray(result)
        if values.ndim == 1 and all(isinstance(line, str) for line in values.tolist()) and len(values):
            return "\n".join(values.tolist())
        scores = values.astype(float)
    except (TypeError, ValueError):
        return None
    return scores if scores.shape == (units,) and np.isfinite(scores).all() else None


def method(
    name: str, *, version: int | str | None = None, metrics: Names = (), extract: str = DEFAULT_EXTRACTOR
) -> Callable[[Function], Function]:
    """Register a function from a MethodView to a score for each unit, or to a summary as a string.

    With a `version`, an experiment stores each answer as it comes, and never asks for it again. Without
    one, every command asks afresh. `metrics` are those that the function reads and that the store should
    keep. `extract` names the method behind `view.extract()`.
    """
    if not isinstance(name, str):
        raise UsageError('A method needs a name. Write: @structdb.method("my_name")')
    extractor = get_method(extract)
    if extractor.train or extractor.reads_reference or extractor.version is None:
        raise UsageError(
            f"{extractor.name} cannot make the extract. Choose a built-in method such as lexrank."
        )
    # The default computes its metric only if the function asks for an extract.
    read = tuple(
        map(spelled, [*names(metrics), *(extractor.metrics if extract != DEFAULT_EXTRACTOR else ())])
    )
    stamp = (
        str(version) if extract == DEFAULT_EXTRACTOR else f"{version}+{extractor.name}@{extractor.version}"
    )

    def decorate(function: Function) -> Function:
        register(
            Method(
                name,
                OwnFunction(name, function, extractor, None if version is None else read),
                inspect.getdoc(function) or "",
                version=None if version is None else stamp,
                metrics=read,
                embedding=extractor.embedding,
                shipped=extractor.shipped,
                reads_topic=extractor.reads_topic,
                function=function,
                is_builtin=False,
            )
        )
        return function

    return decorate
