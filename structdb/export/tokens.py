"""What the formats with a line for each token share."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from structdb import ragged
from structdb.export.passage import Passage
from structdb.export.sources import DocumentFormat
from structdb.law.places import places
from structdb.text.stemmers import stem_words
from structdb.text.tokens import Vocabulary


class TokenParagraph(NamedTuple):
    kind: str
    label: str | None
    path: str
    is_body: bool
    rows: range  # of `document.sentences`


class TokenFormat(DocumentFormat):
    takes = ("sections", "stemmer", "split")
    shows_tags = True

    def describe_token(self, text: str, lower: str, stem: str | None) -> str:
        """The part of a line that is the same wherever the token occurs. Punctuation has no stem."""
        raise NotImplementedError

    def described(self, vocabulary: Vocabulary) -> np.ndarray:
        """`describe_token` for each token of a batch. A composed token's stem joins those of its pieces."""
        if self.name not in vocabulary.cache:
            stemmer, parts = self.config.view.stemmer, vocabulary.parts.tolist()
            simple = stem_words(stemmer, vocabulary.lower) if stemmer else vocabulary.stem
            pieces = [simple[part] or vocabulary.lower[part] for part in parts]
            stems = ("-".join(pieces[a:b]) or None for a, b in pairwise(vocabulary.part_starts.tolist()))
            lines = map(self.describe_token, vocabulary.text, vocabulary.lower, stems)
            vocabulary.cache[self.name] = np.array(list(lines), object)
        return vocabulary.cache[self.name]


def blocks(passage: Passage) -> Iterator[TokenParagraph]:
    """The paragraphs that are shown and have a sentence."""
    document = passage.document
    table, place = document.paragraphs, places(document)
    starts = ragged.run_starts(document.sentences.paragraph).tolist()
    for first, end in pairwise(starts):
        row = document.sentences.paragraph[first]
        if passage.shown[table.section[row]]:
            yield TokenParagraph(
                table.kind[row], table.label[row], place[row], document.is_body[first], range(first, end)
            )


def sentence_lines(passage: Passage, *columns: np.ndarray | str) -> list[str]:
    """For each sentence, its tokens' columns run together."""
    cells = np.empty((len(passage.document.tokens), len(columns)), object)
    for number, column in enumerate(columns):
        cells[:, number] = column
    flat = cells.ravel().tolist()
    return ["".join(flat[a:b]) for a, b in pairwise((passage.document.token_starts * len(columns)).tolist())]
