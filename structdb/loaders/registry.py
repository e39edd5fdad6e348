"""Offers a source to each format's loader in turn, until one knows it by its content."""

from collections.abc import Callable, Sequence

from structdb.discovery import import_modules
from structdb.document import Document
from structdb.errors import BadInput
from structdb.loaders.source import Problem, Source

Parts = Sequence[Document | BadInput | Problem]
Loader = Callable[[Source, str | None], Parts | None]
_LOADERS: list[tuple[int, Loader]] = []


def loader(order: int = 50) -> Callable[[Loader], Loader]:
    """Register a function that reads a source, or returns None if it is not in its format.

    Lower orders are asked first. A loader imports its parser on use, as all are asked about every file.
    """

    def decorate(function: Loader) -> Loader:
        _LOADERS.append((order, function))
        _LOADERS.sort(key=lambda entry: entry[0])
        return function

    return decorate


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
    import_modules("structdb.loaders.formats")
    return next(parts for _, function in _LOADERS if (parts := function(source, language)) is not None)
