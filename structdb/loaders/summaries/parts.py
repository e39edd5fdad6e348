"""Which blocks of a summary open its parts, and what each part is."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from structdb.document import Paragraph
from structdb.loaders.summaries.words import recognise

LONGEST_HEADING = 200
_WORD = re.compile(r"\w+")
# Sub-headings and table cells share the other fixed headings' words ("Act", "Summary").
_KNOWN_IN_SMALL_LETTERS = {"key_points", "applies", "background"}
_LOOSE = (None, "question", "key_points", "summary")  # roles that a sub-heading may seem to have


@dataclass(slots=True)
class SummaryParagraph:
    """A paragraph, with what its markup said about it."""

    paragraph: Paragraph
    opens_part: bool = False
    role: str | None = None  # a key of a language's `summaries`, `question`, or None for a heading of its own
    links: Sequence[str] = ()

    @property
    def text(self) -> str:
        return self.paragraph.text


def is_capitals(line: str) -> bool:
    return len(line) <= LONGEST_HEADING and line.isupper()


def is_question(line: str) -> bool:
    # The Greek question mark looks like, and is normalised to, a semicolon.
    return line.endswith("?") or (line.endswith(";") and "Α" <= line[0] <= "Ω" and line.count(" ") > 1)


def mark_headings(blocks: list[SummaryParagraph]) -> None:
    """Find the headings where no markup shows them: they are set in capitals, with few exceptions."""
    capitals = [block for block in blocks if is_capitals(block.text)]
    found = {recognise(block.text)[0] for block in capitals}
    acronyms = _acronyms(blocks)
    for block in capitals:
        text = block.text
        block.opens_part = bool(recognise(text)[0]) or is_question(text) or _reads_as_heading(text, acronyms)
    allowed = _KNOWN_IN_SMALL_LETTERS if found - {None} else None
    in_key_points = False
    for block in blocks:
        text = block.text
        if len(text) > LONGEST_HEADING or not text[0].isupper():
            continue
        role = recognise(text)[0]
        if role and not block.opens_part and role not in found and text[-1] not in ".,":
            block.opens_part = allowed is None or role == "key_points" or (in_key_points and role in allowed)
        if role and block.opens_part:
            in_key_points = role == "key_points"


def _acronyms(blocks: list[SummaryParagraph]) -> set[str]:
    """Words that stay in capitals in running text."""
    suspects = {
        word
        for block in blocks
        if is_capitals(block.text) and block.text.count(" ") < 2 and not recognise(block.text)[0]
        for word in _WORD.findall(block.text)
    }
    if not suspects:
        return suspects
    return suspects.intersection(_WORD.findall(" ".join(b.text for b in blocks if not b.text.isupper())))


def _reads_as_heading(line: str, acronyms: set[str]) -> bool:
    words = _WORD.findall(line.removeprefix("1) "))
    return (
        len(line) > 2
        and line[-1] not in ".,;)"
        and not any(word.isdigit() for word in words)
        and not acronyms.issuperset(words)
    )


def assign_roles(blocks: list[SummaryParagraph]) -> None:
    """Give each heading its role: by its words, else by its place among the others."""
    headings = [block for block in blocks if block.opens_part]
    for heading in headings:
        heading.role = heading.role or recognise(heading.text)[0]
        if not heading.role and is_question(heading.text):
            heading.role = "question"
    if headings and not headings[0].role and headings[0].text.endswith(":"):
        headings[0].role = "summary_of"
    if all(heading.role != "key_points" for heading in headings):
        _place_key_points(headings, blocks)
    _keep_sub_headings(headings)


def _place_key_points(headings: list[SummaryParagraph], blocks: list[SummaryParagraph]) -> None:
    """Key points follow the opening question, and either precede the next one or outweigh the answer."""
    sizes: Counter[int] = Counter()
    index = -1
    for block in blocks:
        index += block.opens_part
        sizes[index] += len(block.text)
    for index, (question, candidate) in enumerate(pairwise(headings)):
        if question.role == "question":
            asked_later = any(later.role in ("question", "applies") for later in headings[index + 2 :])
            if not candidate.role and (asked_later or sizes[index + 1] > sizes[index]):
                candidate.role = "key_points"
            return


def _keep_sub_headings(headings: list[SummaryParagraph]) -> None:
    """Headings between Key points and "From when does it apply?" belong to the Key points."""
    start = next((i for i, heading in enumerate(headings) if heading.role == "key_points"), None)
    if start is None:
        return
    rest = headings[start + 1 :]
    fixed = next((i for i, heading in enumerate(rest) if heading.role not in _LOOSE), None)
    if fixed is None or rest[fixed].role != "applies":
        # Without a fixed wording, the date of application is the last question before a fixed heading.
        questions = [i for i, heading in enumerate(rest[:fixed]) if heading.role == "question"]
        fixed = questions[-1] if questions else 0
    for heading in rest[:fixed]:
        heading.opens_part = False
        heading.paragraph.kind = "heading"
