"""Finding and reading documents: the concordance, and whatever else the viewer shows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from threading import Event
from typing import TYPE_CHECKING, Any

from structdb.api.base import Paths, listed
from structdb.api.documents import Documents
from structdb.errors import NotFound, StructdbError, UsageError
from structdb.store import catalog, lookups

if TYPE_CHECKING:
    import pandas as pd

    from structdb.api.concordance import Concordance
    from structdb.api.marked import Marked
    from structdb.api.matching import RunItem
    from structdb.store.concordance import KeptWords


class Reading(Documents):
    def search(
        self,
        words: str,
        *,
        stem: bool = False,
        key: str | None = None,
        section: str | None = None,
        limit: int | None = None,
        offset: int = 0,
        collection: str | None = None,
        language: str | None = None,
        kind: str | None = None,
    ) -> Concordance:
        """A word or phrase in context, in any letter case; with `stem`, in any form.

        `key` and `section` keep to one document or kind of section. `limit` cuts the lines, not the counts.
        """
        from structdb.api.concordance import Concordance

        if offset < 0 or (limit or 0) < 0:
            raise UsageError("--limit and the offset cannot be negative.")
        window = slice(offset, None if limit is None else offset + limit)
        with self.database.reading() as db:
            where = catalog.Filter(collection, language, kind)
            return Concordance.find(db, self._kept, words, stem, key, where, section, window)

    def keep_words(self) -> int:
        """Hold up to 100 million tokens in memory, so that `search` need not scan the store.

        Returns how many documents are held. Those loaded later are still found, by a scan.
        """
        return self._kept.fill(self.database)

    def follow_words(self, stop: Event) -> Iterator[int]:
        """`keep_words` now, and again whenever a search has met new documents, until `stop` is set."""
        while not stop.is_set():
            if self._kept.is_behind:
                with suppress(StructdbError):  # a search will report it
                    yield self._kept.fill(self.database, stop)
            stop.wait(0.2)

    @cached_property
    def _kept(self) -> KeptWords:
        from structdb.store.concordance import KeptWords

        return KeptWords()

    def library(self, words: str = "", **where: str | None) -> pd.DataFrame:
        """The rows of `list` whose key or title holds each of these words, in any letter case."""
        from structdb.text.normalize import normalize

        found = self.list(**where)
        if wanted := normalize(words).casefold().split():
            names = map(str.casefold, (found["key"] + " " + found["title"]).tolist())
            found = found.iloc[[i for i, name in enumerate(names) if all(word in name for word in wanted)]]
        return found

    def read(
        self,
        key: str,
        methods: str | Sequence[str] | None = None,
        *,
        shade: str | None = None,
        explain: bool = False,
        **options: Any,
    ) -> Marked:
        """A stored document with each method's choices, a metric's values and its human summary.

        `explain` adds the reasons, and the metrics that `features` gives by default. The key is never taken
        for a file. The options are those of `summarize`, and `reference`.
        """
        from structdb.api.marked import Marked
        from structdb.api.summarizing import Summarizer, choose_reference, open_stored
        from structdb.evaluation.design import Design
        from structdb.evaluation.matrices import Request
        from structdb.metrics.view import names

        design = Design.of(methods=[], **{**options, "model": None})
        wanted = [None] if methods is None else names(methods)
        summarizers = [Summarizer(self.database, name, explain, dict(options)) for name in wanted]
        with self.database.reading() as db:
            (entry,) = catalog.find(db, [key], design.where)
            if entry.kind == "summary":  # it has no body
                return Marked(open_stored(db, entry, None, design, [])[0], [])
            sources = lookups.human_summaries(db, entry)
            source = choose_reference(sources, design.reference)
            features = [name for one in summarizers for name in one.design.features_of(one.method)]
            shown = []
            if explain:
                own = {"view": design.view, "collection": entry.collection, "language": entry.language}
                plan = Request.make(db, None, [entry.key], own, write=False).plan
                shown = sorted(planned.metric.name for planned in plan.metrics)
            extra = [*shown, shade] if shade else shown
            view, reference = open_stored(db, entry, source, design, features, extra)
        if shade and shade not in view.values:
            raise UsageError(f"{shade} needs a human summary, and {entry.key} has none.")
        summaries = [one.summarize(view, reference) for one in summarizers]
        return Marked(view, summaries, reference, source, sources, shade, shown)

    def highlight(
        self,
        targets: Paths,
        method: str | None = None,
        *,
        explain: bool = False,
        on_error: Callable[[StructdbError], None] | None = None,
        **options: Any,
    ) -> list[Marked]:
        """`summarize`, with each whole document beside its summary."""
        from structdb.api.marked import Marked
        from structdb.api.summarizing import Summarizer

        summarizer = Summarizer(self.database, method, explain, options)
        return [
            Marked(view, [summarizer.summarize(view, reference)], reference)
            for view, reference in summarizer.readable(listed(targets), on_error)
        ]

    def run_item(self, run: int, item: str, methods: Sequence[str] = ()) -> RunItem:
        """An item's summaries by these methods (default: all) beside its reference, as a run scored them."""
        from structdb.api.matching import Comparison, RunItem
        from structdb.evaluation.texts import run_summaries
        from structdb.metrics.view import names, one_of

        number, item = min(run, 2**31 - 1), catalog.storable(item)
        with self.database.reading() as db:
            rows = {row["method"]: row for row in run_summaries(db, number, item)}
            document = lookups.item_document(db, number, item)
            scores = lookups.item_scores(db, number, item)
        if not rows or not document:
            raise NotFound(f"Run {run} has no item {item!r}, or its document has gone. See: structdb runs")
        chosen = [one_of("method", name, rows) for name in names(methods)] or list(rows)
        comparison = Comparison.of(
            rows[chosen[0]]["reference"].split("\n"),
            [rows[name]["summary"].split("\n") for name in chosen],
            [scores[name] for name in chosen],
        )
        return RunItem(*document, chosen, comparison)

    def schema(self) -> pd.DataFrame:
        """A row for each column of the views and tables that `sql` can read."""
        import pandas as pd

        with self.database.reading() as db:
            return pd.DataFrame(lookups.columns(db), columns=["table", "is_view", "column", "type"])

    def sql_is_confined(self) -> bool:
        """Whether the engine itself keeps `sql` to reading. Not so for a PostgreSQL role that can write."""
        if not self.database.url:
            return True
        with self.database.reading() as db:
            return not lookups.role_can_write(db)
