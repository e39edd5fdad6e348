"""Formex: acts, consolidations and judgments, as one file or several."""

import io
import zipfile
from datetime import date

import pytest

from structdb.errors import BadInput
from structdb.loaders import Problem, read, total_size, walk
from structdb.loaders.eurlex import parse_html, read_act_html
from structdb.text.pipeline import tokenize_documents
from tests.loaders.eurlex.pages import labels, outline, texts
from tests.loaders.helpers import load

TITLE = '<TITLE><TI><P><HT TYPE="UC">Council Regulation</HT> (EU) 2099/7</P><P>on kites</P></TI></TITLE>'
RULE = "<ALINEA>Kites shall fly.</ALINEA>"


def part(root, position, content):
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<{root}><BIB.INSTANCE>'
        '<DOCUMENT.REF FILE="L_2099010EN.doc.xml"/>'
        f"<DATE>20990101</DATE><LG.DOC>EN</LG.DOC>"
        f"<NO.SEQ>{position}</NO.SEQ></BIB.INSTANCE>{content}</{root}>"
    )


def articles(*contents):
    numbered = (
        f"<ARTICLE><TI.ART>Article {n}</TI.ART>{text}</ARTICLE>" for n, text in enumerate(contents, 1)
    )
    return f"{TITLE}<ENACTING.TERMS>{''.join(numbered)}</ENACTING.TERMS>"


def annex(position, label):
    return part(
        "ANNEX", position, f"<TITLE><TI><P>{label}</P></TI></TITLE><CONTENTS><P>A fee.</P></CONTENTS>"
    )


def point(label, text):
    return f"<ITEM><NP><NO.P>{label}</NO.P><TXT>{text}</TXT></NP></ITEM>"


FILES = {  # not in reading order
    "a.xml": annex("0003.0002", "ANNEX II"),
    "b.xml": part("ACT", "0003", articles(RULE)),
    "c.xml": annex("0003.0001", "ANNEX I"),
    "d.xml": "<DOC><PUBLICATION.REF><COLL>L</COLL><NO.OJ>010</NO.OJ><DATE>20990120</DATE></PUBLICATION.REF>"
    '<FMX><DOC.MAIN.PUB NO.SEQ="0003"><REF.PHYS FILE="L_2099010EN.01.xml"/></DOC.MAIN.PUB></FMX></DOC>',
}


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_an_act_has_the_tree_of_its_page():
    term = '<QUOT.START CODE="2018"/>kite<QUOT.END CODE="2019"/><NOTE><P>OJ L 1.</P></NOTE>'
    items = point("(a)", f"a {term};") + point(
        "(b)", 'EUR <FT TYPE="NUMBER">20000</FT> a m<HT TYPE="SUP">2</HT>.'
    )
    first = (
        f"<STI.ART>Scope</STI.ART><PARAG><NO.PARAG>1.</NO.PARAG><ALINEA><P>It covers:</P><LIST>{items}</LIST>"
    )
    table = '<TBL COLS="2"><CORPUS><ROW><CELL>Peru</CELL><CELL>7</CELL></ROW></CORPUS></TBL>'
    quoted = "<P>Article 9 is replaced by:</P><QUOT.S><ARTICLE><TI.ART>Article 9</TI.ART>" + RULE
    document = load(
        part("ACT", "1", articles(f"{first}{table}</ALINEA></PARAG>", f"{quoted}</ARTICLE></QUOT.S>"))
    )
    assert (document.key, document.title) == ("32099R0007", "COUNCIL REGULATION (EU) 2099/7 on kites")
    assert document.published_on is None  # the file has only the date of adoption
    assert document.left_out == {"footnotes": 3}
    assert outline(document) == [
        "[article] Article 1: Scope",
        " text 1. It covers:",
        " item (a) a ‘kite’; < 1.",
        " item (b) EUR 20 000 a m². < 1.",
        " row Peru | 7",
        "[article] Article 2",
        " text Article 9 is replaced by:",
        " quote Article 9 < Article",
        " quote Kites shall fly. < Article",
    ]


def test_a_consolidation_loses_what_was_deleted():
    def deleted(name, text):
        return f'<?CLG.MDFO ID="{name}" ACTION="DELETED"?>{text}<?CLG.MDFC IDREF="{name}"?>'

    items = f"<ITEM><P>kites{deleted('a', ' and drones')};</P></ITEM>" + deleted(
        "b", "<ITEM><P>gliders.</P></ITEM>"
    )
    document = load(
        '<CONS.ACT><INFO.CONSLEG START.DATE="20990601"/><CONS.DOC>'
        "<BIB.INSTANCE><LG.DOC>EN</LG.DOC></BIB.INSTANCE>"
        "<FAM.COMP><BIB.DATA><NO.CELEX>42099D0007</NO.CELEX></BIB.DATA></FAM.COMP>"
        + articles(f'<P>It covers:</P><LIST TYPE="DASH">{items}</LIST>')
        + "</CONS.DOC></CONS.ACT>"
    )
    assert (document.key, document.work_key) == ("02099D0007-20990601", "42099D0007")
    assert outline(document)[1:] == [" text It covers:", " item — kites; < It"]


@pytest.mark.parametrize("form", ["folder", "zip", "files"])
def test_annexes_are_joined_to_their_act(tmp_path, form):
    for name, content in ({"act.zip": zipped(FILES)} if form == "zip" else FILES).items():
        (tmp_path / name).write_bytes(content if form == "zip" else content.encode())
    paths = list(tmp_path.iterdir()) if form == "files" else [tmp_path]
    (source,) = walk(paths)
    (document,) = read(source)
    assert labels(document, "annex") == ["ANNEX I", "ANNEX II"]
    assert (document.published_on, document.edition.issue) == (date(2099, 1, 20), "L 10")
    assert source.weight == total_size(paths)


def test_two_acts_of_one_issue_keep_their_own_annexes(tmp_path):
    other = {"0.xml": annex("0004.0001", "ANNEX"), "e.xml": part("ACT", "0004", articles(RULE))}
    (tmp_path / "issue.zip").write_bytes(zipped(other | FILES))
    assert [labels(read(source)[0], "annex") for source in walk([tmp_path])] == [
        ["ANNEX"],
        ["ANNEX I", "ANNEX II"],
    ]


def test_a_part_without_its_act_is_named(tmp_path):
    with pytest.raises(BadInput, match="annex without its act"):
        load(FILES["a.xml"])
    (tmp_path / "d.xml").write_text(FILES["d.xml"])
    (found,) = walk([tmp_path])
    assert isinstance(found, Problem) and not found.refused


def test_an_act_is_refused_if_an_annex_is_cut_short(tmp_path):
    (tmp_path / "act.zip").write_bytes(zipped(FILES | {"c.xml": FILES["c.xml"][:-30]}))
    with pytest.raises(BadInput, match="not well-formed"):
        read(next(walk([tmp_path])))


def test_a_judgment_has_its_parties_and_ruling():
    document = load(
        "<JUDGMENT><BIB.JUDGMENT><NO.CELEX>62099CJ0001</NO.CELEX></BIB.JUDGMENT>"
        "<TITLE><TI><P>JUDGMENT</P><P>5 May 2099</P></TI></TITLE><P>In Case C-1/99,</P>"
        "<PARTIES><P>Kite BV</P><AGAINST>v</AGAINST><P>Wind,</P></PARTIES>"
        "<GR.SEQ><TITLE><TI><P>Costs</P></TI></TITLE>"
        "<NP.ECR><NO.P>1</NO.P><TXT>Wind pays.</TXT></NP.ECR></GR.SEQ>"
        f"<JURISDICTION><INTRO>The Court rules:</INTRO><LIST>{point('1.', 'Kites may fly.')}</LIST>"
        "</JURISDICTION></JUDGMENT>",
        language="en",
    )
    assert (document.key, document.title) == ("62099CJ0001", "JUDGMENT 5 May 2099, Kite BV v Wind, C-1/99")
    assert (document.sections[-1].kind, texts(document)[-1]) == ("ruling", "Kites may fly.")


@pytest.mark.corpus
def test_a_real_act_has_the_sentences_of_its_page(corpus):
    page = parse_html((corpus / "eurlex/acts/oj-eli/32024R1689.en.html").read_bytes())
    (source,) = (found for found in walk([corpus / "formex/32024R1689"]) if not isinstance(found, Problem))
    own, twin = tokenize_documents([*read(source), read_act_html(page, filename="page")])
    assert own.info.key == twin.info.key
    assert list(own.sentences.text[own.is_body]) == list(twin.sentences.text[twin.is_body])


def test_greek_capitals_lose_their_accents():
    act = part("ACT", "1", articles(RULE)).replace("Council Regulation", "Κανονισμός")
    assert load(act).title.startswith("ΚΑΝΟΝΙΣΜΟΣ")


def test_a_tables_notes_are_its_last_row_and_a_deleted_entry_leaves_no_sign():
    notes = "<GR.NOTES><NOTE><P>Except box kites.</P></NOTE></GR.NOTES>"
    table = f'<TBL COLS="2">{notes}<CORPUS><ROW><CELL>Peru</CELL><CELL>7</CELL></ROW></CORPUS></TBL>'
    deleted = '<DLIST SEPARATOR="="><DLIST.ITEM><TERM/><DEFINITION/></DLIST.ITEM></DLIST>'
    document = load(part("ACT", "1", articles(f"<ALINEA><P>Fees are:</P>{table}{deleted}</ALINEA>")))
    assert outline(document)[1:4] == [" text Fees are:", " row Peru | 7", " row Except box kites."]
    assert not any("=" in line for line in outline(document))
