"""The Python API. Each module adds one group of commands to Store, and imports what it needs on use."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Unpack

from structdb.api.briefs import Briefs
from structdb.api.curves import Curves
from structdb.api.documents import Documents
from structdb.api.experiments import Experiments
from structdb.api.exports import Exports
from structdb.api.law import Law
from structdb.api.maintenance import Maintenance
from structdb.api.options import CopyOptions, MethodName
from structdb.api.reading import Reading
from structdb.api.scores import Scores
from structdb.api.session import Sessions
from structdb.api.sql import Queries
from structdb.api.summaries import Summaries, SummarizeOptions
from structdb.api.verification import Verifying
from structdb.arguments import FilePath, Names, Paths, names, one_of
from structdb.errors import StructdbError
from structdb.signatures import checked

if TYPE_CHECKING:
    import pandas as pd

    from structdb.briefs.brief import BriefList
    from structdb.summarizers.summary import Summary


class Store(
    Experiments,
    Curves,
    Summaries,
    Briefs,
    Verifying,
    Scores,
    Queries,
    Sessions,
    Exports,
    Reading,
    Maintenance,
    Law,
    Documents,
):
    """A store's commands as methods. The database is held only while one of them runs."""


@checked
def open(db: FilePath | None = None, *, wait: float = 5) -> Store:
    """A DuckDB file or a PostgreSQL URL; by default $STRUCTDB_DB, else ./structdb.duckdb.

    `load` creates it. `wait` is how many seconds to wait for a file that another process holds.
    """
    return Store(db, wait)


@checked
def summarize(
    files: Paths | None = None,
    method: MethodName | None = None,
    *,
    text: str | Iterable[str] | None = None,
    explain: bool = False,
    on_error: Callable[[StructdbError], None] | None = None,
    **options: Unpack[SummarizeOptions],
) -> list[Summary]:
    """Summarise files or `text`, with no store. The options are those of `Store.summarize`."""
    return Store().summarize(files, method, text=text, explain=explain, on_error=on_error, **options)


@checked
def brief(
    files: Paths, *, on_error: Callable[[StructdbError], None] | None = None, **options: Unpack[CopyOptions]
) -> BriefList:
    """A page or two on each file, with no store. The options are those of `Store.brief`."""
    return Store().brief(files, on_error=on_error, **options)


@checked
def rouge(
    references: Sequence[str | Sequence[str]],
    candidates: Sequence[str],
    *,
    variant: str = "standard",
    stem: bool = False,
    language: str | None = None,
    measures: Names = ("rouge1", "rouge2", "rougeL"),
    combine: str = "best",
) -> pd.DataFrame:
    """A row for each pair, from 0 to 1: `rouge1` (F1), `rouge1_precision`, `rouge1_recall`, and so on.

    A candidate may have a list of references, of which `combine` takes the `best` or the `mean`.
    """
    import pandas as pd

    from structdb.overlap import MEASURES, score_texts
    from structdb.overlap.references import combined, paired

    wanted = [one_of("measure", measure, MEASURES) for measure in names(measures)]
    first, second, counts = paired(references, candidates)
    each = score_texts(first, second, variant=variant, stem=stem, language=language, measures=wanted)
    scores = combined(each, counts, combine)
    columns = {"": 2, "_precision": 0, "_recall": 1}
    return pd.DataFrame(
        {name + suffix: values[:, i] for suffix, i in columns.items() for name, values in scores.items()}
    )
