"""Gives back its paragraphs to an act that was hard-wrapped, as text taken from a PDF is."""

from itertools import pairwise

from structdb.loaders.eurlex.lists import LABEL
from structdb.loaders.eurlex.words import HEADING_KINDS, Words
from structdb.loaders.wrapping import WIDEST_WRAP, is_closed, is_full, wrap_width

_NARROWEST_COLUMN = 55  # characters


def wrapped_at(text: str, widest: int = WIDEST_WRAP, wider_share: float = 0.02) -> int | None:
    """The width of the lines. Short ones alone show nothing, as a table's cells are short too."""
    lines = text.splitlines()
    if sum(size for size in map(len, lines) if size > widest) > wider_share * len(text):
        return None
    lines = [" ".join(line.split()) for line in lines]
    mid_sentence = sum(
        line[-1:].islower() and following[:2].isalpha() and following[0].islower()
        for line, following in pairwise(lines)
    )
    return wrap_width(lines, widest) if 20 * mid_sentence > len(lines) else None


def unwrap(lines: list[str], width: int, words: Words, has_columns: bool = False) -> list[str]:
    """With `has_columns`, some pages may be narrower than `width`."""
    paragraphs: list[list[str]] = []
    for at, line in enumerate(lines):
        near = sorted(map(len, lines[max(at - 15, 0) : at + 15])) if has_columns else [width]
        own = min(width, max(near[len(near) * 4 // 5], _NARROWEST_COLUMN))
        if paragraphs and _continues(paragraphs[-1][-1], line, own, words):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return list(map(" ".join, paragraphs))


def join_cited_headings(lines: list[str], words: Words) -> list[str]:
    """In a text that is hardly wrapped, "ANNEX I." may still be the end of the line above it."""
    joined = lines[:1]
    for previous, line in pairwise(lines):
        cut = (
            line[-1] == "."
            and len(line) < 20
            and previous[-1].islower()
            and 60 <= len(previous) <= WIDEST_WRAP
        )
        if cut and (heading := words.heading(line)) and heading.kind == "annex":
            joined[-1] += f" {line}"
        else:
            joined.append(line)
    return joined


def _continues(previous: str, line: str, width: int, words: Words) -> bool:
    if not is_full(previous, line, width):
        return False
    heading = words.heading(line)
    if heading and not heading.name and not heading.label.endswith("."):
        return heading.kind == "annex" and not heading.label.isupper() and previous[-1].islower()
    labelled = LABEL.match(line) is not None
    if previous[-1] in ",;" and (words.citation.match(line) or words.whereas.match(line)):
        return False
    if is_closed(previous):
        abbreviated = previous[-1] == "." and line[0].isdigit()  # "p. 12."
        return (line[0].islower() and not labelled) or (abbreviated and previous[-3:-2] in " (")
    last_word = previous.rpartition(" ")[2]
    if line.startswith("1. "):  # under an article's name, unless it ends "in paragraph 1."
        return last_word.lower() in map(str.lower, words.listed("cited", *HEADING_KINDS))
    if previous[-1] == "," or last_word in words.listed("conjunctions"):
        return not labelled and not (line.isupper() and line[-1] == ":")
    return not (line.isupper() and not previous.isupper() and " " in line)
