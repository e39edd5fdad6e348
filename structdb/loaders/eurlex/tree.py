"""Turns an act's lines into its tree, whatever markup they came from."""

from structdb.document import Paragraph, Section
from structdb.loaders.eurlex import lines as roles
from structdb.loaders.eurlex.headings import is_heading, is_name, number_of
from structdb.loaders.eurlex.lines import Line
from structdb.loaders.eurlex.lists import LABEL, OPENING_QUOTES, Lists
from structdb.loaders.eurlex.outline import Outline
from structdb.loaders.eurlex.preamble import Preamble, starts_preamble
from structdb.loaders.eurlex.quotes import closes_quote, opens_quote
from structdb.loaders.eurlex.words import Heading, Words

_PROSE = (roles.UNKNOWN, roles.TEXT)
_LONGEST_SIGNATURE = 130


def build_tree(lines: list[Line], words: Words, title: str) -> list[Section]:
    """The sections of an act, from the lines under its title."""
    builder = _Builder(lines, words, title)
    builder.run()
    return builder.outline.sections


class _Builder:
    def __init__(self, lines: list[Line], words: Words, title: str) -> None:
        self.lines, self.words, self.title = lines, words, title
        self.at = 0  # the next line to read
        self.outline = Outline()
        self.lists = Lists()
        self.previous: Paragraph | None = None  # in the current section
        self.label: str | None = None  # waiting for its text
        self.label_depth = 0
        self.preamble: Preamble | None = None
        self.preamble_due = True
        self.signing = False
        self.article = 0  # the number of the last one
        self.quote = ""  # the mark that opened the current quotation
        self.quote_depth = 0
        self.quote_lead_in: Paragraph | None = None
        self.quoted_article = -1

    def run(self) -> None:
        lines, special, count = self.lines, self.words.special.match, len(self.lines)
        while self.at < count:
            role, text, depth = lines[self.at]
            self.at += 1
            if (self.quote or text[0] in OPENING_QUOTES or role == roles.QUOTED) and self._quoted(
                role, text, depth
            ):
                continue
            if role in _PROSE:
                if not (len(text) < 300 and special(text) and self._by_wording(role, text, depth)):
                    self._paragraph(text, depth)
            else:
                self._by_markup(role, text, depth)
        self._flush_label()

    def _paragraph(self, text: str, depth: int, kind: str = "text") -> None:
        if self.signing and self._signature(text):
            return
        label = None
        if match := LABEL.match(text):
            label, text = match[0].rstrip(), text[match.end() :]
            self._flush_label()
            if not text:
                self.label, self.label_depth = label, depth
                return
        elif self.label:
            label, depth, self.label = self.label, self.label_depth, None
        self._add(Paragraph(text, kind, label), depth)

    def _add(self, paragraph: Paragraph, depth: int) -> None:
        if self.preamble_due and not paragraph.label and starts_preamble(paragraph.text, self.words):
            self._open("preamble")
            self.preamble, self.preamble_due = Preamble(self.words), False
        if paragraph.kind == "quote":
            paragraph.lead_in = self.quote_lead_in
        elif paragraph.label:
            paragraph.lead_in = self.lists.lead_in(paragraph, depth, self.previous)
            if paragraph.lead_in or not paragraph.label.lstrip("(")[0].isdigit():
                paragraph.kind = "item"
        else:
            self.lists.leave(depth)
        self.outline.add(paragraph)
        self.previous = paragraph
        if self.preamble and self.preamble.classify(paragraph, depth):
            self.outline.close("preamble")
            self._reset()

    def _flush_label(self) -> None:
        """Keep a label that has no text of its own, as in "4." above "(a)", or a table's "—"."""
        if self.label:
            label, self.label = self.label, None
            paragraph = Paragraph(label, "quote" if self.quote else "text", label)
            self._add(paragraph, self.label_depth)
            paragraph.kind = "heading"

    def _reset(self) -> None:
        self.lists, self.previous, self.preamble = Lists(), None, None
        self.quote, self.signing = "", False

    def _open(
        self, kind: str, label: str | None = None, name: str | None = None, first: bool = False
    ) -> None:
        self._flush_label()
        self.outline.open(kind, label, name, first)
        self._reset()

    def _quoted(self, role: str, text: str, depth: int) -> bool:
        """Take a line that starts or continues a quotation."""
        heading = self.words.heading(text.lstrip(OPENING_QUOTES + " ")) if len(text) < 200 else None
        if self.quote and self._quote_was_left_open(role, depth, heading):
            self.quote = ""
        first = not self.quote
        if first:
            introduced = self.previous is not None and self.previous.text.endswith(":") and not self.label
            if opens_quote(text) and (introduced or heading or role == roles.ARTICLE):
                self.quote, self.quote_depth, self.quoted_article = text[0], depth, -1
            elif role != roles.QUOTED:
                return False
            if self.previous is None or self.previous.kind != "quote":
                self.quote_lead_in = self.previous
        if heading and heading.kind == "article":
            self.quoted_article = number_of(heading)
        if role == roles.LABEL:
            self._flush_label()
            self.label, self.label_depth = text, depth
        else:
            self._paragraph(text, depth, "quote")
        if self.quote and closes_quote(text, self.quote, first):
            self.quote = ""
        return True

    def _quote_was_left_open(self, role: str, depth: int, heading: Heading | None) -> bool:
        """A missing closing mark must not swallow the rest of the act."""
        if depth < self.quote_depth - 1 or (depth == 0 < self.quote_depth and role != roles.TEXT):
            return True
        if role in (roles.SIGNATURE, roles.MASTHEAD) or self.words.done.match(self.lines[self.at - 1][1]):
            return depth == 0
        if (
            heading is None
            or heading.kind != "article"
            or depth
            or role not in (roles.UNKNOWN, roles.ARTICLE)
        ):
            return False
        number = number_of(heading)
        return number == self.article + 1 and number - self.quoted_article not in (0, 1)

    def _by_wording(self, role: str, text: str, depth: int) -> bool:
        """Take a line whose words make it a heading, the closing formula or the signature."""
        if depth or (self.label and role == roles.TEXT):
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
        self._heading(heading, marked=False)
        return True

    def _by_markup(self, role: str, text: str, depth: int) -> None:
        if role == roles.LABEL:
            self._flush_label()
            self.label, self.label_depth = text, depth
        elif role == roles.MASTHEAD:
            self._flush_label()
            self.outline.close_all()
        elif role == roles.SIGNATURE:
            self._sign(text, "formula" if self.words.binding.match(text) else "signature")
        elif depth and role in (roles.ARTICLE, roles.DIVISION, roles.TITLE):
            self.quote_lead_in = self.previous
            self._paragraph(text, depth, "quote")
        elif role == roles.TITLE:
            self._title(text)
        elif role in (roles.ARTICLE, roles.DIVISION):
            kind = "article" if role == roles.ARTICLE else "section"
            self._heading(self.words.heading(text) or Heading(kind, text, "", None), marked=True)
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
            if role == roles.NAME or (unmarked_name and is_name(text, self.words, heading.kind)):
                name = text
                self.at += 1
        self._open(heading.kind, heading.label, name, heading.number in ("1", "I", "A"))
        if heading.kind == "article":
            self.article, self.preamble_due = number_of(heading), False
        elif heading.kind == "annex":
            self.article, self.preamble_due = 0, False

    def _subheading(self, role: str, text: str) -> None:
        if heading := self.words.heading(text):
            self._heading(heading, marked=True)
            return
        label, self.label = self.label, None
        if (match := LABEL.match(text)) and match.end() < len(text):
            label, text = match[0].rstrip(), text[match.end() :]
        self._open(role, label, text)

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
        if " ".join(parts) == self.title:  # a proposal repeats its title after the memorandum
            self.outline.sections.pop()
            self.outline.close_all()
        self.article, self.preamble_due = 0, True

    def _sign(self, text: str, kind: str) -> None:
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
