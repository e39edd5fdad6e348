"""Finding and reading documents: the concordance, and whatever else the viewer shows."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from threading import Event
from typing import TYPE_CHECKING, Unpack

from structdb.api.documents import Documents
from structdb.api.options import FilterOptions, SummaryOptions, parse_corpus, parse_summarizers
from structdb.arguments import Names, names, one_of
from structdb.errors import NotFound, StructdbError, UsageError
from structdb.store import catalog

if TYPE_CHECKING:
    import pandas as pd

    from structdb.reading.comparison import RunItem
    from structdb.reading.highlights import HighlightedDocument
    from structdb.store.search.concordance import Concordance
    from structdb.store.search.occurrences import KeptWords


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
        collection: Names | None = None,
        language: Names | None = None,
        kind: Names | None = None,
    ) -> Concordance:
        """A word or phrase in context, in any letter case; with `stem`, in any form.

        `key` and `section` keep to one document or kind of section. `limit` cuts the lines, not the counts.
        """
        from structdb.store.search.concordance import Concordance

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
        from structdb.store.search.occurrences import KeptWords

        return KeptWords()

    def library(self, words: str = "", **where: Unpack[FilterOptions]) -> pd.DataFrame:
        """The rows of `list` whose key or title holds each of these words, in any case, accents aside."""
        from structdb.store.search.spelling import fold
        from structdb.text.normalize import normalize

        found = self.list(**where)
        if wanted := fold(normalize(words)).split():
            names = map(fold, (found["key"] + " " + found["title"]).tolist())
            found = found.iloc[[i for i, name in enumerate(names) if all(word in name for word in wanted)]]
        return found

    def read(
        self,
        key: str,
        methods: Names | None = None,
        *,
        about: str | None = None,
        shade: str | None = None,
        explain: bool = False,
        **options: Unpack[SummaryOptions],
    ) -> HighlightedDocument:
        """A stored document with each method's choices, a metric's values and its human summary.

        `explain` adds the reasons, and the metrics that `features` gives by default. The key is never taken
        for a file. `about` goes to the methods that take a topic.
        The options are those of `summarize`, and `reference`.
        """
        from structdb.evaluation.matrices import MatrixRequest
        from structdb.reading.focus import TOPIC_METHOD, Focus, FocusedSummarizer
        from structdb.reading.highlights import HighlightedDocument
        from structdb.reading.summarizer import check_encoder
        from structdb.reading.targets import TargetReader

        if about and methods is None and not options.get("model"):
            methods = TOPIC_METHOD
        config, chosen = parse_corpus(options), parse_summarizers(options, methods, explain)
        if about and not any(one.method.reads_topic for one in chosen):
            raise UsageError(
                f"No chosen method takes a topic. Choose the method {TOPIC_METHOD}, or give no topic."
            )
        with self.database.reading() as db:
            (entry,) = catalog.find(db, [key], config.where)
            inspected = []
            if explain and entry.has_body:
                own = replace(config, where=catalog.Filter([entry.collection], entry.language))
                plan = MatrixRequest.make(db, None, [entry.key], own, write=False).plan
                inspected = sorted(planned.metric.name for planned in plan.metrics)
        if not entry.has_body:
            return HighlightedDocument(next(TargetReader(self.database, config).stored([entry])).view, [])
        shown = [*inspected, shade] if shade else inspected
        check_encoder(config.encoder, chosen, shown)
        features = [name for one in chosen for name in one.features]
        reader = TargetReader(self.database, config, features, shown, references=True)
        (target,) = reader.stored([entry])
        view, reference, source, sources = target
        if shade and shade not in view.values:
            raise UsageError(f"{shade} needs a human summary, and {entry.key} has none.")
        summaries = []
        for one in chosen:
            focus = Focus(about if one.method.reads_topic else None)
            summaries.append(FocusedSummarizer(focus.applied_to(one), focus, reader).summary_of(target))
        if about:  # a human summary of the whole is no measure for a summary of a part
            reference = source = None
        return HighlightedDocument(view, summaries, reference, source, sources, shade, inspected)

    def run_item(self, run: int, item: str, methods: Names = ()) -> RunItem:
        """An item's summaries by these methods (default: all) beside its reference, as a run scored them.

        If its text has changed or gone, only the scores are left, and the collection is empty.
        """
        from structdb.reading.comparison import Comparison, RunItem
        from structdb.store.run_texts import run_summaries
        from structdb.store.runs import item_document, item_scores

        number, item = min(run, 2**31 - 1), catalog.storable(item)
        with self.database.reading() as db:
            scores, document = item_scores(db, number, item), item_document(db, number, item)
            rows = {}
            with suppress(NotFound):  # the texts have gone
                rows = {row["method"]: row for row in run_summaries(db, number, item)}
        if not scores:
            raise NotFound(f"Run {run} has no item {item!r}. See: structdb runs")
        chosen = [one_of("method", name, scores) for name in names(methods)] or list(rows) or sorted(scores)
        figures = [scores[name] for name in chosen]
        if not rows or not document:
            return RunItem(item, "", "", "", chosen, Comparison.of([], [[] for _ in chosen], figures))
        summaries = [rows[name]["summary"].split("\n") for name in chosen]
        comparison = Comparison.of(rows[chosen[0]]["reference"].split("\n"), summaries, figures)
        return RunItem(*document, chosen, comparison)
