"""The choices that decide what a metric sees of a document (Villa Monte et al., 2018, section 3.3)."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from typing import Any

from structdb.arguments import FilePath, names, one_of
from structdb.errors import BadInput, UsageError
from structdb.textfile import read_text

UNITS = ("sentence", "paragraph")
TERMS = ("word", "lower", "stem")
SECTION_KINDS = (
    "preamble",
    "part",
    "title",
    "chapter",
    "section",
    "article",
    "final",
    "annex",
    "box",
    "ruling",
)
# Universal Dependencies, as spaCy gives them.
POS_TAGS = tuple("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())  # noqa: SIM905


@dataclass(frozen=True, init=False)
class View:
    """Units, terms and filters. Equal views print alike, and share their stored scores.

    `stopwords` is "drop", "keep", or the words to drop: a file with one on each line, or a list.
    """

    unit: str
    terms: str
    stemmer: str | None
    keep_stopwords: bool
    stop_list: frozenset[str] | None
    pos: tuple[str, ...]
    sections: tuple[str, ...]

    def __init__(
        self,
        unit: str = "sentence",
        terms: str = "stem",
        stemmer: str | None = None,
        stopwords: FilePath | Iterable[str] = "drop",
        pos: str | Iterable[str] = (),
        sections: str | Iterable[str] = (),
    ) -> None:
        terms = one_of("kind of terms", terms, TERMS)
        if stemmer:
            from structdb.text.stemmers import STEMMERS

            stemmer = one_of("stemmer", stemmer, STEMMERS)
            if terms != "stem":
                raise UsageError(f"A stemmer has no effect on --terms {terms}. Use --terms stem.")
        switch = stopwords.lower() if isinstance(stopwords, str) else None
        self.__dict__.update(
            unit=one_of("unit", unit, UNITS),
            terms=terms,
            stemmer=stemmer or None,
            keep_stopwords=switch == "keep",
            stop_list=None if switch in ("keep", "drop") else _stop_list(stopwords),
            pos=tuple(sorted({one_of("part of speech", tag, POS_TAGS) for tag in names(pos)})),
            sections=tuple(sorted({one_of("kind of section", k, SECTION_KINDS) for k in names(sections)})),
        )

    @staticmethod
    def parse(text: str) -> View:
        """The view that prints so. A stop list is printed only as a hash, and so is lost."""
        settings = dict(part.split("=") for part in text.replace("+", " ").split(","))
        return View(
            settings["unit"],
            settings.get("terms", "stem"),
            settings.get("stemmer"),
            "keep" if settings.get("stopwords") == "keep" else "drop",
            settings.get("pos", "").split(),
            settings.get("sections", "").split(),
        )

    def arguments(self) -> dict[str, Any]:
        """Those that make an equal view."""
        switch = "keep" if self.keep_stopwords else "drop"
        stopwords = switch if self.stop_list is None else tuple(sorted(self.stop_list))
        same = ("unit", "terms", "stemmer", "pos", "sections")
        return {name: getattr(self, name) for name in same} | {"stopwords": stopwords}

    def __str__(self) -> str:
        stopwords = "keep" if self.keep_stopwords else "drop"
        if self.stop_list is not None:
            stopwords = "list-" + hashlib.sha256("\n".join(sorted(self.stop_list)).encode()).hexdigest()[:12]
        settings = {
            "unit": self.unit,
            "terms": self.terms,
            "stemmer": self.stemmer,
            "stopwords": stopwords,
            "pos": "+".join(self.pos),
            "sections": "+".join(self.sections),
        }
        return ",".join(f"{name}={value}" for name, value in settings.items() if value)


def _stop_list(source: FilePath | Iterable[str]) -> frozenset[str]:
    from structdb.text.tokens import words

    if isinstance(source, str | PathLike):
        try:
            source = read_text(source).splitlines()
        except BadInput as error:
            raise UsageError(f"--stopwords takes keep, drop or a file of words. {error}") from None
    return frozenset(
        words(" ".join(line.partition("|")[0] for line in source if not line.lstrip().startswith("#")))
    )
