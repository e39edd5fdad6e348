"""A run's summaries and references as text, exactly as they were scored."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from structdb.errors import NotFound
from structdb.store.engines.connection import Connection, strings
from structdb.store.topics import headed_parts, part_number, summary_sentences
from structdb.text.tokens import first_words

_ITEMS_AT_ONCE = 500


def run_summaries(db: Connection, run: int, only: str | None = None) -> Iterator[dict[str, str]]:
    """`item`, `key`, `method`, `summary` and `reference`, with a sentence on each line."""
    methods = db.column("SELECT method FROM run_method WHERE run_id = ? ORDER BY position", run)
    items = sorted(db.rows("SELECT item, key, reference_id FROM run_item WHERE run_id = ?", run))
    items = [row for row in items if only in (None, row[0])]
    if gone := [item for item, _, reference in items if reference is None]:
        raise NotFound(
            f"Run {run} is outdated: the text of {gone[0]} has changed or gone. Run the experiment again."
        )
    for start in range(0, len(items), _ITEMS_AT_ONCE):
        batch = items[start : start + _ITEMS_AT_ONCE]
        summaries = _summaries(db, run, [row[0] for row in batch])
        references = _references(db, [(item, section) for item, _, section in batch])
        for item, key, _ in batch:
            for method in methods:
                summary = "\n".join(summaries[item, method])
                yield {
                    "item": item,
                    "key": key,
                    "method": method,
                    "summary": summary,
                    "reference": references[item],
                }


def further_references(db: Connection, run: int) -> dict[str, list[str]]:
    """By item: its references after the first, where a data set gave several."""
    item_of = dict(
        db.rows(
            "SELECT other.id, r.item FROM run_item r JOIN section first ON first.id = r.reference_id "
            "JOIN document d ON d.id = first.document_id "
            "JOIN section other ON other.document_id = d.id AND other.kind = first.kind "
            "WHERE r.run_id = ? AND d.kind = 'text' AND other.id > first.id AND other.words > 0",
            run,
        )
    )
    found = defaultdict(list)
    for section, text in _references(db, [(str(section), section) for section in sorted(item_of)]).items():
        found[item_of[int(section)]].append(text)
    return found


def _summaries(db: Connection, run: int, items: list[str]) -> dict[tuple[str, str], list[str]]:
    lines: dict[tuple[str, str], list[str]] = defaultdict(list)
    mine = "r.run_id = ? AND r.item IN (SELECT value FROM wanted)"
    for item, method, text in db.rows(
        f"SELECT item, method, summary FROM run_summary r WHERE {mine}", run, wanted=strings(items)
    ):
        lines[item, method].append(text)
    for item, method, kept, words, text in db.rows(
        "SELECT item, method, min(kept), sum(words), string_agg(text, chr(10) ORDER BY id) FROM ("
        "SELECT r.item, r.method, r.position, r.words AS kept, s.words, s.text, s.id "
        f"FROM run_sentence r JOIN sentence s ON s.id = r.sentence_id WHERE {mine} UNION ALL "
        "SELECT r.item, r.method, r.position, r.words, s.words, s.text, s.id "
        "FROM run_sentence r JOIN sentence s ON s.paragraph_id = r.paragraph_id WHERE r.sentence_id IS "
        f"NULL AND {mine}"
        ") chosen GROUP BY item, method, position ORDER BY position",
        run,
        run,
        wanted=strings(items),
    ):
        lines[item, method].append(first_words(text, kept) if kept < words else text)
    return lines


def _references(db: Connection, items: list[tuple[str, int]]) -> dict[str, str]:
    """By item, each given with its section."""
    parts = headed_parts(db, [section for item, section in items if part_number(item)])
    whole: dict[int, list[str]] = defaultdict(list)
    for section, is_heading, _, text, _ in summary_sentences(db, [section for _, section in items]):
        whole[section] += [] if is_heading else [text]
    return {
        item: "\n".join(parts[section][n - 1].sentences if (n := part_number(item)) else whole[section])
        for item, section in items
    }
