"""The words that summaries share with their reference."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from structdb.text.normalize import normalize
from structdb.text.tokens import word_spans, words


class Piece(NamedTuple):
    text: str
    matched: tuple[int, ...] = ()  # the summaries, by index, in whose ROUGE-1 overlap it counts


Lines = list[list[Piece]]


@dataclass(frozen=True)
class Comparison:
    """A word is matched as often as both texts have it, so the matched words are ROUGE-1's overlap."""

    reference: Lines
    reference_words: int
    summaries: list[Lines]
    scores: list[dict[str, float]]  # for each summary, F1 by measure, from 0 to 1

    @staticmethod
    def of(
        reference: Sequence[str], summaries: Sequence[Sequence[str]], scores: list[dict[str, float]]
    ) -> Comparison:
        """Each text is a list of sentences."""
        wanted = _count(reference)
        return Comparison(
            _marked(reference, dict(enumerate(map(_count, summaries)))),
            wanted.total(),
            [_marked(summary, {i: wanted.copy()}) for i, summary in enumerate(summaries)],
            scores,
        )


@dataclass(frozen=True)
class RunItem:
    """What a run scored for one item. `key`, `collection` and `language` name its first document."""

    key: str
    collection: str
    language: str
    title: str
    methods: list[str]
    comparison: Comparison


def _count(lines: Sequence[str]) -> Counter[str]:
    return Counter(words(" ".join(lines)))


def _marked(lines: Sequence[str], unmatched: dict[int, Counter[str]]) -> Lines:
    result = []
    for line in map(normalize, lines):
        pieces: list[Piece] = []
        done = 0
        for start, end in word_spans(line):
            word = line[start:end].lower()
            if matched := tuple(i for i, left in unmatched.items() if left[word]):
                for i in matched:
                    unmatched[i][word] -= 1
                if pieces and pieces[-1].matched == matched and line[done:start] == " ":
                    pieces[-1] = Piece(pieces[-1].text + line[done:end], matched)
                else:
                    pieces += [Piece(line[done:start]), Piece(line[start:end], matched)]
                done = end
        result.append([*pieces, Piece(line[done:])])
    return result
