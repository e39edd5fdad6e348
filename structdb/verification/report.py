"""What `verify` found, as text, data or a page."""

from __future__ import annotations

from html import escape
from itertools import chain, pairwise
from typing import TYPE_CHECKING

from structdb.tables import NOT_MATHS
from structdb.verification.support import CheckedSentence, Support

if TYPE_CHECKING:
    import pandas as pd

CAVEAT = (
    "This check compares words and figures, not meaning. A sentence without a mark may still be wrong, "
    "and a marked figure may be right if it was worked out or comes from another document."
)
_NO_SUPPORT = "No sentence of the source shares its words."
_STYLE = """
.structdb-verify { max-width: 70rem; margin: 0 auto; font: 15px/1.45 system-ui, sans-serif }
.structdb-verify h1 { font-size: 1.2rem }
.structdb-verify table { width: 100%; border-collapse: collapse; table-layout: fixed }
.structdb-verify th, .structdb-verify td {
  padding: .5rem; border-top: 1px solid #bbb; text-align: left; vertical-align: top; overflow-wrap: anywhere
}
.structdb-verify td p { margin: 0 0 .4rem }
.structdb-verify cite { font-style: normal; font-weight: 600 }
.structdb-verify mark { color: #000; background: #ffd9d4; text-decoration: underline wavy #b3261e }
"""


class Verification(list[CheckedSentence]):
    """A summary's sentences, each with its `text`, its `support` and what is `unsupported`."""

    caveat = CAVEAT
    source: str = ""  # its title or key
    language: str = "en"

    def verdict(self) -> str:
        checked, missing = sum(one.facts for one in self), sum(len(one.spans) for one in self)
        return f"Numbers, dates and citations: {checked:,} checked, {missing:,} not found in their support."

    def to_dicts(self) -> list[dict[str, object]]:
        return [
            {"text": one.text, "support": [s._asdict() for s in one.support], "unsupported": one.unsupported}
            for one in self
        ]

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self.to_dicts(), columns=["text", "support", "unsupported"])

    def __str__(self) -> str:
        lines = []
        for one in self:
            lines.append(one.text)
            if one.spans:
                lines.append(f"  NOT FOUND: {'; '.join(one.unsupported)}")
            lines += [f"  > {f'[{path}] ' if path else ''}{text}" for text, path in one.support]
            lines += [""] if one.support else [f"  {_NO_SUPPORT}", ""]
        return "\n".join([*lines, self.verdict(), CAVEAT])

    __repr__ = __str__

    def to_html(self) -> str:
        """A page that needs no other file."""
        return (
            '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; """
            f"""style-src 'unsafe-inline'">\n<title>Check against {escape(self.source)}</title>\n"""
            f"</head>\n<body>\n{self._repr_html_()}\n</body>\n</html>"
        )

    def _repr_html_(self) -> str:
        return "\n".join(
            [
                f'<style>{_STYLE}</style>\n<article class="structdb-verify {NOT_MATHS}">',
                f"<h1>Check against {escape(self.source)}</h1>\n<p>{self.verdict()} {CAVEAT}</p>",
                "<table>\n<thead><tr><th>Summary</th><th>Closest sentences of the source</th></tr></thead>",
                f'<tbody lang="{escape(self.language)}">',
                *map(_row, self),
                "</tbody>\n</table>\n</article>",
            ]
        )


def _row(sentence: CheckedSentence) -> str:
    support = "".join(map(_quoted, sentence.support)) or _NO_SUPPORT
    return f"<tr><td>{_marked(sentence)}</td><td>{support}</td></tr>"


def _marked(sentence: CheckedSentence) -> str:
    edges = [0, *chain.from_iterable(sentence.spans), len(sentence.text)]
    pieces = (escape(sentence.text[start:end]) for start, end in pairwise(edges))
    return "".join(f"<mark>{piece}</mark>" if index % 2 else piece for index, piece in enumerate(pieces))


def _quoted(support: Support) -> str:
    return f"<p><cite>{escape(support.path)}</cite> {escape(support.text)}</p>"
