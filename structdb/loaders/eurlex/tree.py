"""Turns an act's lines into its tree, whatever markup they came from."""

import re
from collections import deque
from collections.abc import Iterable

from structdb.document import Paragraph, Section
from structdb.loaders.eurlex import lines as roles
from structdb.loaders.eurlex.annexes import merge_quoted_annexes
from structdb.loaders.eurlex.headings import (
    annex_list_end,
    contents_end,
    is_article_name,
    is_heading,
    is_name,
    number_of,
)
from structdb.loaders.eurlex.lines import Line
from structdb.loaders.eurlex.lists import LABEL, OPENING_QUOTES, Lists, nests
from structdb.loaders.eurlex.open_sections import OpenSections
from structdb.loaders.eurlex.preamble import Preamble, starts_preamble
from structdb.loaders.eurlex.quotes import Quotes
from structdb.loaders.eurlex.words import Heading, Words

_PROSE = (roles.UNKNOWN, roles.TEXT)
_GLUED_NUMBER = re.compile(r"(?:[IVX]{1,5}|\d{1,4})$")  # "KAPITELX"
_LONGEST_LABEL = 20
_LONGEST_SIGNATURE = 130


def build_tree(
    lines: list[Line], words: Words, has_preamble: bool, rows: Iterable[tuple[int, str]] = ()
) -> list[Section]:
    """The sections of an act, from the lines under its title and the rows of tables between them."""
    builder = _Builder(lines, words, has_preamble)
    builder.run(deque(rows))
    return merge_quoted_annexes(builder.outline.sections)


class _Builder:
    def __init__(self, lines: list[Line], words: Words, has_preamble: bool) -> None:
        self.lines, self.words = lines, words
        self.at = 0  # the next line to read
        self.outline = OpenSections()
        self.lists = Lists()
        self.previous: Paragraph | None = None  # in the current section
        self.label: str | None = None  # waiting for its text
        self.inner_label: str | None = None
        self.label_depth = 0
        self.preamble: Preamble | None = None
        self.preamble_due = has_preamble
        self.signing = False
        self.article = 0  # the number of the last one
        self.has_provisions = False  # whether an article or annex has begun
        self.quotes = Quotes(lines, words)
        self.contents_end = contents_end(lines, words)

    def run(self, rows: deque[tuple[int, str]]) -> None:
        lines, special, quotes = self.lines, self.words.special.match, self.quotes
        while self.at < len(lines):
            while rows and rows[0][0] <= self.at and self.outline.sections:
                self.outline.add_row(rows.popleft()[1])
            role, text, depth = lines[self.at]
            self.at += 1
            if role in (roles.IN_QUOTE, roles.LABEL_IN_QUOTE):
                self._paragraph(text, depth, "quote", is_label=role == roles.LABEL_IN_QUOTE)
                continue
            if (quotes.mark or text[0] in OPENING_QUOTES or role == roles.QUOTED) and self._quoted(
                role, text, depth
            ):
                continue
            if role not in _PROSE:
                self._by_markup(role, text, depth)
            elif depth or len(text) > 300 or not special(text) or not self._by_wording(role, text):
                self._paragraph(text, depth)
        self._flush_label()
        for _, text in rows:
            self.outline.add_row(text)

    def _paragraph(self, text: str, depth: int, kind: str = "text", is_label: bool = False) -> None:
        if text[0] in ".,;-_" and not self.label and self._stray_mark(text):
            return
        if self.signing and self._signature(text):
            return
        label = None
        if is_label and len(text) <= _LONGEST_LABEL:
            label, text = text, ""
        elif match := LABEL.match(text):
            label, text = match[0].rstrip(), text[match.end() :]
        if self.label:
            # In "4. (a) The scope", paragraph 4 has no words of its own, and takes those of its first item.
            if label is None or (not self.inner_label and nests(self.label, label)):
                self.inner_label = label or self.inner_label
                if not text:
                    return
                text = f"{self.inner_label} {text}" if self.inner_label else text
                label, depth, self.label, self.inner_label = self.label, self.label_depth, None, None
            else:
                self._flush_label()
        if text:
            self._add(Paragraph(text, kind, label), depth)
        else:
            self.label, self.label_depth = label, depth

    def _stray_mark(self, text: str) -> bool:
        """Take a rule drawn in dashes, or the full stop that the markup sets apart after a quotation."""
        if text not in (".", ",", ";"):
            return len(text) > 4 and not text.strip("-_ ")
        if self.previous and self.previous.text[-1] not in ".,;:":
            self.previous.text += text
        return True

    def _add(self, paragraph: Paragraph, depth: int) -> None:
        previous = self.previous
        if paragraph.kind == "quote":
            paragraph.lead_in = previous.lead_in if previous and previous.kind == "quote" else previous
        elif paragraph.label:
            paragraph.lead_in = self.lists.lead_in(paragraph, depth, previous)
            if paragraph.lead_in or not paragraph.label.lstrip("(")[:1].isdigit():
                paragraph.kind = "item"
        elif self.preamble_due and starts_preamble(paragraph.text, self.words):
            self._open("preamble")
            self.preamble, self.preamble_due = Preamble(self.words), False
        elif self.lists.depth > depth:
            self.lists.leave(depth)
        self.outline.add(paragraph)
        self.previous = paragraph
        if self.preamble and self.preamble.classify(paragraph, depth):
            self.outline.close("preamble")
            self._reset()

    def _flush_label(self) -> None:
        """Keep a label that no text follows, such as a table cell's "—", as text."""
        if self.label:
            self.outline.add(Paragraph(f"{self.label} {self.inner_label or ''}".rstrip()))
            self.label = self.inner_label = None

    def _reset(self) -> None:
        self.lists, self.previous, self.preamble = Lists(), None, None
        self.signing = False

    def _open(
        self, kind: str, label: str | None = None, name: str | None = None, first: bool = False
    ) -> None:
        self._flush_label()
        self.outline.open(kind, label, name, first)
        self._reset()

    def _quoted(self, role: str, text: str, depth: int) -> bool:
        """Take a line that starts or continues a quotation."""
        previous = self.previous
        introduced = previous is not None and previous.text.endswith(":") and not self.label
        if not self.quotes.holds(self.at - 1, introduced, self.article):
            return False
        self._paragraph(text, depth, "quote", is_label=role == roles.LABEL)
        return True

    def _by_wording(self, role: str, text: str) -> bool:
        """Take a line whose words make it a heading, the closing formula or the signature."""
        if self.at <= self.contents_end or (self.label and role == roles.TEXT):
            return False
        in_annex = self.outline.is_open("annex")
        closing = self.words.binding.match(text)
        if closing or self.words.done.match(text):
            if in_annex and not self.outline.is_open("article"):
                return False
            self._sign(text, "formula" if closing else "signature")
            return True
        heading = self.words.heading(text) if role == roles.UNKNOWN else None
        if not heading or not is_heading(heading, self.lines, self.at, self.words, self.article, in_annex):
            return False
        is_first = heading.kind == "annex" and not self.has_provisions
        if is_first and (end := annex_list_end(self.lines, self.at - 1, self.words)):
            self.contents_end = end
            return False
        self._heading(heading, marked=False)
        return True

    def _by_markup(self, role: str, text: str, depth: int) -> None:
        if role == roles.LABEL:
            self._paragraph(text, depth, is_label=True)
        elif role == roles.MASTHEAD:
            self._flush_label()
            self.outline.close_all()
            self._reset()
        elif role == roles.RULING:
            self._open("ruling", None, text)
        elif role == roles.SIGNATURE:
            self._sign(text, "formula" if self.words.binding.match(text) else "signature")
        elif depth and role in (roles.ARTICLE, roles.DIVISION, roles.TITLE):
            self._paragraph(text, depth, "quote")
        elif role in (roles.TITLE, roles.ATTACHMENT):
            self._title(text)
        elif role in (roles.ARTICLE, roles.DIVISION):
            kind = "article" if role == roles.ARTICLE else "section"
            heading = self.words.heading(text) or self.words.heading(_GLUED_NUMBER.sub(r" \g<0>", text, 1))
            self._heading(heading or Heading(kind, text, "", None), marked=True)
        elif len(text) > 300 or (text[-1] in ".:;" and text.count(" ") > 8):
            self._paragraph(text, depth)  # prose, set in a heading's style
        elif role in roles.SUBHEADINGS and not depth and not self.outline.holds_text():
            self._subheading(role, text)
        else:
            self._flush_label()
            self.previous = Paragraph(text, "heading")
            self.outline.add(self.previous)

    def _heading(self, heading: Heading, marked: bool) -> None:
        name = heading.name
        if name is None and self.at < len(self.lines):
            role, text, _ = self.lines[self.at]
            unmarked_name = role == roles.UNKNOWN or (marked and role not in (roles.TEXT, roles.LABEL))
            if (
                role == roles.NAME
                or (unmarked_name and is_name(text, self.words, heading.kind))
                or (
                    role == roles.UNKNOWN
                    and heading.kind == "article"
                    and is_article_name(self.lines, self.at, self.words)
                )
            ):
                name = text
                self.at += 1
        self._open(heading.kind, heading.label, name, heading.number in ("1", "I", "A"))
        self.has_provisions |= heading.kind in ("article", "annex")
        if heading.kind == "article":
            self.article, self.preamble_due = number_of(heading), False
        elif heading.kind == "annex":
            self.article, self.preamble_due = 0, False

    def _subheading(self, role: str, text: str) -> None:
        if heading := self.words.heading(text):
            self._heading(heading, marked=True)
            return
        label = None
        if match := LABEL.match(text):
            label, text = match[0].rstrip(), text[match.end() :]
        if not text and self.at < len(self.lines) and self.lines[self.at][0] in roles.SUBHEADINGS:
            text = self.lines[self.at][1]
            self.at += 1
        self._open(role, label, text or None)

    def _title(self, text: str) -> None:
        """A title below the act's own: an annex, or a document attached to it."""
        parts = [text]
        while self.at < len(self.lines) and self.lines[self.at][0] == roles.TITLE:
            if self.words.heading(self.lines[self.at][1]):
                break
            parts.append(self.lines[self.at][1])
            self.at += 1
        if heading := self.words.heading(text):
            name = " ".join(filter(None, [heading.name, *parts[1:]]))
            self._heading(heading._replace(name=name or None), marked=True)
            return
        self._open("document", None, " ".join(parts))
        self.article, self.preamble_due = 0, True

    def _sign(self, text: str, kind: str) -> None:
        self._flush_label()
        if not self.outline.is_open("final"):
            self._open("final")
        self.outline.add(Paragraph(text, kind))
        self.signing = True

    def _signature(self, text: str) -> bool:
        """Take a short line under "Done at"; anything longer ends the signature."""
        if len(text) <= _LONGEST_SIGNATURE and not (text[-1] in ".:;" and text.count(" ") > 8):
            self.outline.add(Paragraph(text, "signature"))
            return True
        self.outline.close("final")
        self._reset()
        return False
