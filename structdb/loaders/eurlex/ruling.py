"""A judgment's operative part, which has no heading and would pass for part of "Costs"."""

from structdb.document import Paragraph, Section


def set_ruling_apart(sections: list[Section]) -> None:
    """The ruling follows the last numbered ground, and opens with a line that ends in a colon."""
    end = len(sections) - (sections[-1].kind == "final")
    if not end:
        return
    last = sections[end - 1]
    while last.children and isinstance(last.children[-1], Section):
        last = last.children[-1]
    paragraphs = [child for child in last.children if isinstance(child, Paragraph)]
    grounds = [at for at, paragraph in enumerate(paragraphs) if (paragraph.label or "").isdigit()]
    tail = paragraphs[grounds[-1] + 1 :] if grounds else []
    start = next((at for at, p in enumerate(tail[:-1]) if not p.label and p.text.endswith(":")), None)
    if start is None:
        return
    del last.children[last.children.index(tail[start]) :]
    ruling = tail[start : start + 2]
    for paragraph in tail[start + 2 :]:
        # The Court sets "must be interpreted as ..." apart from the provisions that are its subject.
        if not paragraph.label and paragraph.text[0].islower() and not ruling[-1].text.endswith("."):
            for item in tail:
                item.lead_in = ruling[-1] if item.lead_in is paragraph else item.lead_in
            ruling[-1].text += f" {paragraph.text}"
        else:
            ruling.append(paragraph)
    sections.insert(end, Section("ruling", children=list(ruling)))
