"""A word, stem or phrase in context, and how its occurrences are spread."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

from structdb import ragged, tables
from structdb.store import catalog
from structdb.store.concordance import Phrase, read_lines, section_kinds
from structdb.store.connection import Connection
from structdb.summarizers.summary import NOT_MATHS

_IDENTITY = ["key", "collection", "language"]
_CONTEXT = 40  # characters on each side, in a terminal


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
        query: str,
        stem: bool,
        key: str | None,
        where: catalog.Filter,
        section: str | None,
        window: slice,
    ) -> Concordance:
        documents = _documents(db, key, where)
        phrase = Phrase(db, query, stem, documents["language"].unique().tolist())
        firsts = documents["first_sentence_id"].to_numpy()
        ends = firsts + documents["sentences"].to_numpy()
        found = phrase.occurrences(db, firsts.min(initial=2**31 - 1), ends.max(initial=1) - 1)
        # A document's sentences have consecutive ids, so its occurrences are one slice of those found.
        starts = np.searchsorted(found, firsts)
        counts = np.searchsorted(found, ends) - starts
        sentences = found[ragged.spans(starts, counts)]
        hits = pd.DataFrame(
            {
                "document": ragged.owners(ragged.offsets(counts)),
                "sentence": sentences,
                "nth": ragged.positions(ragged.run_starts(sentences)),
                "section": section_kinds(db, sentences),
            }
        )
        if section:
            hits = hits[hits["section"] == section.lower().replace("-", "_")]
        by_document = documents[[*_IDENTITY, "title"]].assign(
            hits=np.bincount(hits["document"], minlength=len(documents))
        )
        by_section = hits.groupby("section").size().reset_index(name="hits")
        lines = _lines(db, phrase, documents, hits.iloc[window])
        return Concordance(len(hits), lines, _most_first(by_document), _most_first(by_section))

    @property
    def headline(self) -> str:
        documents = len(self.by_document)
        shown = f"; {len(self.lines):,} shown" if len(self.lines) < self.total else ""
        return f"{self.total:,} hit{'s' * (self.total != 1)} in {documents:,} document{'s' * (documents != 1)}{shown}."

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
        return f'<div class="{NOT_MATHS}"><table>{rows}</table><p>{self.headline}</p></div>'


def _documents(db: Connection, key: str | None, where: catalog.Filter) -> pd.DataFrame:
    """In an order that depends on neither the engine nor the order of loading."""
    condition, params = where.sql()
    if key:
        condition += f" AND id = {catalog.find(db, [key], where)[0].id}"
    rows = db.arrow(
        f"SELECT key, collection, language, title, first_sentence_id, sentences FROM document WHERE {condition}",
        *params,
    )
    return tables.to_frame(rows.sort_by([(name, "ascending") for name in _IDENTITY]))


def _most_first(counts: pd.DataFrame) -> pd.DataFrame:
    return counts[counts["hits"] > 0].sort_values("hits", ascending=False, kind="stable", ignore_index=True)


def _lines(db: Connection, phrase: Phrase, documents: pd.DataFrame, hits: pd.DataFrame) -> pd.DataFrame:
    texts = read_lines(db, hits["sentence"].to_numpy())
    owners = tables.rows_of(documents[[*_IDENTITY, "first_sentence_id"]].iloc[hits["document"]])
    rows, spans = [], {}
    for (key, collection, language, first), sentence, nth in zip(
        owners, hits["sentence"].tolist(), hits["nth"].tolist(), strict=True
    ):
        path, text = texts[sentence]
        if sentence not in spans:
            spans[sentence] = [match.span() for match in phrase.patterns[language].finditer(text)]
        # The pattern misses a token that was cut from an overlong word; its sentence is shown unmarked.
        start, end = spans[sentence][nth] if nth < len(spans[sentence]) else (0, 0)
        rows.append(
            (key, collection, language, sentence - first, path, text[:start], text[start:end], text[end:])
        )
    return pd.DataFrame(rows, columns=[*_IDENTITY, "position", "path", "left", "match", "right"])
