"""A document as a feature may see it: without abstracts, lay summaries and teasers, or their words."""

from dataclasses import replace

import numpy as np

from structdb import ragged
from structdb.text.columns import Tokenized
from structdb.text.tokens import Vocabulary


def without_summaries(document: Tokenized) -> Tokenized:
    in_sections = document.sections.is_body | (document.sections.kind == "front")
    in_paragraphs = in_sections[document.paragraphs.section]
    in_sentences = in_paragraphs[document.sentences.paragraph]
    in_tokens = np.repeat(in_sentences, document.sentences.tokens)
    sections, paragraphs = document.sections[in_sections], document.paragraphs[in_paragraphs]
    sentences = document.sentences[in_sentences]
    section_row, paragraph_row = _new_rows(in_sections), _new_rows(in_paragraphs)
    vocabulary, tokens = _own_vocabulary(document.vocabulary, document.tokens[in_tokens])
    return replace(
        document,
        vocabulary=vocabulary,
        sections=replace(sections, parent=section_row[sections.parent]),
        paragraphs=replace(
            paragraphs, section=section_row[paragraphs.section], lead_in=paragraph_row[paragraphs.lead_in]
        ),
        sentences=replace(sentences, paragraph=paragraph_row[sentences.paragraph]),
        tokens=tokens,
        space_after=document.space_after[in_tokens],
        pos=None if document.pos is None else document.pos[in_tokens],
    )


def _new_rows(kept: np.ndarray) -> np.ndarray:
    """Where each row stands among those kept, or -1. The extra entry answers for -1."""
    return np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)


def _own_vocabulary(whole: Vocabulary, tokens: np.ndarray) -> tuple[Vocabulary, np.ndarray]:
    """In order of first occurrence, so that not even a word's number tells of the rest of the batch."""
    pieces, _ = ragged.gather(whole.parts, whole.part_starts, tokens)
    _, used = ragged.first_seen(np.concatenate([tokens, pieces]))
    number = np.zeros(len(whole), np.int32)
    number[used] = np.arange(len(used))
    parts, starts = ragged.gather(whole.parts, whole.part_starts, used)
    rows = used.tolist()
    own = Vocabulary(
        whole.language,
        [whole.text[row] for row in rows],
        [whole.lower[row] for row in rows],
        whole.kind[used],
        whole.is_stopword[used],
        [whole.stem[row] for row in rows],
        number[parts],
        starts,
    )
    return own, number[tokens]
