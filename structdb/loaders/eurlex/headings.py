"""Telling headings from cross-references, table cells and contents, where no markup does."""

import re

from structdb.loaders.eurlex.lines import Line
from structdb.loaders.eurlex.lists import LABEL
from structdb.loaders.eurlex.words import Heading, Words

_DIGITS = re.compile(r"\d+")
_LONGEST_NAME = 250
_ENTRY_LINES = 4  # of one entry in a table of contents
_QUOTED_SENTENCE = tuple("." + mark for mark in "\"'’”»")


def number_of(heading: Heading) -> int:
    """5 for "Article 5a"; 0 if it has no figures."""
    match = _DIGITS.match(heading.number)
    return int(match[0]) if match else 0


def is_name(text: str, words: Words, kind: str) -> bool:
    """Whether the line under a heading is its name, rather than its text or the next heading."""
    if len(text) > _LONGEST_NAME or text[0].islower() or LABEL.match(text) or words.heading(text):
        return False
    if text.endswith(_QUOTED_SENTENCE):
        return False
    if text[-1] in ".:;," and not (text.endswith("etc.") or (kind != "article" and text.isupper())):
        return False
    return not words.done.match(text) and any(map(str.isalpha, text))


def is_article_name(lines: list[Line], at: int, words: Words) -> bool:
    """Whether a line worded like a heading, such as "Annex", only names the article above it."""
    heading = words.heading(lines[at][1])
    if not heading or heading.kind == "article" or heading.label.isupper() or at + 1 == len(lines):
        return False
    following = lines[at + 1][1]
    return (not heading.number or heading.name is not None) and (
        following[-1] in ".:" or LABEL.match(following) is not None
    )


def _in_contents(lines: list[Line], after: int, words: Words) -> bool:
    """Whether this article and the one before it have names of their own, but no text."""
    if not 3 <= after < len(lines) - 1:
        return False
    earlier, earlier_name, _, name, later = (text for _, text, _ in lines[after - 3 : after + 2])
    named = (
        name != earlier_name and is_name(name, words, "article") and is_name(earlier_name, words, "article")
    )
    before = words.heading(earlier) if named else None
    return before is not None and before.kind == "article" and words.heading(later) is not None


def contents_end(lines: list[Line], words: Words) -> int:
    """Where the preamble starts, if no sentence comes before it: headings above it are only contents."""
    for at, (_, text, _) in enumerate(lines[:1000]):
        if words.citation.match(text) and text[-1] in ",;":
            return at
        if text[-1] in ".:;" and text.count(" ") > 8:
            break
    return 0


def annex_list_end(lines: list[Line], at: int, words: Words) -> int:
    """Where a list of annexes that starts here ends, if the articles are still to come. Otherwise 0."""
    listed = [at]
    for row in range(at + 1, len(lines)):
        if row > listed[-1] + _ENTRY_LINES:
            break
        if (heading := words.heading(lines[row][1])) and heading.kind == "annex":
            listed.append(row)
    later = (words.heading(text) for _, text, _ in lines[listed[-1] :] if len(text) < _LONGEST_NAME)
    is_list = len(listed) > 2 and any(each and each.kind == "article" for each in later)
    return listed[-1] + 1 if is_list else 0


def is_heading(
    heading: Heading, lines: list[Line], after: int, words: Words, last_article: int, in_annex: bool
) -> bool:
    """Whether a line worded like a heading is one. `after` is the position of the next line."""
    name = heading.name or ""
    if name and (name[-1] in ".:;," or len(name) > _LONGEST_NAME) and not name.isupper():
        return False
    if "....." in name:  # leads to a page number
        return False
    if heading.kind in ("annex", "appendix"):
        # Correlation tables and contents list "Annex I" too, but not in capitals above a text.
        following = words.heading(lines[after][1]) if after < len(lines) else None
        if following and following.kind == heading.kind:
            return heading.label.isupper() and not name and (in_annex or last_article > 0)
        if heading.label.split()[-1 if words.number_first else 0].isupper():
            return not name or last_article > 0 or in_annex or _text_follows(lines, after, words, heading, 3)
        alone = not (name or following or heading.label.endswith("."))
        return alone and _text_follows(lines, after, words, heading, 3)
    if heading.kind != "article":
        return _text_follows(lines, after, words, heading, 10)
    number = number_of(heading)
    in_order = number == last_article + 1 or (number == last_article and not heading.number.isdigit())
    if in_order and last_article and not in_annex:
        return not _in_contents(lines, after, words)
    near = bool(name) != in_annex and 0 < last_article < number <= last_article + 3
    if (in_annex or name) and not (in_order or near or number == 1):
        return False
    if in_annex and not last_article and heading.number[-1:].islower() and heading.number[-1] not in "oº":
        return False  # an annex's own articles do not start at 1c
    if last_article and number > 1 and not in_order:
        before = lines[after - 2][1]
        inserted = heading.number[-1].isalpha() and abs(number - last_article) > 3  # into another act
        if inserted or (before[-1].islower() and len(before) > _LONGEST_NAME // 2):
            return False
    return _text_follows(lines, after, words, heading, 5)


def _text_follows(lines: list[Line], after: int, words: Words, heading: Heading, reach: int) -> bool:
    """Whether prose comes within reach, and before the next heading of the same kind."""
    article = words.listed("article")[0]
    for _, text, _ in lines[after : after + reach]:
        if (text[-1] in ".:;," and text.count(" ") >= 3) or (text.startswith("1. ") and text.count(" ") > 8):
            return True
        other = words.heading(text) if len(text) < _LONGEST_NAME else None
        if other and other.kind == heading.kind:
            return False
        if heading.kind == "article" and len(text) < 40 and text.startswith(article):
            return False  # "Article 5(1)", a cell of a correlation table
        if len(text) > 200:
            return True
    return False
