"""The store as a metric's query sees it: definitions that stand in for its tables and views."""

from __future__ import annotations

import re
from collections.abc import Collection

from structdb.store import introspection
from structdb.store.engines.connection import Connection, in_ranges

CURRENT_SCORES = "current_scores"  # the caller's table of up-to-date values, with metric_scoring's columns

# In this order, each keeps the rows that belong to those kept before it.
_VISIBLE = {
    "document": "kind <> 'summary'",
    "section": "(is_body OR kind = 'front') AND document_id IN (SELECT id FROM document)",
    "paragraph": "section_id IN (SELECT id FROM section)",
    "sentence": "paragraph_id IN (SELECT id FROM paragraph)",
    "token_sentence": "sentence_id IN (SELECT id FROM sentence)",
    "composed_token": "token_id IN (SELECT token_id FROM token_sentence)",
    "token": "id IN (SELECT token_id FROM token_sentence UNION SELECT part_id FROM composed_token)",
    "simple_token": "token_id IN (SELECT id FROM token)",
    "stem": "id IN (SELECT stem_id FROM simple_token)",
    "summary_source": "FALSE",
    "run": "FALSE",
    "answer": "FALSE",
}
# Any other table or view goes by the first of these columns that it has.
_BY_COLUMN = {"run_id": "FALSE"} | {
    f"{table}_id": f"{table}_id IN (SELECT id FROM {table})"
    for table in ("sentence", "paragraph", "section", "document")
}
_SCORING = "id, value, metric_id, paragraph_id, sentence_id, reference_id, run_id"
_SCORES = """
SELECT u.document_key, u.language, u.section_path, u.position, u.text, m.name AS metric, m.view AS "view",
       v.value, u.collection, v.paragraph_id, v.sentence_id, v.reference_id, v.run_id
FROM metric_scoring v JOIN metric m ON m.id = v.metric_id JOIN """


def for_query(db: Connection, metric_ids: Collection[int], is_label: bool) -> dict[str, str]:
    """The values of these metrics are the current ones. A feature sees no others, no summary and no run."""
    views, scoring = {}, f"SELECT {_SCORING} FROM {CURRENT_SCORES}"
    if is_label:
        others = f"NOT ({in_ranges('metric_id', metric_ids)})"
        scoring += f" UNION ALL SELECT {_SCORING} FROM {{stored}}.metric_scoring WHERE {others}"
    else:
        kept = _conditions(db) | {"metric": in_ranges("id", metric_ids)}
        views = {name: f"SELECT * FROM {{stored}}.{name} WHERE {rule}" for name, rule in kept.items()}
        del views["metric_scoring"], views["scores"]  # defined last, as they use the others
    return views | {
        "metric_scoring": scoring,
        "scores": f"{_SCORES} sentences u ON u.sentence_id = v.sentence_id UNION ALL "
        f"{_SCORES} paragraphs u ON u.paragraph_id = v.paragraph_id WHERE v.sentence_id IS NULL",
    }


def _conditions(db: Connection) -> dict[str, str]:
    conditions = dict(_VISIBLE)
    # A server's schema may hold the user's own tables too, with any names and types.
    columns = [c for c in introspection.columns(db) if c[3] == "integer" and re.fullmatch("[a-z_]+", c[0])]
    for wanted, condition in _BY_COLUMN.items():
        for table, _, column, _ in columns:
            if column == wanted:
                conditions.setdefault(table, condition)
    return conditions
