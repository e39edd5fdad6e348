"""Tables that are worked out from stored text: written, read through views, refilled and removed."""

import random
from datetime import date

import pytest
import sqlalchemy as sa

from structdb import models
from structdb.document import Edition
from structdb.errors import StoreError
from structdb.models import metadata
from structdb.store import catalog
from structdb.store.documents.derived import DERIVATIONS, DERIVED_TABLES, derive
from structdb.text.minhash import minhash, text_hash
from structdb.text.pipeline import tokenize_documents
from structdb.version import DERIVATION_VERSIONS
from tests.documents import add, document
from tests.reliability.support import every_row, execute

LINES = (
    "# Article 1: Definitions",
    "For the purposes of this Regulation:",
    "(a) ‘fee’ means a yearly payment.",
    "# Article 2: Fees",
    "1. Fees are due in May. Article 1 and Directive 95/46/EC apply.",
    "# Article 3",
    "This Regulation shall enter into force on the day following that of its publication.",
)
EDITION = Edition("Official Journal", None, "L", "7", date(2099, 1, 2))
ACT = document(*LINES, key="32099R0001", kind="act", edition=EDITION)
ARTICLE = document(*LINES, key="10.5555/fees", kind="article", abstract="Fees are due.")
NOTICE = document("Repealed by:", "Regulation (EU) 2100/1", key="02099R0002-21000101", kind="act")


def rows(store, query):
    with store.database.reading() as db:
        return db.rows(query)


def test_each_derived_table_has_its_model_and_each_derivation_its_version():
    assert [derivation.name for derivation in DERIVATIONS] == list(DERIVATION_VERSIONS)
    for derivation in DERIVATIONS:
        for table, columns in derivation.tables.items():
            assert metadata.tables[table].columns.keys() == ["id", "document_id", *columns]


def test_the_views_hold_an_act_as_data(store):
    add(store, ARTICLE, NOTICE, ACT)
    assert rows(
        store, "SELECT document_key, provision FROM sentences WHERE text LIKE 'Fees are due in%' ORDER BY 1"
    ) == [
        ("10.5555/fees", None),
        ("32099R0001", "art_2.1"),
    ]
    assert rows(store, "SELECT document_key, collection, language, term, provision FROM definitions") == [
        ("32099R0001", "default", "en", "fee", "art_1.a")
    ]
    assert rows(
        store, "SELECT kind, date, provision, is_general FROM dates WHERE kind = 'entry_into_force'"
    ) == [("entry_into_force", date(2099, 1, 3), "art_3", True)]
    assert rows(
        store,
        "SELECT r.provision, r.text, r.relation, r.target_work_key, r.target_provision, s.text "
        "FROM cross_references r JOIN sentences s USING (document_id, paragraph_id, sentence_id) "
        "WHERE r.document_key = '32099R0001' ORDER BY r.text",
    ) == [
        ("art_2.1", "Article 1", "cites", "32099R0001", "art_1", "Article 1 and Directive 95/46/EC apply."),
        (
            "art_2.1",
            "Directive 95/46/EC",
            "cites",
            "31995L0046",
            None,
            "Article 1 and Directive 95/46/EC apply.",
        ),
    ]
    with store.session() as session:
        _, notice, act = session.scalars(sa.select(models.Document).order_by(models.Document.id))
        assert (notice.repeal_notice.repealed_by, act.repeal_notice) == ('["Regulation (EU) 2100/1"]', None)
        assert act.definitions[0].paragraph.provision.name == "art_1.a"


FRAGMENTS = (
    *(
        "# ANNEX I",
        "## Article 2: Definitions",
        "# Preamble",
        "(a)",
        "1.",
        "‘fee’",
        "means",
        "(‘the Agency’)",
    ),
    *(
        "Articles 1 to 3",
        "of that Directive",
        "Regulation (EU) 2016/679",
        "is amended as follows:",
        "and",
        ".",
    ),
    *("It shall apply from", "31 February 2099", "Repealed by:", "\N{ZERO WIDTH SPACE}", "”", "("),
)


def test_any_act_gives_the_same_rows_when_it_is_read_back(duck):
    chance = random.Random(0)

    def lines(count):
        return [" ".join(chance.choices(FRAGMENTS, k=chance.randint(1, 6))) for _ in range(count)]

    add(duck, *(document(*lines(n % 12), key=f"32099R{n:04}", kind="act") for n in range(120)))
    assert duck.check() == []


def test_an_article_is_not_read_as_law():
    (article,) = tokenize_documents([ARTICLE])
    derive(article)
    assert list(article.derived) == ["fingerprint"]


def test_fingerprints_are_stored_with_their_documents(store):
    add(store, ACT, ARTICLE)
    fresh = tokenize_documents([ACT, ARTICLE])
    with store.database.reading() as db:
        entries = catalog.entries(db, catalog.Filter())
        assert [entry.text_hash for entry in entries] == list(map(text_hash, fresh))
        assert catalog.signatures(db, [entries[1].id]) == {entries[1].id: minhash(fresh[1])}


def test_derived_rows_go_with_their_document(store):
    add(store, ACT, NOTICE)
    assert all(every_row(store)[table] for table in DERIVED_TABLES)
    store.remove([ACT.key, NOTICE.key])
    assert not any(every_row(store)[table] for table in DERIVED_TABLES)


def test_newer_law_readers_fill_their_tables_again_and_touch_nothing_else(store, monkeypatch):
    add(store, ACT, ARTICLE, NOTICE)
    store.experiment(methods="lead,tfidf")
    execute(store, "UPDATE definition SET term = 'what older readers made of it'")
    before = every_row(store)

    monkeypatch.setitem(DERIVATION_VERSIONS, "law readers", DERIVATION_VERSIONS["law readers"] + 1)
    with pytest.raises(StoreError, match=r"law readers \d.* run: structdb upgrade"):
        store.list()
    assert store.upgrade().rederived == 2
    assert rows(store, "SELECT term FROM definitions") == [("fee",)]
    changed = {table for table, now in every_row(store).items() if now != before[table]}
    assert changed == {*DERIVED_TABLES, "derivation", "id_counter"} - {"fingerprint"}
    assert store.check() == []

    monkeypatch.setitem(DERIVATION_VERSIONS, "law readers", DERIVATION_VERSIONS["law readers"] - 1)
    with pytest.raises(StoreError, match="Upgrade structdb"):
        store.upgrade()
