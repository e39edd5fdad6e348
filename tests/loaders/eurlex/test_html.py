from datetime import date

import pytest

from structdb.errors import BadInput
from tests.loaders.eurlex.pages import (
    item,
    journal_page,
    labels,
    legacy_page,
    load,
    masthead,
    outline,
    p,
    texts,
)

ARTICLE = p("ti-art", "Article 1") + p("normal", "Kites shall fly.")


def test_articles_quoted_in_an_amending_act_are_not_its_own():
    quoted = p("ti-art", "‘Article 2") + p("normal", "Use ‘string’.") + p("ti-art", "Article 3")
    page = journal_page(
        p("ti-art", "Article 1")
        + item("(1)", "the following Articles are inserted:", quoted + p("normal", "Fly low.’;"))
        + item("(2)", "Article 9 is deleted.")
        + p("ti-art", "Article 2")
        + p("normal", "It applies at once.")
    )

    assert outline(load(page)) == [
        "[article] Article 1",
        " text (1) the following Articles are inserted:",
        " quote ‘Article 2 < (1)",
        " quote Use ‘string’. < (1)",
        " quote Article 3 < (1)",
        " quote Fly low.’; < (1)",
        " text (2) Article 9 is deleted.",
        "[article] Article 2",
        " text It applies at once.",
    ]


def test_a_quotation_that_is_never_closed_does_not_swallow_the_act():
    page = legacy_page(
        "Article 1",
        "Point (a) is replaced by the following:",
        '"(a) kites.',
        "Article 2",
        "It applies at once.",
    )

    assert labels(load(page)) == ["Article 1", "Article 2"]


def test_a_data_table_gives_rows_but_a_formulas_symbols_are_text():
    data = '<table class="table"><tr><td>Red kite</td><td>12</td></tr></table>'
    symbols = "".join(
        f"<tr><td>{p('normal', s)}</td><td>=</td><td>{m}</td></tr>"
        for s, m in [("W", "wind;"), ("L", "lift.")]
    )
    document = load(
        journal_page(ARTICLE + p("doc-ti", "ANNEX I", "Sizes") + data + f"<table>{symbols}</table>")
    )

    assert outline(document)[2:] == [
        "[annex] ANNEX I: Sizes",
        " row Red kite | 12",
        " text W = wind;",
        " text L = lift.",
    ]


def test_an_exponent_does_not_join_its_number():
    page = journal_page(
        p("normal", 'At most 10<span class="super">5</span> m<sup>2</sup> of n<sup>o</sup> 1.')
    )

    assert texts(load(page)) == ["At most 10⁵ m² of no 1."]


@pytest.mark.parametrize("joint", ["", "</body></html><html><head><title>x</title></head><body>"])
def test_documents_in_one_page_are_concatenated(joint):
    second = masthead() + p("doc-ti", "PROTOCOL", "on string") + ARTICLE
    document = load(journal_page(ARTICLE + p("doc-ti", "ANNEX") + p("normal", "A list.") + joint + second))

    assert [(section.kind, section.title) for section in document.sections] == [
        ("article", None),
        ("annex", None),
        ("section", "PROTOCOL on string"),
    ]
    assert labels(document) == ["Article 1", "Article 1"]


def test_a_consolidated_text_keeps_text_directly_in_divs_and_no_markers():
    page = (
        p("reference", "02099R0007 — EN — 04.05.2099 — 000.002")
        + "<hr/>"
        + p("disclaimer", "This text has no legal effect.")
        + item("►M1", "Amending act")
        + "<hr/>"
        + p("arrow", "▼B")
        + p("title-doc-first", "REGULATION (EU) 2099/7")
        + p("title-article-norm", "Article 1")
        + p("modref", "▼M1 —————")
        + '<div class="norm"><span class="no-parag">1.</span><div class="norm inline-element">'
        + "It covers <a>►M1</a> these kites<span> ◄ </span>:"
        + '<div class="grid-container grid-list"><div class="list grid-list-column-1"><span>(a) </span></div>'
        + f'<div class="grid-list-column-2">{p("norm", "red ones.")}</div></div></div></div>'
    )
    document = load(page)

    assert outline(document) == [
        "[article] Article 1",
        " text 1. It covers these kites:",
        " item (a) red ones. < 1.",
    ]
    assert (document.key, document.work_key) == ("02099R0007-20990504", "32099R0007")
    assert document.published_on == date(2099, 5, 4)


def test_an_old_consolidation_without_classes_is_read_by_its_wording():
    lines = ["1994L0004 — EN — 01.01.1999 — 003.001", "No legal effect", "▼B", "COUNCIL DIRECTIVE 94/4/EC"]
    lines += ["Article 1", 'Kites<a name="src.E0001"/> (<a href="#E0001">1</a>) shall fly at noon.']
    lines += ['(<a href="#src.E0001">1</a>) Opinion of 3 May.']
    document = load("".join(f'<p style="margin: 0">{line}</p>' for line in lines))

    assert outline(document) == ["[article] Article 1", " text Kites shall fly at noon."]
    assert (document.key, document.title) == ("01994L0004-19990101", "COUNCIL DIRECTIVE 94/4/EC")


def test_legacy_list_items_and_signatures_do_not_become_article_names():
    page = legacy_page(
        "Article 1",
        "(a) red kites",
        "(b) blue kites shall be registered.",
        "Article 2",
        "Done at Rome, 1 May 1971",
    )

    assert [node.title for node in load(page).walk() if node.kind == "article"] == [None, None]


def test_a_proposal_has_its_memorandum_and_its_articles():
    page = (
        p("Emission", "Brussels, 13.1.2099")
        + p("Statut", "Proposal for a")
        + p("Typedudocument_cp", "COUNCIL DECISION amending Decision 2099/1/EU")
        + p("Exposdesmotifstitre", "EXPLANATORY MEMORANDUM")
        + p("li ManualHeading1", '<span class="num">1.</span><span>CONTEXT</span>')
        + p("Normal", 'Kites are in use<a class="footnoteRef">1</a>.')
        + p("Typedudocument", "COUNCIL DECISION")
        + p("Titrearticle", "<span>Article 1</span><span><br>Scope</span>")
        + p("Normal", "Kites shall fly.")
        + '<dl id="footnotes"><dd>(1) See above.</dd></dl>'
    )
    document = load(page, language="en")

    assert outline(document) == [
        "[section] EXPLANATORY MEMORANDUM",
        " [section] 1.: CONTEXT",
        "  text Kites are in use.",
        "[section] COUNCIL DECISION",
        " [article] Article 1: Scope",
        "  text Kites shall fly.",
    ]
    assert document.key.startswith("page-")
    assert document.published_on == date(2099, 1, 13)


def test_a_judgment_is_plain_sections_and_paragraphs():
    page = (
        "<html><head><title>62099CJ0001</title></head><body>"
        + p("coj-sum-title-1", "JUDGMENT OF THE COURT", "5 December 2099")
        + p("coj-normal", "having regard to the written procedure,")
        + p("coj-sum-title-1", "Legal context")
        + f"<table><tr><td>{p('coj-count', '1')}</td><td>{p('coj-normal', 'Kites fly.')}</td></tr></table>"
        + "</body></html>"
    )
    document = load(page, language="en")

    assert (document.kind, document.key) == ("judgment", "62099CJ0001")
    assert document.title == "JUDGMENT OF THE COURT 5 December 2099"
    assert outline(document)[1:] == [
        " text having regard to the written procedure,",
        "[section] Legal context",
        " text 1 Kites fly.",
    ]


def test_a_judgments_ruling_is_set_apart_from_the_costs():
    def numbered(label, *texts):
        return f"<table><tr><td>{p('coj-count', label)}</td><td>{p('coj-normal', *texts)}</td></tr></table>"

    page = (
        "<html><head><title>62099CJ0001</title></head><body>"
        + p("coj-sum-title-1", "JUDGMENT OF THE COURT", "5 December 2099")
        + p("coj-normal", "In the case of the kites,")
        + p("coj-sum-title-1", "Costs")
        + numbered("9", "Each party pays its own.")
        + p("coj-normal", "On those grounds, the Court hereby rules:")
        + numbered("1.", "Article 2 of the Kite Directive,", "must be interpreted as covering drones.")
        + numbered("2.", "Article 3 is valid.")
        + "</body></html>"
    )
    *_, costs, ruling = load(page, language="en").sections

    assert [paragraph.text for paragraph in costs.children] == ["Each party pays its own."]
    assert ruling.kind == "ruling"
    assert [(paragraph.label, paragraph.text) for paragraph in ruling.children] == [
        (None, "On those grounds, the Court hereby rules:"),
        ("1.", "Article 2 of the Kite Directive, must be interpreted as covering drones."),
        ("2.", "Article 3 is valid."),
    ]


def test_the_language_in_the_page_wins_over_the_users():
    assert load(journal_page(ARTICLE, language="BG"), language="en").language == "bg"


def test_a_number_in_the_file_name_wins_over_the_titles():
    assert load(journal_page(ARTICLE), "CELEX_32099R0007R(01)_EN_TXT.html").key == "32099R0007R(01)"


def portal(content):
    return f'<html><body><div id="MainContent">{content}</div></body></html>'


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("<html><script>window.gokuProps = {}</script><body></body></html>", "bot challenge"),
        ("<html><head><title>300 Multiple-Choice Response</title></head><body>DOC_1</body></html>", "parts"),
        (portal('<div id="errorDocumentView">Le document n’existe pas.</div>'), "does not exist"),
        (portal('<div class="alert-info">It cannot be displayed due to its size</div>'), "too large"),
        (portal('<div class="SearchResult">Regulation on kites</div>'), "search results"),
        (portal('<p>Log in</p><div id="document1"></div>'), "no text"),
        ("<html><body><p>My holiday</p></body></html>", "not an EUR-Lex act"),
        (journal_page(ARTICLE)[:-25], "cut short"),
        (journal_page(""), "no text"),
        (journal_page("<div>" * 300 + "Deep."), "nested"),
        (journal_page("<div>" * 3000 + "Deep."), "nested"),
        ("", "empty"),
    ],
    ids=lambda value: value[:12],
)
def test_a_page_without_a_whole_document_is_refused_with_its_cause(page, cause):
    with pytest.raises(BadInput, match=cause):
        load(page)


def test_no_entity_is_resolved(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("hidden")
    doctype = f'<!DOCTYPE html [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'

    assert "Kites &x; fly." in texts(load(doctype + journal_page(p("normal", "Kites &x; fly."))))


def test_a_data_table_whose_first_cell_is_blank_gives_rows():
    rows = [[p("normal", "\xa0"), p("tbl-norm", "Wind")], [p("tbl-norm", "Kite"), p("tbl-norm", "Yes")]]
    table = "".join(f"<tr><td>{first}</td><td>{second}</td></tr>" for first, second in rows)
    document = load(journal_page(f"{ARTICLE}<table>{table}</table>"))

    assert outline(document)[2:] == [" row | Wind", " row Kite | Yes"]


def test_every_cell_of_an_annex_laid_out_as_tables_is_kept():
    points = item("1.", "Frames:", item("(a)", "wood;") + item("(b)", "reed.")) + item("2.", "Any string.")
    document = load(journal_page(ARTICLE + p("doc-ti", "ANNEX", "Parts") + points))

    assert outline(document)[2:] == [
        "[annex] ANNEX: Parts",
        " text 1. Frames:",
        " item (a) wood; < 1.",
        " item (b) reed. < 1.",
        " text 2. Any string.",
    ]


def test_a_line_of_contents_without_a_number_is_left_out():
    contents = '<table><tr><td>PREAMBLE</td><td class="normal">15</td></tr></table>'
    document = load(journal_page(contents + ARTICLE))

    assert (texts(document), document.left_out["contents"]) == (["Kites shall fly."], 2)


def test_a_mark_set_apart_after_a_quotation_ends_it_and_a_rule_is_not_text():
    quotation = f"<div>{p('normal', '‘Kites shall land.’')}</div>;"
    document = load(journal_page(ARTICLE + item("(1)", "this is added:", quotation) + p("normal", "_______")))

    assert texts(document)[1:] == ["this is added:", "‘Kites shall land.’;"]


def test_a_starred_footnote_call_is_left_out():
    call = '<a href="#ntr(*)-E0002">(<span class="oj-super oj-note-tag">(*)</span>)</a>'

    assert texts(load(journal_page(ARTICLE + p("normal", f"Fax {call}:"))))[1:] == ["Fax:"]


def test_a_portal_page_gives_the_same_tree_as_the_act_alone():
    act = masthead() + p("doc-ti", "REGULATION (EU) 2099/7") + ARTICLE
    top = '<a href="#document1">Top</a>'
    document = load(portal(f'<p>Log in</p><script>var x</script><div id="document1">{act}{top}</div>'))

    assert outline(document) == outline(load(f"<html><body>{act}</body></html>"))
    assert document.left_out["portal"] == 3


@pytest.mark.parametrize("cut", ["THE COUNCIL OF THE UNION,", "Done at Rome, 1 May 2099."])
def test_a_masthead_ends_an_open_preamble_or_signature(cut):
    rest = ["HAS ADOPTED THIS REGULATION:", "Kites shall be flown low, and no higher than the nearest tree."]

    assert texts(load(journal_page(p("normal", cut) + masthead() + p("normal", *rest)))) == [cut, *rest]


def test_a_notice_of_repeal_keeps_the_repealing_act():
    row = "".join(
        f"<td>{p(*cell)}</td>" for cell in [("title-fam-member", "Directive 2099/2"), ("x", "L 110")]
    )
    page = p("reference", "2098L0027 — EN — 29.12.2099 — 006.001") + p("title-doc-first", "KITE DIRECTIVE")
    page += p("norm", "The act is:")
    page += p("hd-modifiers", "repealed by:") + f"<table><tr>{row}</tr></table>" + p("x", "It is gone.")
    assert outline(load(f"<html><body>{page}</body></html>"))[-3:-1] == [
        " text repealed by:",
        " text Directive 2099/2",
    ]


def test_a_consolidations_names_terms_and_ruled_tables():
    def table(border, *cells):
        return (
            f'<table border="{border}"><tr>{"".join(f"<td>{p(*cell)}</td>" for cell in cells)}</tr></table>'
        )

    body = p("title-article-norm", "Article 1") + f'<div class="eli-title">{p("norm", "Fees")}</div>'
    body += table(0, ("dlist-term", "k"), ("dlist-definition", "is the number of kites;"))
    body += table(0, ("norm", "Peru"), ("norm", ":"), ("norm", "cometa."))
    body += table(1, ("normal", "Chile"), ("tbl-norm", "volantín"))
    assert outline(load(journal_page(body))) == [
        "[article] Article 1: Fees",
        " text k is the number of kites;",
        " text Peru : cometa.",
        " row Chile | volantín",
    ]


def test_a_quotation_left_open_ends_at_the_next_chapter():
    body = p("ti-art", "Article 1") + p("normal", "The following is added:", "‘4. Kites fly.")
    body += p("ti-section-1", "CHAPTER II") + p("ti-art", "Article 2") + p("normal", "It applies today.")
    assert outline(load(journal_page(body)))[3:5] == ["[chapter] CHAPTER II", " [article] Article 2"]
