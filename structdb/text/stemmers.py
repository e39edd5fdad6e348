"""Stemmers by name. Each is built on first use, and none downloads anything."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

import Stemmer

from structdb.errors import UsageError

STEMMERS = tuple(sorted([*Stemmer.algorithms(), "bulstem", "nltk-porter", "none"]))

# The endings and words at which NLTK departs from Porter's algorithm, spelt backwards so that the
# search is anchored. Beside these, it differs only on words with a stem of one or two letters.
_NLTK_DEPARTS = re.compile(
    r"""s?(?:de|gni)?y(?:[aeiouy]|[^aeiou]*$|[^aeiouy]*y)    # a final y after a vowel, or with none before
    | s?(?:de|gni|e)?[iy](?:lb|gol|lluf|llanoit)             # -bly, -logy, -fully, -tionally
    | s?(?:de|gni)([^aeioubdfglmnprstz])\1                   # a rare double consonant
    | s?d?ei.?$                                              # dies, died
    | (?:seiks|swen|s?gni(?:nni|tuo|nnac)|ewoh|dee(?:corp|cxe|ccus))$""",
    re.VERBOSE,
)


def stem_words(name: str, words: list[str]) -> list[str]:
    """The stem of each lower-cased word. A word that would be stemmed to nothing stays as it is."""
    if name not in STEMMERS:
        raise UsageError(f"Unknown stemmer {name!r}. Choose from: {', '.join(STEMMERS)}.")
    if name == "none":
        return list(words)
    if name == "bulstem":
        stems = list(map(_python_stemmer(name), words))
    elif name == "nltk-porter":
        # Snowball's Porter is far quicker, so NLTK gets only the words on which they can differ.
        nltk_stem, departs = _python_stemmer(name), _NLTK_DEPARTS.match
        stems = [
            nltk_stem(word) if len(stem) < 3 or departs(word[::-1]) else stem
            for word, stem in zip(words, stem_words("porter", words), strict=True)
        ]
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
