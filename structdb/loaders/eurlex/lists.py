"""Labels, and which paragraph introduces which list item."""

import re
from dataclasses import dataclass
from functools import lru_cache

from structdb.document import Paragraph

OPENING_QUOTES = "‘“„‚«»\"'”"
_LETTER = "a-zа-яα-ωąčęėįšųūžõäöü"
LABEL = re.compile(
    rf"""[{OPENING_QUOTES}]?\ ?(?:
        (?: \(?(?:\d{{1,3}}(?:\.\d{{1,3}})*[{_LETTER}]{{0,2}}
              | [{_LETTER}]{{1,2}} | [ivxl]{{3,6}} | [A-Z] | [IVX]{{2,5}})
            (?:\ (?:bis|ter|quater))?\)
          | \d{{1,3}}(?:\.\d{{1,3}})*(?:[{_LETTER}]{{1,2}}|\ (?:bis|ter|quater))?\.
          | \d{{1,2}}(?:\.\d{{1,2}})+(?=\ [A-Z])
          | (?:[A-Ha-h]|[IVX]{{1,4}})\.(?!\ [A-Z]\.)
          | [—–\-•·▪]
        )(?:\ |$)
      | (?:(?:\d{{1,2}}\.){{1,4}}|\((?:\d{{1,2}}|[a-z])\))(?=[A-ZÀ-Ý][a-zß-ÿ ])
    )""",
    re.VERBOSE,
)
_SHAPE = re.compile(r"(?P<digits>\d+(?:\.\d+)*)|(?P<roman>[ivxl]+\b|[IVX]+\b)|(?P<letters>[^\W\d]+)")
_DEEPEST = 8  # lists within lists
_FIRST = frozenset({"1", "a", "aa", "i", "а", "аа", "α", "αα"})
_BEFORE_ROMAN = {"i": "h", "v": "u", "x": "w", "l": "k", "ii": "hh", "vv": "uu", "xx": "ww", "ll": "kk"}


@lru_cache(maxsize=4096)
def shape(label: str) -> tuple[str, str]:
    """A label's style, which all items of one list share, and its value: "(b)" gives ("a)", "b")."""
    match = _SHAPE.search(label)
    if not match:
        return label[-1], ""
    value, mark = match[0], ")" if label.endswith(")") else "."
    if match["digits"]:
        return "1" * (value.count(".") + 1) + mark, value if label[match.end() :] in ".)" else value + "+"
    style = "i" if match["roman"] else "aa" if len(value) == 2 and value[0] == value[1] else "a"
    return (style.upper() if value.isupper() else style) + mark, value.lower()


def nests(outer: str, inner: str) -> bool:
    """Whether one label can directly follow another, as the first item of a list inside it."""
    (style, value), (inner_style, inner_value) = shape(outer), shape(inner)
    return bool(value) and style != inner_style and (inner_value in _FIRST or not inner_value)


@dataclass(slots=True)
class _List:
    style: str
    depth: int
    lead_in: Paragraph | None
    value: str
    last: Paragraph


class Lists:
    """The lists that are open at one point of a section."""

    def __init__(self) -> None:
        self._open: list[_List] = []
        self.depth = 0  # of the innermost, or more

    def leave(self, depth: int) -> None:
        """Close the lists that the markup nests deeper than this."""
        while self._open and self._open[-1].depth > depth:
            self._open.pop()
        self.depth = depth

    def lead_in(self, item: Paragraph, depth: int, previous: Paragraph | None) -> Paragraph | None:
        """Enter a labelled paragraph in its list. None means a numbered paragraph that stands alone."""
        self.leave(depth)
        style, value = shape(item.label or "")
        introduced = previous is not None and previous.text.endswith(":")
        if style[0] in "iI" and self._continues_letters(style, value, depth, introduced):
            style = ("a" if style[0] == "i" else "A") + style[1:]
            value += "+"
        elif style[:2] == "aa" and not introduced and not any(found.style == style for found in self._open):
            style, value = style[1:], value + "+"  # inserted after (a), or following (z)
        for at in range(len(self._open) - 1, -1, -1):
            found = self._open[at]
            if found.style == style and found.depth == depth:
                restarts = value in _FIRST if value else introduced and previous is not found.last
                if not restarts:
                    del self._open[at + 1 :]
                    found.value, found.last = value, item
                    return found.lead_in
                is_too_deep = len(self._open) >= _DEEPEST
                if is_too_deep or not (introduced and previous is self._open[-1].last):
                    del self._open[at:]
                    if previous is not None and previous.label and (is_too_deep or not introduced):
                        previous = found.lead_in
                break
        nested = bool(self._open) and 0 < self._open[-1].depth < depth
        if not introduced and not nested and style[0] in "1IA":
            previous = None
        self._open.append(_List(style, depth, previous, value, item))
        return previous

    def _continues_letters(self, style: str, value: str, depth: int, introduced: bool) -> bool:
        """Whether "(i)" follows "(h)", rather than starting a list in Roman numerals."""
        before = _BEFORE_ROMAN.get(value)
        for found in reversed(self._open):
            if found.depth == depth and found.style == style and not introduced:
                return False
            if found.depth == depth and found.value.rstrip("+") == before and found.style[0] in "aA":
                return depth > 0 or not introduced
        return False
