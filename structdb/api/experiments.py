"""Experiments, outside systems and past runs."""

from __future__ import annotations

import json
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from structdb import tables
from structdb.api.base import Paths, listed
from structdb.api.documents import Documents
from structdb.errors import Note, UsageError
from structdb.store import catalog

if TYPE_CHECKING:
    import pandas as pd

    from structdb.api.loading import LoadReport
    from structdb.evaluation.design import Design
    from structdb.evaluation.outside import Outside
    from structdb.evaluation.results import Result


def _warn_of_refusals(report: LoadReport) -> None:
    for problem in report.refused:
        warnings.warn(f"{problem.name}: {problem.reason}", Note, stacklevel=3)


class Experiments(Documents):
    """`**options` are the command's: methods, folds, seed, reference, rouge, words, unit, collection, ..."""

    def experiment(
        self,
        paths: Paths = (),
        *,
        summaries: str | Path | None = None,
        overwrite: bool = False,
        baseline: str | None = None,
        statistic: str = "f1",
        replace: bool = False,
        jobs: int = 1,
        cluster: str | None = None,
        on_load: Callable[[LoadReport], None] = _warn_of_refusals,
        **options: Any,
    ) -> Result:
        """Load any paths, cross-validate the methods on their items (else on all), and store the run."""
        from structdb.atomic import atomic_path, check_free
        from structdb.evaluation.design import Design

        design = Design.of(**options)
        if not design.chosen:
            raise UsageError("Name at least one --method.")
        _check_report(design, None, baseline, statistic)
        if summaries:
            check_free(summaries, overwrite)
        among = (
            self._load_for(design, listed(paths), replace, jobs, cluster, on_load) if listed(paths) else None
        )
        result = self._run(design, among, None, baseline, statistic, jobs, cluster)
        if summaries:
            with atomic_path(summaries, overwrite) as path, path.open("w", encoding="utf-8") as file:
                file.writelines(
                    json.dumps(row, ensure_ascii=False) + "\n" for row in self.run_summaries(result.run)
                )
        return result

    def evaluate(
        self,
        summaries: str | Path | Iterable[Mapping[str, Any]],
        *,
        name: str | None = None,
        baseline: str | None = None,
        statistic: str = "f1",
        jobs: int = 1,
        **options: Any,
    ) -> Result:
        """Score other systems' summaries against the stored references, beside `methods` (default: lead)."""
        from structdb.evaluation.design import Design
        from structdb.evaluation.outside import Outside

        if options.get("methods") is None:
            options["methods"] = ["lead"]
        design, outside = Design.of(**options), Outside.read(summaries, name)
        _check_report(design, outside, baseline, statistic)
        return self._run(design, None, outside, baseline, statistic, jobs, None)

    def _load_for(
        self,
        design: Design,
        paths: list[str],
        replace: bool,
        jobs: int,
        cluster: str | None,
        on_load: Callable[[LoadReport], None],
    ) -> set[int] | None:
        """The ids of the documents in these paths."""
        collection = design.test_collection or design.where.collection or catalog.DEFAULT_COLLECTION
        language = None if "," in (design.where.language or "") else design.where.language
        report = self.load(
            paths, collection=collection, language=language, replace=replace, jobs=jobs, cluster=cluster
        )
        on_load(report)
        named = {*report.loaded, *report.replaced, *report.unchanged}
        with self.database.reading() as db:
            found = {
                e.id for e in catalog.entries(db, catalog.Filter(collection)) if (e.key, e.language) in named
            }
            if design.train_collection:
                found |= {entry.id for entry in catalog.entries(db, catalog.Filter(design.train_collection))}
        return found

    def _run(
        self,
        design: Design,
        among: set[int] | None,
        outside: Outside | None,
        baseline: str | None,
        statistic: str,
        jobs: int,
        cluster: str | None,
    ) -> Result:
        from structdb.evaluation.experiment import run_experiment
        from structdb.evaluation.results import Result

        with self._writing(jobs, cluster) as session:
            return Result.read(
                session.db, run_experiment(session, design, among, outside), baseline, statistic
            )

    def runs(self) -> pd.DataFrame:
        """A row for each past run."""
        with self.database.reading() as db:
            rows = db.arrow(
                "SELECT r.id AS run, r.started_at, r.status, i.items, m.methods, r.signature FROM run r "
                "JOIN (SELECT run_id, count(*) AS items FROM run_item GROUP BY run_id) i ON i.run_id = r.id "
                "JOIN (SELECT run_id, string_agg(method, ',' ORDER BY position) AS methods FROM run_method "
                "GROUP BY run_id) m ON m.run_id = r.id WHERE r.status <> 'running' ORDER BY r.id"
            )
        return tables.to_frame(rows)

    def run(self, run: int, *, baseline: str | None = None, statistic: str = "f1") -> Result:
        """A past run's results. No summariser runs again."""
        from structdb.evaluation.results import Result

        with self.database.reading() as db:
            return Result.read(db, run, baseline, statistic)

    def run_summaries(self, run: int, item: str | None = None) -> Iterator[dict[str, str]]:
        """A run's `item`, `key`, `method`, `summary` and `reference`, exactly as scored."""
        from structdb.evaluation.texts import run_summaries

        with self.database.reading() as db:
            yield from run_summaries(db, run, item)


def _check_report(design: Design, outside: Outside | None, baseline: str | None, statistic: str) -> None:
    """Refuse a wrong name before the work, not after it."""
    from structdb.evaluation.results import STATISTICS
    from structdb.metrics.view import one_of

    one_of("statistic", statistic, STATISTICS)
    if baseline:
        one_of(
            "baseline",
            baseline,
            [*(method.name for method in design.chosen), *(outside.systems if outside else ())],
        )
