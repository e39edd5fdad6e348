"""PDFs."""

import re

from structdb.loaders.source import Parts, Source

# Some servers send blank lines or a byte order mark before the file.
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,1000}%PDF-")


def read(source: Source, language: str | None) -> Parts | None:
    if not _HEADER.match(source.data):
        return None
    from structdb.loaders.pdf.document import read_pdf

    return [read_pdf(source, language)]
