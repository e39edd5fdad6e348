"""What must stay the same, beside the signature, for a method's stored results to be reused."""

from __future__ import annotations

import secrets

from structdb.evaluation.config import ExperimentConfig, short_hash
from structdb.measures.registry import Measure
from structdb.metrics.embeddings import encoder_identity
from structdb.metrics.plan import Plan
from structdb.store.runs import OWN
from structdb.summarizers.registry import Method

_MOST_NAMED = 4  # an ablation would make a signature of several lines


class Versions:
    """Whatever has no version gets a random one, which no later run can match."""

    def __init__(self, config: ExperimentConfig, plan: Plan) -> None:
        self._config, self._plan = config, plan
        self._unversioned = f"unversioned-{secrets.token_hex(6)}"
        self.of_measures = {measure.name: self._of_measure(measure) for measure in config.other_measures}
        self._measures = {name: f"{name}@{v or self._unversioned}" for name, v in self.of_measures.items()}

    def _of_measure(self, measure: Measure) -> str | None:
        return measure.identify_model(self._config.encoder) if measure.identify_model else measure.version

    def inputs(self, method: Method) -> list[str]:
        """The versions of the metrics, and of the encoder, that it reads."""
        names = [*self._config.features_of(method), method.label]
        used = [planned.metric for planned in self._plan.metrics if planned.metric.name in names]
        found = sorted(f"{metric.name}@{metric.version}" for metric in used)
        if method.embedding or any(metric.embedding for metric in used):
            found.append(encoder_identity(self._config.encoder))
        return found

    def _own(self, method: Method) -> str:
        if method.version is None:
            return self._unversioned
        if method.is_builtin or not (method.metrics or method.view):
            return str(method.version)
        return f"{method.version}+{short_hash([method.metrics, method.label, method.view])}"

    def of_method(self, method: Method) -> str:
        return self.with_measures(self._own(method), *self.inputs(method))

    def with_measures(self, *parts: str) -> str:
        return ",".join((*parts, *self._config.rouge_measures, *self._measures.values()))

    def signature_end(self) -> str:
        """The user's methods and measures, and the models that measure. The release settles the others."""
        named = [f"{m.name}@{self._own(m)}" for m in self._config.chosen if not m.is_builtin]
        if len(named) > _MOST_NAMED:
            named = [f"{len(named)}-methods@{short_hash(named)}"]
        named += [
            self._measures[m.name] for m in self._config.other_measures if m.function or m.identify_model
        ]
        return OWN + ",".join(named) if named else ""
