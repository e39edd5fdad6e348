"""One act, in every form that EUR-Lex has served, gives one tree."""

from datetime import date

import pytest

from structdb.loaders.eurlex import looks_like_act, read_act_text
from tests.loaders.eurlex.pages import item, journal_page, legacy_page, load, outline, p

EXPECTED = """\
[preamble]
 formula THE COUNCIL OF THE EUROPEAN UNION,
 citation Having regard to the opinion of the European Parliament,
 formula Whereas:
 recital (1) Kites cross borders.
 recital (2) Rules should be laid down,
 formula HAS ADOPTED THIS REGULATION:
[chapter] CHAPTER I: General provisions
 [article] Article 1: Scope
  text 1. This Regulation applies to:
  item (a) kites that are: < 1.
  item (i) red; < (a)
  item (ii) blue; < (a)
  item (b) balloons. < 1.
  text 2. Article 2 shall not apply to toys.
 [article] Article 2
  text Member States shall keep a register.
[final]
 formula This Regulation shall be binding in its entirety and directly applicable in all Member States.
 signature Done at Brussels, 27 April 2099.
 signature For the Council
[annex] ANNEX
 text The register shall list each kite.""".splitlines()

BINDING = "This Regulation shall be binding in its entirety and directly applicable in all Member States."
LINES = [
    "THE COUNCIL OF THE EUROPEAN UNION,",
    "Having regard to the opinion of the European Parliament(1),",
    "Whereas:",
    "(1) Kites cross borders.",
    "(2) Rules should be laid down,",
    "HAS ADOPTED THIS REGULATION:",
    "CHAPTER I",
    "General provisions",
    "Article 1",
    "Scope",
    "1. This Regulation applies to:",
    "(a) kites that are:",
    "(i) red;",
    "(ii) blue;",
    "(b) balloons.",
    "2. Article 2 shall not apply to toys.",
    "Article 2",
    "Member States shall keep a register.",
    BINDING,
    "Done at Brussels, 27 April 2099.",
    "For the Council",
    "(1) OJ C 75, 7.3.2099, p. 1.",
    "ANNEX",
    "The register shall list each kite.",
]
CALL = '<a href="#ntr1-L" id="ntc1-L">&nbsp;(<span class="super">1</span>)</a>'
CLASSIC = journal_page(
    p("normal", LINES[0], LINES[1].replace("(1)", CALL), "Whereas:")
    + item("(1)", "Kites cross borders.")
    + item("(2)", "Rules should be laid down,")
    + p("normal", "HAS ADOPTED THIS REGULATION:")
    + p("ti-section-1", "CHAPTER I")
    + p("ti-section-2", "General provisions")
    + p("ti-art", "Article&nbsp;1")
    + p("sti-art", "Scope")
    + p("normal", "1.&nbsp;&nbsp;&nbsp;This Regulation applies to:")
    + item("(a)", "kites that are:", item("(i)", "red;") + item("(ii)", "blue;"))
    + item("(b)", "balloons.")
    + p("normal", "2.&nbsp;&nbsp;&nbsp;Article 2 shall not apply to toys.")
    + p("ti-art", "Article 2")
    + p("normal", "Member States shall keep a register.")
    + f'<div class="final">{p("normal", BINDING, LINES[19])}{p("signatory", "For the Council")}</div>'
    + p("note", "(1) OJ C 75, 7.3.2099, p. 1.")
    + p("doc-ti", "ANNEX")
    + p("normal", "The register shall list each kite.")
)
PORTAL = (
    '<html lang="fr"><head><meta name="WT.z_docID" content="32099R0007"></head><body><p>Log in</p>'
    '<div id="textTabContent"><div id="document1">'
    + CLASSIC.removeprefix("<html><body>").removesuffix("</body></html>")
    + "</div></div><footer>Cookies policy</footer></body></html>"
)
TYPESET = "\n".join(
    [
        "4.5.2099",
        "EN",
        "Official Journal of the European Union",
        "L 119/1",
        "REGULATION (EU) 2099/7",
        "on kites",
    ]
    + [line.replace("(1) OJ", "(1)\xa0\xa0OJ").replace(") ", ")\n") for line in LINES]
)
HEADER = "EUR-Lex - 32099R0007 - EN\nAvis juridique important\n|\n32099R0007\nRegulation on kites\n"
HEADER += "Official Journal L 119 , 04/05/2099 P. 0001 - 0002\n"
PAGES = {
    "classic": CLASSIC,
    "prefixed": CLASSIC.replace('class="', 'class="oj-'),
    "saved by a browser": "\ufeff<!DOCTYPE html>\r\n<!-- saved from url=(0014)about:internet -->\r\n"
    + CLASSIC.replace("<tr>", "<TBODY>\r\n<TR>").replace("</p>", "\r\n</P>"),
    "portal": PORTAL,
    "legacy": legacy_page(*LINES),
}
TEXTS = {
    "labels on their own lines": TYPESET,
    "from Windows": "\ufeff" + TYPESET.replace("\n", "\r\n\r\n"),
    "glued": HEADER + "".join(LINES),
    "spaced": HEADER + "  ".join(LINES),
}


@pytest.mark.parametrize("name", PAGES)
def test_every_markup_gives_the_same_tree(name):
    assert outline(load(PAGES[name])) == EXPECTED


@pytest.mark.parametrize("name", TEXTS)
def test_every_plain_text_gives_the_same_tree(name):
    document = read_act_text(TEXTS[name], filename="act.txt")

    assert looks_like_act(TEXTS[name])
    assert outline(document) == EXPECTED
    assert (document.key, document.language) == ("32099R0007", "en")
    assert (document.edition.issue, document.published_on) == ("L 119", date(2099, 5, 4))


def test_what_is_left_out_is_counted_by_reason():
    # The masthead has 6 words; the footnote 7, and its call 1; the portal's menus 4.
    assert load(PORTAL).left_out == {"page header": 6, "footnotes": 8, "portal": 4}
