"""From sections to a Document: its language, key and keywords."""

import re
from collections.abc import Iterable
from itertools import islice

from structdb.document import Document, Paragraph, Section
from structdb.errors import BadInput
from structdb.loaders.keys import bare_key, fallback_key
from structdb.text.language import LANGUAGES, require_language


def texts(sections: Iterable[Section]) -> Iterable[str]:
    """Each heading and paragraph, in order."""
    for section in sections:
        for node in section.walk():
            yield node.text if isinstance(node, Paragraph) else node.title or ""


def stated_language(stated: str | None, given: str | None) -> str | None:
    """The language that a file states as a code, such as "EN" or "en-GB", else the user's."""
    code = re.split("[-_]", (stated or "").strip().lower())[0]
    if code in LANGUAGES:
        return code
    if re.fullmatch("[a-z]{2}", code) and not given:
        raise BadInput(
            f"its language, {code!r}, is not one of the {len(LANGUAGES)} that structdb knows. "
            "To read it by another language's rules, give --language."
        )
    return given


def language_of(sections: list[Section], title: str, given: str | None) -> str:
    return require_language("\n".join([title, *islice(texts(sections), 60)]), given)


def text_document(
    sections: list[Section],
    *,
    filename: str,
    language: str | None,
    key: str = "",
    title: str = "",
    keywords: object = None,
    may_be_empty: bool = False,
) -> Document:
    """A document of kind `text`. `keywords` is a list, or one string with commas or semicolons."""
    if not may_be_empty and not any(isinstance(n, Paragraph) for s in sections for n in s.walk()):
        raise BadInput("it holds no prose.")
    if isinstance(keywords, str):
        keywords = re.split("[,;]", keywords)
    words = keywords if isinstance(keywords, list) else []
    return Document(
        key=bare_key(key) or fallback_key(filename, "\n".join([title, *texts(sections)])),
        language=language_of(sections, title, language),
        kind="text",
        title=title,
        sections=sections,
        keywords=[word.strip() for word in words if isinstance(word, str) and word.strip()],
    )
