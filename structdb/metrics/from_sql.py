"""A user's SELECT as a metric."""

from __future__ import annotations

import hashlib
import re
import warnings
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from structdb.document import REFERENCE_KINDS
from structdb.errors import Note, QueryError, UsageError
from structdb.metrics.plan import sql_view
from structdb.metrics.registry import all_metrics, check_new_name
from structdb.metrics.scoring import ScoreReport
from structdb.store import scores
from structdb.store.catalog import Entry, body_units, entry_batches
from structdb.store.engines.connection import Connection
from structdb.store.scores import ScoreSet, SetKey
from structdb.tables import to_frame

_IDS = ("sentence_id", "paragraph_id")
_STRING_OR_COMMENT = re.compile(r"('[^']*')|--[^\n]*|/\*.*?\*/", re.DOTALL)
# What picks out the human summaries: a kind of section that is asked for, and not one that is left out.
_REFERENCE_KIND = re.compile(
    rf"(?:(?<![!<>])=|(?<!not )\b(?:i?like|in ?\([^)]*?)) ?'%?({'|'.join(REFERENCE_KINDS)})%?'", re.IGNORECASE
)
_REFERENCE_TABLES = {"summary_source", "run_score", "run_sentence"}
_SCORE_TABLES = {"metric_scoring", "scores"}


def check_name(name: str) -> None:
    check_new_name(name)
    if name in all_metrics():
        raise UsageError(f"{name} already names a Python metric. Give this one another with --name.")


def store_result(
    db: Connection, name: str, sql: str, result: pa.Table, documents: Sequence[Entry], label: bool
) -> ScoreReport:
    """Store a value for every body unit of the documents: 0 where the query gave none."""
    unit, ids, values = _columns(result)
    # A query may look at other documents, so its values as well as its text make the version.
    digest = hashlib.sha256(
        repr((sql.split(), label)).encode() + np.sort(values).astype(np.float32).tobytes()
    )
    if not label and (clue := _reads_reference(db, name, sql)):
        label = True
        warnings.warn(
            f"{name} is stored as a label, which cannot rank or be a feature: its query {clue}.",
            Note,
            stacklevel=2,
        )
    computed = absent = matched = 0
    with db.transaction():
        metric = scores.metric_id(db, name, sql_view(unit), digest.hexdigest()[:12], label, sql)
        for batch in entry_batches(documents):
            batch_ids = [entry.id for entry in batch]
            owner, paragraphs, sentences = body_units(db, batch_ids, unit)
            wanted = sentences if unit == "sentence" else paragraphs
            at = np.searchsorted(ids, wanted)
            present = np.append(ids, -1)[at] == wanted
            found = np.where(present, np.append(values, 0)[at], 0)
            absent, matched = absent + (~present).sum(), matched + present.sum()
            spans = map(slice, np.searchsorted(owner, batch_ids), np.searchsorted(owner, batch_ids, "right"))
            sets = [
                ScoreSet(SetKey(metric, id_), paragraphs[span], sentences[span], found[span])
                for id_, span in zip(batch_ids, spans, strict=True)
            ]
            computed += scores.write_sets(db, sets, batch_ids)
        if len(ids) and not matched:
            raise QueryError(f"None of the query's {len(ids):,} ids is a body {unit}'s. Nothing was stored.")
    if absent:
        warnings.warn(
            f"{name}: the query gave no value for {absent:,} body {unit}s, which score 0.", Note, stacklevel=2
        )
    return ScoreReport((name,), computed, len(documents) - computed)


def _reads_reference(db: Connection, name: str, sql: str) -> str | None:
    """What shows that the query's values may come from a human summary, if anything does."""
    sql = " ".join(_STRING_OR_COMMENT.sub(lambda found: found[1] or " ", sql).split())
    words = set(re.findall(r"\w+", re.sub(r"'[^']*'", " ", sql).lower()))
    if tables := words & _REFERENCE_TABLES:
        return f"reads {min(tables)}"
    if kind := _REFERENCE_KIND.search(sql):
        return f"asks for '{kind[1]}' (to leave summaries out, use is_body)"
    if not words & _SCORE_TABLES:
        return None
    stored = [row for row in scores.stored_metrics(db) if row.name != name]
    labels = {m.name for m in all_metrics().values() if m.label} | {m.name for m in stored if m.is_label}
    strings = set(re.findall(r"'([^']*)'", sql))
    if named := strings & labels - {name}:
        return f"reads the label {min(named)}"
    if any(row.is_label for row in stored) and strings.isdisjoint(row.name for row in stored):
        return "reads stored scores, labels among them, without naming a metric"
    return None


def _columns(result: pa.Table) -> tuple[str, np.ndarray, np.ndarray]:
    """The unit, and the ids in order with their values."""
    frame = to_frame(result).rename(columns=str.lower)
    key = next((name for name in _IDS if name in frame), None)
    others = [name for name in frame if name not in _IDS]
    if key is None or not ("value" in others or len(others) == 1):
        raise QueryError(
            "A metric's query returns sentence_id or paragraph_id, and value; this one returns "
            f"{', '.join(frame)}. Rename them with AS. Nothing was stored."
        )
    frame = frame[[key, "value" if "value" in others else others[0]]].dropna().sort_values(key)
    try:
        ids, values = frame.iloc[:, 0].to_numpy(np.int64), frame.iloc[:, 1].to_numpy(float)
    except (TypeError, ValueError):
        raise QueryError(f"A metric's {key} and value must be numbers. Nothing was stored.") from None
    if (ids != frame.iloc[:, 0].to_numpy(float)).any():
        raise QueryError(f"A metric's {key} must be whole numbers. Nothing was stored.")
    if len(repeated := ids[1:][ids[1:] == ids[:-1]]):
        raise QueryError(f"The query gives several values for {key} {repeated[0]}. Nothing was stored.")
    if len(infinite := ids[np.isinf(values)]):
        raise QueryError(
            f"The value for {key} {infinite[0]} is infinite. Divide by NULLIF(x, 0). Nothing was stored."
        )
    return key.removesuffix("_id"), ids, values
