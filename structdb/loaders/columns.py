"""Which of a record's fields holds what: the usual names, unless the user names others."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from structdb.arguments import Names, names, one_of
from structdb.errors import BadInput, UsageError

# In order of preference. "reference" is the text in EUR-Lex-Sum, and the summary elsewhere.
USUAL = {
    "text": (
        *("text", "document", "article", "article_text", "full_text", "fulltext", "body", "content"),
        *("report", "dialogue", "src", "input", "reference", "source", "sentences"),
    ),
    "summary": (
        *("summary", "abstract", "abstract_text", "highlights", "summary_text", "target", "tgt", "output"),
        "reference",
    ),
    "references": ("summaries", "targets", "references"),
    "key": ("key", "id", "doi", "article_id", "doc_id", "document_id", "celex_id"),
    "title": ("title",),
    "keywords": ("keywords",),
    "language": ("language", "lang"),
}
PAPER_ID = "paper_id"  # a key only where it is known to be unique


def plain_name(name: object) -> str:
    """The spelling in which fields' names are compared."""
    return re.sub(r"[\s-]+", "_", str(name).strip().lower())


@dataclass(frozen=True)
class Columns:
    """The fields that the user named, by role."""

    named: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @staticmethod
    def parse(given: Mapping[str, Names] | None) -> Columns:
        named = {}
        for role, value in (given or {}).items():
            role = one_of("role of a column", role, USUAL)
            named[role] = tuple(map(plain_name, names(value)))
            if not named[role] or (len(named[role]) > 1 and role != "references"):
                raise UsageError(f"Name one column as the {role}. Only `references` takes several.")
        if {"summary", "references"} <= named.keys():
            raise UsageError("Name either `summary`, for one summary, or `references`, for several.")
        return Columns(dict(sorted(named.items())))

    def candidates(self, role: str) -> tuple[str, ...]:
        """A field that is named for one role is not tried for another."""
        if role in self.named:
            return self.named[role]
        if role in ("summary", "references") and self.named.keys() & {"summary", "references"}:
            return ()
        if not self.named:
            return USUAL[role]
        return tuple(name for name in USUAL[role] if not any(name in own for own in self.named.values()))

    def text_field(self, fields: Collection[str]) -> str | None:
        return next((name for name in self.candidates("text") if name in fields), None)

    def check(self, fields: Collection[str], holder: str) -> None:
        """Refuse a record or table that lacks a text, or a field that was named."""
        absent = [name for own in self.named.values() for name in own if name not in fields]
        if not absent and (self.text_field(fields) or "sections" in fields):
            return
        found = ", ".join(name[:30] for name in list(fields)[:12]) or "none"
        if absent:
            raise BadInput(f'the {holder} has no field "{absent[0]}" (its fields: {found}).')
        raise BadInput(
            f"the {holder} has no text field (its fields: {found}). "
            'Name the field "text", or give --column text=NAME.'
        )

    def used(self) -> set[str]:
        """Every field that may be read."""
        return {PAPER_ID, "sections", "section_names"}.union(*map(self.candidates, USUAL))
