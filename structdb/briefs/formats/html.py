"""Briefs as HTML that needs no other file, for a browser, a printer or a notebook."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from pathlib import Path

from structdb.briefs.content import Content
from structdb.briefs.formats.lines import Line, byline, lines
from structdb.tables import NOT_MATHS

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_DEEPEST = 4


def page(briefs: Sequence[Content]) -> str:
    language = briefs[0].language if briefs else "en"
    title = briefs[0].title or briefs[0].key if len(briefs) == 1 else ", ".join(b.key for b in briefs[:5])
    return (
        f'<!doctype html>\n<html lang="{escape(language)}">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n<title>{escape(title)}</title>\n'
        "<style>@page { size: A4; margin: 11mm 12mm } body { color: #1b1b1b; background: #fff }</style>\n"
        f"</head>\n<body>\n{fragment(briefs)}\n</body>\n</html>"
    )


def fragment(briefs: Sequence[Content]) -> str:
    style = Path(__file__).with_name("brief.css").read_text("utf-8")
    return "\n".join([f"<style>\n{style}</style>", *map(_article, briefs)])


def _article(brief: Content) -> str:
    found = [
        f'<article class="structdb-brief {NOT_MATHS}" lang="{escape(brief.language)}">',
        f"<h1>{escape(brief.title or brief.key)}</h1>",
        f'<p class="byline">{escape(byline(brief))}</p>',
        *(f'<p class="status">{escape(note)}</p>' for note in brief.notes),
        '<div class="parts">',
    ]
    for part in brief.parts:
        found += [f'<section class="{part.name}">', f"<h2>{escape(part.heading)}</h2>"]
        found += [*map(_paragraph, lines(brief, part)), "</section>"]
    return "\n".join([*found, "</div>", f"<footer>{escape(brief.footnote)}</footer>", "</article>"])


def _paragraph(line: Line) -> str:
    words = (
        f"<b>{escape(line.caption)}</b>" if line.caption else "",
        f"<cite>{escape(line.place)}</cite>" if line.place and line.kind == "quote" else "",
        escape(f"{line.label} {line.text}".strip()),
        f"<cite>{escape(line.place)}</cite>" if line.place and line.kind != "quote" else "",
        *(f'<i class="mark">{escape(mark)}</i>' for mark in line.marks),
    )
    depth = f" depth-{min(line.depth, _DEEPEST)}" if line.depth else ""
    return f'<p class="{line.kind}{depth}">{" ".join(filter(None, words))}</p>'
