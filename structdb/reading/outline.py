"""What `show` tells of one document."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from typing import Any

from structdb.store.engines.connection import Connection


@dataclass(frozen=True)
class Heading:
    position: int
    depth: int
    kind: str
    label: str | None
    title: str | None
    path: str
    words: int  # of prose, with its subsections'


@dataclass(frozen=True, repr=False)
class Outline:
    key: str
    collection: str
    language: str
    kind: str
    title: str
    work_key: str
    published_on: str | None
    journal: str | None
    volume: str | None
    issue: str | None
    sentences: int
    tokens: int
    body_words: int
    words_kept: int
    words_left_out: dict[str, int]  # by reason
    keywords: list[str]
    covers: list[str]  # the works that a summary page summarises
    sections: list[Heading]

    @staticmethod
    def read(db: Connection, document: int) -> Outline:
        own = f"document_id = {document}"
        *facts, left_out = db.rows(
            "SELECT d.key, d.collection, d.language, d.kind, d.title, d.work_key, CAST(d.published_on AS "
            "TEXT), "
            f"j.name, e.volume, e.issue, d.sentences, d.tokens, d.body_words, "
            f"(SELECT coalesce(sum(words), 0) FROM sentence WHERE {own}), d.left_out FROM document d "
            "LEFT JOIN edition e ON e.id = d.edition_id LEFT JOIN journal j ON j.id = e.journal_id WHERE "
            f"d.id = {document}"
        )[0]
        keywords = db.column(
            f"SELECT text FROM sentence WHERE {own} AND id IN (SELECT sentence_id FROM keyword WHERE "
            f"{own}) ORDER BY id"
        )
        covers = db.column(
            f"SELECT work_key FROM summary_source WHERE section_id IN (SELECT id FROM section WHERE {own} "
            "AND kind = 'summary') ORDER BY position"
        )
        depth: dict[int | None, int] = {None: -1}
        sections = []
        for id_, parent, position, *rest in db.rows(
            f"SELECT id, parent_id, position, kind, label, title, path, words FROM section WHERE {own} "
            "AND kind <> 'front' ORDER BY id"
        ):
            depth[id_] = depth[parent] + 1
            sections.append(Heading(position, depth[id_], *rest))
        values: list[Any] = [*facts, json.loads(left_out), keywords, covers, sections]
        return Outline(*values)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __repr__(self) -> str:
        left_out = ", ".join(f"{reason} {count:,}" for reason, count in self.words_left_out.items())
        facts = {
            "Key": f"{self.key} ({self.kind}, {self.language}, collection {self.collection})",
            "Work": self.work_key if self.work_key != self.key else "",
            "Published": " ".join(filter(None, (self.journal, self.volume, self.issue, self.published_on))),
            "Summarises": ", ".join(self.covers),
            "Keywords": "; ".join(self.keywords),
            "Kept": f"{self.words_kept:,} words ({self.body_words:,} body), {self.sentences:,} sentences",
            "Left out": f"{sum(self.words_left_out.values()):,} words"
            + (f": {left_out}" if left_out else ""),
        }
        lines = [self.title, "", *(f"{name + ':':<12}{value}" for name, value in facts.items() if value), ""]
        for section in self.sections:
            name = " ".join(filter(None, (section.label, section.title)))
            lines.append(
                f"{'  ' * section.depth}{name}{' ' if name else ''}[{section.kind}, {section.words:,} words]"
            )
        return "\n".join(lines).strip()
