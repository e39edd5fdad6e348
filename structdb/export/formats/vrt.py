"""Vertical text, for the Corpus Workbench and Sketch Engine."""

from xml.sax.saxutils import escape

import numpy as np

from structdb.export.passage import Passage
from structdb.export.registry import Record
from structdb.export.tokens import TokenFormat, blocks, sentence_lines


def _tag(name: str, **attributes: object) -> str:
    pairs = (f' {key}="{escape(str(value or ""), {chr(34): "&quot;"})}"' for key, value in attributes.items())
    return f"<{name}{''.join(pairs)}>\n"


class Vertical(TokenFormat):
    """CWB vertical text: word, lower, stem and pos."""

    name, suffix = "vrt", ".vrt"

    def describe_token(self, text: str, lower: str, stem: str | None) -> str:
        return escape(f"{text}\t{lower}\t{stem or lower}\t")

    def render(self, passage: Passage, record: Record) -> str:
        document, info = passage.document, passage.document.info
        tags = (
            "_\n" if document.pos is None else np.where(document.pos.astype(bool), document.pos, "_") + "\n"
        )
        lines = sentence_lines(passage, self.described(document.vocabulary)[document.tokens], tags)
        out = [
            _tag(
                "text",
                id=record.id,
                key=info.key,
                language=info.language,
                kind=info.kind,
                date=info.published_on,
                title=info.title,
            )
        ]
        for block in blocks(passage):
            body = "yes" if block.is_body else "no"
            out.append(_tag("p", kind=block.kind, label=block.label, path=block.path, body=body))
            out += (f"<s>\n{lines[row]}</s>\n" for row in block.rows)
            out.append("</p>\n")
        return "".join(out) + "</text>\n"
