"""Articles as GROBID writes them."""

from datetime import date

import pytest

from structdb.errors import BadInput
from tests.loaders.helpers import load, outline

HEADER = """<fileDesc><titleStmt><title>Tides</title></titleStmt>
<publicationStmt><date type="published" when="2015-03"/></publicationStmt>
<sourceDesc><biblStruct><monogr><title level="j">Bay Letters</title></monogr>
<idno type="DOI">10.5555/Tides</idno></biblStruct></sourceDesc></fileDesc>
<profileDesc><textClass><keywords><term>tide</term></keywords></textClass>
<abstract><div><p><s>We timed it.</s><s>It was late.</s></p></div></abstract></profileDesc>"""


def tei(header, text):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader>'
        f'<text xml:lang="en">{text}</text></TEI>'
    )


def test_an_article_has_its_facts_and_nested_sections():
    body = """<body><div><head n="1">Methods</head></div>
    <div><head n="1.1">Site</head><p>A bay<ref type="foot">2</ref> <ref type="bibr">[1]</ref>.</p>
    <formula>x = 1</formula></div>
    <div><head n="2">Results</head><p>It rose.</p></div>
    <figure type="table"><figDesc>All heights</figDesc></figure><note place="foot">In Peru.</note></body>
    <back><div type="annex"><div><head>Competing interests</head><p>None.</p></div></div>
    <div type="references"><listBibl><biblStruct>Moon</biblStruct></listBibl></div></back>"""
    document = load(tei(HEADER, body))
    assert (document.key, document.kind, document.title) == ("10.5555/Tides", "article", "Tides")
    assert (document.published_on, document.edition.journal) == (date(2015, 3, 1), "Bay Letters")
    assert document.keywords == ["tide"]
    assert outline(document.sections) == [
        ("abstract", None, ["We timed it. It was late."]),
        ("section", "Methods", [("section", "Site", ["A bay [1]."])]),
        ("section", "Results", ["It rose."]),
    ]
    assert document.left_out == {
        "equations": 1,
        "tables": 2,
        "footnotes": 2,
        "back matter": 3,
        "bibliography": 1,
    }


def test_what_grobid_made_of_a_scan_is_refused():
    with pytest.raises(BadInput, match="no text"):
        load(tei("<profileDesc><abstract/></profileDesc>", "<body/>"))
