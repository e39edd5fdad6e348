"""From metrics' names to a plan: which stored values are current, and which queries must run again."""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, replace

from structdb.errors import UsageError
from structdb.metrics.embeddings import DEFAULT_ENCODER, encoder_identity
from structdb.metrics.from_sql import StoreQuery, metrics_read
from structdb.metrics.plan import Plan, Planned
from structdb.metrics.registry import Metric, all_metrics, as_feature, get_metric, spelled
from structdb.metrics.view import View
from structdb.store import scores
from structdb.store.engines.connection import Connection
from structdb.store.scores import MetricRow

# The version of values that no later command may use: a random one, or an older release's hash of code.
_UNVERSIONED = re.compile(r"unversioned-.*|[0-9a-f]{12}")


def make_plan(
    db: Connection,
    features: Iterable[str],
    view: View,
    encoder: str | None,
    write: bool,
    also: Iterable[str] = (),
) -> Plan:
    """A label is refused among `features`, and may be among the metrics that are `also` wanted."""
    planner, features = Planner(db, view, encoder, write), list(map(spelled, features))
    wanted = dict.fromkeys([*features, *map(spelled, also)])
    return Plan(view, encoder, [planner.plan(name, name in features) for name in wanted])


@dataclass
class Planner:
    db: Connection
    view: View
    encoder: str | None
    write: bool
    readers: tuple[str, ...] = ()  # the queries that wait for these metrics

    def __post_init__(self) -> None:
        self.stored = scores.stored_metrics(self.db)

    def plan(self, name: str, is_feature: bool = False) -> Planned:
        rows = [row for row in self.stored if row.name == name]
        if name in all_metrics() or not rows:
            metric = get_metric(name, (row.name for row in self.stored if ":" not in row.name))
        else:
            row = max(rows, key=lambda row: (row.view == str(self.view), row.unit == self.view.unit))
            metric = Metric(name, None, None, label=row.is_label, sql=row.sql)
            if row.sql and row.unit != self.view.unit:
                raise UsageError(f"The query of {name} scores {row.unit}s. Use it with --unit {row.unit}.")
        if is_feature:
            as_feature(metric)
        if metric.function:
            return self._computed(metric, rows)
        return self._queried(metric) if metric.sql else _only_stored(row, str(self.view))

    def _computed(self, metric: Metric, rows: list[MetricRow]) -> Planned:
        view, version = str(self.view), metric.version or f"unversioned-{secrets.token_hex(6)}"
        if metric.embedding:
            view += f",encoder={self.encoder or DEFAULT_ENCODER}"
            version += f"+{encoder_identity(self.encoder)}"
        id_ = next((row.id for row in rows if row.matches(view, version, metric.label)), 0)
        if self.write and not id_:
            id_ = scores.metric_id(self.db, metric.name, view, version, metric.label)
        return Planned(replace(metric, version=version), id_)

    def _queried(self, metric: Metric) -> Planned:
        query = self.query(metric)
        if current := query.current():
            return current
        answer = query.run()
        id_ = query.store(answer, list(answer.sets))[0] if self.write else 0
        return Planned(replace(metric, version=answer.digest), id_, answer.sets)

    def query(self, metric: Metric) -> StoreQuery:
        """With each metric that it reads planned first, under the view that it is stored for."""
        if metric.name in self.readers:
            raise UsageError(f"The queries of {' and '.join(self.readers)} read each other. Change one.")
        inputs, readers = {}, (*self.readers, metric.name)
        for row in metrics_read(self.db, metric):
            text, _, encoder = row.view.partition(",encoder=")
            # A Python metric's row is left as it is: this command may already have planned it.
            planner = Planner(
                self.db, View.parse(text), encoder or None, self.write and bool(row.sql), readers
            )
            # Without its stop list, a metric cannot be computed.
            planned = planner.plan(row.name) if "stopwords=list" not in text else _only_stored(row, row.view)
            inputs[planned.id or row.id] = Plan(planner.view, planner.encoder, [planned])
        return StoreQuery(self.db, metric, self.view, inputs)


def _only_stored(row: MetricRow, view: str) -> Planned:
    """A metric that cannot be computed now, as from a script that is not running."""
    if _UNVERSIONED.fullmatch(row.version):
        raise UsageError(
            f"The metric {row.name} has no version, so its stored values may be out of date. "
            "Give its Python file with --plugin."
        )
    if row.view != view:
        raise UsageError(f"{row.name} is stored under the view {row.view}, not {view}. Ask for that view.")
    return Planned(Metric(row.name, row.version, None, label=row.is_label), row.id)
