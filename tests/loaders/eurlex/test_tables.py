"""An act's tables: kept as rows, outside the body."""

import structdb
from structdb.loaders import read, walk
from tests.loaders.eurlex.pages import journal_page, load, outline, p
from tests.loaders.helpers import load as load_any
from tests.loaders.test_reloading import as_an_older_version_stored
from tests.loaders.test_word import docx, item
from tests.loaders.test_word import p as word_paragraph

ARTICLE = p("ti-art", "Article 1") + p("normal", "Kites from the countries in the Annex may be flown.")


def table(*rows):
    return f'<table class="oj-table">{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'


def cells(*texts):
    return "".join(f"<td>{p('oj-tbl-txt', text)}</td>" for text in texts)


def act(path, *countries):
    annex = p("doc-ti", "ANNEX") + table(*(cells(name, "see Article 1") for name in countries))
    path.write_text(
        journal_page(ARTICLE + annex * bool(countries) + p("doc-ti", "ANNEX") * (not countries)), "utf-8"
    )
    return path


def test_a_row_has_the_cells_that_span_it_and_no_note_calls():
    call = '<a href="#ntr1-E0001">(<span class="super">1</span>)</a>'
    rows = [
        '<td rowspan="2">Peru</td>' + cells(f"kites{call}", "5"),
        cells("drones", "7"),
        cells("", ""),
        cells("▼M1"),
    ]
    document = load(journal_page(ARTICLE + table(*rows) + p("normal", "Fees are due.")))
    assert outline(document)[2:] == [" row Peru | kites | 5", " row Peru | drones | 7", " text Fees are due."]


def test_a_table_does_not_end_a_list():
    body = p("ti-art", "Article 1") + p("normal", "It covers:", "(a) kites;") + table(cells("Peru", "5"))
    assert outline(load(journal_page(body + p("normal", "(b) drones."))))[2:] == [
        " item (a) kites; < It",
        " row Peru | 5",
        " item (b) drones. < It",
    ]


def test_an_act_in_word_keeps_its_rows():
    row = "".join(f"<w:tc>{word_paragraph(text)}</w:tc>" for text in ("Peru", "5"))
    rule = item("Each kite shall carry a lamp that is kept in good order.")
    body = word_paragraph("Lamps", "Art") + rule
    assert outline(load_any(docx(body, body, f"<w:tbl><w:tr>{row}</w:tr></w:tbl>")))[-1] == " row Peru | 5"


def test_rows_are_found_shown_and_compared_but_never_summarised(duck, tmp_path):
    old, new = act(tmp_path / "old.html", "Peru", "Chile"), act(tmp_path / "new.html", "Peru", "Chad", "Mali")
    duck.load(new)
    assert "[Chad] | see Article 1" in repr(duck.search("Chad"))
    assert duck.show("32099R0007", "Annex").text.splitlines()[2] == "Chad | see Article 1"
    (change,) = duck.diff(str(old), str(new))
    assert ("Chile" in change.old, "Chile" in change.new, "Mali" in change.new) == (True, False, True)
    assert duck.sql("SELECT * FROM cross_references WHERE text = 'Article 1'").empty

    (summary,) = structdb.summarize([new], method="lead", sentences=9)
    assert summary.text == "Kites from the countries in the Annex may be flown."
    assert "Most of its words (54%) are in tables" in " ".join(summary.notes)  # 12 of 22


def test_loading_a_file_again_after_an_upgrade_adds_its_tables(store, tmp_path):
    (without,) = read(next(walk([act(tmp_path / "act.html")])))
    path = act(tmp_path / "act.html", "Peru")
    as_an_older_version_stored(store, path, without)
    assert store.load(path).replaced == [("32099R0007", "en")]
    assert list(store.sql("SELECT text FROM sentences WHERE paragraph_kind = 'row'").text) == [
        "Peru | see Article 1"
    ]
