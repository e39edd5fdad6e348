"""EU acts and judgments, from EUR-Lex's HTML or from plain text."""

from structdb.loaders.eurlex.html import parse_html, read_act_html
from structdb.loaders.eurlex.plain import looks_like_act, read_act_text

__all__ = ["looks_like_act", "parse_html", "read_act_html", "read_act_text"]
