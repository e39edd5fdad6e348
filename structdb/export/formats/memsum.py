"""Training data for MemSum (Gu, Ash and Hahnloser, 2022)."""

import numpy as np

from structdb import ragged
from structdb.export.sources import ItemFormat, Pair, json_line
from structdb.overlap import Ids, Scorer
from structdb.summarizers.registry import Settings, get_method
from structdb.summarizers.selection import Budget


class MemSum(ItemFormat):
    """JSON Lines for MemSum, with the oracle's indices and score."""

    name, suffix = "memsum", ".jsonl"

    def render(self, pair: Pair) -> str:
        view, reference = pair.source.view, pair.reference
        budget = Budget(words=pair.item.reference_words)
        units, _ = get_method("oracle").select(view, budget, Settings(reference=reference), cut=True).result()
        extract = Ids(*ragged.gather(*view.words, units))
        scores = Scorer().score([reference.words], [extract], ("rouge1", "rouge2"))
        # MemSum draws one of several extracts, and cannot draw an empty one.
        if not len(units):
            return ""
        return json_line(
            item=pair.item.id,
            key=pair.item.key,
            # MemSum splits at spaces, and would not know a word with its punctuation.
            text=list(map(" ".join, pair.source.tokens(view.sentences))),
            summary=[" ".join(unit) for unit in pair.holder.tokens(pair.summary_rows) if unit],
            indices=[units.tolist()],
            score=[round(float(np.mean([rows[0, 2] for rows in scores.values()])), 6)],
        )
