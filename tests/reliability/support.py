"""Made-up articles in any number, and what a store holds in a form that does not depend on its ids."""

import hashlib
import random
import re
import signal
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from structdb.metrics import scoring
from structdb.models import metadata
from structdb.store.documents import loading

ROOT = Path(__file__).parents[2]


def articles(folder, count, edition=0):
    """Variations on the examples. All share words, and each has some that no other has."""
    folder.mkdir(parents=True, exist_ok=True)
    models = [path.read_text("utf-8") for path in sorted((ROOT / "examples/articles").glob("*.xml"))]
    for number in range(count):
        text = re.sub('(?<=pub-id-type="doi">)[^<]*', key(number), models[number % len(models)], count=1)
        (folder / f"{number:04}.xml").write_text(_varied(text, random.Random(f"{number} {edition}")), "utf-8")
    return folder


def use_small_batches(assign=setattr):
    """Two articles a batch, so that a few files give many commits. A test passes `monkeypatch.setattr`."""
    assign(loading, "BATCH_BYTES", 20_000)
    assign(scoring.subject_batches, "__defaults__", (2_500,))


def key(number):
    return f"10.5555/made-up.{number}"


def _varied(text, chance):
    return re.sub("</p>", lambda _: f" It is w{chance.randrange(999)}-x{chance.randrange(10**6)}.</p>", text)


# The first column names the part of the store that a row belongs to.
_PARTS = {
    "document": """SELECT d.key, d.language, d.title, d.content_hash, d.tokens, j.name, e.volume, e.issue
        FROM document d LEFT JOIN edition e ON e.id = d.edition_id
        LEFT JOIN journal j ON j.id = e.journal_id""",
    "text": """SELECT document_key, position, section_path, paragraph_kind, label, text, is_body
        FROM sentences""",
    "links": """SELECT d.key, c.position, l.position, l.work_key FROM summary_source l
        JOIN section c ON c.id = l.section_id JOIN document d ON d.id = c.document_id""",
    "scores": """SELECT document_key || ' ' || metric, "view", position, value FROM scores
        WHERE run_id IS NULL""",
    "words": """SELECT 'all', t.text, t.lower, t.kind, t.is_stopword, m.text FROM token t
        LEFT JOIN simple_token i ON i.token_id = t.id LEFT JOIN stem m ON m.id = i.stem_id""",
}


def content(store):
    """A digest of each document, each score set and the vocabulary. `check` ties the tokens to the text."""
    parts = defaultdict(list)
    with store.database.reading() as db:
        for kind, sql in _PARTS.items():
            for name, *row in db.rows(sql):
                parts[kind, name].append(repr(row))
    return {part: hashlib.sha1("".join(sorted(rows)).encode()).hexdigest() for part, rows in parts.items()}


def every_row(store):
    """Ids and all, whatever the store's version."""
    with closing(store.database.connect()) as db:
        return {table: sorted(db.rows(f"SELECT * FROM {table}"), key=repr) for table in metadata.tables}


def execute(store, *statements):
    with closing(store.database.connect(write=True)) as db:
        return [db.rows(statement) for statement in statements][-1]


def alembic(target, *arguments):
    """Alembic's own command line, in this process. It exits on an error."""
    from alembic.config import main

    main(["-c", str(ROOT / "alembic.ini"), "-x", f"db={target}", *arguments])


def python(code, *arguments, **options):
    """Start a process that has `structdb`, `cli` and `sys`, and works in small batches."""
    start = (
        "import sys, structdb; from structdb.cli import cli; "
        "from tests.reliability.support import use_small_batches; use_small_batches()"
    )
    command = [sys.executable, "-c", f"{start}\n{code}", *map(str, arguments)]
    return subprocess.Popen(command, cwd=ROOT, **options)


def kill_at_append(table, count, *arguments):
    """Run a command that dies by kill -9 just after it has appended to a table so many times."""
    code = f"""
import os
from structdb.store.engines.duck import DuckConnection
from structdb.store.engines.postgres import PostgresConnection
seen = []
for kind in (DuckConnection, PostgresConnection):
    def append(db, table, rows, original=kind.append):
        original(db, table, rows)
        seen.append(table)
        if seen.count({table!r}) == {count}:
            os.kill(os.getpid(), 9)
    kind.append = append
cli()"""
    assert python(code, *arguments).wait() == -signal.SIGKILL


def wait_for(condition, seconds=120):
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.01)
    return result
