"""Words by which authors mark what matters, and what is an aside."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from structdb.metrics.document_view import DocumentView
from structdb.metrics.registry import metric
from structdb.text.language import get_language
from structdb.text.tokens import Vocabulary

_WEIGHTS = {"bonus": 1, "stigma": -1}


def cue_table(language: str) -> dict[str, str]:
    """A language's `bonus` and `stigma` cues, separated by commas; empty if it has none."""
    return get_language(language).data.get("cues", {})


@dataclass(frozen=True)
class _Cues:
    """A language's cues as rows of numbered parts, and the part that each word of a vocabulary is."""

    parts: np.ndarray  # cues by parts; 0 after a cue's end
    weights: np.ndarray
    part_of: np.ndarray  # 0 for a word that is in no cue

    @staticmethod
    def of(vocabulary: Vocabulary) -> "_Cues":
        if _Cues not in vocabulary.cache:
            parts, weights, numbers, pattern = _compile(vocabulary.language)
            part_of = [numbers[found[0]] if found else 0 for found in map(pattern.match, vocabulary.words)]
            vocabulary.cache[_Cues] = _Cues(parts, weights, np.array(part_of, int))
        return vocabulary.cache[_Cues]


@cache
def _compile(language: str) -> tuple[np.ndarray, np.ndarray, dict[str, int], re.Pattern[str]]:
    cues = [
        (cue.split(), _WEIGHTS[kind]) for kind, text in cue_table(language).items() for cue in text.split(",")
    ]
    written = sorted({part for parts, _ in cues for part in parts})
    numbers = {part.rstrip("*"): number for number, part in enumerate(written, 1)}
    rows = np.zeros((len(cues), max(len(parts) for parts, _ in cues)), int)
    for row, (parts, _) in zip(rows, cues, strict=True):
        row[: len(parts)] = [numbers[part.rstrip("*")] for part in parts]
    pattern = "|".join(part[:-1] if part.endswith("*") else rf"{part}\Z" for part in written)
    return rows, np.array([weight for _, weight in cues]), numbers, re.compile(pattern)


@metric("cue_words", version=1)
def cue_words(view: DocumentView) -> np.ndarray:
    """Bonus cues ("we conclude", "lays down") minus stigma cues ("for example", "perhaps"), as a count.

    Cues are matched in all lower-cased words, whatever terms the view keeps. 0 in a language without a list.
    The cue method of Edmundson (1969).
    """
    if not cue_table(view.language):
        return np.zeros(len(view))
    cues = _Cues.of(view.document.vocabulary)
    part = cues.part_of[view.words.ids]
    places = np.flatnonzero(np.isin(part, cues.parts[:, 0]))
    # Pair each place with the cues that start so, then drop the pairs that go on differently.
    index, cue = np.nonzero(part[places, None] == cues.parts[:, 0])
    place = places[index]
    unit = view.word_unit[place]
    for step in range(1, cues.parts.shape[1]):
        wanted = cues.parts[cue, step]
        inside = place + step < view.words.starts[unit + 1]
        alive = (wanted == 0) | inside & (part.take(place + step, mode="clip") == wanted)
        place, unit, cue = place[alive], unit[alive], cue[alive]
    return np.bincount(unit, cues.weights[cue], len(view))
