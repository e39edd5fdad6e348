"""Offers a source to each format's loader in turn, until one knows it by its content."""

from structdb.document import Document
from structdb.errors import BadInput
from structdb.loaders.formats import binary, json_records, markup, pdf, text, web_archive, word
from structdb.loaders.source import Parts, Problem, Source

# Raise it when a loader reads the same bytes differently: `load` then reads known files again.
READER_VERSION = 3
# Asked in this order. Each returns None for a source that is not in its format.
LOADERS = (json_records.read, pdf.read, binary.refuse, word.read, web_archive.read, markup.read, text.read)


def read(source: Source, language: str | None = None) -> list[Document]:
    """The readable documents in `source`; BadInput, with the cause, if there is none.

    A language stated in the content wins over `language`, which wins over detection.
    """
    parts = _dispatch(source, language)
    if documents := [part for part in parts if isinstance(part, Document)]:
        return documents
    raise BadInput(str(parts[0]))


def read_parts(source: Source, language: str | None = None) -> list[Document | Problem]:
    """As `read`, but never raises: each unreadable part, such as one article of a set, is a Problem."""
    try:
        parts = _dispatch(source, language)
    except BadInput as error:
        parts = [error]
    return [Problem(source.name, str(part)) if isinstance(part, BadInput) else part for part in parts]


def _dispatch(source: Source, language: str | None) -> Parts:
    return next(parts for loader in LOADERS if (parts := loader(source, language)) is not None)
