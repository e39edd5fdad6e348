"""Summaries as HTML, in each layout."""

import pytest
from lxml import html

from structdb.errors import BadInput
from structdb.loaders.summaries import is_summary_html, read_summary_html
from tests.loaders.test_summaries import POINT, key_points, paragraphs

CELEX = "http://publications.europa.eu/resource/celex/"
BODY = f"""<p class="ti-main">Keeping bees</p>
<p class="ti-chapter"> SUMMARY OF: </p>
<p class="normal"><a href="./../legal-content/EN/AUTO/?uri=celex%3A32031R0012">Regulation on hives</a></p>
<p class="normal"><a href="{CELEX}32030L0007">Directive on honey</a></p>
<p class="ti-chapter">WHAT IS THE AIM?</p>
<p class="normal">It replaces <a href="{CELEX}31999R0001">a rule</a>.</p>
<p class="ti-chapter">KEY POINTS</p>
<p class="normal"><span class="bold">Duties</span></p>
<ul><li>Owners must:<ul><li>register; and</li><li>pay.</li></ul></li><li>{POINT}</li></ul>
<p class="ti-chapter">FROM WHEN DOES IT APPLY?</p><p class="normal">Since May.</p>
<p class="ti-chapter">MAIN DOCUMENTS</p>
<p class="normal">Directive <a href="{CELEX}32030L0007">2030/7</a>
amending <a href="{CELEX}32001L0110">another</a></p>
<p class="normal">See the <a href="{CELEX}02001L0110-20300101">consolidated version</a>.</p>
<p class="ti-chapter">RELATED DOCUMENTS</p><p class="normal"><a href="{CELEX}32009L0147">Birds</a></p>
<p class="lastmod">last update 05.09.2031</p>"""
POINTS = ["Duties", "Owners must:", "register; and", "pay.", POINT]
LAYOUTS = {
    "2019": BODY,
    "2021": BODY.replace(
        '<p class="ti-chapter">KEY POINTS</p>', '<h2 class="ti-chapter">KEY POINTS</h2>'
    ).replace('<p class="ti-main">Keeping bees</p>', '<h1 class="ti-main">Keeping bees</h1>'),
    "portal": f"""<html lang="fr"><body><h1>EUR-Lex</h1><h2>Menu</h2><a href="{CELEX}32016R0679">Popular</a>
        <div id="document1"><div lang="">{BODY}</div></div><p>Site map</p></body></html>""",
    "2025": f"""<html lang="en"><body><header><h1>Keeping bees</h1></header>
        <section id="lseu-section-summary-of"><h2>Of</h2>
        <p><a href="http://data.europa.eu/eli/reg/2031/12/oj/eng">Hives</a></p>
        <p><a href="http://data.europa.eu/eli/dir/2030/7/oj">Honey</a></p></section>
        <section id="lseu-section-key-points"><h2>Any words</h2><h3>Duties</h3>
        <ul><li><p>Owners must:</p><ul><li>register; and</li><li>pay.</li></ul></li><li>{POINT}</li></ul>
        </section>
        <section id="lseu-section-related-documents"><h2>More</h2>
        <p><a href="{CELEX}32009L0147">Birds</a></p></section>
        <p class="lseu-lastmod">last update <time>05.09.2031</time></p></body></html>""",
}


def read(markup, filename="page.html", **options):
    root = html.document_fromstring(markup)
    assert is_summary_html(root)
    return read_summary_html(root, filename=filename, **options)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_summary(layout):
    document = read(LAYOUTS[layout], "l99001.en.html")
    assert (document.key, document.title, document.language) == ("summary:l99001", "Keeping bees", "en")
    assert key_points(document) == POINTS
    assert document.covers == ["32031R0012", "32030L0007"]
    assert str(document.published_on) == "2031-09-05"
    by_text = {paragraph.text: paragraph for paragraph in paragraphs(document)}
    assert by_text["Duties"].kind == "heading"
    assert (by_text["pay."].lead_in, by_text[POINT].lead_in) == (by_text["Owners must:"], None)


def test_the_portal_is_counted_and_left_out():
    assert read(LAYOUTS["portal"]).left_out == {"portal": 5, "page headers": 3}


@pytest.mark.parametrize(("act", "summary"), [("ACT", "SUMMARY"), ("BESLUIT", "SAMENVATTING")])
def test_the_2014_layout_has_lists_in_tables_and_no_key_points(act, summary):
    row = '<table><tr><td><p class="normal">{}</p></td><td><div class="normal">{}</div></td></tr></table>'
    document = read(
        f"""<p class="ti-main">Bees</p><p class="ti-chapter">{act}</p>
        <p class="normal"><a href="{CELEX}32001R0012">Hives</a></p>
        <p class="ti-chapter">{summary}</p><p class="normal">Owners must:</p>
        {row.format("1.", "register;")}{row.format("2.", "pay.")}
        <table><tr><td>Act</td><td>Entry into force</td></tr>
        <tr><td>Hives</td><td>1.1.2002</td></tr></table>""",
        language="en",
    )
    _, lead_in, *items = paragraphs(document)
    assert [(p.label, p.text, p.lead_in) for p in items] == [
        ("1.", "register;", lead_in),
        ("2.", "pay.", lead_in),
    ]
    assert (document.covers, key_points(document), document.left_out) == (["32001R0012"], None, {"tables": 6})


def test_links_outrank_the_file_name_which_serves_without_them():
    assert read(BODY, "32009L0147.html").covers == ["32031R0012", "32030L0007"]
    assert read(BODY.replace("href", "title"), "32009L0147.html").covers == ["32009L0147"]


@pytest.mark.parametrize(
    "title", ["EUR-Lex - LEGISSUM:tr0051 - EN - EUR-Lex", "EUR-Lex - tr0051 - EN - EUR-Lex"]
)
def test_the_id_in_the_page_outranks_the_file_name(title):
    assert read(f"<title>{title}</title>{BODY}", "32031R0012.html").key == "summary:tr0051"


def test_inline_markup_neither_splits_words_nor_changes_numbers():
    markup = (
        'SO<sub>2</sub> at 10<sup>5</sup> per m<sup>2</sup><a href="#n1"><sup>1</sup></a><br>a<!-- x --> day.'
    )
    assert key_points(read(BODY.replace("pay.", markup)))[3] == "SO2 at 10^5 per m2 a day."


def test_headings_without_markup_are_found_and_introduce_no_list():
    document = read(BODY.replace("ti-chapter", "normal").replace('<span class="bold">Duties</span>', ""))
    assert key_points(document) == POINTS[1:]
    assert {p.lead_in.text for p in paragraphs(document) if p.lead_in} == {"Owners must:"}


def test_an_act_is_not_a_summary():
    assert not is_summary_html(
        html.fromstring('<div><p class="doc-ti">RULE</p><p class="ti-art">Article 1</p></div>')
    )


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        ('<p class="ti-main">Bees</p>', "no text"),
        (BODY + "<div>" * 230 + "x", "nested"),
        (BODY + "<ul>" * 900 + "x", "nested"),
    ],
)
def test_an_empty_or_absurd_page_is_refused(markup, cause):
    with pytest.raises(BadInput, match=cause):
        read(markup)


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("name", "act", "last_point"),
    [
        ("200505_2.xhtml", "32015L2193", "development and testing activities."),
        ("230401_1.html", "32014R0513", None),
        ("32019L0633.en.fragment.html", "32019L0633", "agricultural markets in the EU)."),
        ("l24173.en.html", "32004R0261", "the French overseas departments."),
    ],
)
def test_real_pages(corpus, name, act, last_point):
    document = read((corpus / "eurlex/summaries/html" / name).read_bytes(), name)
    assert (document.key, document.covers) == (f"summary:{name.partition('.')[0]}", [act])
    points = key_points(document)
    assert points[-1].endswith(last_point) if last_point else points is None
