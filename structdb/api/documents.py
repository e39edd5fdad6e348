"""Loading, listing, linking, tagging and removing documents."""

from __future__ import annotations

import builtins
import re
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING

from structdb import progress, tables
from structdb.api.base import Base
from structdb.arguments import FilePath, Names, Paths, Rows, listed, narrowed_to
from structdb.errors import Note, UsageError
from structdb.store import catalog
from structdb.store.catalog import DEFAULT_COLLECTION, Filter

if TYPE_CHECKING:
    import pandas as pd

    from structdb.store.documents.loading import LoadReport


class Documents(Base):
    def load(
        self,
        paths: Paths | Rows,
        *,
        collection: str | None = None,
        language: str | None = None,
        columns: Mapping[str, Names] | None = None,
        replace: bool = False,
        jobs: int = 1,
        cluster: str | None = None,
    ) -> LoadReport:
        """Load files, folders and archives, or a DataFrame, an Arrow table, a Hugging Face Dataset or dicts.

        `columns` names the fields that do not have a usual name, as in `{"text": "judgment"}`.
        A bad file or row is named in the report's `refused`; the rest load.
        """
        from structdb.loaders.columns import Columns
        from structdb.loaders.inputs import open_input
        from structdb.store.documents.loading import load
        from structdb.text.language import get_language

        collection = collection or DEFAULT_COLLECTION
        if not re.fullmatch(r"\w([\w .-]{0,98}[\w.-])?", collection):
            raise UsageError(
                f"{collection!r} cannot name a collection: use up to 100 letters, digits, '_', '-' or '.'."
            )
        language = language and get_language(language).code
        named = Columns.parse(columns)
        sources, size = open_input(paths, self.database.path, named)
        with self._writing(jobs, cluster, create=True) as runner:
            return load(runner, sources, size, collection, language, named, replace)

    def list(
        self, *, collection: Names | None = None, language: Names | None = None, kind: Names | None = None
    ) -> pd.DataFrame:
        """A row for each document."""
        where = Filter(collection, language, kind)
        with self.database.reading() as db:
            return tables.to_frame(catalog.listing(db, where))

    def stats(
        self, *, collection: Names | None = None, language: Names | None = None, kind: Names | None = None
    ) -> pd.DataFrame:
        """Counts for each collection, language and kind."""
        where = Filter(collection, language, kind)
        with self.database.reading() as db:
            return tables.to_frame(catalog.totals(db, where))

    def link(
        self,
        summary: str,
        keys: Paths,
        *,
        collection: Names | None = None,
        language: Names | None = None,
    ) -> builtins.list[str]:
        """Say which acts a summary page covers, in order, in place of its links. Returns their work keys."""
        from structdb.law.references import cited_work
        from structdb.loaders.eurlex.celex import find_celex, work_key
        from structdb.store.documents import edits

        if not listed(keys):
            raise UsageError("Name at least one act.")
        with self.database.writing() as db, db.transaction():
            (page,) = catalog.find(db, [summary], Filter(collection, language))
            if page.has_body:
                raise UsageError(
                    f"{page.key} is not a summary page. Give the summary's key first, then the acts'."
                )
            stored = {
                e.key.lower(): e.work_key for e in catalog.entries(db, Filter(page.collection)) if e.has_body
            }
            works = []
            for key in listed(keys):
                work = stored.get(key.lower()) or work_key(find_celex(key) or "")
                work = (
                    work
                    or catalog.work_named(db, key, stored.values())
                    or cited_work(key, page.language)
                    or ""
                )
                if not work:
                    raise UsageError(
                        f"{key} is neither a stored document's key nor a CELEX number or citation. "
                        "Nothing was changed."
                    )
                works.append(work)
            works = [*dict.fromkeys(works)]
            edits.link(db, page.id, works)
        if absent := [work for work in works if work not in stored.values()]:
            warnings.warn(f"Not loaded yet: {', '.join(absent)}.", Note, stacklevel=2)
        return works

    def remove(self, keys: Paths, *, collection: Names | None = None, language: Names | None = None) -> int:
        """Remove documents, with their scores and the words that no other uses: all of them or none."""
        from structdb.store.documents import edits

        with self.database.writing() as db:
            with db.transaction():
                found = catalog.find(db, listed(keys), Filter(collection, language))
                ids = {entry.id for entry in found}
                edits.remove(db, sorted(ids))
            db.after_bulk_write()
        for name, entry in zip(listed(keys), found, strict=True):
            if name.lower() != entry.key.lower():
                warnings.warn(f"{name} stood for {entry.key}.", Note, stacklevel=2)
        return len(ids)

    def tag(
        self,
        model: FilePath,
        keys: Paths | None = None,
        *,
        collection: Names | None = None,
        language: Names | None = None,
        kind: Names | None = None,
    ) -> int:
        """Store parts of speech from a spaCy pipeline, for documents in its language. Returns how many."""
        from structdb.store.documents import edits
        from structdb.store.documents.reader import read_documents
        from structdb.text.tagging import Tagger

        tagger = Tagger(str(model))
        with self.database.writing() as db:
            chosen = catalog.choose(db, narrowed_to(keys, "keys"), Filter(collection, language, kind))
            fitting = [entry for entry in chosen if tagger.language in (entry.language, "xx")]
            if others := len(chosen) - len(fitting):
                warnings.warn(
                    f"{others:,} documents are not in {tagger.language}, and were not tagged.",
                    Note,
                    stacklevel=2,
                )
            todo = [entry for entry in fitting if entry.tagger != tagger.name]
            with progress.bar("Tagging", len(todo)) as advance:
                for batch in catalog.entry_batches(todo, 100_000):
                    ids = [entry.id for entry in batch]
                    edits.set_tags(db, ids, tagger.tag(read_documents(db, ids)), tagger.name)
                    advance(len(ids))
            db.after_bulk_write()
        return len(todo)
