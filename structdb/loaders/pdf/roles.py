"""What type and place say about an act's paragraphs: titles, names, subheadings and labels."""

import re
from collections.abc import Iterator
from itertools import takewhile

from structdb.loaders.eurlex import lines as roles
from structdb.loaders.eurlex.lines import Line, Page
from structdb.loaders.eurlex.lists import LABEL, OPENING_QUOTES
from structdb.loaders.eurlex.preamble import starts_preamble
from structdb.loaders.eurlex.words import Words
from structdb.loaders.pdf import covers
from structdb.loaders.pdf.layout import Block
from structdb.loaders.pdf.sheets import is_bold

_BARE_NUMBER = re.compile(r"\d{1,3}(?= [A-ZÀ-ÞΑ-ΩА-Я])")
_LONGEST_HEADING = 250


def _join_inner_title(found: list[tuple[Block, str]], words: Words, page: Page) -> Block | None:
    """After its memorandum, a proposal gives its file's number and its title again. Returns that title."""
    numbers = (at for at, (_, text) in enumerate(found) if covers.FILE_NUMBER.fullmatch(text))
    if (start := next(numbers, None)) is None:
        return None
    page.leave_out("page header", found.pop(start)[1])
    title = list(
        takewhile(
            lambda pair: not (words.heading(pair[1]) or starts_preamble(pair[1], words)),
            found[start : start + 8],
        )
    )
    if not title:
        return None
    found[start : start + len(title)] = [(title[0][0], " ".join(text for _, text in title))]
    return title[0][0]


def with_roles(
    found: list[tuple[Block, str]], words: Words, page: Page, is_proposal: bool
) -> Iterator[tuple[Block, Line]]:
    """Bold type shows names and subheadings. All else is told by its wording, as in plain text."""
    inner_title = _join_inner_title(found, words, page) if is_proposal else None
    begun, named, signed_on = is_proposal, False, 0
    for at, (block, text) in enumerate(found):
        role, number = roles.UNKNOWN, block.lines[0].page
        heading = words.heading(text) if len(text) < _LONGEST_HEADING else None
        begun = begun or heading is not None or starts_preamble(text, words)
        bold = begun and len(text) < _LONGEST_HEADING and _is_bold(block)
        if block is inner_title:
            role = roles.ATTACHMENT
        elif named and not bold and text[-1] in ".:" and text.count(" ") > 6:
            role = roles.TEXT  # though it may start as a heading does: "Annex II is amended as follows:"
        elif heading:
            signed_on = 0
        elif words.done.match(text):
            signed_on = number
        elif bold and text.isupper() and ((is_proposal and not at) or 0 < signed_on < number):
            role, signed_on = roles.ATTACHMENT, 0
        elif not begun and at and _ends_title(found[at - 1][0], block):
            role = roles.TEXT
        elif bold and named:
            role = roles.NAME
        elif bold and text[0] not in OPENING_QUOTES and not signed_on:
            role = _subheading(text)
        named = heading is not None and not heading.name
        label = block.lines[0].label or _counted_label(found, at)
        if (
            label
            and role == roles.UNKNOWN
            and text.startswith(f"{label} ")
            and not (heading or LABEL.match(text))
        ):
            yield block, (roles.LABEL, label, 0)
            text = text[len(label) + 1 :]
        yield block, (role, text, 0)


def _counted_label(found: list[tuple[Block, str]], at: int) -> str:
    """A bare number is a label if the paragraph before or after has its neighbour: "07 Tipper;"."""
    if not (own := _BARE_NUMBER.match(found[at][1])):
        return ""
    near = (_BARE_NUMBER.match(text) for _, text in found[max(at - 1, 0) : at + 2])
    return own[0] if any(other and abs(int(other[0]) - int(own[0])) == 1 for other in near) else ""


def _ends_title(above: Block, block: Block) -> bool:
    """A new page does, and so do the plain capitals that name the enacting institution."""
    enacts = block.opening.isupper() and _is_bold(above) and not _is_bold(block)
    return enacts or block.lines[0].page > above.lines[-1].page


def _is_bold(block: Block) -> bool:
    return all(is_bold(line.font) for line in block.lines)


def _subheading(text: str) -> str:
    """Its level is that of its number: "2.1." is under "2.", and one without a number under both."""
    label = LABEL.match(text)
    if label and label[0][0].isalnum():
        return roles.SUBHEADINGS[min(label[0].rstrip(". ").count("."), 3)]
    return roles.SUBHEADINGS[4]
