import json
import random
import re
import threading

import pytest

import structdb
from structdb.document import Document, Paragraph, Section
from structdb.errors import NotFound, UsageError
from structdb.store import catalog
from tests.documents import add, document


@pytest.fixture(params=["scanned", "kept"])
def searched(request, library):
    if request.param == "kept":
        assert library.keep_words() == 5
    return library


def matches(store, words, **options):
    return store.search(words, **options).lines["match"].tolist()


def test_a_phrase_is_shown_in_its_sentences_and_counted(searched):
    found = searched.search("HARBOUR  fee")
    assert found.lines[["key", "position", "path", "left", "match", "right"]].values.tolist()[:2] == [
        ["32099R0001", 5, "Article 1(1)(a)", "a ", "harbour fee", " for each day;"],
        ["32099R0001", 7, "Article 1(2)", "The ", "harbour-fee", " list is public."],
    ]
    assert found.total == 3
    assert found.by_document[["key", "hits"]].values.tolist() == [["32099R0001", 2], ["summary:fees", 1]]
    assert found.by_section.values.tolist() == [["article", 2], ["key_points", 1]]


def test_what_matches(searched):
    assert matches(searched, "fees") == ["fees", "Fees", "fees"]
    assert matches(searched, "harbour fee", stem=True, kind="act") == [
        *("Harbour fees", "harbour fee", "harbour-fee")
    ]
    assert matches(searched, '"article 5(1)"') == ["Article 5(1)"]
    assert matches(searched, "ТАКСА") == ["такса"]
    assert matches(searched, "такса", stem=True) == ["такса", "Таксите"]
    assert matches(searched, "<script>", limit=1) == ["<script>"]
    for absent in ("harb", "fee harbour", "%", "ports. Scope", "x' OR 1=1 --", "\0", "\ud800"):
        assert searched.search(absent).total == 0, absent


WRITTEN = {
    "en": [
        "Take 1/5, not 1.5 or 1,5 or 1-5 or 1–5, under points 1, 5 and 9.",
        "‘Personal data’ means 3 µg or 4 μg; personal data means more [a^b] \\ c.",
    ],
    "fr": ["Le règlement de l’Union, ou de l'Union, où les décisions de l‘Union valent."],
    "de": ["Die Maßnahmen in İzmir und Łódź."],
    "el": ["Της προστασίας και ΤΗΣ ΠΡΟΣΤΑΣΙΑΣ."],
    "bg": ["Регламент за „защита“ и защита по регламента, а не регламентиране.", "Кой член, кои членове?"],
}
FOUND = {
    "1/5": ["1/5"],
    "1.5": ["1.5"],
    "1,5": ["1,5"],
    "1, 5": ["1, 5"],
    "1-5": ["1-5", "1–5"],
    "/": [],
    "[a^b] \\": ["[a^b] \\"],
    "'personal data' means": ["‘Personal data’ means"],
    '"personal data" means': ["‘Personal data’ means"],
    "«защита»": ["„защита“"],
    **{f"l{mark}Union": ["l’Union", "l'Union", "l‘Union"] for mark in "'’‘`´"},
    **{f"{micro}g": ["µg", "μg"] for micro in "µμ"},
    **{word: ["προστασίας", "ΠΡΟΣΤΑΣΙΑΣ"] for word in ("ΠΡΟΣΤΑΣΙΑΣ", "προστασίας", "προστασιασ")},
    "reglement": ["règlement"],
    "ou": ["ou", "où"],
    "où": ["où"],
    "MASSNAHMEN in izmir und lodz": ["Maßnahmen in İzmir und Łódź"],
    "кои": ["кои"],
}
FOUND_BY_STEM = {
    "регламент": ["Регламент", "регламента"],
    "регламента": ["Регламент", "регламента"],
    "члена": ["член", "членове"],
    "les decision": ["les décisions"],
    "1/5": ["1/5"],
}


def test_a_word_is_found_however_it_was_typed(store):
    for language, lines in WRITTEN.items():
        add(store, document(*lines, key=language, language=language))
    for _ in ("scanned", "kept"):
        assert {query: matches(store, query) for query in FOUND} == FOUND
        assert {query: matches(store, query, stem=True) for query in FOUND_BY_STEM} == FOUND_BY_STEM
        store.keep_words()


def test_a_title_is_found_however_it_was_typed(duck):
    add(duck, document("Texte.", title="Règlement de l’Union"), document("Autre.", key="b", title="Avis"))
    assert duck.library("REGLEMENT l'union")["title"].tolist() == ["Règlement de l’Union"]


def test_filters_narrow_the_counts_and_a_limit_does_not(searched):
    assert matches(searched, "harbour", section="preamble") == ["Harbour"]
    assert matches(searched, "harbour", section="key-points") == ["harbour"]
    assert matches(searched, "harbour", section="annex") == []
    assert searched.search("harbour", key="32099r0001", language="en").total == 4
    assert searched.search("harbour", collection="other").total == 0
    part = searched.search("harbour", limit=2, offset=1)
    assert (part.total, part.lines["position"].tolist()) == (5, [1, 5])
    assert searched.search("harbour", offset=99).lines.empty


def test_wrong_searches_are_refused(duck_library):
    for words in ("", ' "" ', "fee " * 51):
        with pytest.raises(UsageError, match="up to 50 words"):
            duck_library.search(words)
    with pytest.raises(UsageError, match="negative"):
        duck_library.search("fee", limit=-1)
    with pytest.raises(NotFound):
        duck_library.search("fee", key="absent")


def test_random_text_agrees_with_a_regular_expression(store, monkeypatch):
    """Some documents are kept, in several batches, and the rest are scanned."""
    rng = random.Random(0)
    words, gaps = ["ab", "AB", "abc", "é", "да", "7"], [" ", " ", "-", "/", ", ", " ("]

    def line():
        return "".join(rng.choice(words) + rng.choice(gaps) for _ in range(rng.randrange(9))) + "ab"

    lines = {f"d{i}": [line() for _ in range(6)] for i in range(9)}
    monkeypatch.setattr(catalog, "BATCH_TOKENS", 120)
    for i, key in enumerate(rng.sample(sorted(lines), len(lines))):
        add(store, document(*lines[key], key=key, language=rng.choice(["en", "bg"])))
        if i == 5:
            store.keep_words()
    for query in ("ab", "é", "7 ab", "ab ab", "ab-да ab", "abc, ab", "("):
        parts = re.findall(r"\w+|[,(]", query)
        pattern = "[ /-]?".join(rf"\b{part}\b" if part.isalnum() else re.escape(part) for part in parts)
        expected = [
            [key, text[: found.start(1)], found[1], text[found.end(1) :]]
            for key in lines
            for text in lines[key]
            for found in re.finditer(f"(?=({pattern}))", text, re.I)
        ]
        assert expected, query
        for offset in (0, 3):
            found = store.search(query, offset=offset).lines[["key", "left", "match", "right"]]
            assert found.values.tolist() == expected[offset:], query


def test_a_page_may_begin_inside_a_sentence(duck):
    add(duck, document("Go, go-GO!"))
    assert [matches(duck, "go", offset=i, limit=1) for i in range(3)] == [["Go"], ["go"], ["GO"]]


def test_a_recital_is_named_by_its_label(store):
    recitals = [Paragraph("Fees vary.", "recital", "(7)"), Paragraph("Fees rise.", "recital")]
    add(store, Document("a", "en", "act", "", [Section("preamble", children=recitals)]))
    assert store.search("fees").lines["path"].tolist() == ["Recital 7", "Recital 7"]  # it goes on


def test_words_without_spaces_and_overlong_ones_are_found(duck):
    add(duck, document("Data 個人情報保護 and " + "ACGT" * 120 + " end."))
    assert matches(duck, "情報") == ["情報"]
    assert matches(duck, "acgt" * 120 + " end") == ["ACGT" * 120 + " end"]


def test_kept_words_are_never_stale(store):
    add(store, document("Old fees.", key="a"), document("More fees.", key="b"), document("Fees.", key="c"))
    store.keep_words()
    add(store, document("New dues.", key="a"), document("Late fees.", key="d"), replace=True)
    store.remove("c")
    for _ in ("before they are read again", "and after"):
        assert store.search("fees").lines["key"].tolist() == ["b", "d"]
        assert store.search("dues").total == 1
        assert store.keep_words() == 3


def test_kept_words_outlive_a_store_that_is_made_anew(duck):
    add(duck, document("Same fees.", key="a"), document("Old dues.", key="b"))
    duck.keep_words()
    duck.database.path.unlink()
    add(duck, document("Same fees.", key="a"), document("Dues, more fees.", key="b"))
    assert duck.search("fees").lines["left"].tolist() == ["Same ", "Dues, more "]
    assert duck.search("old").total == 0


def test_what_does_not_fit_in_memory_is_scanned(duck, monkeypatch):
    monkeypatch.setattr(catalog, "BATCH_TOKENS", 4)
    add(duck, *(document("Fees are due.", key=key) for key in "abc"))
    assert duck._kept.fill(duck.database, limit=9) == 2
    assert duck.search("due").total == 3


def test_new_documents_are_kept_once_a_search_has_met_them(duck):
    add(duck, document("Fees.", key="a"))
    following = duck.follow_words(stop := threading.Event())
    assert next(following) == 1
    add(structdb.open(duck.database.path), document("Fees.", key="b"))
    assert duck.search("fees").total == 2
    assert next(following) == 2
    stop.set()
    assert list(following) == []


def test_the_command_prints_lines_and_counts(duck_library, run):
    def search(*arguments):
        return run("search", *arguments, "--db", duck_library.database)

    table = search("harbour", "fee", "--limit", 2)
    first, second = table.stdout.splitlines()
    assert first.index("[harbour fee]") == second.index("[harbour-fee]")
    assert table.stderr == "3 hits in 2 documents; 2 shown. Raise --limit for more.\n"
    assert len(json.loads(search("fee", "--stem", "--format", "json").stdout)) == 7
    assert search("pilot", "--count", "section", "--format", "csv").stdout == "section,hits\narticle,1\n"
    assert ",'=,SUM," in search("sum", "--format", "csv").stdout
    assert (search("absent").exit_code, search("absent").stdout) == (0, "")
