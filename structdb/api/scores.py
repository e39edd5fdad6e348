"""Metrics, feature matrices and SQL."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from structdb import tables
from structdb.api.base import Base, listed
from structdb.errors import Note, UsageError
from structdb.store import catalog

if TYPE_CHECKING:
    import pandas as pd

    from structdb.metrics.scoring import ScoreReport


class Scores(Base):
    """`**options`: the view (unit, terms, ...), the filters (collection, ...), encoder and reference."""

    def score(
        self,
        metrics: str | Sequence[str] | None = None,
        keys: str | Sequence[str] = (),
        *,
        jobs: int = 1,
        cluster: str | None = None,
        **options: Any,
    ) -> ScoreReport:
        """Compute and store what is missing; by default, of every metric that needs no embeddings."""
        from structdb.evaluation.matrices import Request
        from structdb.metrics.scoring import score

        with self._writing(jobs, cluster) as session:
            request = Request.make(session.db, metrics, listed(keys), options, write=True)
            return score(session, request.plan, request.all_subjects, request.entries)

    def score_sql(
        self, query: str | Path, name: str | None = None, *, label: bool = False, **where: str | None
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
        self, keys: str | Sequence[str] = (), metrics: str | Sequence[str] | None = None, **options: Any
    ) -> pd.DataFrame:
        """The units-by-metrics matrix of some documents, or of all. It writes nothing to the store.

        By default: the metrics that need neither embeddings nor the reference, and the stored SQL ones.
        """
        import pandas as pd

        return pd.concat(self.iter_features(keys, metrics, **options), ignore_index=True)

    def iter_features(
        self, keys: str | Sequence[str] = (), metrics: str | Sequence[str] | None = None, **options: Any
    ) -> Iterator[pd.DataFrame]:
        """`features`, a batch of documents at a time."""
        from structdb.evaluation.matrices import Request

        with self.database.reading() as db:
            yield from Request.make(db, metrics, listed(keys), options, write=False).frames(db)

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

    def sql(self, query: str, *, limit: int | None = None, timeout: float | None = None) -> pd.DataFrame:
        """Run one SELECT, read-only. `frame.attrs["truncated"]` says whether `limit` cut the rows."""
        if (limit is not None and limit < 0) or (timeout is not None and timeout <= 0):
            raise UsageError("--limit cannot be negative, and --timeout must be above 0.")
        result = self.database.query(query, None if limit is None else limit + 1, timeout)
        frame = tables.to_frame(result.slice(0, limit))
        frame.attrs["truncated"] = len(frame) < len(result)
        if frame.attrs["truncated"]:
            warnings.warn(f"Only the first {limit:,} rows are shown (--limit).", Note, stacklevel=2)
        return frame
