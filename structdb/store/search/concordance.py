"""A word, stem or phrase in context, and how its occurrences are spread."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

from structdb import ragged, tables
from structdb.store import catalog
from structdb.store.engines.connection import Connection
from structdb.store.search.matching import locate
from structdb.store.search.occurrences import KeptWords, Phrase, Text, occurrences, read_lines

_IDENTITY = ["key", "collection", "language"]
_CONTEXT = 40  # characters on each side, in a terminal
_LINES_AT_ONCE = 50_000


@dataclass(frozen=True, repr=False)
class Concordance:
    """`left`, `match` and `right` make up the whole sentence."""

    total: int
    lines: pd.DataFrame  # key, collection, language, position, path, left, match, right
    by_document: pd.DataFrame  # key, collection, language, title, hits
    by_section: pd.DataFrame  # section, hits

    @staticmethod
    def find(
        db: Connection,
        kept: KeptWords,
        query: str,
        stem: bool,
        key: str | None,
        where: catalog.Filter,
        section: str | None,
        window: slice,
    ) -> Concordance:
        documents = _documents(db, key, where)
        texts = list(map(Text, *(documents[name].tolist() for name in Text._fields)))
        phrase = Phrase(query, stem, {text.language for text in texts})
        (sentences, sections), starts = occurrences(db, phrase, texts, kept)
        kinds, codes = sections.dictionary.to_pylist(), sections.indices.to_numpy()
        if section:
            kind = section.lower().replace("-", "_")
            own = np.flatnonzero(codes == (kinds.index(kind) if kind in kinds else -1))
            sentences, codes, starts = sentences[own], codes[own], np.searchsorted(own, starts)
        by_document = documents[[*_IDENTITY, "title"]].assign(hits=np.diff(starts))
        by_section = pd.DataFrame({"section": kinds, "hits": np.bincount(codes, minlength=len(kinds))})
        return Concordance(
            len(sentences),
            _lines(db, phrase, documents, sentences, starts, range(len(sentences))[window]),
            _most_first(by_document),
            _most_first(by_section.sort_values("section")),
        )

    @property
    def headline(self) -> str:
        hits, documents = self.total, len(self.by_document)
        shown = f"; {len(self.lines):,} shown" if len(self.lines) < self.total else ""
        return f"{hits:,} hit{'s' * (hits != 1)} in {documents:,} document{'s' * (documents != 1)}{shown}."

    @property
    def text(self) -> str:
        """The lines, with their matches one under another."""
        width = max(map(len, self.lines["key"]), default=0)
        lines = [
            f"{line.key:<{width}}  {line.left[-_CONTEXT:]:>{_CONTEXT}}[{line.match}]"
            f"{line.right[:_CONTEXT]:<{_CONTEXT}}  {line.path}".rstrip()
            for line in self.lines.itertuples()
        ]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"{self.text}\n{self.headline}".lstrip()

    def _repr_html_(self) -> str:
        rows = "".join(
            f'<tr><td>{escape(line.key)}</td><td>{escape(line.path)}</td><td style="text-align: left">'
            f"{escape(line.left)}<mark>{escape(line.match)}</mark>{escape(line.right)}</td></tr>"
            for line in self.lines.itertuples()
        )
        return f'<div class="{tables.NOT_MATHS}"><table>{rows}</table><p>{self.headline}</p></div>'


def _documents(db: Connection, key: str | None, where: catalog.Filter) -> pd.DataFrame:
    """In an order that depends on neither the engine nor the order of loading."""
    condition, params = where.sql()
    if key:
        condition += f" AND id = {catalog.find(db, [key], where)[0].id}"
    rows = db.arrow(
        f"SELECT key, collection, title, {', '.join(Text._fields)} FROM document WHERE {condition}",
        *params,
    )
    return tables.to_frame(rows.sort_by([(name, "ascending") for name in _IDENTITY]))


def _most_first(counts: pd.DataFrame) -> pd.DataFrame:
    return counts[counts["hits"] > 0].sort_values("hits", ascending=False, kind="stable", ignore_index=True)


def _lines(
    db: Connection,
    phrase: Phrase,
    documents: pd.DataFrame,
    sentences: np.ndarray,
    starts: np.ndarray,
    shown: range,
) -> pd.DataFrame:
    """`sentences` has a value for each hit, and `starts` is each document's offset among them."""
    hits = np.arange(shown.start, shown.stop)
    owners = documents.iloc[np.searchsorted(starts, hits, "right") - 1].reset_index(drop=True)
    # Which of its sentence's hits each one is; the first one's may begin before those that are shown.
    own = sentences[hits]
    nth = ragged.positions(ragged.run_starts(own))
    if len(own):
        nth[own == own[0]] += np.count_nonzero(sentences[: shown.start] == own[0])
    cells = np.empty((len(hits), 4), object)
    for language, rows in owners.groupby("language").indices.items():
        for part in np.array_split(rows, len(rows) // _LINES_AT_ONCE + 1):
            distinct, line = np.unique(own[part], return_inverse=True)
            read = read_lines(db, distinct)
            runs, lefts, rights = locate(read["text"].tolist(), language, phrase.parts[language])
            at = np.searchsorted(runs, line) + nth[part]
            found = [
                (path, text[:left], text[left:right], text[right:])
                for path, text, left, right in zip(
                    read["path"][line], read["text"][line], lefts[at], rights[at], strict=True
                )
            ]
            cells[part] = np.array(found, object)
    columns = dict(zip(("path", "left", "match", "right"), cells.T, strict=True))
    return owners[_IDENTITY].assign(position=own - owners["first_sentence_id"], **columns)
