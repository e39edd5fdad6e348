"""Compare the act loader with a count made straight from each page's markup.

The count shares no code with the loader: it reads pages with the standard library's parser, and
knows only which classes mark an article and which mark what is not prose.
"""

import argparse
import os
import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path

from structdb.document import Document, Section
from structdb.loaders.eurlex import parse_html, read_act_html

ARTICLE_CLASSES = {"ti-art", "title-article-norm", "Titrearticle"}
NOT_PROSE_CLASSES = re.compile(
    r"note|footnote|table|borderOj|tbl-(txt|hdr|norm|left|cod)|hd-.*|toc-.*|title-fam-.*|ti-doc-dur.*|reference"
    r"|disclaimer|arrow|modref|title-doc-oj-reference|bglang|bgtool|Emission|Rfrence.*|Logo|cpMarking"
)
ARTICLE_LINE = re.compile(
    r"(?:Article|ARTICLE|Artikel|Artículo|Článek) (?:(\d+)( ?[a-z]{1,6}| [A-Z])?|premier)\.?"
    r"(?: [A-Z(].{0,200}[^.:;])?"
)
UNNUMBERED_ARTICLE = re.compile(r"(?i:Sole Article|Article unique)|Article [A-S](\.\d+)?")
# A footnote, a footer, or a row of a legacy table.
NOT_PROSE_LINE = re.compile(
    r"[(\[] ?\d+ ?[)\]] ?(OJ|JO|ABl)\b|\[[\d*]+\] |ELI: |ISSN |(?!\S{0,5}[-—.)] \|[^|]*\|$).*\|.*\|$"
)
WORD = re.compile(r"[^\W\d⁰¹²³⁴⁵⁶⁷⁸⁹]{2,}")
QUOTED_HEADING = re.compile("‘(?i:part|title|chapter|section) ")
INSERTED_ARTICLE = re.compile(r"Article \d+[a-z]")
VOID = {"br", "hr", "img", "col", "meta", "link", "input"}
INLINE = {"a", "span", "b", "i", "em", "strong", "sup", "sub", "u"}

Block = tuple[str, set[str]]  # a text, with the tags and classes around it


class Markup(HTMLParser):
    """Collects a page's blocks of text, each with the tags and classes around it."""

    def __init__(self) -> None:
        super().__init__()
        self.open: list[tuple[str, set[str]]] = []
        self.blocks: list[Block] = []
        self.text = ""
        self.rows: list[list[int]] = []  # for each open table row, the block at which each cell starts
        self.tables: list[list[int]] = []  # for each open table, its first block and its rows of data

    def end_block(self) -> None:
        if text := " ".join(self.text.replace("\xad", "").split()):
            self.blocks.append(
                (text, {name for tag, names in self.open if tag not in INLINE for name in names})
            )
        self.text = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "br" and not any("#TexteOnly" in names for _, names in self.open):
            self.text += " "
        elif tag not in INLINE:
            self.end_block()
        if tag == "tr":
            self.rows.append([])
        elif tag == "table":
            self.tables.append([len(self.blocks), 0])
        elif tag == "td" and self.rows:
            self.rows[-1].append(len(self.blocks))
        if tag not in VOID:
            found = dict(attrs)
            names = {re.sub("^c?oj-", "", name) for name in (found.get("class") or "").split()}
            if tag == "table" and (found.get("border") or "0") != "0":
                names.add("table")
            self.open.append((tag, names | {f"<{tag}>", f"#{found.get('id')}"}))

    def handle_endtag(self, tag: str) -> None:
        if tag not in INLINE and tag != "br":
            self.end_block()
        if tag == "tr" and self.rows:
            self.end_row(sorted(set(self.rows.pop()) - {len(self.blocks)}))
        elif tag == "table" and self.tables:
            start, data_rows = self.tables.pop()
            if data_rows > 1:
                self.mark_table(start)
        tags = [name for name, _ in self.open]
        if tag in tags:
            del self.open[len(tags) - 1 - tags[::-1].index(tag) :]

    def end_row(self, cells: list[int]) -> None:
        """Three filled cells make a row of data or of contents, unless the second is a label or "="."""
        if len(cells) > 2 and len(self.blocks[cells[1]][0]) > 5:
            self.mark_table(cells[0])
            if self.tables:
                self.tables[-1][1] += 1

    def mark_table(self, start: int) -> None:
        for _, names in self.blocks[start:]:
            names.add("table")

    def handle_data(self, data: str) -> None:
        self.text += data


def count_in_sequence(lines: list[str]) -> int:
    """Articles in a page without classes: those that carry the numbering on, or start it again.

    Once a line has opened with a quotation mark, only the very next number counts.
    """
    count, last, quoting = 0, 0, False
    for before, line in zip(["", *lines], lines, strict=False):
        count += bool(UNNUMBERED_ARTICLE.fullmatch(line))
        quoting = quoting or (before.endswith(":") and line[:1] in "\"'‘«„")
        if match := ARTICLE_LINE.fullmatch(line):
            number = int(match[1] or 1)
            follows = number in (1, last + 1) or (number > last and not quoting)
            if (number == last and not quoting) if match[2] else follows:
                count, last, quoting = count + 1, number, False
    return count


def unquoted(blocks: list[Block]) -> Iterator[Block]:
    """All but headings like "Article 106a" in a quoted division, between a colon and a closing mark."""
    quoting, before = False, ""
    for text, names in blocks:
        quoting = quoting or (before.endswith(":") and bool(QUOTED_HEADING.match(text)))
        if not (quoting and INSERTED_ARTICLE.fullmatch(text)):
            yield text, names
        quoting, before = quoting and not text.rstrip(".;,").endswith("’"), text


def count_markup(path: Path) -> tuple[int, Counter[str]]:
    """A page's own articles, and the words of its prose."""
    markup = Markup()
    markup.feed(path.read_text(encoding="utf-8"))
    markup.end_block()
    blocks = [
        block for block in markup.blocks if not block[1] & {"<head>", "<script>", "<style>", "#footnotes"}
    ]
    for container in ("#document1", "#TexteOnly"):
        blocks = [block for block in blocks if container in block[1]] or blocks
    # A consolidated text starts at its first marker.
    blocks = blocks[
        next((at for at, (text, _) in enumerate(blocks[:600]) if text.replace(" ", "") == "▼B"), 0) :
    ]
    prose = [
        (text, names)
        for text, names in blocks
        if not any(map(NOT_PROSE_CLASSES.fullmatch, names)) and not NOT_PROSE_LINE.match(text)
    ]
    own = [
        (re.sub(r"[►◄]\w*|\[[\d*]+\]$", "", text).strip(), names)
        for text, names in unquoted(prose)
        if "<td>" not in names
    ]
    if any(names & ARTICLE_CLASSES for _, names in blocks):
        headings = [text for text, names in own if names & ARTICLE_CLASSES and re.match(r"\w", text)]
        articles = sum(
            any(map(str.isdigit, text)) or bool(re.match("(?i)(sole )?art", text)) for text in headings
        )
    else:
        articles = count_in_sequence([text for text, names in own if "normal" not in names])
    return articles, Counter(word for text, _ in prose for word in WORD.findall(text.lower()))


def count_document(document: Document) -> tuple[int, Counter[str]]:
    texts = [document.title]
    for node in document.walk():
        texts += [node.label or "", (node.title or "") if isinstance(node, Section) else node.text]
    articles = sum(node.kind == "article" for node in document.walk())
    return articles, Counter(WORD.findall(" ".join(texts).lower()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=os.environ.get("STRUCTDB_CORPUS"))
    corpus = parser.parse_args().corpus or parser.error("give --corpus, or set STRUCTDB_CORPUS")
    print("| Markup | Pages | Articles match | Prose words | Kept |\n|---|--:|--:|--:|--:|")
    notes = []
    for folder in sorted((corpus / "eurlex" / "acts").iterdir()):
        paths, matching, words, kept = sorted(folder.iterdir()), 0, 0, 0
        for path in paths:
            expected, prose = count_markup(path)
            found, stored = count_document(read_act_html(parse_html(path.read_bytes()), filename=path.name))
            matching += found == expected
            words += prose.total()
            kept += (prose & stored).total()
            if found != expected:
                notes.append(f"- {folder.name}/{path.name}: {found} articles, {expected} in the markup")
            if (lost := prose - stored).total() > 0.005 * prose.total():
                notes.append(f"- {folder.name}/{path.name}: {lost.total()} of {prose.total()} words not kept")
        print(
            f"| {folder.name} | {len(paths)} | {matching / len(paths):.1%} | {words:,} | {kept / words:.2%} |"
        )
    print("", *notes, sep="\n")


if __name__ == "__main__":
    main()
