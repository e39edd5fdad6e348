"""What users' own methods have answered, kept so that nothing is asked twice."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from structdb.store import scores
from structdb.store.documents.writer import by_column
from structdb.store.engines.connection import Connection, in_ranges, strings


class Question(NamedTuple):
    document_id: int  # the first that the method was shown
    input_hash: str  # of all that it was shown
    budget: str | None  # None: any


def read(
    db: Connection, method: str, version: str, documents: Iterable[int]
) -> dict[Question, str | np.ndarray]:
    rows = db.rows(
        "SELECT document_id, input_hash, budget, value FROM answer "
        f"WHERE method = ? AND version = ? AND {in_ranges('document_id', documents)} ORDER BY id DESC",
        method,
        version,
    )
    return {Question(*question): _decoded(value) for *question, value in rows}


def _decoded(stored: str) -> str | np.ndarray:
    value = json.loads(stored)
    return value if isinstance(value, str) else np.array(value, float)


def add(db: Connection, method: str, version: str, new: Sequence[tuple[Question, str | np.ndarray]]) -> None:
    """JSON keeps whatever a string holds, even a NUL, and every digit of a score."""
    rows = [
        (*question, method, version, json.dumps(value if isinstance(value, str) else value.tolist()))
        for question, value in new
    ]
    with db.transaction():
        if rows and scores.all_exist(db, "document", [question.document_id for question, _ in new]):
            columns = by_column([*Question._fields, "method", "version", "value"], rows)
            db.insert("answer", {**columns, "budget": strings([question.budget for question, _ in new])})
