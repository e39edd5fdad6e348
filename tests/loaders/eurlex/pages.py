"""Small made-up pages, and a way to see a tree on a few lines."""

from structdb.document import Section
from structdb.loaders.eurlex import parse_html, read_act_html


def load(markup, filename="page.html", language=None):
    return read_act_html(parse_html(markup.encode()), filename=filename, language=language)


def p(kind, *texts):
    return "".join(f'<p class="{kind}">{text}</p>' for text in texts)


def item(label, text, inner=""):
    return f"<table><tr><td>{p('normal', label)}</td><td>{p('normal', text)}{inner}</td></tr></table>"


def masthead(language="EN"):
    cells = {"hd-date": "4.5.2099", "hd-lg": language, "hd-ti": "Official Journal", "hd-oj": "L 119/1"}
    return "<table><tr>" + "".join(f"<td>{p(*cell)}</td>" for cell in cells.items()) + "</tr></table>"


def journal_page(body, title="REGULATION (EU) 2099/7 OF THE COUNCIL", language="EN"):
    return f"<html><body>{masthead(language)}{p('doc-ti', title)}{body}</body></html>"


def legacy_page(*lines):
    return (
        '<html><head><meta name="DC.language" content="EN"><meta http-equiv="Content-Type" '
        'content="text/html; charset=UNICODE-1-1-UTF-8"></head><body><h1>31971R0007</h1>'
        "<p><strong>Regulation (EEC) No 7/71 on kites</strong><br>"
        "<em><br>Official Journal L 046 , 17/02/1971 P. 0001 - 0008<br></em></p>"
        '<div id="TexteOnly"><p><TXT_TE>'
        + "".join(f"<p>{line}</p>" for line in lines)
        + "</TXT_TE></p></div>"
        "</body></html>"
    )


def outline(document):
    """One line for each node: "[article] Article 1: Scope", or "item (a) kites; < 1." with its lead-in."""
    lines = []

    def add(section, indent):
        name = ": ".join(filter(None, (section.label, section.title)))
        lines.append(f"{indent}[{section.kind}] {name}".rstrip())
        for child in section.children:
            if isinstance(child, Section):
                add(child, indent + " ")
                continue
            lead_in = child.lead_in and f"< {child.lead_in.label or child.lead_in.text.split()[0]}"
            lines.append(
                f"{indent} " + " ".join(filter(None, (child.kind, child.label, child.text, lead_in)))
            )

    for section in document.sections:
        add(section, "")
    return lines


def labels(document, kind="article"):
    return [node.label for node in document.walk() if node.kind == kind]


def texts(document):
    return [node.text for node in document.walk() if not isinstance(node, Section)]
