"""Text that an amending act quotes, whose headings and labels are another act's."""

import re

from structdb.loaders.eurlex.lists import LABEL, OPENING_QUOTES

_CLOSING = {"‘": "’", "“": "”", "„": "“”", "‚": "‘", "«": "»", "»": "«", '"': '"', "'": "'`´", "”": "”"}
_DEFINED_TERM = re.compile(rf"[{OPENING_QUOTES}][^’”“»«\"'`]{{1,80}}[’”“»«\"'`],? [^\W\d]")


def opens_quote(text: str) -> bool:
    """Whether a line that follows a colon starts a quotation, and not with a term being defined."""
    return text[0] in OPENING_QUOTES and (LABEL.match(text) is not None or not _DEFINED_TERM.match(text))


def closes_quote(text: str, mark: str, first: bool) -> bool:
    """Whether a line ends the quotation that `mark` opened, and not just a term quoted inside it."""
    closing = _CLOSING[mark]
    body = text.rstrip(" .,;")
    if not body or body[-1] not in closing:
        return False
    if mark in closing:
        marks = sum(map(body.count, closing))
        return body[-2:-1] in ".;" or marks % 2 != first
    return first or sum(map(body.count, closing)) > body.count(mark)
