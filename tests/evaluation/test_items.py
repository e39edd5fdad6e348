from structdb.evaluation.items import find_items
from structdb.store.catalog import Filter
from tests.documents import add, document, summary_page


def act(key, text="The fees are due in May.", **fields):
    return document(text, key=key, kind="act", **fields)


def items_of(store, **options):
    with store.database.reading() as db:
        items = find_items(db, Filter(), **options)
    return {i.id: [items.entries[id_].key for id_ in i.document_ids] for i in items.kept}, items.skipped


def test_each_skipped_item_has_its_reason(store):
    add(
        store,
        summary_page("good", ["B", "A"], "Pay fees."),
        summary_page("old", ["A"], None),
        summary_page("partial", ["A", "Z"], "Pay fees."),
        summary_page("loose", [], "Pay fees."),
        summary_page("bg", ["A"], "Такси.", language="bg"),
        summary_page("long", ["A"], "Pay the fees in May or else."),
        act("A"),
        act("B"),
        document("A body.", key="bare", kind="article"),
        document(key="hollow", kind="article", abstract="An abstract."),
    )
    assert items_of(store) == (
        {"summary:good@en": ["B", "A"]},
        {
            "no Key points": ["summary:old@en"],
            "act missing": ["summary:partial@en"],
            "not linked to an act": ["summary:loose@en"],
            "wrong language": ["summary:bg@bg"],
            "summary longer than the text": ["summary:long@en"],
            "no abstract": ["bare@en"],
            "no body": ["hollow@en"],
        },
    )
    assert "summary:old@en" in items_of(store, reference="summary")[0]


def test_the_latest_consolidation_stands_in_until_the_original_is_loaded(store):
    versions = [act(f"02016R0679-{day}", work_key="32016R0679") for day in ("20200101", "20160504")]
    add(store, summary_page("s", ["32016R0679"], "Pay fees."), *versions)
    add(store, act("32016R0679"), collection="elsewhere")
    assert items_of(store)[0] == {"summary:s@en": ["02016R0679-20200101"]}
    store.score("rouge1_label", collection="default")
    add(store, act("32016R0679"))
    assert items_of(store)[0] == {"summary:s@en": ["32016R0679"]}
    assert store.sql("SELECT * FROM metric_scoring").empty
