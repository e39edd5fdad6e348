"""Comparing the stored vocabulary with what the installed text pipeline makes of the same words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from structdb.errors import StructdbError
from structdb.store.engines.connection import Connection
from structdb.store.search.windows import spans
from structdb.text.tokens import KINDS, tokenize


def stale_tokens(db: Connection) -> Iterator[int]:
    """Those whose lower case, kind, stop flag, stem or pieces are not what loading would store today."""
    for span in spans(db, "token"):
        pieces = defaultdict(list)
        for token_id, text in db.rows(
            "SELECT c.token_id, t.text FROM composed_token c JOIN token t ON t.id = c.part_id "
            f"WHERE c.token_id {span} ORDER BY c.token_id, c.position"
        ):
            pieces[token_id].append(text)
        by_language = defaultdict(list)
        for language, *row in db.rows(
            "SELECT t.language, t.id, t.text, t.lower, t.kind, t.is_stopword, m.text FROM token t "
            f"LEFT JOIN simple_token i ON i.token_id = t.id AND i.token_id {span} "
            f"LEFT JOIN stem m ON m.id = i.stem_id AND m.language = t.language WHERE t.id {span}"
        ):
            by_language[language].append(row)
        for language, rows in by_language.items():
            today = _describe([row[1] for row in rows if row[1]], language)
            for id_, text, *facts in rows:
                if today.get(text) != (*facts, pieces.get(id_)):
                    yield id_


def _describe(texts: list[str], language: str) -> dict[str, tuple[object, ...]]:
    try:
        words = tokenize(texts, language)[0]
    except StructdbError:  # no such language
        return {}
    parts, starts = [words.text[part] for part in words.parts.tolist()], words.part_starts.tolist()
    pieces = [parts[a:b] if b - a > 1 else None for a, b in pairwise(starts)]
    kinds = [KINDS[kind] for kind in words.kind.tolist()]
    facts = zip(words.lower, kinds, words.is_stopword.tolist(), words.stem, pieces, strict=True)
    return dict(zip(words.text, facts, strict=True))
