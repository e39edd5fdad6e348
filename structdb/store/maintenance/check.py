"""Verifying a store, a window of rows at a time. Nothing is assumed of rows that are not yet verified."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from structdb import progress, ragged
from structdb.models import metadata
from structdb.store import catalog
from structdb.store.documents.derived import StoredIds, derived_tables
from structdb.store.documents.lexicon import stale_tokens
from structdb.store.documents.reader import read_documents
from structdb.store.documents.vocabulary import awaits_pruning
from structdb.store.engines.connection import Connection, in_ranges, integers
from structdb.store.maintenance import invariants
from structdb.store.search.windows import spans, windows

Found = Iterator[tuple[str, str, ArrayLike]]  # a table, a problem, and the ids of the rows that have it
_EXAMPLES = 5
_SCORES_AT_ONCE = 500_000
# A table, its column, and the table whose id that holds.
REFERENCES = [
    (table.name, column.name, key.column.table.name)
    for table in metadata.tables.values()
    for column in table.columns
    for key in column.foreign_keys
]


@dataclass(frozen=True)
class Damage:
    """One kind of problem in one table: how many rows have it, and the ids of the first few."""

    table: str
    problem: str
    rows: int
    ids: tuple[int, ...]

    def __str__(self) -> str:
        more = f" and {self.rows - len(self.ids):,} more" if self.rows > len(self.ids) else ""
        return f"{self.table} {', '.join(map(str, self.ids))}{more}: {self.problem}"


def check(db: Connection) -> list[Damage]:
    if absent := _absent_columns(db):
        return absent
    steps: list[Callable[[], Found]] = [partial(_whole_store, db)]
    counters = dict(db.rows("SELECT name, min(next_id) FROM id_counter GROUP BY name"))
    for table in metadata.tables.keys() - {"id_counter", "token_sentence"}:
        steps += [partial(_rows, db, table, where, counters.get(table, 1)) for where in windows(db, table)]
    steps += [partial(_documents, db, span) for span in spans(db, "document")]
    text = _Text(db, counters.get("token_sentence", 1))
    steps += [partial(text.rebuild, span) for span in spans(db, "token_sentence")]
    steps.append(text.leftovers)

    if damage := _run(steps, "Checking"):
        return damage
    # Documents can be read as wholes only now that their rows are known to be sound.
    batches = catalog.entry_batches(catalog.entries(db, catalog.Filter()))
    return _run([partial(_derived, db, batch) for batch in batches], "Checking derived tables")


def _run(steps: list[Callable[[], Found]], title: str) -> list[Damage]:
    found: dict[tuple[str, str], Damage] = {}
    with progress.bar(title, len(steps)) as advance:
        for step in steps:
            for table, problem, given in step():
                if len(ids := np.unique(given)):
                    so_far = found.get((table, problem), Damage(table, problem, 0, ()))
                    first = sorted({*so_far.ids, *ids[:_EXAMPLES].tolist()})[:_EXAMPLES]
                    found[table, problem] = Damage(table, problem, so_far.rows + len(ids), tuple(first))
            advance(1)
    return [found[key] for key in sorted(found)]


def _absent_columns(db: Connection) -> list[Damage]:
    there = set(
        db.rows(
            "SELECT table_name, column_name FROM information_schema.columns "
            "WHERE table_schema = current_schema()"
        )
    )
    absent = {
        table.name: [column.name for column in table.columns if (table.name, column.name) not in there]
        for table in metadata.tables.values()
    }
    return [Damage(table, f"lacks {', '.join(names)}", 0, ()) for table, names in absent.items() if names]


def _whole_store(db: Connection) -> Found:
    for table in metadata.tables:
        db.verify_storage(table)
    for table, problem, sql in invariants.OF_THE_STORE:
        yield table, problem, db.column(sql)
    yield "token", "its stem, pieces or flags are not the text pipeline's", list(stale_tokens(db))
    if db.value("SELECT count(*) FROM metric_scoring") > db.value(
        "SELECT coalesce(sum(units), 0) FROM score_set"
    ):
        for where in windows(db, "metric_scoring"):
            ids = np.sort(db.arrays(f"SELECT id FROM metric_scoring WHERE {where}")["id"])
            sets = db.arrays(
                f"SELECT first_id, units FROM score_set "
                f"WHERE first_id <= {ids[-1]} AND first_id + units > {ids[0]}"
            )
            opened = np.searchsorted(np.sort(sets["first_id"]), ids, "right")
            closed = np.searchsorted(np.sort(sets["first_id"] + sets["units"]), ids, "right")
            yield "metric_scoring", "belongs to no score set", ids[opened == closed]


def _rows(db: Connection, table: str, where: str, next_id: int) -> Found:
    """Ids and references."""
    references = {column: target for source, column, target in REFERENCES if source == table}
    rows = db.arrow(f"SELECT {', '.join(('id', *references))} FROM {table} WHERE {where}")
    ids = rows["id"].to_numpy()
    ordered = np.sort(ids)
    yield table, "the id is used twice", ordered[1:][np.diff(ordered) == 0]
    yield table, "id_counter would give this id again", ids[ids >= next_id]
    for column, target in references.items():
        if len(wanted := rows[column].unique().drop_null()):
            low, high = pc.min_max(wanted).as_py().values()
            there = db.arrow(
                f"SELECT id FROM {target} WHERE id BETWEEN {low} AND {high} "
                "AND id IN (SELECT value FROM wanted)",
                wanted=wanted,
            )["id"]
            lost = pc.and_not(rows[column].is_valid(), pc.is_in(rows[column], there.combine_chunks()))
            yield table, f"{column} names no {target}", ids[lost.to_numpy()]


def _documents(db: Connection, span: str) -> Found:
    for table, problem, sql in invariants.OF_DOCUMENTS:
        yield table, problem, db.column(sql.format(span=span))
    sets = db.rows(
        "SELECT id, first_id, units, document_id, metric_id, coalesce(reference_id, 0), coalesce(run_id, 0) "
        f"FROM score_set WHERE document_id {span} ORDER BY first_id"
    )
    for batch in catalog.batches(sets, lambda row: row[2] + 200, _SCORES_AT_ONCE):
        yield from _score_sets(db, np.array(batch))


def _derived(db: Connection, entries: list[catalog.Entry]) -> Found:
    ids = [entry.id for entry in entries]
    documents = read_documents(db, ids)
    for table, due in derived_tables(documents, StoredIds.of(documents)).items():
        stored = db.arrow(
            f"SELECT {', '.join(due.column_names)} FROM {table} "
            f"WHERE {in_ranges('document_id', ids)} ORDER BY document_id, id"
        )
        if not stored.cast(due.schema).equals(due):
            wrong = [id_ for id_ in ids if _rows_of(stored, id_) != _rows_of(due, id_)]
            yield "document", f"its rows in {table} are not those that its text gives", wrong


def _rows_of(rows: pa.Table, document_id: int) -> list[dict[str, object]]:
    return rows.filter(pc.field("document_id") == document_id).to_pylist()


def _score_sets(db: Connection, sets: np.ndarray) -> Found:
    ids, firsts, units, documents = sets.T[:4]
    rows = db.arrays(
        "SELECT id, metric_id, coalesce(reference_id, 0) AS reference, coalesce(run_id, 0) AS run, "
        "paragraph_id, coalesce(sentence_id, 0) AS sentence "
        f"FROM metric_scoring WHERE {in_ranges('id', firsts, np.maximum(units, 0))} ORDER BY id"
    )
    starts = np.searchsorted(rows["id"], sets[:, 1])
    whole = np.searchsorted(rows["id"], firsts + units) - starts == units
    yield "score_set", "some of its values are missing", ids[~whole]

    owner, at = np.repeat(np.flatnonzero(whole), units[whole]), ragged.spans(starts[whole], units[whole])
    labels = np.column_stack([rows[name][at] for name in ("metric_id", "reference", "run")])
    yield "score_set", "holds values of another set", ids[owner[(labels != sets[owner, 4:]).any(axis=1)]]

    # An item's set runs on through its other documents; any other stays in its own, in reading order.
    body = db.arrays(
        f"SELECT id, paragraph_id, document_id FROM sentence "
        f"WHERE is_body AND {in_ranges('document_id', documents)}"
    )
    own = sets[owner, 5] == 0
    owner, paragraph, sentence = owner[own], rows["paragraph_id"][at][own], rows["sentence"][at][own]
    by_sentence = sentence > 0
    unit = np.where(by_sentence, sentence, paragraph)
    wrong = _look_up(body["paragraph_id"], body["document_id"], paragraph) != documents[owner]
    wrong |= by_sentence & (_look_up(body["id"], body["paragraph_id"], sentence) != paragraph)
    wrong[1:] |= (np.diff(owner) == 0) & (np.diff(unit) <= 0)
    yield "score_set", "its units are not those of its document's body", ids[owner[wrong]]


def _index(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Where each wanted value is among the keys, or -1."""
    return pc.index_in(integers(wanted), integers(keys)).fill_null(-1).to_numpy()


def _look_up(keys: np.ndarray, values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    return np.append(values, [0])[_index(keys, wanted)]


class _Text:
    """Reads token_sentence once, in order."""

    def __init__(self, db: Connection, next_id: int) -> None:
        self.db, self.next_id, self.last_id = db, next_id, 0
        self.token_ids = db.arrays("SELECT id FROM token ORDER BY id")["id"]
        self.used = np.zeros(len(self.token_ids), bool)
        self.seen: list[str] = []

    def rebuild(self, span: str) -> Found:
        db = self.db
        rows = db.arrays(
            "SELECT id, sentence_id, position, token_id, space_after "
            f"FROM token_sentence WHERE sentence_id {span}"
        )
        order = np.lexsort((rows["position"], rows["sentence_id"]))
        ids, owners, positions, token_ids, spaces = (values[order] for values in rows.values())
        yield (
            "token_sentence",
            "the id is used twice or out of order",
            ids[np.diff(ids, prepend=self.last_id) <= 0],
        )
        yield "token_sentence", "id_counter would give this id again", ids[ids >= self.next_id]
        self.last_id = ids[-1]
        self.seen.append(span)

        tokens = db.arrow(
            """SELECT t.id, t.text, t.language,
                      coalesce(c.pieces, CASE WHEN t.kind = 'punctuation' THEN 0 ELSE 1 END) AS words
               FROM token t LEFT JOIN (
                   SELECT token_id, count(*) AS pieces FROM composed_token
                   WHERE token_id IN (SELECT value FROM wanted) GROUP BY 1) c ON c.token_id = t.id
               WHERE t.id IN (SELECT value FROM wanted)""",
            wanted=pc.unique(token_ids),
        )
        self.used[np.searchsorted(self.token_ids, tokens["id"].to_numpy())] = True
        token = _index(tokens["id"].to_numpy(), token_ids)
        yield "token_sentence", "token_id names no token", ids[token < 0]

        sentences = db.arrow(
            "SELECT s.id, s.text, s.tokens, s.words, d.language FROM sentence s "
            f"LEFT JOIN document d ON d.id = s.document_id WHERE s.id {span} ORDER BY s.id"
        )
        sentence_ids = sentences["id"].to_numpy()
        sentence = _index(sentence_ids, owners)
        yield "token_sentence", "sentence_id names no sentence", ids[sentence < 0]

        kept = (token >= 0) & (sentence >= 0)
        token, sentence = token[kept], sentence[kept]
        counts = np.bincount(sentence, minlength=len(sentences))
        starts = ragged.offsets(counts)
        plain = tokens["text"].combine_chunks()
        forms = pa.concat_arrays([plain, pc.binary_join_element_wise(plain, "", " ")])
        lists = pa.LargeListArray.from_arrays(starts, forms.take(token + len(plain) * spaces[kept]))
        differs = pc.not_equal(pc.binary_join(lists, ""), sentences["text"]).to_numpy()
        yield "sentence", "its tokens do not rebuild its text", sentence_ids[differs]

        words = np.bincount(sentence, tokens["words"].to_numpy()[token], len(sentences))
        miscounted = (counts != sentences["tokens"].to_numpy()) | (words != sentences["words"].to_numpy())
        miscounted[sentence[positions[kept] != ragged.positions(starts)]] = True
        yield "sentence", "its tokens' positions or counts are wrong", sentence_ids[miscounted]

        languages = tokens["language"].unique()
        of_token, of_sentence = (
            pc.index_in(table["language"], languages).fill_null(-1).to_numpy()
            for table in (tokens, sentences)
        )
        foreign = sentence[of_token[token] != of_sentence[sentence]]
        yield "sentence", "has tokens of another language than its document's", sentence_ids[foreign]

    def leftovers(self) -> Found:
        """Sentences in windows that have no token at all, and tokens that occur nowhere."""
        for span in set(spans(self.db, "sentence")) - set(self.seen):
            ids = self.db.arrays(f"SELECT id FROM sentence WHERE id {span}")["id"]
            yield "sentence", "its tokens do not rebuild its text", ids
        if not awaits_pruning(self.db):
            pieces = self.db.arrays("SELECT DISTINCT part_id FROM composed_token")["part_id"]
            yield "token", "no sentence uses it", np.setdiff1d(self.token_ids[~self.used], pieces)
