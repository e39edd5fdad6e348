"""Metrics, feature matrices and SQL."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from structdb.api.base import Base
from structdb.api.options import FilterOptions, MatrixOptions, parse_corpus
from structdb.arguments import Names, Paths, narrowed_to
from structdb.errors import UsageError
from structdb.store import catalog

if TYPE_CHECKING:
    import pandas as pd

    from structdb.metrics.scoring import ScoreReport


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
        """Compute and store what is missing; by default, of every metric that needs no embeddings."""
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
        **where: Unpack[FilterOptions],
    ) -> ScoreReport:
        """Store a SELECT of `sentence_id` or `paragraph_id`, and `value`, as a metric. A Path is read."""
        from structdb.metrics import from_sql
        from structdb.textfile import read_text

        if isinstance(query, Path):
            name, query = name or query.stem, read_text(query)
        if not name:
            raise UsageError("Give the metric a name, or the query's file as a pathlib.Path.")
        from_sql.check_name(name)
        with self.database.reading() as db:
            documents = [
                entry for entry in catalog.entries(db, catalog.Filter(**where)) if entry.kind != "summary"
            ]
        result = self.database.query(query)
        with self.database.writing() as db:
            report = from_sql.store_result(db, name, query, result, documents, label)
            db.after_bulk_write()
            return report

    def features(
        self, keys: Paths | None = None, metrics: Names | None = None, **options: Unpack[MatrixOptions]
    ) -> pd.DataFrame:
        """The units-by-metrics matrix of some documents, or of all. It writes nothing to the store.

        By default: the metrics that need neither embeddings nor the reference, and the stored SQL ones.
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

    def metrics(self) -> pd.DataFrame:
        """Every metric: built in, from a plug-in or script, or stored from SQL."""
        import pandas as pd

        from structdb.metrics.registry import all_metrics
        from structdb.store.scores import stored_metrics

        rows = {
            m.name: (
                "label" if m.label else "embedding" if m.embedding else "feature",
                "built in" if m.is_builtin else "Python",
                m.doc,
            )
            for m in all_metrics().values()
        }
        if self.database.revision():
            with self.database.reading() as db:
                for row in stored_metrics(db):
                    if ":" not in row.name:
                        rows.setdefault(
                            row.name,
                            (
                                "label" if row.is_label else "feature",
                                "SQL" if row.sql else "stored",
                                row.sql or "",
                            ),
                        )
        return pd.DataFrame(
            [(name, *row) for name, row in sorted(rows.items())],
            columns=["name", "kind", "source", "description"],
        )

    def methods(self) -> pd.DataFrame:
        """Every summarisation method."""
        import pandas as pd

        from structdb.summarizers.registry import all_methods

        rows = [
            (
                m.name,
                "training"
                if m.train
                else "reference"
                if m.reads_reference
                else "embeddings"
                if m.embedding
                else "",
                m.doc,
            )
            for _, m in sorted(all_methods().items())
        ]
        return pd.DataFrame(rows, columns=["name", "needs", "description"])
