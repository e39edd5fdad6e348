"""What judgments, orders and opinions have that acts lack: a case, numbered grounds and a ruling."""

import re

from structdb.document import Paragraph, Section
from structdb.loaders.dates import read_written_date
from structdb.loaders.eurlex import lines as roles
from structdb.loaders.eurlex.lines import Line, Page

_HEAD = 60  # lines within which the parties are named
_LONGEST_HEADING = 300
_LONGEST_PARTY = 150
_CASE = re.compile(r"\b[CTF][‑–-]\d{1,4}/\d\d(?: (?:PPU|P|R|RENV|DEP)\b)?")
_VERSUS = re.compile(
    r"vs?\.?|versus|contr[aeo]|kontra|gegen|tegen|mo[dt]|vastaan|pret|prieš|przeciwko|protiv?|împotriva|срещу|κατά|és"
)
_NUMBER = re.compile(r"(\d{1,4})\.?(?: |$)")
_HEADING_LABEL = re.compile(r"(?:([IVX]{1,4})|([A-H])|(\d\d?)|\(?([ivx]{1,4})|\(?([a-h]))([.)]?) (?![a-z])")
_PROSE = (roles.UNKNOWN, roles.TEXT)


def mark_title(page: Page, language: str) -> None:
    """The title opens with the document's type in capitals, and ends with its date."""
    opening = page.lines[:4]
    if page.title or not opening[0][1].partition(" ")[0].isupper():
        return
    dated = (
        at for at, (_, text, _) in enumerate(opening) if len(text) < 100 and read_written_date(text, language)
    )
    for at in range(next(dated, 0) + 1):
        page.lines[at] = (roles.TITLE, opening[at][1], 0)


def add_case(page: Page, lines: list[Line], language: str) -> None:
    """Give the page its date, and add the first party on each side and the case's number to its title."""
    closing = [text for _, text, _ in lines[-1:] if len(text) < 80]  # "Luxembourg, 22 January 2015"
    dates = (read_written_date(text, language) for text in (page.title, *closing))
    page.published_on = next(filter(None, dates), page.published_on)
    texts = [text for _, text, _ in lines[:_HEAD]]
    start = next((at for at, text in enumerate(texts[:12]) if len(text) < 400 and _CASE.search(text)), None)
    if start is not None and not _CASE.search(page.title):
        case = ", ".join(_CASE.findall(texts[start]))
        page.title = ", ".join(filter(None, (page.title, _parties(texts[start + 1 :], language), case)))


def _parties(texts: list[str], language: str) -> str:
    """From the lines under the case's number. One with a date first says how the case came to the court."""
    introduced = bool(texts and read_written_date(texts[0], language))
    versus = next((at for at, text in enumerate(texts[:-1]) if _VERSUS.fullmatch(text)), None)
    if versus is not None and versus > introduced:
        names = [texts[introduced], texts[versus], texts[versus + 1]]
    else:
        names = texts[1:2] if introduced else []
    names = [
        re.split(r", (?!Inc|Ltd|LLC)|,$|(?<=.) (?:and|et|und|en|og|och|ja|i|y|e|a|и|και)$", name)[0]
        for name in names
    ]
    return " ".join(names) if all(len(name) <= _LONGEST_PARTY for name in names) else ""


def mark_headings(lines: list[Line]) -> None:
    """Where no markup shows them, headings are the unclosed lines right above the next numbered ground."""
    expected, styles = 1, list[tuple[int | None, str]]()
    base = 0  # the levels that the markup's own headings take
    for at, (role, text, _) in enumerate(lines):
        if role in roles.SUBHEADINGS:
            base = roles.SUBHEADINGS.index(role) + 1
        number = _NUMBER.match(text)
        if not number or int(number[1]) != expected or _may_be_heading(lines[at], True):
            continue
        start = at
        while start and _may_be_heading(lines[start - 1], expected > 1 or base > 0):
            start -= 1
        for above in range(start, at):
            label = _HEADING_LABEL.match(lines[above][1])
            style = (next(n for n in range(1, 6) if label[n]), label[6]) if label else (None, "")
            styles[styles.index(style) if style in styles else len(styles) :] = [style]
            level = min(base + len(styles), len(roles.SUBHEADINGS))
            lines[above] = (roles.SUBHEADINGS[level - 1], lines[above][1], 0)
        expected += 1


def _may_be_heading(line: Line, unlabelled: bool) -> bool:
    role, text, depth = line
    if role not in _PROSE or depth or len(text) > _LONGEST_HEADING or text.rstrip("’”»)]")[-1:] in ".:;,…":
        return False
    return bool(_HEADING_LABEL.match(text)) or (unlabelled and text[0].isupper())


def set_ruling_apart(sections: list[Section], is_opinion: bool) -> None:
    """An opinion's last section takes the ruling's place: it holds the answer that is proposed."""
    body = [section for section in sections if section.kind != "final"]
    if not body:
        return
    if is_opinion and body[-1].title and len(body) > 2:
        body[-1].kind = "ruling"
    elif body[-1].kind == "ruling":
        body[-1].children = [*_joined([p for p in body[-1].children if isinstance(p, Paragraph)])]
    elif ruling := _cut_ruling(body[-1]):
        sections.insert(sections.index(body[-1]) + 1, Section("ruling", children=[*_joined(ruling)]))


def _cut_ruling(last: Section) -> list[Paragraph]:
    """Without a heading, it would pass for part of "Costs". It opens with lines that end in a colon."""
    while last.children and isinstance(last.children[-1], Section):
        last = last.children[-1]
    paragraphs = [child for child in last.children if isinstance(child, Paragraph)]
    grounds = [at for at, paragraph in enumerate(paragraphs) if (paragraph.label or "").isdigit()]
    tail = paragraphs[grounds[-1] + 1 :] if grounds else []
    start = next((at for at, p in enumerate(tail[:-1]) if not p.label and p.text.endswith(":")), None)
    if start is None:
        return []
    while start and _is_fragment(tail[start - 1]):
        start -= 1
    del last.children[last.children.index(tail[start]) :]
    return tail[start:]


def _is_fragment(paragraph: Paragraph) -> bool:
    return not paragraph.label and len(paragraph.text) < 100 and paragraph.text[-1] not in ".:;’”»"


def _joined(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """The Court sets its own name, and "must be interpreted as ...", on lines of their own."""
    ruling, joined_to = paragraphs[:1], {}
    for paragraph in paragraphs[1:]:
        previous = ruling[-1]
        goes_on = _is_fragment(previous) if len(ruling) == 1 else paragraph.text[0].islower()
        if goes_on and not paragraph.label and not previous.text.endswith("."):
            previous.text += f" {paragraph.text}"
            joined_to[paragraph] = previous
        else:
            paragraph.lead_in = paragraph.lead_in and joined_to.get(paragraph.lead_in, paragraph.lead_in)
            ruling.append(paragraph)
    return ruling
