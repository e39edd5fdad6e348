"""Where a paragraph stands, as a reader would cite it."""

import re

from structdb.text.columns import Tokenized

_NUMBERED = re.compile(r"\(?\d+[^\W\d]*[.)]|\(\d+[^\W\d]*\)")
_CITABLE = re.compile(r"\w[\w.]*")


def _bracketed(label: str | None) -> str:
    found = _CITABLE.search(label or "")
    return f"({found[0].rstrip('.')})" if found else ""


def places(document: Tokenized) -> list[str]:
    """For each paragraph: "Article 5(1)(a)", "Recital 12", "ANNEX I(3)" or "Methods > Participants"."""
    sections, paragraphs = document.sections, document.paragraphs
    article = document.nearest(sections.kind == "article").tolist()
    annex = document.nearest(sections.kind == "annex").tolist()
    names = [
        sections.label[own] if own >= 0 and annex[i] < 0 and sections.label[own] else sections.path[i]
        for i, own in enumerate(article)
    ]
    result: list[str] = []
    numbered = (-1, "")  # a numbered paragraph of an article runs on until the next one
    for section, kind, label, lead_in in zip(
        paragraphs.section.tolist(),
        paragraphs.kind,
        paragraphs.label,
        paragraphs.lead_in.tolist(),
        strict=True,
    ):
        if kind == "heading":
            place = names[section]
        elif kind == "recital" and _bracketed(label):
            place = f"Recital {_bracketed(label)[1:-1]}"
        elif lead_in >= 0 and kind == "quote":  # its labels belong to the act that it is quoted from
            place = result[lead_in]
        elif lead_in >= 0:
            place = result[lead_in] + _bracketed(label)
        elif article[section] >= 0 and kind != "quote" and _NUMBERED.fullmatch(label or ""):
            place = names[section] + _bracketed(label)
            numbered = (section, place)
        else:
            place = numbered[1] if numbered[0] == section else names[section]
            place += "" if kind == "quote" else _bracketed(label)
        result.append(place)
    return result
