"""A page that a browser saved as a single file (MHTML)."""

import re

from structdb.errors import BadInput
from structdb.loaders.formats.markup import read_html
from structdb.loaders.source import Parts, Source

_HEADERS = re.compile(rb"(?:\xef\xbb\xbf)?((?:(?:[\w-]+:|[ \t]).*\n)+)")
_HOLDS_A_PAGE = re.compile(rb"^content-type:\s*(?:multipart/related|text/html)", re.IGNORECASE | re.MULTILINE)


def read(source: Source, language: str | None) -> Parts | None:
    headers = _HEADERS.match(source.data, 0, 8192)
    if not headers or not _HOLDS_A_PAGE.search(headers[1]):
        return None
    from email import message_from_bytes

    try:
        archive = message_from_bytes(source.data[headers.start(1) :])
        page = next(
            (part for part in archive.walk() if part.get_content_type().endswith(("/html", "+xml"))), None
        )
    except RecursionError:
        page = None
    data = None if page is None else page.get_payload(decode=True)
    if page is None or not isinstance(data, bytes):
        raise BadInput("a web archive (MHTML) with no page in it. Save the page again.")
    return read_html(data, source.filename, language, page.get_content_charset())
