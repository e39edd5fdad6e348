"""The headed parts of human summaries: each is a summary on the topic that its heading names."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from structdb.store.engines.connection import Connection, in_ranges

TOPICS = "topics"  # as a kind of reference


class HeadedPart(NamedTuple):
    heading: str
    sentence_ids: list[int]
    sentences: list[str]
    words: list[int]


def part_id(item: str, number: int) -> str:
    return f"{item}#{number}"


def part_number(item: str) -> int:
    """From 1, or 0 if the item is a whole summary. A key may hold "#", but the language after it cannot."""
    return int(item.rpartition("@")[2].partition("#")[2] or 0)


def summary_sentences(db: Connection, sections: Sequence[int]) -> Iterable[tuple[int, bool, int, str, int]]:
    """Under each of these sections, without its own heading: section, is a heading, id, text and words."""
    if not sections:
        return []
    own = in_ranges(
        "document_id", db.column(f"SELECT document_id FROM section WHERE {in_ranges('id', sections)}")
    )
    return db.rows(
        f"WITH RECURSIVE nodes AS (SELECT id, parent_id, title FROM section WHERE {own}), "
        f"under(root, id) AS (SELECT id, id FROM nodes WHERE {in_ranges('id', sections)} "
        "UNION ALL SELECT root, nodes.id FROM under JOIN nodes ON nodes.parent_id = under.id) "
        "SELECT root, p.kind = 'heading', s.id, s.text, s.words FROM under JOIN nodes ON nodes.id = root "
        f"JOIN (SELECT id, section_id, kind FROM paragraph WHERE {own}) p ON p.section_id = under.id "
        f"JOIN (SELECT id, paragraph_id, text, words FROM sentence WHERE {own}) s ON s.paragraph_id = p.id "
        "WHERE p.kind <> 'heading' OR lower(s.text) <> lower(coalesce(nodes.title, '')) ORDER BY root, s.id"
    )


def headed_parts(db: Connection, sections: Sequence[int]) -> dict[int, list[HeadedPart]]:
    """By section. A part runs from one heading to the next."""
    found: dict[int, list[HeadedPart]] = defaultdict(list)
    for section, is_heading, id_, text, words in summary_sentences(db, sections):
        if is_heading:
            found[section].append(HeadedPart(text, [], [], []))
        elif parts := found[section]:
            parts[-1].sentence_ids.append(id_)
            parts[-1].sentences.append(text)
            parts[-1].words.append(words)
    return found
