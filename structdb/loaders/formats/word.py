"""Word documents. Any other zip file was taken apart before it came here."""

from structdb.loaders.source import Parts, Source


def read(source: Source, language: str | None) -> Parts | None:
    if not source.data.startswith(b"PK\3\4"):
        return None
    from structdb.loaders.word.document import read_word

    return [read_word(source, language)]
