"""Metrics, feature matrices and SQL."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from structdb.api.base import Base
from structdb.api.options import FilterOptions, MatrixOptions, ViewOptions, given, parse_corpus, refuse
from structdb.arguments import Names, Paths, narrowed_to
from structdb.errors import UsageError

if TYPE_CHECKING:
    import pandas as pd

    from structdb.metrics.scoring import ScoreReport


class QueryOptions(FilterOptions, ViewOptions, total=False):
    pass


class Scores(Base):
    def score(
        self,
        metrics: Names | None = None,
        keys: Paths | None = None,
        *,
        jobs: int = 1,
        cluster: str | None = None,
        **options: Unpack[MatrixOptions],
    ) -> ScoreReport:
        """Compute and store what is missing; by default, of all metrics but slow ones such as embeddings."""
        from structdb.evaluation.matrices import MatrixRequest
        from structdb.metrics.scoring import score

        with self._writing(jobs, cluster) as runner:
            request = MatrixRequest.make(
                runner.db, metrics, narrowed_to(keys, "keys"), parse_corpus(options), write=True
            )
            return score(runner, request.plan, request.all_subjects, request.entries)

    def score_sql(
        self,
        query: str | Path,
        name: str | None = None,
        *,
        label: bool = False,
        timeout: float | None = None,
        memory: int | None = None,
        **options: Unpack[QueryOptions],
    ) -> ScoreReport:
        """Store a SELECT of `value` and `unit_id`, `sentence_id` or `paragraph_id` as a metric.

        A Path is read. Only with `label` can the query see human summaries, labels and runs.
        """
        from structdb.metrics import from_sql, registry, scoring
        from structdb.store.engines.limits import Limits
        from structdb.textfile import read_text

        if isinstance(query, Path):
            name, query = name or query.stem, read_text(query)
        if not name:
            raise UsageError("Give the metric a name, or the query's file as a pathlib.Path.")
        registry.check_new_name(name)
        if name in registry.all_metrics():
            raise UsageError(f"{name} already names a Python metric. Give this one another with --name.")
        metric = registry.Metric(name, None, None, label=label, sql=query)
        config, limits = parse_corpus(options), Limits.of(timeout=timeout, memory=memory)
        asked = given(options, ViewOptions)
        if not from_sql.follows_view(query):
            refuse(asked.keys() - {"unit"}, "a query that reads none of the view's relations, such as units")
        unit = config.view.unit if asked else None
        with self.database.writing() as db:
            return scoring.score_query(db, metric, config.view, unit, config.where, limits)

    def features(
        self, keys: Paths | None = None, metrics: Names | None = None, **options: Unpack[MatrixOptions]
    ) -> pd.DataFrame:
        """The units-by-metrics matrix of some documents, or of all. It writes nothing to the store.

        By default: the metrics that `score` computes by default, without the labels.
        """
        import pandas as pd

        return pd.concat(self.iter_features(keys, metrics, **options), ignore_index=True)

    def iter_features(
        self, keys: Paths | None = None, metrics: Names | None = None, **options: Unpack[MatrixOptions]
    ) -> Iterator[pd.DataFrame]:
        """`features`, a batch of documents at a time."""
        from structdb.evaluation.matrices import MatrixRequest

        with self.database.reading() as db:
            yield from MatrixRequest.make(
                db, metrics, narrowed_to(keys, "keys"), parse_corpus(options), write=False
            ).frames(db)

    def metrics(self, name: str | None = None) -> pd.DataFrame:
        """Every metric, or one: built in, from a plug-in or script, or stored. A query is under `sql`."""
        import pandas as pd

        from structdb.metrics.registry import all_metrics, get_metric
        from structdb.store.scores import stored_metrics

        rows = {}
        if self.database.revision():
            with self.database.reading() as db:
                for row in stored_metrics(db):
                    kind = "label" if row.is_label else "feature"
                    if ":" not in row.name:
                        rows[row.name] = (kind, "SQL" if row.sql else "stored", row.sql or "", row.sql)
        for m in all_metrics().values():
            kind = "label" if m.label else "embedding" if m.embedding else "feature"
            rows[m.name] = (kind, "built in" if m.is_builtin else "Python", m.doc, m.sql)
        chosen = sorted(rows) if name is None else [name if name in rows else get_metric(name, rows).name]
        columns = ["name", "kind", "source", "description", "sql"]
        return pd.DataFrame([(name, *rows[name]) for name in chosen], columns=columns, dtype=object)

    def methods(self) -> pd.DataFrame:
        """Every summarisation method."""
        import pandas as pd

        from structdb.summarizers.registry import all_methods

        rows = []
        for name, m in sorted(all_methods().items()):
            needs = {
                "training": m.train,
                "reference": m.reads_reference,
                "topic": m.reads_topic,
                "embeddings": m.embedding,
            }
            rows.append((name, next(filter(needs.get, needs), ""), m.doc))
        return pd.DataFrame(rows, columns=["name", "needs", "description"])
