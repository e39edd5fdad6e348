"""A brief as plain text, and as a row of a table."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from structdb.briefs.content import Content, Part
from structdb.briefs.formats.lines import byline, lines
from structdb.law.dates import DATE_KINDS

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # these would drive a terminal


def page(brief: Content) -> str:
    found = [brief.title, byline(brief), *brief.notes]
    for part in brief.parts:
        found += ["", part.heading, "-" * len(part.heading), *_body(brief, part)]
    return _CONTROL.sub(" ", "\n".join([*found, "", brief.footnote]).strip())


def rows(briefs: Sequence[Content]) -> list[dict[str, str]]:
    """Every row has every column; one that a document's kind lacks is empty."""
    names = dict.fromkeys(part.name for brief in briefs for part in brief.parts)
    found = []
    for brief in briefs:
        row = {
            "key": brief.key,
            "language": brief.language,
            "title": brief.title,
            "notes": " ".join(brief.notes),
        }
        row |= dict.fromkeys((*(DATE_KINDS if "dates" in names else ()), *names), "")
        row |= {one.kind: one.date.isoformat() for one in brief.dates if one.is_general and one.date}
        found.append(row | {part.name: "\n".join(_body(brief, part)) for part in brief.parts})
    return found


def _body(brief: Content, part: Part) -> Iterator[str]:
    for line in lines(brief, part):
        place = f"[{line.place}]" if line.place else ""
        if line.kind == "quote":
            if line.caption:
                yield f"{line.caption}:"
            words = (place, line.label, line.text, *line.marks)
        else:
            words = (f"{line.caption}:" if line.caption and line.text else line.caption, line.text, place)
        is_indented = line.kind == "quote" and any(
            passage.caption and passage.depths for passage in part.passages
        )
        yield "  " * (line.depth + is_indented) + " ".join(filter(None, words))
