"""ROUGE (Lin, 2004) on integer ids. Knows nothing of the store."""

from structdb.overlap.ids import Ids, Recoding
from structdb.overlap.scorer import DEFAULT_MEASURES, MEASURES, VARIANTS, Scorer, score_texts, unit_scores

__all__ = [
    "DEFAULT_MEASURES",
    "MEASURES",
    "VARIANTS",
    "Ids",
    "Recoding",
    "Scorer",
    "score_texts",
    "unit_scores",
]
