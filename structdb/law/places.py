"""Places: how a reader cites a paragraph, and what a typed place means."""

import re

from structdb.law.labels import ROMAN
from structdb.law.provisions import DIVISIONS, PREFIXES, is_within, provision_ids, section_ids
from structdb.law.references.amendments import Amendments
from structdb.law.references.mentions import MarkedText
from structdb.law.typed import typed_place
from structdb.text.columns import Tokenized
from structdb.text.language import get_language
from structdb.text.normalize import normalize

_NUMBERED = re.compile(r"\(?\d+[^\W\d]*[.)]|\(\d+[^\W\d]*\)")
_CITABLE = re.compile(r"\w[\w.]*")
_KINDS = {prefix: kind for kind, prefix in PREFIXES.items()} | {"att": "attachment"}
_UNNUMBERED = {"tit": "Title", "pbl": "Preamble", "fnp": "Final", "txt": "Text"}
_ID = re.compile(rf"(?:(?:{'|'.join(_KINDS)})_[\w-]+|{'|'.join(_UNNUMBERED)})(?:\.[\w-]+)*")


def _bracketed(label: str | None) -> str:
    found = _CITABLE.search(label or "")
    return f"({found[0].rstrip('.')})" if found else ""


def places(document: Tokenized) -> list[str]:
    """For each paragraph: "Article 5(1)(a)", "Recital 12", "ANNEX I(3)" or "Methods > Participants".

    Quoted text also names its place in the amended act: "Article 1(5)(a), new Article 20a(1)".
    """
    sections, paragraphs, language = document.sections, document.paragraphs, document.info.language
    words = _wording(language)
    article = document.nearest(sections.kind == "article").tolist()
    annex = document.nearest(sections.kind == "annex").tolist()
    names = [
        sections.label[own] if own >= 0 and annex[i] < 0 and sections.label[own] else sections.path[i]
        for i, own in enumerate(article)
    ]
    is_act = document.info.kind == "act"
    ids = provision_ids(document) if is_act else []
    quotes = is_act and len(document.tokens) and "quote" in paragraphs.kind
    changes = Amendments(MarkedText(document)).changes if quotes else {}
    result: list[str] = []
    by_id: dict[tuple[int, str], str] = {}
    numbered = (-1, "")  # a numbered paragraph of an article runs on until the next one
    for row, (section, kind, label, lead_in) in enumerate(paragraphs.rows()):
        if kind == "heading":
            place = names[section]
        elif kind == "recital" and _bracketed(label):
            place = words["recital"].format(_bracketed(label)[1:-1])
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
        if is_act and kind != "quote":
            # Text without a label stands where the provision that it continues does.
            first = by_id.setdefault((section, ids[row]), place)
            place = place if label else first
        elif row in changes and changes[row].provision:
            place += ", " + words["quoted"].format(format_place(changes[row].provision, language))
        result.append(place)
    return result


def format_place(provision: str, language: str = "en") -> str:
    """An id as a place: "Article 17(1)(a)" for `art_17.1.a`, "Annex II, Part A(3)" for `anx_2.prt_a.3`."""
    words = get_language(language).data["acts"]
    place = ""
    for part in provision.split("."):
        prefix, _, number = part.partition("_")
        if prefix not in _KINDS or not number:
            place += f", {_UNNUMBERED[part]}" if part in _UNNUMBERED else f"({part})"
            continue
        if prefix == "rct":
            place += ", " + _wording(language)["recital"].format(number)
            continue
        digits = re.match(r"\d+", number)
        if prefix in ("anx", "prt", "tis", "cpt") and digits and 0 < int(digits[0]) < len(ROMAN):
            number = ROMAN[int(digits[0])].upper() + number[digits.end() :]
        word = words.get(_KINDS[prefix], [_KINDS[prefix].capitalize()])[0]
        number = number if digits else number.upper()
        place += f", {number}. {word}" if words.get("number_first") else f", {word} {number}"
    return place.removeprefix(", ")


def parse_place(text: str, language: str = "en") -> str | None:
    """The id of one place, typed in this language or in English, or as an id. None if it is none of these."""
    text = normalize(text).rstrip(".")
    if _ID.fullmatch(text.lower()):
        return text.lower()
    if text.title() in _UNNUMBERED.values():
        return next(name for name, word in _UNNUMBERED.items() if word == text.title())
    before, _, after = _wording(language)["recital"].lower().partition("{}")
    if recital := re.fullmatch(rf"{re.escape(before)}(\d+[a-z]?){re.escape(after)}", text.lower()):
        return f"rct_{recital[1]}"
    return typed_place(text, language)


def _wording(language: str) -> dict[str, str]:
    return dict(get_language(language).data["places"])


def paragraphs_at(document: Tokenized, provision: str) -> list[int]:
    """The paragraphs of a provision or division, with all that is in it. Empty if the act has no such place.

    A division may be named without those around it, if only one has that number.
    """
    if document.info.kind != "act":
        return []
    ids = provision_ids(document)
    if provision.startswith(DIVISIONS):
        names = section_ids(document)
        alike = {name for name in names if name.startswith(DIVISIONS) and name.endswith("." + provision)}
        if provision not in names and len(alike) == 1:
            provision = alike.pop()
    if provision == "pbl":
        return [row for row, name in enumerate(ids) if name.startswith(("pbl", "rct_"))]
    inside = [is_within(name, provision) for name in section_ids(document)]
    for section, parent in enumerate(document.sections.parent.tolist()):
        inside[section] = inside[section] or (parent >= 0 and inside[parent])
    sections = document.paragraphs.section.tolist()
    return [row for row, name in enumerate(ids) if inside[sections[row]] or is_within(name, provision)]
