"""Experiments, external systems and past runs."""

from __future__ import annotations

import json
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Unpack

from structdb import tables
from structdb.api.documents import Documents
from structdb.api.options import (
    ExperimentOptions,
    MethodName,
    ProtocolOptions,
    StatisticsOptions,
    input_files,
    parse_experiment,
    refuse,
)
from structdb.api.repeating import describe_call
from structdb.arguments import FilePath, Paths, Rows, narrowed_to
from structdb.errors import Note, UsageError
from structdb.store import catalog

if TYPE_CHECKING:
    import pandas as pd

    from structdb.evaluation.config import ExperimentConfig
    from structdb.evaluation.results import Result
    from structdb.store.documents.loading import LoadReport


def _warn_of_refusals(report: LoadReport) -> None:
    for problem in report.refused:
        warnings.warn(f"{problem.name}: {problem.reason}", Note, stacklevel=3)


class Experiments(Documents):
    def experiment(
        self,
        paths: Paths | None = None,
        *,
        summaries: FilePath | None = None,
        overwrite: bool = False,
        baseline: str | None = None,
        statistic: str = "f1",
        replace: bool = False,
        jobs: int = 1,
        cluster: str | None = None,
        on_load: Callable[[LoadReport], None] = _warn_of_refusals,
        **options: Unpack[ExperimentOptions],
    ) -> Result:
        """Load any paths, cross-validate the methods on their items (else on all), and store the run."""
        from structdb.atomic import atomic_path, check_output
        from structdb.evaluation.experiment import run_experiment
        from structdb.evaluation.results import parse_report
        from structdb.evaluation.rows import rows_of

        config, files = parse_experiment(options), narrowed_to(paths, "paths")
        if not config.chosen:
            raise UsageError("Name at least one --method.")
        # Before any loading.
        parse_report([row.name for row in rows_of(config.chosen, config.budgets)], baseline, statistic)
        if replace and not files:
            refuse(["replace"], "an experiment that loads no paths")
        if overwrite and not summaries:
            refuse(["overwrite"], "an experiment without --summaries")
        if summaries:
            check_output(summaries, overwrite, [*files, *input_files(options)])
        among = self._load_for(config, files, replace, jobs, cluster, on_load) if files else None
        call = describe_call(
            "experiment", files, {**options, "baseline": baseline, "statistic": statistic}, config
        )
        with self._writing(jobs, cluster) as runner:
            result = run_experiment(runner, config, baseline, statistic, call, among=among)
        if summaries:
            with atomic_path(summaries, overwrite) as path, path.open("w", encoding="utf-8") as file:
                file.writelines(
                    json.dumps(row, ensure_ascii=False) + "\n" for row in self.run_summaries(result.run)
                )
        return result

    def evaluate(
        self,
        summaries: FilePath | Rows | Iterable[str],
        *,
        name: str | None = None,
        baseline: str | None = None,
        statistic: str = "f1",
        jobs: int = 1,
        **options: Unpack[ExperimentOptions],
    ) -> Result:
        """Score other systems' summaries against the stored references, beside `methods` (default: lead)."""
        from structdb.evaluation.experiment import run_experiment
        from structdb.evaluation.external import ExternalSummaries

        config, external = parse_experiment(options, "lead"), ExternalSummaries.read(summaries, name)
        if len(config.budgets) > 1:
            raise UsageError("`evaluate` takes one budget. Several apply only to `experiment`.")
        if not config.chosen and config.budget and not config.budget.words:
            raise UsageError("--sentences and --ratio apply only to a --method. Use --words.")
        file = str(summaries) if isinstance(summaries, str | PathLike) else None
        asked = {**options, "name": name, "baseline": baseline, "statistic": statistic}
        call = describe_call("evaluate", [file], asked, config)
        with self._writing(jobs) as runner:
            return run_experiment(runner, config, baseline, statistic, call, external=external)

    def ablation(
        self,
        method: MethodName = "structextsum",
        *,
        statistic: str = "f1",
        jobs: int = 1,
        **options: Unpack[ProtocolOptions],
    ) -> Result:
        """Cross-validate a regression whole, and without each feature in turn. The whole is the baseline."""
        from structdb.evaluation.experiment import run_experiment
        from structdb.summarizers.regression import ablations

        config = parse_experiment(options, [method])
        call = describe_call("ablation", [], {**options, "statistic": statistic}, config)
        methods = ablations(config.chosen[0], config.features)
        config = parse_experiment({**options, "features": None}, methods)
        with self._writing(jobs) as runner:
            return run_experiment(runner, config, None, statistic, call)

    def statistics(self, *, jobs: int = 1, **options: Unpack[StatisticsOptions]) -> pd.DataFrame:
        """For each collection and language, the items' mean sizes and how much their human summaries copy."""
        from structdb.evaluation.statistics import corpus_statistics
        from structdb.store.jobs import JobRunner
        from structdb.workers import Workers

        config = parse_experiment(options, ())
        with Workers(jobs) as workers, self.database.reading() as db:
            return corpus_statistics(JobRunner(self.database, db, workers), config)

    def _load_for(
        self,
        config: ExperimentConfig,
        paths: list[str],
        replace: bool,
        jobs: int,
        cluster: str | None,
        on_load: Callable[[LoadReport], None],
    ) -> set[int] | None:
        """The ids of the documents in these paths."""
        collection, *others = (
            config.test_collection or config.where.collection or [catalog.DEFAULT_COLLECTION]
        )
        if others:
            raise UsageError("Paths are loaded into one collection. Name one, or load them first.")
        language = config.where.only_language
        report = self.load(
            paths, collection=collection, language=language, replace=replace, jobs=jobs, cluster=cluster
        )
        on_load(report)
        named = {*report.loaded, *report.replaced, *report.unchanged}
        with self.database.reading() as db:
            found = {
                e.id for e in catalog.entries(db, catalog.Filter(collection)) if (e.key, e.language) in named
            }
            if config.train_collection:
                found |= {entry.id for entry in catalog.entries(db, catalog.Filter(config.train_collection))}
        return found

    def runs(self) -> pd.DataFrame:
        """A row for each past run."""
        from structdb.store import runs

        with self.database.reading() as db:
            return tables.to_frame(runs.listing(db))

    def run(self, run: int, *, baseline: str | None = None, statistic: str | None = None) -> Result:
        """A past run's results, as it printed them unless asked otherwise. No summariser runs again."""
        from structdb.evaluation.results import Result

        with self.database.reading() as db:
            return Result.read(db, run, baseline, statistic)

    def compare(
        self, runs: Sequence[int], *, baseline: str | None = None, statistic: str | None = None
    ) -> Result:
        """Past runs on the same items as one table, with paired tests across them. Nothing is stored."""
        from structdb.evaluation.comparison import compare

        with self.database.reading() as db:
            return compare(db, list(runs), baseline, statistic)

    def run_summaries(self, run: int, item: str | None = None) -> Iterator[dict[str, str]]:
        """A run's `item`, `key`, `method`, `summary` and `reference`, exactly as scored."""
        from structdb.store.run_texts import run_summaries

        with self.database.reading() as db:
            yield from run_summaries(db, run, item)
