"""`check` finds each kind of damage."""

import json
from contextlib import suppress

import pytest

import structdb
from structdb.store.maintenance.check import REFERENCES, check
from tests.reliability.support import execute

SENTENCE = "(SELECT id FROM sentence WHERE text = 'Fees are due in May.')"
SET = "(SELECT min(id) FROM score_set WHERE units > 2 AND reference_id IS NULL)"
VALUE = f"(SELECT first_id FROM score_set WHERE id = {SET})"


def token(text):
    return f"(SELECT id FROM token WHERE text = '{text}')"


# The damage, the table at fault, and words of the problem.
DAMAGE = [
    (f"UPDATE sentence SET text = 'Fees are due in June.' WHERE id = {SENTENCE}", "sentence", "rebuild"),
    (f"UPDATE token_sentence SET space_after = true WHERE sentence_id = {SENTENCE}", "sentence", "rebuild"),
    (f"DELETE FROM token_sentence WHERE sentence_id = {SENTENCE} AND position = 2", "sentence", "rebuild"),
    (f"DELETE FROM token_sentence WHERE sentence_id = {SENTENCE}", "sentence", "rebuild"),
    ("DELETE FROM token_sentence", "sentence", "rebuild"),
    (f"UPDATE token_sentence SET token_id = {token('cats')} WHERE id = 1", "sentence", "rebuild"),
    ("INSERT INTO token_sentence SELECT * FROM token_sentence WHERE id = 1", "token_sentence", "twice"),
    ("UPDATE token_sentence SET position = position + 1", "sentence", "positions"),
    (f"UPDATE sentence SET words = 1 WHERE id = {SENTENCE}", "sentence", "counts"),
    (f"DELETE FROM sentence WHERE id = {SENTENCE}", "document", "sentences are not numbered"),
    ("UPDATE paragraph SET position = 0", "document", "paragraphs are not numbered"),
    ("DELETE FROM section WHERE document_id = 1", "document", "no sections"),
    ("DELETE FROM document WHERE id = 1", "sentence", "names no document"),
    ("UPDATE document SET tokens = tokens + 1", "document", "counts"),
    ("UPDATE document SET language = 'de' WHERE language = 'bg'", "sentence", "another language"),
    ("UPDATE section SET parent_id = id", "section", "parent_id is out of place"),
    ("UPDATE paragraph SET lead_in_id = id", "paragraph", "lead_in_id is out of place"),
    ("UPDATE sentence SET paragraph_id = 1", "sentence", "paragraph_id is out of place"),
    ("DELETE FROM keyword", "sentence", "keyword"),
    ("DELETE FROM summary_source", "section", "summary_source"),
    ("UPDATE summary_source SET position = 1", "section", "links"),
    ("UPDATE token SET is_stopword = true WHERE text = 'cats'", "token", "pipeline"),
    ("UPDATE stem SET text = 'kitten' WHERE text = 'cat'", "token", "pipeline"),
    (f"DELETE FROM simple_token WHERE token_id = {token('cats')}", "token", "pipeline"),
    ("DELETE FROM composed_token WHERE position = 0", "token", "pieces are not numbered"),
    ("INSERT INTO token VALUES (0, '~', '~', 'en', 'punctuation', false)", "token", "no sentence uses"),
    ("INSERT INTO stem VALUES (0, 'stray', 'en')", "stem", "no token"),
    ("INSERT INTO journal SELECT 0, name, issn FROM journal", "journal", "the same name"),
    ("INSERT INTO origin SELECT 0, 10000, 1, NULL", "origin", "names no document"),
    ("UPDATE id_counter SET next_id = 2 WHERE name = 'sentence'", "sentence", "id_counter"),
    ("DELETE FROM id_counter WHERE name = 'token_sentence'", "token_sentence", "id_counter"),
    (f"DELETE FROM metric_scoring WHERE id = {VALUE} + 1", "score_set", "missing"),
    (f"DELETE FROM score_set WHERE id = {SET}", "metric_scoring", "no score set"),
    (f"UPDATE metric_scoring SET metric_id = metric_id + 1 WHERE id = {VALUE}", "score_set", "another set"),
    (f"UPDATE metric_scoring SET paragraph_id = 1 WHERE id = {VALUE}", "score_set", "body"),
    ("DELETE FROM run_score WHERE id = 1", "run", "lacks scores"),
    ("DELETE FROM origin WHERE document_id = 1", "document", "origin"),
    ("DELETE FROM fingerprint WHERE document_id = 1", "document", "fingerprint"),
    ("UPDATE fingerprint SET minhash = reverse(minhash)", "document", "fingerprint"),
    ("UPDATE provision SET name = 'art_9' WHERE name = 'art_2'", "document", "in provision"),
    ("UPDATE cross_reference SET target_provision = NULL", "document", "in cross_reference"),
    ("UPDATE definition SET sentence_id = sentence_id + 1", "document", "in definition"),
    ("DELETE FROM key_date", "document", "in key_date"),
    ("UPDATE repeal_notice SET document_id = 1", "document", "in repeal_notice"),
    ("ALTER TABLE metric DROP COLUMN sql", "metric", "lacks sql"),
]


class Undo(Exception):
    pass


def problems_after(db, *statements):
    with suppress(Undo), db.transaction():
        for statement in statements:
            db.rows(statement)
        found = check(db)
        raise Undo
    return found


def test_each_kind_of_damage_is_found(filled):
    with structdb.open(filled).database.writing() as db:
        assert check(db) == []
        for statement, table, words in DAMAGE:
            found = problems_after(db, statement)
            assert any(d.table == table and words in d.problem for d in found), (statement, found)


@pytest.mark.parametrize("engine", ["duckdb"])
def test_an_id_used_twice_is_found_where_no_primary_key_prevents_it(filled):
    with structdb.open(filled).database.writing() as db:
        found = problems_after(db, "INSERT INTO keyword SELECT * FROM keyword")
    assert ("keyword", "the id is used twice") in {(damage.table, damage.problem) for damage in found}


def test_each_reference_is_verified(filled):
    assert len(REFERENCES) > 30
    with structdb.open(filled).database.writing() as db:
        found = problems_after(
            db, *(f"UPDATE {t} SET {c} = 10000 + id WHERE id = 1" for t, c, _ in REFERENCES)
        )
    named = {(damage.table, damage.problem, damage.ids) for damage in found}
    assert [(t, c) for t, c, target in REFERENCES if (t, f"{c} names no {target}", (1,)) not in named] == []


def test_the_command_names_the_rows_and_exits_with_1(filled, run):
    assert run("check", "--db", filled).stdout == "No problems found.\n"
    execute(structdb.open(filled), "UPDATE sentence SET text = 'x' WHERE id BETWEEN 3 AND 9")
    done = run("check", "--db", filled)
    assert done.exit_code == 1
    assert done.stdout == "sentence 3, 4, 5, 6, 7 and 2 more: its tokens do not rebuild its text\n"
    assert json.loads(run("check", "--db", filled, "--format", "json").stdout)[0]["rows"] == 7


@pytest.mark.parametrize("engine", ["duckdb"])
@pytest.mark.parametrize("cut", [False, True])
def test_a_file_with_changed_or_missing_bytes_is_reported(filled, run, cut):
    """The bytes are in a column that no rule reads, and long enough to have blocks of their own."""
    store = structdb.open(filled)
    execute(store, "UPDATE run_summary SET summary = repeat('Bees fly. ', 100000)", "CHECKPOINT")
    path = store.database.path
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2] if cut else data.replace(b"Bees fly. " * 3, b"Bees sit. " * 3))
    done = run("check", "--db", filled)
    assert done.exit_code == 1
    assert "is damaged" in done.stderr and "backup" in done.stderr
