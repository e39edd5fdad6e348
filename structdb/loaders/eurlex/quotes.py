"""Text that an amending act quotes, whose headings and labels are another act's."""

import re

from structdb.loaders.eurlex import lines as roles
from structdb.loaders.eurlex.headings import number_of
from structdb.loaders.eurlex.lines import Line
from structdb.loaders.eurlex.lists import LABEL, OPENING_QUOTES
from structdb.loaders.eurlex.words import Words

_CLOSING = {"‘": "’", "“": "”", "„": "“”", "‚": "‘", "«": "»", "»": "«", '"': '"', "'": "'`´", "”": "”"}
_DEFINED_TERM = re.compile(rf"[{OPENING_QUOTES}][^’”“»«\"'`]{{1,80}}[’”“»«\"'`][,:]? [^\W\d]")
_REACH = 40  # lines within which a quotation must close, unless it starts with a heading or a label


class Quotes:
    """Follows quotation marks through an act's lines."""

    def __init__(self, lines: list[Line], words: Words) -> None:
        self._lines, self._words = lines, words
        self.mark = ""  # the one that opened the current quotation
        self._depth = 0  # the least at which its own list labels can stand
        self._article: int | None = None  # the last one quoted
        self._next_close: dict[str, int] = {}

    def holds(self, at: int, introduced: bool, article: int) -> bool:
        """Whether a line is quoted. `introduced`: it follows a colon. `article`: the act's last one."""
        role, text, depth = self._lines[at]
        heading = self._words.heading(text.lstrip(OPENING_QUOTES + " ")) if len(text) < 200 else None
        number = number_of(heading) if heading and heading.kind == "article" else None
        if self.mark and self._was_left_open(at, number, article):
            self.mark = ""
        first = not self.mark
        if first:
            if text[0] not in OPENING_QUOTES or not self._opens(at, introduced, heading is not None):
                return role == roles.QUOTED
            self.mark, self._depth, self._article = text[0], depth + (role != roles.LABEL), None
        if number is not None:
            self._article = number
        if _closes(text, self.mark, first):
            self.mark = ""
        return True

    def _opens(self, at: int, introduced: bool, heading: bool) -> bool:
        role, text, depth = self._lines[at]
        if heading or role == roles.ARTICLE or (introduced and LABEL.match(text)):
            return True
        if not introduced or _DEFINED_TERM.match(text):
            return False
        if depth or _closes(text, text[0], True):
            return True
        close = self._next_close.get(text[0], 0)
        if close <= at:
            rest = range(at + 1, len(self._lines))
            close = next(
                (i for i in rest if _closes(self._lines[i][1], text[0], False)), 2 * rest.stop + _REACH
            )
            self._next_close[text[0]] = close
        return close <= at + _REACH

    def _was_left_open(self, at: int, number: int | None, article: int) -> bool:
        """A missing closing mark must not swallow the rest of the act."""
        role, text, depth = self._lines[at]
        if depth < self._depth - (role != roles.LABEL):
            return True
        if depth:
            return False
        if role in (roles.SIGNATURE, roles.MASTHEAD) or self._words.done.match(text):
            return True
        if role == roles.DIVISION and text[0] not in OPENING_QUOTES:  # it goes with its first article
            articles = (line[1] for line in self._lines[at : at + 6] if line[0] == roles.ARTICLE)
            first = self._words.heading(next(articles, "-"))
            return first is not None and self._article is None and number_of(first) == article + 1
        if number is None or role not in (roles.UNKNOWN, roles.ARTICLE) or text[0] in OPENING_QUOTES:
            return False
        if self._article is not None and number - self._article in (0, 1):
            return False
        return number in (1, article + 1) or (
            article < number <= article + 4 and self._lines[at - 1][1][-1] in '."'
        )


def _closes(text: str, mark: str, first: bool) -> bool:
    """Whether a line ends the quotation that `mark` opened, and not just a term quoted inside it."""
    closing = _CLOSING[mark]
    body = text.rstrip(" .,;")
    if not body or body[-1] not in closing:
        return False
    marks = sum(map(body.count, closing))
    if body[-2:-1] in ".;":
        return True
    return marks % 2 != first if mark in closing else first or marks > body.count(mark)
