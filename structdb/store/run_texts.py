"""A run's summaries and references as text, exactly as they were scored."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from structdb.errors import NotFound
from structdb.store.engines.connection import Connection, in_ranges, strings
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
        references = _references(db, [row[2] for row in batch])
        for item, key, reference in batch:
            for method in methods:
                summary = "\n".join(summaries[item, method])
                yield {
                    "item": item,
                    "key": key,
                    "method": method,
                    "summary": summary,
                    "reference": references[reference],
                }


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


def _references(db: Connection, sections: list[int]) -> dict[int, str]:
    documents = db.column(f"SELECT document_id FROM section WHERE {in_ranges('id', sections)}")
    own = in_ranges("document_id", documents)
    rows = db.rows(
        f"WITH RECURSIVE nodes AS (SELECT id, parent_id FROM section WHERE {own}), "
        f"under(root, id) AS (SELECT id, id FROM nodes WHERE {in_ranges('id', sections)} "
        "UNION ALL SELECT root, nodes.id FROM under JOIN nodes ON nodes.parent_id = under.id) "
        "SELECT root, string_agg(s.text, chr(10) ORDER BY s.id) FROM under "
        f"JOIN (SELECT id, section_id FROM paragraph WHERE kind <> 'heading' AND {own}) p ON p.section_id "
        "= under.id "
        f"JOIN (SELECT id, paragraph_id, text FROM sentence WHERE {own}) s ON s.paragraph_id = p.id GROUP "
        "BY root"
    )
    return dict(rows)
