"""Comparing two wordings of a provision, without regard to typography."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

_DASHES = "‐‑‒–—―−"
_SAME = str.maketrans(
    dict.fromkeys(_DASHES, "-") | dict.fromkeys("‘’‚“”„«»‹›\"'`´′‧•·▪", "") | {"œ": "oe", "°": "o", "×": "x"}
)
# A hyphen counts only before a figure, where it is a minus sign or joins a range.
_TYPOGRAPHY = re.compile(r"-(?! ?\d)|(?<=[^\W\d])-|^-|\.(?!\d)|(?<!\d)\.|[;:]|[^\S\n]", re.MULTILINE)
_WORD = re.compile(r"\s*(?:\d+(?:[.,/]\d+)+|\d\w*(?:\(\w+\))+|\w+|\S)")
_BREAK = re.compile("[,\n]")
_POWER = re.compile("(?<=[0-9]{2})(?=[⁰¹²³⁴-⁹⁻])")  # 10⁵ is not 105, but m² is m2
_NOTE_MARK = re.compile(r"\((?:[⁰¹²³⁴-⁹]{1,3}|\*+\d{0,3})\)")
_MANY_LINES = 20
_MOST_PAIRS = 4_000_000  # of words; difflib's time grows with their product


class Span(NamedTuple):
    change: str  # "same", "removed" or "added"
    text: str


def without_typography(text: str) -> str:
    """The text without letter case, spacing, quotation marks, hyphens and stops. Commas stay."""
    text = unicodedata.normalize(
        "NFKC", _POWER.sub("^", _NOTE_MARK.sub("", text)).translate(_SAME)
    ).casefold()
    return _TYPOGRAPHY.sub("", text)


def same_wording(old: str, new: str) -> bool:
    """Whether two texts without typography differ only in where lines end, and in commas there."""
    if old == new:
        return True
    if _BREAK.sub("", old) != _BREAK.sub("", new):
        return False
    commas = _offsets(old, ",") ^ _offsets(new, ",")
    return commas <= _offsets(old + "\n", "\n") | _offsets(new, "\n")


def _offsets(text: str, mark: str) -> set[int]:
    """Where a mark stands, counted as if there were no commas and line ends."""
    return {found.start() - rank for rank, found in enumerate(_BREAK.finditer(text)) if found[0] == mark}


def changed_words(old: str, new: str) -> list[Span]:
    """The new text, with the removed words set into it."""
    old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    lines = SequenceMatcher(
        None, [*map(without_typography, old_lines)], [*map(without_typography, new_lines)]
    )
    spans: list[Span] = []
    for tag, *bounds in lines.get_opcodes():
        before, after = "".join(old_lines[slice(*bounds[:2])]), "".join(new_lines[slice(*bounds[2:])])
        if tag == "equal":
            spans.append(Span("same", after))
        elif bounds[1] - bounds[0] == bounds[3] - bounds[2] > _MANY_LINES:  # the rows of a table
            for pair in zip(before.splitlines(True), after.splitlines(True), strict=True):
                spans += _word_spans(*pair)
        else:
            spans += _word_spans(before, after)
    return [span for span in spans if span.text]


def _word_spans(old: str, new: str) -> Iterator[Span]:
    old_words, new_words = _WORD.findall(old), _WORD.findall(new)
    old_at = new_at = 0
    for old_start, new_start, size in _shared_runs(old_words, new_words):
        removed, added = "".join(old_words[old_at:old_start]), "".join(new_words[new_at:new_start])
        if same_wording(without_typography(f"x{removed}x"), without_typography(f"x{added}x")):
            yield Span("same", added)
        else:
            yield from (Span("removed", removed), Span("added", added))
        old_at, new_at = old_start + size, new_start + size
        yield Span("same", "".join(new_words[new_start:new_at]))
    yield Span("same", "\n" * new.endswith("\n"))


def _shared_runs(old: list[str], new: list[str]) -> list[tuple[int, int, int]]:
    """Where the same words stand in both, and how many; the last run is empty and marks the ends."""
    end = (len(old), len(new), 0)
    if len(old) * len(new) > _MOST_PAIRS:
        return [end]
    keys = [[word.strip().translate(_SAME).casefold() for word in side] for side in (old, new)]
    runs = SequenceMatcher(None, keys[0], keys[1], autojunk=False).get_matching_blocks()[:-1]
    # A lone "the" or "of" inside a rewritten passage would only chop it up.
    return [
        *(
            (a, b, size)
            for a, b, size in runs
            if len("".join(keys[1][b : b + size])) > 6 or a == b == 0 or (a + size, b + size) == end[:2]
        ),
        end,
    ]
