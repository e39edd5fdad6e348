"""Looking up, in an act's own provisions, the one that a phrase means."""

import re
from functools import cached_property, lru_cache

from structdb.law.labels import ROMAN
from structdb.law.provisions import DIVISIONS, article_of, provision_ids, section_ids
from structdb.law.references.phrases import ANNEX, ARTICLE, PARAGRAPH, Target
from structdb.text.columns import Tokenized

_NUMERALS = {str(value): numeral for value, numeral in enumerate(ROMAN)}
_DECIMAL = re.compile(r"\d+\.\d")
_LETTERED_ANNEX = re.compile(r"(anx_\d+)([a-h](?:\..*)?)")
_DIVISION_PREFIX = re.compile(rf"\.(?:{'|'.join(DIVISIONS)})_")


class ProvisionIndex:
    def __init__(self, document: Tokenized) -> None:
        self._document = document
        self.ids = dict.fromkeys(provision_ids(document))

    def find(self, target: Target, here: str) -> str | None:
        """The id of a target that is named in the provision `here`. None if the act has no such place.

        If the act has the article or annex, a part of it is given as written, also when no label shows it.
        """
        rank, anchor, provision = target
        if rank in (ANNEX, ARTICLE) and not anchor:
            is_plain = here.startswith("art") and provision in self.ids
            return provision if is_plain else self._by_number(provision, here)
        if rank < ARTICLE and not here.startswith("anx"):
            return self._division(provision, here)
        article = article_of(here)
        if article and (rank == ARTICLE or (rank == PARAGRAPH and not anchor)):
            is_there = anchor or f"{article}.{provision.partition('.')[0]}" in self.ids
            return f"{article}.{provision}" if is_there else None
        return self._nearest(provision, _outward(here)[-1:] if rank == ANNEX else _outward(here))

    def _nearest(self, provision: str, scopes: tuple[str, ...]) -> str | None:
        """A point, or a division of an annex, in the first of these scopes that has it."""
        prefix, is_division, _ = provision.partition("_")
        if is_division or (_DECIMAL.match(provision) and "art_" not in scopes[0]):
            # Neither is inside a point, nor a chapter inside a chapter.
            ends = ((outer, outer.rpartition(".")[2]) for outer in scopes)
            scopes = tuple(
                outer
                for outer, end in ends
                if not (
                    end[0].isdigit() or end.startswith(prefix + "_") or (prefix == "sct" and end in ROMAN)
                )
            )
        names = [f"{outer}.{provision}" for outer in scopes]
        exact = next((name for name in names if name in self.ids), None)
        if exact or prefix in ("tis", "cpt"):
            return exact
        return next(filter(None, map(self._existing, names)), None)

    def _by_number(self, provision: str, here: str) -> str | None:
        """An article or annex. An annex or attachment with articles of its own means those."""
        head = provision.partition(".")[0]
        decimal = provision.replace(".", "-", 1)  # an agreement's "Article 14.18" is one article
        scopes = [outer + "." for outer in _outward(here) if "art_" not in outer]
        for scope in scopes if here.startswith("att") else (*scopes, ""):
            if decimal != provision and scope + decimal.partition(".")[0] in self.ids:
                return scope + decimal
            if scope + head in self.ids:
                return self._existing(scope + provision) or scope + provision
            if head.startswith("art") and scope + "art_1" in self.ids:
                break
        if lettered := _LETTERED_ANNEX.fullmatch(provision):  # "Annex I.B" may be Part B of Annex I
            return self._existing(".".join(lettered.groups()))
        return None

    def _division(self, provision: str, here: str) -> str | None:
        """The division of that number beside the one around `here`, else the only one in the act."""
        around = _outward(self._divisions.get(article_of(here) or "", ""))
        for name in (*(f"{outer}.{provision}" for outer in around), provision):
            if name in self.ids:
                return name
        alike = [name for name in self._division_ids if name.endswith("." + provision)]
        return alike[0] if len(alike) == 1 else None

    def _existing(self, provision: str) -> str | None:
        if provision in self.ids:
            return provision
        if not provision.startswith("anx"):
            return None
        # "Section 2" may be headed "2.", and "point 3.1" may stand under "Part B" or "Section 3".
        annex, *labels = _DIVISION_PREFIX.sub(".", provision).split(".")
        found = self._annex_labels.get((annex, *labels)) if labels else None
        if not found and _DIVISION_PREFIX.match(provision, len(annex)) and labels[0] in _NUMERALS:
            return self._annex_labels.get((annex, _NUMERALS[labels[0]], *labels[1:]))  # headed "III."
        return found

    @cached_property
    def _annex_labels(self) -> dict[tuple[str, ...], str | None]:
        """Each part of an annex, by its labels with and without those of its divisions; None if ambiguous."""
        full: dict[tuple[str, ...], str | None] = {}
        short: dict[tuple[str, ...], str | None] = {}
        for name in self.ids:
            if name.startswith("anx"):
                full.setdefault(tuple(_DIVISION_PREFIX.sub(".", name).split(".")), name)
                annex, *parts = name.split(".")
                key = (annex, *(part for part in parts if "_" not in part))
                if len(key) > 2:
                    short[key] = None if key in short else name
        return short | full

    def with_inserted(self, found: list[str], first: str, last: str) -> list[str]:
        """A range takes in the articles that were inserted into it."""
        if first not in found or last not in found:
            return found
        inside = self.articles[self.articles.index(first) : self.articles.index(last) + 1]
        return list(dict.fromkeys([*found[: found.index(first)], *inside, *found]))

    @cached_property
    def articles(self) -> list[str]:
        return [name for name in self.ids if name.startswith("art_") and "." not in name]

    @cached_property
    def _division_ids(self) -> list[str]:
        return [name for name in self.ids if name.startswith(DIVISIONS)]

    @cached_property
    def _divisions(self) -> dict[str, str]:
        """The division that each article is in."""
        ids, parents = section_ids(self._document), self._document.sections.parent.tolist()
        return {ids[at]: ids[parent] for at, parent in enumerate(parents) if parent >= 0}


@lru_cache(maxsize=2**14)
def _outward(provision: str) -> tuple[str, ...]:
    """A provision, and each that it is a part of."""
    parts = provision.split(".") if provision else []
    return tuple(".".join(parts[:end]) for end in range(len(parts), 0, -1))
