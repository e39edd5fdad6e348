"""The EUR-Lex-Sum data set (Aumiller, Chouhan and Gertz, 2022), as Hugging Face `datasets` reads it."""

import numpy as np

from structdb.export.registry import TERM_OPTIONS
from structdb.export.sources import ItemFormat, Pair, json_line


class EurLexSum(ItemFormat):
    """JSON Lines of whole texts and summaries, for Hugging Face datasets."""

    name, suffix = "eur-lex-sum", ".jsonl"
    takes = ("view", "sections", *TERM_OPTIONS, "reference", "split")
    default_reference = "summary"

    def render(self, pair: Pair) -> str:
        holder = pair.holder.document
        sections = holder.nearest(np.arange(len(holder.sections)) == pair.section) >= 0
        if not holder.info.has_body and holder.sections.parent[pair.section] < 0:
            summary = pair.holder.paragraphs(sections | (holder.sections.kind == "front"))
        else:  # "Abstract" or "Key points" would only name the field again
            summary = pair.holder.paragraphs(sections)
            has_heading = holder.sections.title[pair.section] and summary[0][0] == "heading"
            summary = summary[1:] if has_heading else summary
        return json_line(
            celex_id=pair.item.key,
            item=pair.item.id,
            language=pair.item.language,
            reference="\n".join(text for _, text in pair.source.paragraphs(pair.source.without_summaries())),
            summary="\n".join(text for _, text in summary),
        )
