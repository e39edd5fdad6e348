"""From a page's lines to its Document: language, title, key and tree."""

import re

from structdb.document import Document
from structdb.errors import BadInput
from structdb.loaders.eurlex.celex import celex_from_eli, celex_from_title, find_celex, work_key
from structdb.loaders.eurlex.lines import MASTHEAD, TITLE, UNKNOWN, Line, Page
from structdb.loaders.eurlex.lists import LABEL
from structdb.loaders.eurlex.preamble import starts_preamble
from structdb.loaders.eurlex.ruling import set_ruling_apart
from structdb.loaders.eurlex.tree import build_tree
from structdb.loaders.eurlex.words import Words, words_for
from structdb.loaders.keys import fallback_key
from structdb.text.language import detect_language, require_language

_TITLE_LINES = 10
_WORD = re.compile(r"[^\W\d]+|\d+")


def choose_language(page: Page, text: str, given: str | None) -> str:
    """The language that the page states, else the user's, else the one that its words show."""
    if known := page.language or given or detect_language(text[:20_000]):
        return require_language(text, known)
    return require_language(text[:1500], None)  # a bilingual convention opens in the page's language


def make_document(
    page: Page, filename: str, language: str | None, key: str | None = None, kind: str = "act"
) -> Document:
    if not page.lines:
        raise BadInput("it holds no text, only a page header. Download another version of the act.")
    language = choose_language(page, "\n".join(text for _, text, _ in page.lines[:300]), language)
    words = words_for(language)
    lines = _take_title(page, words)
    if not lines:
        raise BadInput("it holds a title but no text. Download another version of the act.")
    key = (
        key
        or page.celex
        or find_celex(filename)
        or (None if "corrigendum" in page.eli else celex_from_eli(page.eli))
        or (celex_from_title(page.title, language) if kind == "act" else None)
        or fallback_key(filename, " ".join([page.title, *(text for _, text, _ in lines)]))
    )
    if key.startswith("6") and find_celex(key) == key:  # the sector of case law
        kind = "judgment"
    sections = build_tree(lines, words, has_preamble=kind == "act")
    if kind == "judgment" and sections:
        set_ruling_apart(sections)
    return Document(
        key=key,
        language=language,
        kind=kind,
        title=page.title or next(filter(None, (section.label or section.title for section in sections)), ""),
        sections=sections,
        work_key=work_key(key),
        edition=page.edition,
        published_on=page.published_on,
        left_out=page.left_out,
    )


def _take_title(page: Page, words: Words) -> list[Line]:
    """Move the opening lines to the page's title, and return the rest."""
    lines = page.lines[1:] if page.lines[0][0] == MASTHEAD else page.lines
    known = set(_WORD.findall(page.title.lower()))
    count = 0
    for role, text, _ in lines[:_TITLE_LINES]:
        if role == TITLE and not (count and words.heading(text)):
            count += 1
            continue
        if role != UNKNOWN or starts_preamble(text, words) or words.heading(text):
            break
        if not (_repeats(text, known) if known else _could_be_title(text, count)):
            break
        count += 1
    if count == len(lines) and lines and lines[0][0] == UNKNOWN:
        count = 0  # what looked like a title is all the text there is
    title = " ".join(text for _, text, _ in lines[:count])
    if page.title:
        page.leave_out("page header", title)
    else:
        page.title = title
    return lines[count:]


def _repeats(text: str, title_words: set[str]) -> bool:
    """Whether a line says again what a legacy page's header gave as the title."""
    found = _WORD.findall(text.lower())
    if text[0] == "(" and text[-1] == ")" and len(text) < 80:
        return True
    return len(found) <= 3 * len(title_words) and sum(word in title_words for word in found) >= 0.7 * len(
        found
    )


def _could_be_title(text: str, position: int) -> bool:
    if LABEL.match(text) or len(text) > 1000:
        return False
    return text[-1] not in ".:;" or (position < 2 and len(text) < 40)
