"""The tables of distinct words: token, simple_token, composed_token and stem."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from structdb import ragged
from structdb.store.engines.connection import Connection, integers, strings
from structdb.text.tokens import KINDS, PUNCTUATION, Vocabulary

_WANTED = "IN (SELECT value FROM wanted)"
_UNPRUNED = "unpruned"  # a row of id_counter, so that a command that was cut off leaves its mark


def _find_or_allocate(
    db: Connection, table: str, language: str, texts: pa.Array
) -> tuple[np.ndarray, np.ndarray]:
    """The ids of distinct strings, and which of them are new and still to be inserted."""
    known = db.arrow(
        f"SELECT id, text FROM {table} WHERE language = ? AND text {_WANTED}", language, wanted=texts
    )
    found = known["id"].take(pc.index_in(texts, known["text"].combine_chunks()))
    ids = found.fill_null(0).to_numpy().astype(np.int32)
    new = np.flatnonzero(ids == 0)
    ids[new] = db.allocate(table, len(new)) + np.arange(len(new))
    return ids, new


def intern(db: Connection, vocabulary: Vocabulary, used: np.ndarray) -> np.ndarray:
    """Store those of the used tokens that are new. Returns the store's id for each token of the batch."""
    needed = np.zeros(len(vocabulary), bool)
    needed[used] = True
    needed[ragged.gather(vocabulary.parts, vocabulary.part_starts, np.flatnonzero(needed))[0]] = True
    rows = np.flatnonzero(needed)
    language, text = vocabulary.language, strings(vocabulary.text)
    ids = np.zeros(len(vocabulary), np.int32)
    ids[rows], unseen = _find_or_allocate(db, "token", language, text.take(rows))
    new = rows[unseen]
    db.insert(
        "token",
        {
            "id": ids[new],
            "text": text.take(new),
            "lower": strings(vocabulary.lower).take(new),
            "language": pa.repeat(language, len(new)),
            "kind": strings(KINDS).take(vocabulary.kind[new]),
            "is_stopword": vocabulary.is_stopword[new],
        },
    )

    pieces = np.diff(vocabulary.part_starts)[new]
    simple, composed = new[pieces == 1], new[pieces > 1]
    stems = strings(vocabulary.stem).take(simple).dictionary_encode()
    stem_ids, unseen = _find_or_allocate(db, "stem", language, stems.dictionary)
    db.insert(
        "stem",
        {
            "id": stem_ids[unseen],
            "text": stems.dictionary.take(unseen),
            "language": pa.repeat(language, len(unseen)),
        },
    )
    db.insert("simple_token", {"token_id": ids[simple], "stem_id": stem_ids[stems.indices.to_numpy()]})
    parts, starts = ragged.gather(vocabulary.parts, vocabulary.part_starts, composed)
    db.insert(
        "composed_token",
        {
            "token_id": ids[composed][ragged.owners(starts)],
            "position": ragged.positions(starts),
            "part_id": ids[parts],
        },
    )
    return ids


def read_vocabulary(db: Connection, language: str, token_ids: np.ndarray) -> tuple[Vocabulary, np.ndarray]:
    """The vocabulary of these occurrences, and the occurrences as indexes into it."""
    encoded = pa.array(token_ids).dictionary_encode()
    used = encoded.dictionary.to_numpy()
    composed = db.arrays(
        f"SELECT token_id, part_id FROM composed_token WHERE token_id {_WANTED} ORDER BY token_id, position",
        wanted=integers(used),
    )
    ids = np.union1d(used, composed["part_id"])
    tokens = db.arrow(
        f"""SELECT t.text, t.lower, t.kind, t.is_stopword, m.text AS stem
            FROM token t
            LEFT JOIN (SELECT token_id, text FROM simple_token JOIN stem ON stem.id = stem_id
                       WHERE token_id {_WANTED}) m ON m.token_id = t.id
            WHERE t.id {_WANTED} ORDER BY t.id""",
        wanted=integers(ids),
    )
    kind = pc.index_in(tokens["kind"], strings(KINDS)).to_numpy().astype(np.int8)
    pieces = np.bincount(np.searchsorted(ids, composed["token_id"]), minlength=len(ids))
    starts = ragged.offsets(np.where(pieces > 0, pieces, kind != PUNCTUATION))
    parts = ragged.owners(starts).astype(np.int32)
    parts[pieces[parts] > 0] = np.searchsorted(ids, composed["part_id"])
    text, lower, stem = (tokens[name].to_numpy().tolist() for name in ("text", "lower", "stem"))
    vocabulary = Vocabulary(
        language, text, lower, kind, tokens["is_stopword"].to_numpy(), stem, parts, starts
    )
    return vocabulary, np.searchsorted(ids, used).astype(np.int32)[encoded.indices.to_numpy()]


def awaits_pruning(db: Connection) -> bool:
    return bool(db.value("SELECT count(*) FROM id_counter WHERE name = ?", _UNPRUNED))


def mark_for_pruning(db: Connection) -> None:
    """Finding unused words reads all of token_sentence, so a command does it once, and not for each batch."""
    db.allocate(_UNPRUNED, 1)


def prune(db: Connection) -> None:
    """If documents were deleted, forget the tokens, pieces and stems that no sentence uses any more."""

    def unreferenced(table: str, referrer: str, column: str) -> np.ndarray:
        used = db.arrays(f"SELECT DISTINCT {column} AS id FROM {referrer}")["id"]
        return np.setdiff1d(db.arrays(f"SELECT id FROM {table}")["id"], used, assume_unique=True)

    with db.transaction():
        if not awaits_pruning(db):
            return
        unused = unreferenced("token", "token_sentence", "token_id")
        db.rows(f"DELETE FROM composed_token WHERE token_id {_WANTED}", wanted=integers(unused))
        gone = integers(np.intersect1d(unused, unreferenced("token", "composed_token", "part_id")))
        db.rows(f"DELETE FROM simple_token WHERE token_id {_WANTED}", wanted=gone)
        db.rows(f"DELETE FROM token WHERE id {_WANTED}", wanted=gone)
        stems = integers(unreferenced("stem", "simple_token", "stem_id"))
        db.rows(f"DELETE FROM stem WHERE id {_WANTED}", wanted=stems)
        db.rows("DELETE FROM id_counter WHERE name = ?", _UNPRUNED)
