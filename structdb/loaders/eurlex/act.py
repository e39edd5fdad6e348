"""From a page's lines to its Document: language, title, key and tree."""

import re
import warnings

from structdb.document import Document
from structdb.errors import BadInput, Note
from structdb.loaders.eurlex.celex import (
    celex_from_title,
    consolidates,
    find_celex,
    find_every_celex,
    parse_eli,
    work_key,
)
from structdb.loaders.eurlex.judgments import add_case, mark_headings, mark_title, set_ruling_apart
from structdb.loaders.eurlex.lines import MASTHEAD, TITLE, UNKNOWN, Line, Page
from structdb.loaders.eurlex.lists import LABEL
from structdb.loaders.eurlex.preamble import starts_preamble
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
    if kind == "judgment":
        mark_title(page, language)
    lines = _take_title(page, words)
    if not lines:
        raise BadInput("it holds a title but no text. Download another version of the act.")
    key = (
        key
        or page.celex
        or _implied_key(page, filename, language, kind)
        or fallback_key(filename, " ".join([page.title, *(text for _, text, _ in lines)]))
    )
    if key.startswith("6") and find_celex(key) == key:  # the sector of case law
        kind = "judgment"
    if kind == "judgment":
        add_case(page, lines, language)
        mark_headings(lines)
        page.leave_out_rows()
    rows = [(at - len(page.lines) + len(lines), text) for at, text in page.rows]
    sections = build_tree(lines, words, has_preamble=kind == "act", rows=rows)
    if kind == "judgment":
        set_ruling_apart(sections, is_opinion=key[5:7] in ("CC", "CP"))
    return Document(
        key=key,
        language=language,
        kind=kind,
        title=page.title or next(filter(None, (section.label or section.title for section in sections)), ""),
        sections=sections,
        work_key=next((act for act in page.linked_acts if consolidates(key, act)), work_key(key)),
        edition=page.edition,
        published_on=page.published_on,
        left_out=page.left_out,
    )


def _implied_key(page: Page, filename: str, language: str, kind: str) -> str | None:
    """The number that the act's own ELI or title implies, else one in the file's name."""
    eli, named = parse_eli(page.eli), list(find_every_celex(filename))
    own = celex_from_title(page.title, language) if kind == "act" else None
    if eli:
        own = None if eli.is_corrigendum else eli.act
    if not own or not named:
        return own or next(iter(named), None)
    for celex in named:
        # Only the name can give the sector, a namesake's suffix or a consolidation's date.
        same_type = celex[5] == own[5] or not {celex[5], own[5]} & {
            "R",
            "L",
        }  # decisions have several letters
        if same_type and (celex[1:5], celex[6:10]) == (own[1:5], own[6:10]):
            return celex
    warnings.warn(
        f"{filename}: by its title the act is {own}, not {named[0]} as in the file's name.",
        Note,
        stacklevel=2,
    )
    return own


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
