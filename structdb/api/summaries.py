"""Summarising files and stored documents, and training models to do it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from structdb.api.base import Base, Paths, listed
from structdb.errors import StructdbError, UsageError

if TYPE_CHECKING:
    from structdb.summarizers.model import Model
    from structdb.summarizers.summary import Summary


class Summaries(Base):
    def summarize(
        self,
        targets: Paths,
        method: str | None = None,
        *,
        explain: bool = False,
        on_error: Callable[[StructdbError], None] | None = None,
        **options: Any,
    ) -> list[Summary]:
        """Summarise stored keys, files or folders; files need no store. Nothing is written.

        The options are words, sentences or ratio; model, seed and encoder; the view's; and collection
        and language. A target that fails raises, unless `on_error` takes the error.
        """
        from structdb.api.summarizing import Summarizer

        return Summarizer(self.database, method, explain, options).run(listed(targets), on_error)

    def train(
        self,
        method: str = "learned",
        out: str | Path | None = None,
        *,
        overwrite: bool = False,
        jobs: int = 1,
        **options: Any,
    ) -> Model:
        """Train `learned` or `structextsum` on every stored item, and save the model if `out` is given."""
        from dataclasses import replace

        from structdb.atomic import check_free
        from structdb.evaluation.design import Design
        from structdb.evaluation.experiment import choose_items, train

        design = Design.of(methods=[method], **options)
        if not design.trained:
            raise UsageError(f"{method} is not trained. Choose learned or structextsum.")
        if out:
            check_free(out, overwrite)
        with self._writing(jobs) as session:
            items = choose_items(session.db, design)
            items.kept = [replace(item, fold=-1) for item in items.kept]
            (model,) = train(session, design, design.trained[0], items, [0])
        model.meta |= {
            "items": len(items.kept),
            "works": sorted({work for item in items.kept for work in item.works}),
            "languages": sorted({item.language for item in items.kept}),
            "view": str(design.view),
        }
        if out:
            model.save(out, overwrite)
        return model
