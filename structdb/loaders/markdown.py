"""Markdown: users' own, and what `structdb export markdown` writes.

An export says `generator: structdb` in its front matter. Its tree is spelt out, so nothing is guessed:
a label is in bold before its text, and what Markdown cannot say is in a comment (see docs/loading.md).
"""

import html
import re
from collections import Counter
from datetime import date

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from structdb.document import DOCUMENT_KINDS, Document, Edition, Paragraph, Section
from structdb.errors import BadInput
from structdb.loaders.headings import arrange, is_abstract_title
from structdb.loaders.section_tree import SectionTree
from structdb.loaders.text_document import stated_language, text_document

GENERATOR = "structdb"
_MAX_NESTING = 61  # of markdown-it's tokens: two for each level of a list
_MAX_LINES = 1_000_000
_MAX_FRONT_MATTER = 200_000
_MAX_MARKED_UP = 20_000  # characters of one paragraph; the inline parser is quadratic on some input
_OPTIONS = {"maxNesting": _MAX_NESTING}
_BLOCKS = MarkdownIt("commonmark", _OPTIONS).disable(["inline", "text_join"])
_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(\s*[\w-]+:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_NOTE = re.compile(r"<!--((?: (?:(?:kind|depth|resume|lead-in)=\w{1,30}|untitled))+) -->$")
_LABEL = re.compile(r"\*\*((?:\\.|[^*\\])++)\*\*(?: |$)")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_MARKUP = re.compile(r"[*`~\\]|\]\(|<\S|&#?\w+;|(?<![^\W_])_|_(?![^\W_])")
# The line under a table's header. markdown-it's own rule pads each row, which a small file can make huge.
_TABLE_RULE = re.compile(r"\n(?=[ :-]*\|)(?=[ :|]*-)[ :|-]++$", re.MULTILINE)
_FOOTNOTE_CALL = re.compile(r"(?<!\\)\[\^[\w-]{1,30}\]")
_HTML_NOISE = re.compile(
    r"<!--.*?(?:-->|$)|<(script|style)\b.*?(?:</\1>|$)|<[^<>]*>", re.DOTALL | re.IGNORECASE
)


def read_markdown(text: str, *, filename: str, language: str | None) -> Document:
    if text.count("\n") > _MAX_LINES:
        raise BadInput(f"more than the limit of {_MAX_LINES:,} lines of Markdown. Split it.")
    meta, text = _front_matter(text)

    def field(*names: str) -> str:
        return next((value.strip() for value in map(meta.get, names) if isinstance(value, str)), "")

    exported = field("generator") == GENERATOR
    tree = _Tree(text, exported, field("title"))
    sections = tree.sections
    if not exported:
        if abstract := field("abstract", "summary"):
            sections.insert(0, Section("abstract", children=[Paragraph(tree.inline(abstract))]))
        sections = arrange(sections, tree.left_out)
    document = text_document(
        sections,
        filename=filename,
        language=stated_language(field("language", "lang"), language),
        key=field("key", "doi"),
        title=tree.title,
        keywords=meta.get("keywords") or meta.get("tags"),
        may_be_empty=exported,
    )
    document.left_out = +tree.left_out
    document.published_on = _date(field("date"))
    document.work_key = field("work_key") or document.key
    if exported and field("kind") in DOCUMENT_KINDS:
        document.kind = field("kind")
    if isinstance(covers := meta.get("covers"), list):
        document.covers = [key for key in covers if isinstance(key, str) and key.strip()]
    if journal := field("journal"):
        issn, volume, issue = (field(name) or None for name in ("issn", "volume", "issue"))
        document.edition = Edition(journal, issn, volume, issue, _date(field("issue_date")))
    return document


def _front_matter(text: str) -> tuple[dict[str, object], str]:
    match = _FRONT_MATTER.match(text)
    if not match:
        return {}, text
    if len(match[1]) > _MAX_FRONT_MATTER:
        raise BadInput(f"its front matter is longer than {_MAX_FRONT_MATTER:,} characters.")
    try:
        # This loader builds only strings, lists and mappings, so "language: no" is not False.
        meta = yaml.load(match[1], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f" on line {mark.line + 2}" if mark else ""
        raise BadInput(
            f"its front matter is not valid YAML{place}. Put quotes around a value that holds a colon."
        ) from None
    if not isinstance(meta, dict):
        return {}, text
    return {name.lower(): value for name, value in meta.items()}, text[match.end() :]


def _date(text: str) -> date | None:
    try:
        return date.fromisoformat(text[:10])
    except ValueError:
        return None


class _Tree(SectionTree):
    """Builds sections from markdown-it's flat list of block tokens."""

    def __init__(self, text: str, exported: bool, title: str) -> None:
        super().__init__()
        self.exported, self.title = exported, title
        self.left_out: Counter[str] = Counter()
        self.env: dict[str, object] = {}  # link definitions
        self.paragraphs: list[Paragraph] = []
        self.label: str | None = None  # of the list item just opened
        self.quotes = 0
        tokens = _BLOCKS.parse(text, self.env)
        self._find_title(tokens)
        for index, token in enumerate(tokens):
            self._token(token, tokens[index - 1])

    def _find_title(self, tokens: list[Token]) -> None:
        """The title is a first heading of level 1, if there is no other."""
        headings = [index for index, token in enumerate(tokens) if token.type == "heading_open"]
        if headings and [index for index in headings if tokens[index].tag == "h1"] == headings[:1]:
            index = headings[0]
            text = self.inline(tokens[index + 1].content)
            if self.title in ("", text) and (self.exported or not is_abstract_title(text)):
                self.title = text
                del tokens[index : index + 3]

    def _token(self, token: Token, previous: Token) -> None:
        if token.level >= _MAX_NESTING - 1:  # markdown-it drops what lies deeper
            raise BadInput(f"its lists or quotations are nested more than {_MAX_NESTING // 2 - 1} deep.")
        match token.type:
            case "inline" if previous.type == "heading_open":
                self._heading(token.content, int(previous.tag[1]))
            case "inline":
                self._paragraph(token.content)
            case "fence" | "code_block":
                self.left_out["code"] += len(token.content.split())
            case "html_block":
                self._html(token.content.strip())
            case "list_item_open":
                self.items.append(None)
                self.label = token.info + token.markup if token.info else None
            case "list_item_close":
                self.items.pop()
            case "blockquote_open" | "blockquote_close":
                self.quotes += token.nesting

    def _parts(self, content: str) -> tuple[str | None, str, dict[str, str]]:
        """The label, text and note of a heading or paragraph."""
        label, note = None, {}
        if self.exported:
            if found := _NOTE.search(content, max(0, len(content) - 200)):
                note = dict(word.partition("=")[::2] for word in found[1].split())
                content = content[: found.start()].rstrip()
            if found := _LABEL.match(content):
                label, content = _ESCAPE.sub(r"\1", found[1]), content[found.end() :]
        return label, self.inline(content), note

    def _heading(self, content: str, level: int) -> None:
        if not self.exported:
            content = re.sub(r" \{[#.-][^{}]*\}$", "", content)  # Pandoc's attributes
        label, title, note = self._parts(content)
        if note.get("depth", "").isdecimal():
            level = int(note["depth"]) + 1
        self.open(
            level, Section(note.get("kind", "section"), label, None if "untitled" in note else title or None)
        )

    def _html(self, content: str) -> None:
        if self.exported and _NOTE.match(content):
            resume = self._parts(content)[2].get("resume", "")
            if resume.isdecimal():
                self.close(int(resume) + 2)
            else:
                self._heading(content, 2)
            return
        text = html.unescape(_HTML_NOISE.sub(" ", content))
        if element := re.match("<(table|t[rdh]|figure|pre)", content, re.IGNORECASE):
            reason = {"f": "figures", "p": "code", "t": "tables"}[element[1][0].lower()]
            self.left_out[reason] += len(text.split())
        elif text.strip():
            self.add(Paragraph(text.strip()))

    def _paragraph(self, content: str) -> None:
        if content.startswith("$$") and content.endswith("$$"):
            self.left_out["equations"] += len(content.split())
            return
        if re.match(r"\[\^[\w-]+\]:", content):
            self.left_out["footnotes"] += len(content.split())
            return
        if "|" in content and (rule := _TABLE_RULE.search(content)):
            start = content.rfind("\n", 0, rule.start()) + 1
            cells = content[start : rule.start()] + content[rule.end() :]
            self.left_out["tables"] += len(cells.replace("|", " ").split())
            content = content[:start]
        label, text, note = self._parts(content)
        if not text:
            return
        paragraph = Paragraph(text, "quote" if self.quotes else "text", label)
        if self.items:
            paragraph.kind = "item"
            paragraph.lead_in = self.lead_in()
            if self.items[-1] is None:
                self.items[-1], paragraph.label = paragraph, label or self.label
        paragraph.kind = note.get("kind", paragraph.kind)
        if back := note.get("lead-in"):
            known = back.isdecimal() and 0 < int(back) <= len(self.paragraphs)
            paragraph.lead_in = self.paragraphs[-int(back)] if known else None
        self.add(paragraph)

    def add(self, paragraph: Paragraph) -> None:
        super().add(paragraph)
        self.paragraphs.append(paragraph)

    def inline(self, content: str) -> str:
        """The text without its emphasis, link targets, images and footnote calls."""
        content = _FOOTNOTE_CALL.sub("", content)
        bare = _ESCAPE.sub(".", content)
        marked_up = _MARKUP.search(bare) or ("[" in bare and self.env.get("references"))
        if not marked_up or len(content) > _MAX_MARKED_UP:
            return _ESCAPE.sub(r"\1", content).replace("\n", " ").strip()
        pieces = []
        for token in _INLINE.parseInline(content, self.env)[0].children or ():
            if token.type in ("text", "code_inline"):
                pieces.append(token.content)
            elif token.type in ("softbreak", "hardbreak") or token.content.startswith("<br"):
                pieces.append(" ")
            elif token.type == "image":
                self.left_out["figures"] += len(token.content.split())
            elif token.content == "<sup>":
                pieces.append("^")
        return "".join(pieces).strip()
