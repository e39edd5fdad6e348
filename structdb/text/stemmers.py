"""Stemmers by name. Each is built on first use, and none downloads anything."""

from collections.abc import Callable
from functools import cache, lru_cache

import Stemmer

from structdb.errors import UsageError

STEMMERS = tuple(sorted([*Stemmer.algorithms(), "bulstem", "nltk-porter", "none"]))


def stem_words(name: str, words: list[str]) -> list[str]:
    """The stem of each lower-cased word. A word that would be stemmed to nothing stays as it is."""
    if name not in STEMMERS:
        raise UsageError(f"Unknown stemmer {name!r}. Choose from: {', '.join(STEMMERS)}.")
    if name == "none":
        return list(words)
    if name in ("bulstem", "nltk-porter"):
        stems = list(map(_python_stemmer(name), words))
    else:
        # A Snowball stemmer is cheap to make and unsafe to share; its cache only slows distinct words.
        stems = Stemmer.Stemmer(name, 0).stemWords(words)
    return [stem or word for stem, word in zip(stems, words, strict=True)] if "" in stems else stems


@cache
def _python_stemmer(name: str) -> Callable[[str], str]:
    if name == "bulstem":
        from bulstem.stem import BulStemmer

        stemmer = BulStemmer.from_file("stem-context-2", min_freq=2, left_context=2)
    else:
        from nltk.stem.porter import PorterStemmer

        stemmer = PorterStemmer()
    return lru_cache(maxsize=200_000)(stemmer.stem)
