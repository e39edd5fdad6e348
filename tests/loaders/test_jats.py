from datetime import date
from pathlib import Path
from xml.etree import ElementTree

import pytest

from structdb.document import Document, Edition
from structdb.errors import BadInput
from structdb.loaders import Source, read, read_parts, walk
from tests.loaders.helpers import article, load, outline, prose

EXAMPLES = Path(__file__).parents[2] / "examples" / "articles"


def cite(number):
    return f'<xref ref-type="bibr">{number}</xref>'


def math(content):
    return f"<mml:math>{content.replace('<m', '<mml:m').replace('</m', '</mml:m')}</mml:math>"


def test_front_matter_is_read():
    document = load((EXAMPLES / "yeast-cold.xml").read_bytes())
    assert (document.key, document.kind, document.language) == ("10.5555/example.0000004", "article", "en")
    assert document.title == "Trehalose protects Saccharomyces cerevisiae against repeated freezing"
    assert document.keywords == ["Yeast", "Trehalose", "Cell membranes", "Experimental evolution"]
    assert document.published_on == date(2024, 4, 8)
    assert document.edition == Edition("Example Biology (made up)", "0000-0019", "1", "4", date(2024, 4, 1))


@pytest.mark.parametrize(
    "journal", ['<issn pub-type="epub">1932-6203</issn>', "<journal-title>PLoS One</journal-title>"]
)
def test_a_plos_journal_has_one_name(journal):
    xml = article().replace("<front>", f"<front><journal-meta>{journal}</journal-meta>")
    assert load(xml).edition == Edition("PLOS ONE", "1932-6203")


def test_keywords_are_kept_once_and_abbreviations_are_not_keywords():
    meta = (
        "<kwd-group><title>Keywords</title><kwd><italic>E. coli</italic></kwd><kwd>Gut</kwd><kwd>Gut</kwd>"
        '</kwd-group><kwd-group kwd-group-type="abbreviations"><kwd>CI</kwd></kwd-group>'
    )
    assert load(article(meta=meta)).keywords == ["E. coli", "Gut"]


def test_a_key_falls_back_to_the_pmc_id_then_the_file_name():
    assert load(article(doi="123").replace('"doi"', '"pmc"')).key == "PMC123"
    assert load(article(doi=""), "paper.xml").key.startswith("paper-")


# pubmed-mcp-server issue 134: a graphical abstract that came first replaced the real one.
def test_the_real_abstract_is_kept_apart_from_the_others():
    meta = (
        '<abstract abstract-type="graphical"><p>Picture.</p></abstract>'
        "<abstract><title>Highlights</title><p>Bullets.</p></abstract>"
        '<abstract id="a1"><p>Real.</p></abstract>'
        '<abstract abstract-type="summary"><p>Lay.</p></abstract>'
        "<abstract><p>Second.</p></abstract><trans-abstract><p>Vrai résumé.</p></trans-abstract>"
    )
    document = load(article(meta=meta))
    assert [(section.kind, *prose(section)) for section in document.sections[:-1]] == [
        ("teaser", "Picture."),
        ("teaser", "Bullets."),
        ("abstract", "Real."),
        ("lay_summary", "Lay."),
        ("teaser", "Second."),
    ]
    assert document.left_out == {"translations": 2}


def test_a_lone_teaser_is_not_an_abstract():
    document = load(article(meta='<abstract abstract-type="toc"><p>Read on.</p></abstract>'))
    assert [section.kind for section in document.sections] == ["teaser", "section"]


# docling pull 3584: an abstract made of sections was lost.
def test_a_structured_abstract_keeps_its_sections_and_nothing_but_the_summary():
    meta = (
        "<abstract><object-id>10.5555/x</object-id><sec><title>Aim</title><p>To see.</p>"
        "<p><italic>Please see later in the article for the Editors' Summary</italic>.</p>"
        "<p><bold>DOI:</bold> http://dx.doi.org/10.5555/x</p></sec>"
        "<sec><title>Trial Registration</title><p>NCT01</p></sec></abstract>"
    )
    assert outline(load(article(meta=meta)).sections[:-1]) == [
        ("abstract", None, [("section", "Aim", ["To see."])]),
        ("teaser", "Trial Registration", ["NCT01"]),
    ]


# pubmed_parser issues 147 and 174, Atlas-reporter issue 35: paragraphs lost, misplaced or without a path.
def test_every_paragraph_keeps_its_place_in_the_tree():
    body = (
        "<p>Before.</p><sec><label>1</label><title>Methods</title><p>A.</p>"
        "<sec><title>Step 1</title><sec><title>Step 2</title><p>B.</p></sec></sec><p>C.</p>Loose."
        "<boxed-text><caption><title>Box</title></caption><p>D.</p></boxed-text>"
        "<unheard-of><p>E.</p><p>F.</p></unheard-of></sec><p>After.</p>"
    )
    sections = load(article(body)).sections
    steps = ("section", "Step 1", [("section", "Step 2", ["B."])])
    assert outline(sections) == [
        ("section", None, ["Before."]),
        ("section", "Methods", ["A.", steps, "C.", "Loose.", ("box", "Box", ["D."]), "E.", "F."]),
        ("section", None, ["After."]),
    ]
    assert sections[1].label == "1"


def test_lists_and_quotations_inside_a_paragraph_are_blocks_of_their_own():
    body = (
        '<p>We did<list list-type="alpha-lower"><list-item><p>this:</p><list list-type="order">'
        "<list-item><p>fast</p></list-item></list></list-item><list-item><p>that</p></list-item></list>"
        "and said<disp-quote><p>Done.</p></disp-quote></p>"
    )
    nodes = load(article(body)).sections[0].children
    assert [(p.kind, p.label, p.text, p.lead_in and p.lead_in.text) for p in nodes] == [
        ("text", None, "We did", None),
        ("item", "a.", "this:", "We did"),
        ("item", "1.", "fast", "this:"),
        ("item", "b.", "that", "We did"),
        ("text", None, "and said", None),
        ("quote", None, "Done.", None),
    ]


# pubmed-mcp-server issue 111, pubmed_parser issue 171: cells fused into prose; tables outside the body.
def test_what_is_not_prose_is_counted_and_the_text_after_it_is_kept():
    table = "<table-wrap><table><tr><td>1</td><td>2</td></tr></table></table-wrap>"
    body = (
        f"<p>One.<fig><caption><p>A fine legend.</p></caption></fig>Two.{table}Three.<!-- c --> Four.</p>"
        "<sec><title>Supporting Information</title><p>Data here.</p></sec>"
        "<sec><title>Acknowledgements</title><p>Thanks.</p></sec>"
    )
    after = (
        "<back><ref-list><ref><surname>Ash</surname><year>2001</year></ref></ref-list>"
        "<app-group><app><title>Proof</title><p>Five.</p></app></app-group></back>"
        f"<floats-group>{table}</floats-group><sub-article><body><p>Reject it.</p></body></sub-article>"
    )
    document = load(article(body, after=after))
    assert outline(document.sections) == [
        ("section", None, ["One. Two. Three. Four."]),
        ("annex", "Proof", ["Five."]),
    ]
    assert document.left_out == {
        "figures": 3,
        "tables": 4,
        "supporting information": 4,
        "acknowledgments": 2,
        "bibliography": 2,
        "peer review": 2,
    }


TEX = r"<tex-math>\documentclass{minimal}\begin{document}$x^2$\end{document}</tex-math>"
SQUARE = math("<msup><mi>x</mi><mn>2</mn></msup>")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("10<sup>5</sup> cells", "10^5 cells"),
        ("10<sup>−<italic>n</italic></sup> M CO<sub>2</sub>", "10^−n M CO2"),
        ("the 2<sup>nd</sup> Kit<sup>®</sup>", "the 2nd Kit®"),
        ("one<break/>two", "one two"),
        (f"Seen [{cite(1)},{cite(2)}].", "Seen [1,2]."),
        (f"Seen.<sup>{cite(1)},{cite(2)}</sup> Next", "Seen.[1,2] Next"),
        (f"in 2010<sup>{cite(1)}–{cite(3)}</sup>.", "in 2010 [1–3]."),
        (f"Seen.{cite('<sup>1</sup>')}<sup>,</sup>{cite('<sup>2</sup>')} Next", "Seen.[1,2] Next"),
        (f"Seen.<sup>[{cite(1)}]</sup> Next", "Seen.[1] Next"),
        (f"In mice.{cite(1)},{cite(2)} Next", "In mice.[1,2] Next"),
        ("Misused.<sup>29-33</sup> Next", "Misused.[29-33] Next"),
        ('Five<sup><xref ref-type="fn">1</xref></sup> mice', "Five mice"),
        # pubmed-mcp-server issue 135: every alternative was printed, with the TeX preamble.
        (f"Let <inline-formula><alternatives>{TEX}{SQUARE}</alternatives></inline-formula> be", "Let x^2 be"),
        (f"Let <inline-formula>{TEX}</inline-formula> be", "Let […] be"),
        # docling issue 4081: a formula in MathML alone left no trace.
        (f"Take {math('<mfrac><mn>1</mn><mn>2</mn></mfrac>')} of it", "Take 1/2 of it"),
        ("Let <inline-formula><inline-graphic/></inline-formula> be", "Let […] be"),
        (f"So<disp-formula>{SQUARE}<label>(1)</label></disp-formula>where x", "So […] where x"),
    ],
)
def test_inline_markup_reads_as_printed(markup, text):
    assert prose(load(article(f"<p>{markup}</p>"))) == [text]


def test_a_displayed_formula_can_end_a_sentence_but_is_not_one():
    formula = f"<disp-formula>{SQUARE}</disp-formula>"
    assert prose(load(article(f"<p>It is{formula}Then on.</p>{formula}"))) == ["It is […]", "Then on."]


# allofplos issue 99: one bad article stopped the whole update.
def test_a_bad_article_in_a_set_is_named_and_the_rest_are_read():
    xml = f"<pmc-articleset>{article(doi='10.5555/a')}<article/>{article(doi='10.5555/b')}</pmc-articleset>"
    first, problem, last = read_parts(Source("set.xml", "set.xml", xml.encode()))
    assert (first.key, last.key) == ("10.5555/a", "10.5555/b")
    assert problem.refused and problem.reason.startswith("article 2:")


def test_an_article_in_a_namespace_and_a_wrapper_is_read():
    inner = article().replace("<article ", '<article xmlns="urn:jats" ')
    assert prose(load(f'<OAI-PMH xmlns="urn:oai"><metadata>{inner}</metadata></OAI-PMH>')) == ["Text."]


def test_no_dtd_or_entity_is_resolved(tmp_path):
    (tmp_path / "other.txt").write_text("OUTSIDE")
    (tmp_path / "a.dtd").write_text("this would fail to parse")
    doctype = (
        f'<!DOCTYPE article SYSTEM "{tmp_path}/a.dtd" '
        f'[<!ENTITY file SYSTEM "{tmp_path}/other.txt"><!ENTITY own "INSIDE">]>'
    )
    xml = doctype + article("<p>5&percnt; &file; &own; &alpha;</p>")
    assert prose(load(xml)) == ["5% &file; &own; α"]


def test_an_article_cut_anywhere_is_refused_as_truncated():
    data = (EXAMPLES / "yeast-cold.xml").read_bytes().rstrip()
    for end in range(400, len(data), 97):
        with pytest.raises(BadInput, match="truncated"):
            load(data[:end])


@pytest.mark.parametrize(("depth", "cause"), [(51, "more than 50 deep"), (5000, "256 levels")])
def test_deep_nesting_is_refused(depth, cause):
    with pytest.raises(BadInput, match=cause):
        load(article("<sec>" * depth + "<p>Deep.</p>" + "</sec>" * depth))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1"])
def test_the_declared_encoding_is_followed(encoding):
    xml = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\r\n{article("<p>Café.</p>")}'
    assert prose(load(xml.encode(encoding))) == ["Café."]


def test_a_stated_language_wins_over_the_users_and_that_over_detection():
    xml = article("<p>Les abeilles sont dans les vergers et elles ne sortent pas avec le froid.</p>")
    unstated = xml.replace(' xml:lang="en"', "")
    assert load(xml, language="de").language == "en"
    assert load(unstated, language="de").language == "de"
    assert load(unstated).language == "fr"
    with pytest.raises(BadInput, match=r"'zh'.*--language"):
        load(xml.replace('"en"', '"zh-CN"'))


@pytest.mark.corpus
def test_real_articles_keep_each_plain_paragraph_and_their_abstract(corpus):
    for path in [*sorted((corpus / "plos").iterdir())[::25], *sorted((corpus / "jats").glob("[be]*"))]:
        (document,) = read(next(walk([path])))
        assert isinstance(document, Document)
        root = ElementTree.parse(path).getroot()
        kept = " ".join(prose(document))
        for section in root.findall("body/sec")[:2]:
            for p in section.findall("p") if "Supporting" not in section.findtext("title", "") else ():
                if (p.text or "").isascii() and not section.get("sec-type", "").endswith("data"):
                    assert " ".join((p.text or "").split()) in kept, path.name
        untyped = [a for a in root.findall("front/article-meta/abstract") if "abstract-type" not in a.attrib]
        if any("".join(a.itertext()).strip() for a in untyped):
            assert [s.kind for s in document.sections].count("abstract") == 1, path.name
