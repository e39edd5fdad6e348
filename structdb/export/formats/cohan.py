"""The arXiv and PubMed data sets of Cohan et al. (2018), which HipoRank reads."""

from itertools import pairwise

from structdb import ragged
from structdb.export.sources import ItemFormat, Pair, json_line


class Cohan(ItemFormat):
    """JSON Lines with sections, like the arXiv and PubMed data sets."""

    name, suffix = "cohan", ".jsonl"

    def render(self, pair: Pair) -> str:
        view, table = pair.source.view, pair.source.document.sections
        names, sections = [], []
        for first, end in pairwise(ragged.run_starts(view.top_section).tolist()):
            rows = view.sentences[view.sentence_starts[first] : view.sentence_starts[end]]
            if units := pair.source.units(rows):
                top = view.top_section[first]
                names.append(" ".join(filter(None, (table.label[top], table.title[top]))) or table.path[top])
                sections.append(units)
        return json_line(
            article_id=pair.name,
            article_text=pair.text,
            abstract_text=pair.summary,
            labels=None,
            section_names=names,
            sections=sections,
        )
