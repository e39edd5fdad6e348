"""Annexes that stand inside another, as where an annex rewrites those of an earlier act."""

import re

from structdb.document import Paragraph, Section
from structdb.loaders.numerals import from_roman

_NUMBER = re.compile(r"(?:^| )(?:(\d{1,3})|([IVXL]{1,7}))\.?(?: |$)")
_MOST_QUOTED = 100


def merge_quoted_annexes(sections: list[Section]) -> list[Section]:
    """In II, II, III, IV, III, the three in the middle belong to the first: the count goes back to it."""
    numbers = [_number(section) for section in sections]
    kept, at, last = [], 0, 0
    while at < len(sections):
        kept.append(own := sections[at])
        number, at = numbers[at], at + 1
        if number != last + 1:
            continue
        last, end = number, at + 1
        while end < min(len(sections), at + _MOST_QUOTED) and 0 < numbers[end - 1] < numbers[end]:
            end += 1
        if end < len(sections) and numbers[at] != numbers[end] == number + 1 < numbers[end - 1]:
            for quoted in sections[at:end]:
                heading = Paragraph(" ".join(filter(None, (quoted.label, quoted.title))), "heading")
                own.children += [heading, *quoted.children]  # no section, as nothing shows where it ends
            at = end
    return kept


def _number(section: Section) -> int:
    """0 for anything but an annex with a plain number."""
    match = _NUMBER.search(section.label or "") if section.kind == "annex" else None
    if not match:
        return 0
    return int(match[1] or from_roman(match[2] or ""))
