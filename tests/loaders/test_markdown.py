from datetime import date
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from structdb.document import MAX_DEPTH, Document, Edition, Paragraph, Section
from structdb.errors import BadInput
from structdb.export.formats.markdown import to_markdown
from structdb.loaders import read, walk
from structdb.text.normalize import normalize
from tests.loaders.helpers import load, outline, prose

PAPER = """\
---
Lang: en-GB
keywords: bees, hedges
---
Bees and *hedges*
=================

## Abstract

Bees fly.

Methods {#methods}
-------

We **counted** the [bees](https://example.org/a_b) on
each `farm`,[^1] at 10<sup>2</sup> sites &amp; more:

1. in April
   - at dawn
2. in May

```python
# not a heading
```

| farm | bees |
|------|------|
| A    | 12   |

![A fine bee](bee.png)

### Summary

> It went well.

## References

Ash 2001.

[^1]: Or nearly each.
"""


def test_ordinary_markdown_gives_its_prose_in_sections():
    document = load(PAPER, "paper.md")
    assert (document.title, document.language, document.kind) == ("Bees and hedges", "en", "text")
    assert document.keywords == ["bees", "hedges"]
    intro = "We counted the bees on each farm, at 10^2 sites & more:"
    assert outline(document.sections) == [
        ("abstract", "Abstract", ["Bees fly."]),
        (
            "section",
            "Methods",
            [intro, "in April", "at dawn", "in May", ("section", "Summary", ["It went well."])],
        ),
    ]
    items = document.sections[1].children[1:4]
    assert [(item.label, item.lead_in.text) for item in items] == [
        ("1.", intro),
        (None, "in April"),
        ("2.", intro),
    ]
    assert document.left_out == {"code": 4, "tables": 4, "figures": 3, "bibliography": 3, "footnotes": 4}


def test_line_ends_and_a_byte_order_mark_change_nothing():
    assert shape(load("\ufeff" + PAPER.replace("\n", "\r\n"), "paper.md")) == shape(load(PAPER, "paper.md"))


def test_a_summary_heading_is_the_reference_only_if_there_is_no_abstract():
    text = "# Aim\n\nTo see.\n\n# Summary\n\nSeen.\n"
    assert [s.kind for s in load(text, language="en").sections] == ["section", "abstract"]
    both = load(f"# ABSTRACT\n\nShort.\n\n{text}", language="en")
    assert [s.kind for s in both.sections] == ["abstract", "section", "section"]


def test_a_section_about_funding_is_prose():
    assert prose(load("# Aim\n\nTo see.\n\n# Funding\n\nIt fell.", language="en")) == ["To see.", "It fell."]


def test_prose_in_html_is_kept():
    text = "<!-- a note -->\n<div align=center>Bees <b>fly</b> far.</div>\n\nSo do wasps."
    assert prose(load(text, "a.md", "en")) == ["Bees fly far.", "So do wasps."]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("---\ntitle: Bees: a study\n---\nText.", "not valid YAML on line 2"),
        ("```\ncode\n```", "no prose"),
        ("> " * 200 + "Deep.", "nested more than"),
    ],
)
def test_bad_markdown_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        load(text, "a.md", "en")


def test_an_export_is_readable():
    intro = Paragraph("Fees are due [1] if p < 5:", label="1.")
    item = Paragraph("by *May*", "item", "(a)", intro)
    article = Section("article", "Article 1", "Fees", [intro, item, Paragraph("or June", "item", None, item)])
    preamble = Section("preamble", children=[Paragraph("Fees matter.", "recital", "(1)")])
    assert to_markdown(Document("32030R0001", "en", "act", "On fees", [preamble, article])) == (
        "---\nkey: 32030R0001\nlanguage: en\nkind: act\ngenerator: structdb\n---\n\n"
        "# On fees\n\n"
        "## Preamble <!-- kind=preamble untitled -->\n\n"
        "**(1)** Fees matter. <!-- kind=recital -->\n\n"
        "## **Article 1** Fees <!-- kind=article -->\n\n"
        "**1.** Fees are due [1] if p < 5:\n\n"
        "- **(a)** by \\*May\\*\n"
        "  - or June\n"
    )


def shape(document):
    """All that a round trip keeps, in a form that can be compared."""
    kept = [node for node in document.walk() if isinstance(node, Paragraph) and normalize(node.text)]
    numbers = {paragraph: number for number, paragraph in enumerate(kept)}

    def nodes(children):
        return [
            (node.kind, normalize(node.label or ""), normalize(node.title or ""), nodes(node.children))
            if isinstance(node, Section)
            else (node.kind, normalize(node.label or ""), normalize(node.text), numbers.get(node.lead_in))
            for node in children
            if isinstance(node, Section) or node in numbers
        ]

    names = ("key", "work_key", "language", "kind", "covers", "edition", "published_on")
    words = [normalize(word) for word in (document.title, *document.keywords)]
    return [getattr(document, name) for name in names], words, nodes(document.sections)


TRAPS = [
    *"\\*_`~|$<>&#[]()!^-+=:.1a \n",
    "<!--",
    "-->",
    "&amp;",
    "---",
    "1.",
    "<b>",
    "[^1]",
    "](x)",
    "Abstract",
]
texts = st.lists(st.sampled_from(TRAPS), max_size=8).map("".join) | st.text(max_size=8)
names = texts.map(normalize).filter(bool)
labels = st.none() | texts
paragraphs = st.builds(
    Paragraph, texts, st.sampled_from(["item", "text", "quote", "recital", "heading"]), labels
)
kinds = st.sampled_from(["section", "article", "abstract", "key_points"])


def sections_of(children):
    return st.builds(Section, kinds, labels, labels, st.lists(children, max_size=5))


@st.composite
def documents(draw):
    sections = draw(st.lists(sections_of(st.recursive(paragraphs, sections_of, max_leaves=6)), max_size=3))
    document = Document(draw(names), "bg", draw(st.sampled_from(["act", "summary"])), draw(texts), sections)
    document.keywords, document.covers = draw(st.lists(names, max_size=2)), draw(st.lists(names, max_size=1))
    document.published_on = draw(st.sampled_from([None, date(2030, 5, 2)]))
    document.edition = draw(st.sampled_from([None, Edition("OJ L", None, "07", "no", document.published_on)]))
    earlier = []
    for node in document.walk():
        if isinstance(node, Paragraph):
            node.lead_in = draw(st.sampled_from([None, *reversed(earlier)]))
            earlier.append(node)
    return document


@settings(max_examples=150)
@given(documents())
def test_any_document_loads_back_to_the_same_tree(document):
    assert shape(load(to_markdown(document))) == shape(document)


@settings(max_examples=300)
@given(names, st.sampled_from(["text", "item", "quote"]))
def test_text_stays_text_in_a_markdown_renderer(text, kind):
    written = to_markdown(
        Document("k", "en", "text", text, [Section(title=text, children=[Paragraph(text, kind)])])
    )
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(written.split("\n---\n", 1)[1])
    shown = [[(child.type, child.content) for child in token.children] for token in tokens if token.children]
    assert shown == [[("text", text)]] * 3


def test_the_deepest_sections_and_lists_load_back():
    items = [Paragraph("Start:")]
    for number in range(80):
        items.append(Paragraph(f"Item {number}", "item", lead_in=items[-1]))
    section = Section(children=items)
    for number in range(MAX_DEPTH - 1):
        section = Section(title=f"Level {number}", children=[section, Paragraph("After.")])
    document = Document("k", "en", "text", sections=[section])
    assert shape(load(to_markdown(document))) == shape(document)


@pytest.mark.corpus
@pytest.mark.parametrize("folder", ["plos", "jats", "eur-lex-sum", "eurlex/acts/oj-eli", "eurlex/summaries"])
def test_real_documents_load_back_to_the_same_tree(corpus, folder):
    for source in islice(walk([corpus / folder]), 0, 40, 8):
        for document in read(source):
            assert shape(load(to_markdown(document))) == shape(document), source.name
