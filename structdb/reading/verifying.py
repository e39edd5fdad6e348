"""A summary and its source, from what the user named, checked against each other."""

import os
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from structdb.document import Document, Section
from structdb.errors import BadInput, UsageError
from structdb.loaders.plain import paragraphs
from structdb.reading.targets import TargetReader, Text
from structdb.store.catalog import Filter
from structdb.text.columns import Tokenized
from structdb.text.language import detect_language, get_language
from structdb.text.pipeline import tokenize_documents
from structdb.textfile import read_text
from structdb.verification.report import Verification
from structdb.verification.support import SourceIndex

_PLAIN_SUFFIXES = ("", ".txt", ".text", ".md", ".markdown")
_FILE_NAME = re.compile(r"[^\n]{0,300}\.[A-Za-z]{2,8}")
_EMPHASIS = re.compile(r"\*\*|^ {0,3}#{1,6} ", re.MULTILINE)


def verify(reader: TargetReader, summary: str, source: str) -> Verification:
    document = _only(reader, source, is_source=True)
    language = document.info.language
    sentences = _sentences(reader, summary, document)
    if not sentences:
        raise BadInput("The summary is empty.")
    if (own := detect_language(" ".join(sentences))) not in (None, language) and len(sentences) > 2:
        raise BadInput(
            f"The summary is in {get_language(own or language).name} and the source in "
            f"{get_language(language).name}. Give both in one language."
        )
    found = Verification(map(SourceIndex(document).check, sentences))
    found.source, found.language = document.info.title or document.info.key, language
    return found


def _is_text(given: str) -> bool:
    """Several words that name no file, nor look like the name of one."""
    return len(given.split()) != 1 and not os.path.exists(given) and not _FILE_NAME.fullmatch(given)


def _only(reader: TargetReader, given: str, is_source: bool) -> Tokenized:
    targets = (reader.texts if is_source else reader.read)([Text(given) if _is_text(given) else given])
    first, second = next(targets, None), next(targets, None)
    if first is None or second is not None:
        raise UsageError(f"{given} holds {'several' if first else 'no'} documents. Name one.")
    return first.view.document


def _sentences(reader: TargetReader, summary: str, source: Tokenized) -> list[str]:
    """All of a text or page; of the source itself, its abstract."""
    language, is_file = source.info.language, os.path.isfile(summary)
    if _is_text(summary) or (is_file and Path(summary).suffix.lower() in _PLAIN_SUFFIXES):
        # No line is taken for a title, a table or a bibliography, and so left unchecked.
        text = _EMPHASIS.sub("", read_text(summary) if is_file else summary)
        tree = Document("summary", language, "text", sections=[Section(children=paragraphs(text))])
        return tokenize_documents([tree])[0].sentences.text.tolist()
    where = Filter(None if is_file else reader.config.where.collection, language)
    document = _only(replace(reader, config=replace(reader.config, where=where)), summary, is_source=False)
    if document.info.content_hash == source.info.content_hash and "abstract" in document.sections.kind:
        rows = document.prose_under(document.sections.kind.tolist().index("abstract"))
    else:
        rows = np.flatnonzero(document.is_prose)
    return document.sentences.text[rows].tolist()
