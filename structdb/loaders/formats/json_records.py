"""JSON records: EUR-Lex-Sum's rows, and any text with its summary."""

import re

from structdb.loaders.source import Parts, Source


def read(source: Source, language: str | None) -> Parts | None:
    named_json = source.suffix in (".json", ".jsonl", ".ndjson") and re.search(rb'\{\s*"', source.data[:4096])
    if not source.record and not named_json and not re.match(rb'(?:\xef\xbb\xbf)?\s*\{\s*"', source.data):
        return None
    from structdb.loaders.records import read_record

    return read_record(source, language)
