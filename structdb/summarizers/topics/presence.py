"""Whether a document speaks of a topic at all, and which units do."""

from __future__ import annotations

from difflib import get_close_matches

import numpy as np

from structdb.summarizers.context.lists import lists_of
from structdb.summarizers.selection import by_score
from structdb.summarizers.topics.matching import Matches, titled_section
from structdb.text.tokens import words

# Shares of a topic, whose words count by their rarity.
_ENOUGH = 0.6  # for the words that the document has
_OF_BEST = 0.45  # for a unit, beside the best one
_OF_HEADING = 0.5  # "Remedies, liability and penalties" does not put a whole chapter on one of the three
_CLOSE = 0.8  # difflib's ratio, for a word that may have been meant


def is_present(matches: Matches) -> bool:
    """Commas make a list of topics, of which one is enough."""
    share = matches.share(matches.is_found[None])[0]
    return bool(share > 0 if "," in matches.topic else share >= _ENOUGH)


def on_topic(matches: Matches) -> np.ndarray:
    """The units that have the topic. A phrase such as "data breach" needs all its words, if any unit has."""
    share = matches.share(_in_context(matches))
    is_phrase = len(words(matches.topic)) == len(matches.words) and "," not in matches.topic
    return share >= (1 - 1e-6 if is_phrase else _OF_BEST) * share.max()


def _in_context(matches: Matches) -> np.ndarray:
    """The counts in each unit, the start of its paragraph, its lead-in, and its title or fitting heading."""
    opening = matches.in_unit[lists_of(matches.view).first] * (matches.view.kind != "recital")[:, None]
    counts = matches.in_unit + opening + matches.in_lead_in + matches.in_title + matches.above(_OF_HEADING)
    return np.where(counts.any(axis=0), counts, matches.above())


def other_places(matches: Matches, sections: np.ndarray) -> list[str]:
    """The articles or sections other than these that have all of the topic, the best match first."""
    view = matches.view
    share, section = matches.share(_in_context(matches)), titled_section(view)
    is_other = (share == share.max()) & ~np.isin(section, section[np.isin(view.section, sections)])
    is_other &= view.within("preamble") < 0
    order = by_score(matches.with_titles + matches.share(matches.in_title) * matches.idf.sum())
    known = view.document.sections
    found = dict.fromkeys(section[order[is_other[order]]].tolist())
    names = (known.label[one] if known.kind[one] == "article" else known.path[one] for one in found)
    return [name for name in names if name]


def remarks(matches: Matches) -> list[str]:
    """What a reader should know of the topic's words: those that the text lacks, or never has together."""
    document = matches.view.document
    absent = [word for word, found in zip(matches.words.values(), matches.is_found, strict=True) if not found]
    if not absent:
        together = _in_context(matches).all(axis=1).any()
        return [] if together else ["No one passage has all the words of the topic."]
    own = sorted({document.vocabulary.lower[token] for token in np.unique(document.words[0]).tolist()})
    said = []
    for word in absent:
        meant = get_close_matches(
            word, [other for other in own if other[0] == word[0] and other != word], 1, _CLOSE
        )
        said.append(
            f'The text does not have the word "{word}"' + (f', but has "{meant[0]}".' if meant else ".")
        )
    if not is_present(matches) and (rest := [word for word in matches.words.values() if word not in absent]):
        said.append(f'Try "{" ".join(rest)}" alone.')
    return said
