"""A brief as Markdown."""

from __future__ import annotations

import re

from structdb.briefs.content import Content
from structdb.briefs.formats.lines import Line, byline, lines

_SPECIAL = re.compile(
    r"[\\|*`<&~$#]|\](?=[(:\[])|\b_|_\b|^[-+>=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]|(?<=^\d{3})[.)]"
)


def page(brief: Content) -> str:
    blocks = [f"# {_escaped(brief.title or brief.key)}", _escaped(byline(brief))]
    blocks += (f"**{_escaped(note)}**" for note in brief.notes)
    for part in brief.parts:
        found = list(lines(brief, part))
        blocks += [f"## {part.heading}", "\n".join(_item(line) for line in found)]
    return "\n\n".join([*blocks, f"*{_escaped(brief.footnote)}*"])


def _item(line: Line) -> str:
    if line.kind == "note":
        return f"{'  ' * line.depth}- *{_escaped(line.text)}*"
    words = (
        f"**{_escaped(line.caption)}{':' * bool(line.text)}**" if line.caption else "",
        _escaped(f"{line.label.strip('-–—•')} {line.text}".strip()),
        _escaped(f"[{line.place}]") if line.place else "",
        *(f"*{_escaped(mark)}*" for mark in line.marks),
    )
    return f"{'  ' * line.depth}- {' '.join(filter(None, words))}"


def _escaped(text: str) -> str:
    return _SPECIAL.sub(lambda match: "\\" + match[0], " ".join(text.split(" ")).replace("\n", " "))
