"""Word documents."""

import pytest

from structdb.errors import BadInput
from structdb.loaders import read, unpacking, walk
from tests.loaders.eurlex.pages import outline
from tests.loaders.helpers import load, prose
from tests.loaders.test_formex import zipped

NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
STYLES = """<w:style w:styleId="Titel"><w:name w:val="Title"/></w:style>
<w:style w:styleId="Kop1"><w:name w:val="heading 1"/><w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>
<w:style w:styleId="Kop2"><w:name w:val="heading 2"/></w:style>
<w:style w:styleId="Own"><w:name w:val="Own"/><w:basedOn w:val="Kop1"/></w:style>
<w:style w:styleId="Inhopg1"><w:name w:val="toc 1"/></w:style>
<w:style w:styleId="Art"><w:name w:val="Art"/>
<w:pPr><w:numPr><w:numId w:val="3"/></w:numPr></w:pPr></w:style>"""


def level(number, style, text):
    return f'<w:lvl w:ilvl="{number}"><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'


NUMBERING = f"""<w:abstractNum w:abstractNumId="0">
{level(0, "decimal", "%1.")}{level(1, "lowerLetter", "(%2)")}
</w:abstractNum><w:abstractNum w:abstractNumId="1">{level(0, "decimal", "Article %1")}</w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="3"><w:abstractNumId w:val="1"/></w:num>
<w:num w:numId="2"><w:abstractNumId w:val="0"/>
<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>"""


def docx(*body):
    parts = {"document": f"<w:body>{''.join(body)}</w:body>", "styles": STYLES, "numbering": NUMBERING}
    files = {f"word/{name}.xml": f"<w:{name} {NAMESPACE}>{xml}</w:{name}>" for name, xml in parts.items()}
    return zipped({"[Content_Types].xml": "<Types/>", **files})


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def p(content, style=None, settings=""):
    settings += f'<w:pStyle w:val="{style}"/>' if style else ""
    return f"<w:p><w:pPr>{settings}</w:pPr>{content if '<' in content else run(content)}</w:p>"


def item(text, list_id=1, depth=0):
    return p(text, settings=f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>')


def test_styles_make_sections_and_numbering_makes_labels(tmp_path):
    table = f"<w:tbl><w:tr><w:tc>{p('Peru')}</w:tc><w:tc>{p('7')}</w:tc></w:tr></w:tbl>"
    (tmp_path / "kites.docx").write_bytes(
        docx(
            *(p("Kites", "Titel"), p("Parts 2", "Inhopg1"), p("Abstract", "Kop1"), p("They fly.")),
            *(
                p("Parts", "Own"),
                p("A kite has:"),
                item("a sail of:"),
                item("silk;", depth=1),
                item("a tail."),
            ),
            *(
                table,
                p("Care", "Kop2"),
                item("Dry it.", list_id=2),
                p("References", "Kop1"),
                p("Wind, 2099."),
            ),
        )
    )
    (document,) = read(next(walk([tmp_path])), "en")
    assert (document.title, document.left_out) == ("Kites", {"contents": 2, "tables": 2, "bibliography": 3})
    assert outline(document) == [
        "[abstract] Abstract",
        " text They fly.",
        "[section] Parts",
        " text A kite has:",
        " item 1. a sail of: < A",
        " item (a) silk; < 1.",
        " item 2. a tail. < A",
        " [section] Care",
        "  item 1. Dry it.",
    ]


def test_tracked_changes_are_accepted():
    edited = f"{run('Kites ')}<w:del><w:r><w:delText>never </w:delText></w:r></w:del>"
    edited += f"<w:ins>{run('often ')}</w:ins>"
    moved = f"<w:moveFrom>{run('high ')}</w:moveFrom>{run('fly ')}<w:moveTo>{run('high.')}</w:moveTo>"
    hidden = "<w:r><w:rPr><w:vanish/></w:rPr><w:t>Check this.</w:t></w:r>"
    deleted_end = "<w:rPr><w:del/></w:rPr>"
    body = p(edited, settings=deleted_end) + p(moved + hidden)
    gone = p("<w:del/>", "Art", deleted_end)
    assert prose(load(docx(body, gone, item("Dry it.")), language="en")) == [
        "Kites often fly high.",
        "Dry it.",
    ]


def test_a_draft_act_has_its_articles():
    rule = "Each kite shall carry a lamp that is kept in good order."
    document = load(
        docx(
            p("COUNCIL REGULATION (EU) 2099/7"),
            p("Lamps", "Art"),
            item(rule),
            p("Tails", "Art"),
            item(rule, 2),
        )
    )
    assert document.key == "32099R0007"
    assert outline(document) == [
        *("[article] Article 1: Lamps", f" text 1. {rule}"),
        *("[article] Article 2: Tails", f" text 1. {rule}"),
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(docx(p("Kites fly."))[:-40], "damaged Word"), (docx(), "no prose"), (docx("<w:p>"), "XML")],
)
def test_a_bad_document_is_refused_with_its_cause(data, cause):
    with pytest.raises(BadInput, match=cause):
        load(data)


def test_a_part_may_not_expand_past_the_limit(monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_BYTES", 5000)
    with pytest.raises(BadInput, match="larger than the limit"):
        load(docx(p("Kites fly.") * 200))
