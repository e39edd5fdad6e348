"""The same text in the forms in which people really save it."""

import json
import quopri
from datetime import date

import pytest

from structdb.errors import BadInput
from structdb.loaders import Problem, Source, read, read_parts, walk
from structdb.text.pipeline import tokenize_documents
from tests.loaders.eurlex.pages import journal_page, labels, p
from tests.loaders.helpers import article, load, outline, prose

CAFE = "The café shall be closed by the owner at the end of the day – at the latest."
PAGE = journal_page(p("ti-art", "Article 1") + p("normal", CAFE))
RULE = "Each kite shall carry a lamp that is kept in good order."
ACT = (
    "COUNCIL REGULATION (EC) No 7/2099\nof 1 March 2099\non kites\nTHE COUNCIL OF THE EUROPEAN UNION,\n"
    f"Having regard to the Treaty,\nHAS ADOPTED THIS REGULATION:\nArticle 1\n{RULE}\nArticle 2\n{RULE}\n"
)


def declaring(charset):
    return PAGE.replace("<body>", f'<head><meta charset="{charset}"></head><body>')


def documents(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return [document for source in walk([tmp_path]) for document in read(source, "en")]


def sentences(document):
    (tokenized,) = tokenize_documents([document])
    return list(tokenized.sentences.text[tokenized.is_body])


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "text",
    [CAFE, PAGE, json.dumps({"text": CAFE}, ensure_ascii=False) + "\r\n", json.dumps([{"text": CAFE}])],
)
def test_utf16_with_its_mark_is_read(tmp_path, text, encoding):
    (document,) = documents(tmp_path, "sample", f"\ufeff{text}".encode(encoding))
    assert prose(document) == [CAFE]


@pytest.mark.parametrize(
    ("declared", "actual"), [("windows-1252", "cp1252"), ("ISO-8859-1", "cp1252"), ("windows-1252", "utf-8")]
)
def test_html_is_read_in_the_encoding_that_it_declares(declared, actual):
    assert prose(load(declaring(declared).encode(actual))) == [CAFE]


@pytest.mark.parametrize("page", [PAGE, declaring("utf-8"), declaring("windows-1259")])
def test_an_encoding_is_never_guessed(page):
    with pytest.raises(BadInput, match="not UTF-8"):
        load(page.encode("cp1252"))


@pytest.mark.parametrize(
    ("head", "encoding", "end"),
    [
        (
            "From: <Saved by Blink>\r\nContent-Type: multipart/related;\r\n boundary=b\r\n\r\n--b\r\n",
            "utf-8",
            "\r\n--b--",
        ),
        ('From: "Saved by Internet Explorer 11"\r\n', "windows-1252", ""),
    ],
)
def test_a_web_archive_gives_its_page(head, encoding, end):
    head += (
        f"Content-Type: text/html; charset={encoding}\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n"
    )
    document = load(head.encode() + quopri.encodestring(PAGE.encode(encoding)) + end.encode())
    assert (document.key, prose(document)) == ("32099R0007", [CAFE])


def test_a_page_saved_by_singlefile_is_not_taken_for_cut_short():
    page = PAGE.replace("<html>", "<html><!--\n Page saved with SingleFile\n-->").removesuffix(
        "</body></html>"
    )
    assert prose(load(page)) == [CAFE]


@pytest.mark.parametrize(
    "table",
    [
        {"id": ["a", "b"], "text": [CAFE, RULE], "summary": ["Closed.", "Lit."]},
        {"text": [CAFE, RULE], "summary": ["Closed.", "Lit."]},
        {"text": {"0": CAFE, "1": RULE}, "summary": {"0": "Closed.", "1": "Lit."}},
    ],
)
def test_a_table_written_by_column_gives_its_rows(tmp_path, table):
    assert list(map(prose, documents(tmp_path, "a.json", table))) == [["Closed.", CAFE], ["Lit.", RULE]]


def test_a_line_with_two_lists_of_sentences_is_one_record(tmp_path):
    assert (
        len(documents(tmp_path, "a.jsonl", {"text": [CAFE, RULE], "summary": ["It is shut.", "Lit."]})) == 1
    )


def test_a_list_of_tokens_is_split_into_sentences(tmp_path):
    (document,) = documents(
        tmp_path, "a.json", {"id": "a", "text": ["Bees", "fly", ".", "Ants", "do", "not", "."]}
    )
    assert sentences(document) == ["Bees fly .", "Ants do not ."]


def test_sentences_without_a_space_between_them_are_two():
    document = load("The pump failed twice.Engineers saw numpy.linalg.Error in it.", language="en")
    assert sentences(document) == ["The pump failed twice.", "Engineers saw numpy.linalg.Error in it."]


@pytest.mark.parametrize("gap", ["\n\n", "\n", " "])
def test_a_bills_headings_open_sections(gap):
    text = f"SECTION 1. SHORT TITLE.{gap}This is the Kite Act.\n\nSEC. 2. U.S. KITES.{gap}A kite is a toy."
    for document in (load(text, language="en"), load(json.dumps({"text": text}), language="en")):
        assert outline(document.sections[0].children) == [
            ("section", "SHORT TITLE", ["This is the Kite Act."]),
            ("section", "U.S. KITES", ["A kite is a toy."]),
        ]


def test_a_list_may_be_nested_29_deep():
    def nested(depth):
        return load("".join(f"{'  ' * level}- Level.\n" for level in range(depth)), "a.md", "en")

    assert len(prose(nested(29))) == 29
    with pytest.raises(BadInput, match="more than 29 deep"):
        nested(30)


@pytest.mark.parametrize(
    "banner", ["I\n(Acts whose publication is obligatory)\n", "II\n(Non-legislative acts)\nREGULATIONS\n"]
)
def test_the_journals_banner_is_no_part_of_the_title(banner):
    document = load(banner + ACT)
    assert (document.key, document.title[:18]) == ("32099R0007", "COUNCIL REGULATION")


def test_an_annex_cited_on_a_line_of_its_own_is_no_heading():
    document = load(ACT.replace(RULE, f"{RULE[:-1]} and that complies with\nANNEX I.", 1))
    assert (labels(document), labels(document, "annex")) == (["Article 1", "Article 2"], [])


def test_the_articles_of_an_annex_may_skip_a_number():
    annex = "ANNEX\n" + "".join(f"Article {number}\nLamp\n{RULE}\n" for number in (1, 2, 4, 5))
    assert labels(load(ACT + annex))[2:] == ["Article 1", "Article 2", "Article 4", "Article 5"]


@pytest.mark.parametrize(
    ("written", "own"),
    [("I II II III IV III IV", "I II III IV"), ("I V II", "I II"), ("I II I II III", "I II I II III")],
)
def test_annexes_quoted_inside_an_annex_belong_to_it(written, own):
    document = load(ACT + "".join(f"ANNEX {number}\n{RULE}\n" for number in written.split()))
    assert [label.split()[1] for label in labels(document, "annex")] == own.split()
    assert prose(document).count(RULE) == 2 + len(written.split())


def test_escaped_tags_and_note_calls_leave_the_front_matter():
    title = 'Growth of &lt;i&gt;Ulva&lt;/i&gt;<xref ref-type="fn">1</xref>'
    meta = "<abstract><p>At 10&lt;sup&gt;5&lt;/sup&gt; it is &lt; 2.</p></abstract>"
    document = load(article(meta=meta).replace("A title", title))
    assert (document.title, prose(document)[0]) == ("Growth of Ulva", "At 10^5 it is < 2.")


@pytest.mark.parametrize("text", ["No abstract available.", "N/A", "Abstract not available", "-"])
def test_a_placeholder_is_no_abstract(text):
    assert prose(load(article(meta=f"<abstract><p>{text}</p></abstract>"))) == ["Text."]


@pytest.mark.parametrize(
    ("parts", "day"), [("<day>6</day><month>March</month>", 6), ("<season>Mar-Apr</season>", 1)]
)
def test_a_month_may_be_named(parts, day):
    assert load(article(meta=f"<pub-date>{parts}<year>2015</year></pub-date>")).published_on == date(
        2015, 3, day
    )


def test_a_translation_is_left_out_with_its_keywords():
    meta = "<kwd-group xml:lang='pt'><kwd>maré</kwd></kwd-group><kwd-group><kwd>tide</kwd></kwd-group>"
    after = "<sub-article article-type='translation'><body><p>A maré sobe.</p></body></sub-article>"
    document = load(article(meta=meta, after=after))
    assert (document.keywords, document.left_out) == (["tide"], {"translations": 4})


def test_a_pubmed_record_gives_its_abstract():
    record = (
        "<PubmedArticle><MedlineCitation><PMID>7</PMID><Article><ArticleTitle>Tides</ArticleTitle><Abstract>"
        '<AbstractText Label="AIM">To <i>time</i> them.</AbstractText>'
        "</Abstract></Article></MedlineCitation></PubmedArticle>"
    )
    data = f"<PubmedArticleSet>{record}<PubmedArticle/></PubmedArticleSet>".encode()
    document, problem = read_parts(Source("a", "a", data))
    assert (document.key, document.title) == ("PMID7", "Tides")
    assert outline(document.sections) == [("abstract", None, [("section", "AIM", ["To time them."])])]
    assert problem == Problem("a", "article 2: it has no <PMID>.")


def test_json_under_a_comment_is_not_taken_for_prose():
    with pytest.raises(BadInput, match="not valid JSON"):
        load("// exported\n" + json.dumps({"text": CAFE}), "a.json")
