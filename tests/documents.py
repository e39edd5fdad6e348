"""Build a test's document from a few strings."""

import re

from structdb.document import Document, Paragraph, Section
from structdb.metrics.document_view import DocumentView, Reference
from structdb.metrics.view import View
from structdb.store.documents.writer import add_documents
from structdb.text.pipeline import tokenize_documents

KINDS = {"Article": "article", "CHAPTER": "chapter", "TITLE": "title", "ANNEX": "annex"}


def document(*lines, key="doc", language="en", kind="text", title="", abstract=None, **fields):
    """Each line is a paragraph. "# Name" and "## Name" open sections; "(a) ..." is a list item.

    A heading such as "# Article 1" or "# CHAPTER I: Scope" has that kind, label and title.
    """
    root = Section()
    stack, lead_in = [root], None
    for line in lines:
        if heading := re.fullmatch(r"(#+) (.*)", line):
            name = heading[2]
            label, _, rest = name.partition(": ")
            section = Section("preamble") if name == "Preamble" else Section(title=name)
            if name.split()[0] in KINDS:
                section = Section(KINDS[name.split()[0]], label, rest or None)
            del stack[len(heading[1]) :]
            stack[-1].children.append(section)
            stack.append(section)
            continue
        if len(stack) == 1:
            root.children.append(Section())
            stack.append(root.children[-1])
        if item := re.fullmatch(r"(\([a-z]+\)) (.*)", line):
            stack[-1].children.append(Paragraph(item[2], "item", item[1], lead_in))
        else:
            numbered = re.fullmatch(r"(\d+\.) (.*)", line)
            lead_in = Paragraph(numbered[2], label=numbered[1]) if numbered else Paragraph(line)
            stack[-1].children.append(lead_in)
    if abstract:
        root.children.insert(0, Section("abstract", children=[Paragraph(abstract)]))
    return Document(key, language, kind, title, root.children, **fields)


def view_of(*lines, view=None, **fields):
    return DocumentView(tokenize_documents([document(*lines, **fields)])[0], view or View())


def reference_of(view):
    """The abstract of a view made with `abstract=`."""
    return Reference.of(view.document, view.document.sections.kind.tolist().index("abstract"))


def add(store, *documents, collection="default", replace=False):
    """Put document trees straight into a store."""
    store._create()
    with store.database.writing() as db:
        return add_documents(db, tokenize_documents(documents), collection, replace)


def summary_page(key, covers, key_points, language="en"):
    points = (
        [Section("key_points", title="Key points", children=[Paragraph(key_points)])] if key_points else []
    )
    top = Section("summary", children=[Paragraph("What this is about."), *points])
    return Document(f"summary:{key}", language, "summary", "", [top], covers=list(covers))
