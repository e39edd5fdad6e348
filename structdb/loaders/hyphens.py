"""Joins lines, telling a word that was broken at a line's end from one that has a hyphen of its own."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from structdb.text.language import tables

_LAST_WORD = re.compile(r"[^\W\d]*$")
_FIRST_WORD = re.compile(r"[^\W\d]*")
_PUNCTUATION = ".,;:()[]‘’“”„«»\"'?!"


class Hyphens:
    """Decides by how the same document writes the word elsewhere. `mark` ends a broken line."""

    def __init__(self, lines: Iterable[str], mark: str) -> None:
        self._mark = mark
        self._words: Counter[str] = Counter()  # "non-profit" counts as itself, as "non-" and as "-profit"
        self._conjunctions = {
            word for table in tables("acts").values() for word in table.get("conjunctions", ())
        }
        broken = []
        for token, count in Counter("\n".join(lines).lower().replace(f"{mark}\n", "\0").split()).items():
            word = token.strip(_PUNCTUATION)
            if "\0" in word:
                broken.append(word.replace("\0", ""))
                continue
            self._words[word] += count
            for first, second in pairwise(word.split("-")):
                self._words.update({f"{first}-{second}": count, f"{first}-": 1, f"-{second}": 1})
        self._breaks_words = 5 * sum(word in self._words for word in broken) > len(broken)

    def join(self, lines: Iterable[str]) -> str:
        pieces: list[str] = []
        for line in lines:
            last = pieces[-1] if pieces else ""
            if last.endswith((self._mark, "\xad")) and last[-2:-1].strip():
                pieces[-1] = last[:-1] + ("" if last[-1] == "\xad" else self._between(last[-60:-1], line))
            elif last and not (last[-1] in "-‐‑–/" and last[-2:-1].strip()):
                pieces.append(" ")
            pieces.append(line)
        return "".join(pieces)

    def _between(self, before: str, after: str) -> str:
        start, end = _LAST_WORD.search(before), _FIRST_WORD.match(after)
        if not (start and end and start[0] and end[0]):
            return "-"
        first, second, words = start[0].lower(), end[0].lower(), self._words
        whole, hyphenated = words[first + second], words[f"{first}-{second}"]
        if whole or hyphenated:
            return "-" if hyphenated > whole else ""
        if second in self._conjunctions and len(second) > 2 and words[second] > 2:
            return "- "  # "Waren- und Dienstleistungsverkehr"
        if not self._breaks_words or start[0][-1].isupper() != end[0][0].isupper():
            return "-"
        is_part = (words[first] or words[f"{first}-"]) and (words[second] or words[f"-{second}"])
        compounds = words[f"{first}-"] or words[f"-{second}"] or "-" in before[-len(first) - 1 :]
        return "-" if is_part and compounds and min(len(first), len(second)) > 2 else ""
